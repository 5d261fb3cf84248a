<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel><title>"solar power" - Google News</title>
<item><title>Solar power - at last - passes coal - Courier - Valley Edition</title><link>https://news.google.com/rss/articles/sample1?oc=5</link><guid isPermaLink="false">sample1</guid><pubDate>Mon, 08 Feb 2027 07:30:00 GMT</pubDate><description>&lt;a href="https://news.google.com/rss/articles/sample1"&gt;Solar power&lt;/a&gt;</description><source url="https://courier.example">Courier - Valley Edition</source></item>
</channel></rss>
