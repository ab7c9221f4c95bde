<rss><channel><title>For Ann</title>
<item><link>https://post.example/ann</link><title>Zeppelin sighted</title></item>
<item><link>https://post.example/shared</link><title>Bridge opens</title></item>
<item><link>https://post.example/claimed</link><title>Paid version</title></item>
</channel></rss>
