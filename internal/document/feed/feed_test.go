package feed_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/document/feed"
)

func rss(item string) string {
	return `<rss xmlns:m="http://search.yahoo.com/mrss/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel>` +
		`<title>Harbour</title><item>` + item + `</item></channel></rss>`
}

func atom(entry string) string {
	return `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/walks/"><title>Harbour</title><entry xml:base="may/">` + entry +
		`</entry></feed>`
}

func only(t *testing.T, source string) feed.Item {
	t.Helper()
	f, err := feed.Read(t.Context(), []byte(source), "https://site.test/feeds/all.xml")
	require.NoError(t, err, source)
	require.Len(t, f.Items, 1, source)
	assert.Equal(t, "Harbour", f.Title)
	return f.Items[0]
}

func TestLinks(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct{ source, link, enclosure string }{
		{rss(`<link>one</link><guid>https://site.test/?p=1</guid>`), "https://site.test/feeds/one", ""},
		{rss(`<guid>https://site.test/?p=1</guid>`), "https://site.test/?p=1", ""},
		{rss(`<guid isPermaLink="false">https://site.test/?p=1</guid><enclosure url="/e4.mp3"/>`), "", "https://site.test/e4.mp3"},
		{rss(`<m:group><m:content url="https://cdn.test/a.mp4"/></m:group>`), "", "https://cdn.test/a.mp4"},
		{atom(`<link rel="edit" href="/e"/><link href="ridge"/>`), "https://site.test/walks/may/ridge", ""},
		{atom(`<link xml:base="../june/" href="ridge"/>`), "https://site.test/walks/june/ridge", ""},
		{atom(`<id>https://site.test/1</id><link rel="enclosure" href="a.mp3"/>`), "https://site.test/1", "https://site.test/walks/may/a.mp3"},
		{atom(`<id>tag:site.test,2026:1</id><source><link href="/other"/></source>`), "", ""},
		{`<r:RDF xmlns:r="r" xmlns="http://purl.org/rss/1.0/"><channel><title>Harbour</title></channel>
			<item r:about="https://site.test/1"><title>One</title></item></r:RDF>`, "https://site.test/1", ""},
	} {
		item := only(t, tt.source)
		assert.Equal(t, [2]string{tt.link, tt.enclosure}, [2]string{item.Link, item.Enclosure}, tt.source)
	}
}

func TestBodies(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		rss(`<description>short</description><content:encoded>&lt;b>long&lt;/b></content:encoded>`): "<b>long</b>",
		rss(`<description>a <b>bold</b><br> word</description>`):                                    "a <b>bold</b><br> word",
		rss(`<description/><itunes:summary>On knots</itunes:summary>`):                              "On knots",
		rss(`<m:content><m:description>Fog</m:description></m:content>`):                            "Fog",
		rss("<description>a\x0bb & c</description>"):                                                "a b & c",
		atom(`<media:group><media:description>Fog</media:description></media:group>`):               "Fog",
		atom(`<summary>Use &lt;br&amp;gt; or a&lt;b</summary>`):                                     "Use &lt;br&amp;gt; or a&lt;b",
		atom(`<content type="image/png">iVBORw0K</content><summary>A map</summary>`):                "A map",
	} {
		assert.Equal(t, want, only(t, source).Body)
	}
}

func TestOtherFields(t *testing.T) {
	t.Parallel()
	item := only(t, rss(`<m:title>Other</m:title><title>Fish &amp;amp; chips</title><guid>7</guid><dc:creator>Ann</dc:creator>
		<pubDate>today</pubDate><source url="https://paper.test">Paper</source><m:thumbnail url="/a.jpg"/>`))
	assert.Equal(t, feed.Item{
		ID: "7", Title: "Fish & chips", Author: "Ann", Date: "today", Source: "Paper", SourceURL: "https://paper.test",
		Image: "https://site.test/a.jpg",
	}, item)
	item = only(t, atom(`<title type="html">A &lt;i>good&lt;/i> day</title><author><name>Ann</name><email>a@site.test</email></author>`))
	assert.Equal(t, [2]string{"A good day", "Ann"}, [2]string{item.Title, item.Author})
}

func TestAnythingButAWholeFeedIsAnError(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"", "<html><item><title>a</title></item></html>", "<rss></rss>", `{"items": []}`} {
		_, err := feed.Read(t.Context(), []byte(source), "")
		require.ErrorIs(t, err, feed.ErrNotFeed, source)
	}
	f, err := feed.Read(t.Context(), []byte(strings.TrimSuffix(rss("<title>One</title>"), "</channel></rss>")+"<item><title>Tw"), "")
	require.Error(t, err)
	assert.Len(t, f.Items, 1)
}

func TestAnItemCannotReachPastItself(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`<a href="ridge">a`:              `<div><a href="https://site.test/walks/may/ridge">a</a></div>`,
		`</div><div hidden>a<!-- b`:      `<div><div hidden="">a</div></div>`,
		`<base href="//x.test"><script>`: `<div><script></script></div>`,
		`<script/>a<br>b`:                `<div><script/></script>a<br>b</div>`,
	} {
		f, err := feed.Read(t.Context(), []byte(atom(`<content type="html"><![CDATA[`+body+`]]></content>`)), "https://site.test/")
		require.NoError(t, err)
		page, whole := f.HTML(t.Context(), 1<<10)
		assert.True(t, whole)
		assert.Contains(t, string(page), want)
	}
}
