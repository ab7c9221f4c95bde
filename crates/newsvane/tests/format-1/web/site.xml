<rss><channel><title>Town Post</title>
<item><link>https://post.example/site</link><title>Ferry timetable</title></item>
<item><link>https://post.example/deleted</link><title>Retracted story</title></item>
</channel></rss>
