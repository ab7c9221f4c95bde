<rss><channel><title>Left behind</title>
<item><link>https://post.example/left</link><title>Abandoned tram</title></item>
</channel></rss>
