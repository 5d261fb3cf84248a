<?xml version="1.0" encoding="utf-8" ?><rss version="2.0"><channel><title>Bing: golang context</title>
<item><title>context package - Go Packages</title><link>https://pkg.go.dev/context</link><description>The context package carries deadlines through a Golang program.</description><pubDate>Sun, 07 Feb 2027 09:15:00 GMT</pubDate></item>
</channel></rss>
