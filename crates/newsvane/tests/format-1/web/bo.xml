<rss><channel><title>For Bo</title>
<item><link>https://post.example/shared</link><title>Bridge opens</title></item>
<item><link>https://post.example/claimed</link><title>Free version</title></item>
</channel></rss>
