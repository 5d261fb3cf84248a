package sitemap_test

import (
	"compress/gzip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/document/sitemap"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	one    = "https://site.test/one"
	urlset = `<urlset xmlns:image="i"><url><image:image><image:loc>x</image:loc></image:image><loc> ` + one + ` </loc></url></urlset>`
)

func zipped(text string) string {
	var out strings.Builder
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func parse(t *testing.T, body string) (sitemap.Map, error) {
	return sitemap.Parse(t.Context(), []byte(body), "https://site.test/map")
}

func TestForms(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{
		"XML":                 "\ufeff\n<?xml version=\"1.0\"?><!-- cached -->" + urlset + "<!-- 0.2 s --> <b>",
		"a list":              "\ufeff# pages\r\n" + one + "\r\n",
		"gzip":                zipped(urlset),
		"gzip and a comment":  zipped(urlset) + "\n<!-- cached -->",
		"gzip and padding":    "\n" + zipped(urlset) + "\x00\x00\x00",
		"gzip in two members": zipped(urlset[:30]) + zipped(urlset[30:]),
		"gzip twice":          zipped(zipped(urlset)),
		"RSS":                 "<rss><channel><link>/</link><item><link>/one</link></item><item><title>No page</title></item></channel></rss>",
		"Atom, in gzip":       zipped(`<feed><entry><link href="one"/></entry></feed>`),
	} {
		m, err := parse(t, body)
		require.NoError(t, err, name)
		assert.Equal(t, sitemap.Map{Pages: []sitemap.Entry{{Loc: one}}}, m, name)
	}
}

func TestDatesAndIndexes(t *testing.T) {
	t.Parallel()
	m, err := parse(t, "<sitemapindex><sitemap><loc>"+one+"</loc><lastmod>2026-01-02</lastmod></sitemap></sitemapindex>")
	require.NoError(t, err)
	assert.Equal(t, sitemap.Map{Sitemaps: []sitemap.Entry{{one, "2026-01-02"}}}, m)
	m, err = parse(t, "<rss><channel><item><link>/one</link><pubDate>Fri, 02 Jan 2026 08:00:00 GMT</pubDate></item></channel></rss>")
	require.NoError(t, err)
	assert.Equal(t, []sitemap.Entry{{one, "2026-01-02T08:00:00Z"}}, m.Pages)
}

func TestWhatComesBeforeABreakIsKept(t *testing.T) {
	t.Parallel()
	cut := strings.TrimSuffix(urlset, "</urlset>") + "<url><loc>https://site.test/tw"
	list := zipped(one + "\nhttps://site.test/tw")
	for _, body := range []string{cut, list[:len(list)-8]} {
		m, err := parse(t, body)
		assert.Equal(t, fault.SiteChanged, fault.CodeOf(err))
		assert.Equal(t, []sitemap.Entry{{Loc: one}}, m.Pages)
	}
}

func TestALargeFileIsReadAsAStream(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat(zipped(strings.Repeat(" ", 1<<20)), 5)
	for _, body := range []string{zipped("<urlset>") + padding + zipped(urlset[len(`<urlset xmlns:image="i">`):]),
		padding + zipped("\n"+one)} {
		m, err := parse(t, body)
		require.NoError(t, err)
		assert.Equal(t, []sitemap.Entry{{Loc: one}}, m.Pages)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "no addresses", "<html><body>Not found</body></html>"} {
		_, err := parse(t, body)
		require.ErrorIs(t, err, sitemap.ErrNotSitemap)
	}
	for _, body := range []string{strings.Repeat(zipped(strings.Repeat(" ", 1<<20)), 51), "<urlset>" + strings.Repeat("<a>", 1000)} {
		_, err := parse(t, body)
		assert.Equal(t, fault.TooLarge, fault.CodeOf(err))
	}
}
