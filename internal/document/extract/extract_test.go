package extract_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testdoc"
	"github.com/bowmark/bowmark/internal/document/extract"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	rss = `<?xml version="1.0" encoding="ISO-8859-1"?><rss xmlns:media="m"><channel><title>Caf` + "\xe9" + `</title>
		<item><title>One</title><link>/1</link><media:content url="x"/><description><![CDATA[<p>A <b>start</b></p>]]></description></item>`
	atom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Log</title><entry><title>One</title><link rel="edit" href="/e"/><link href="/1"/>
		<author><name>Desk</name></author><updated>2026-01-02</updated><content type="xhtml"><div>A <i>start</i></div></content></entry></feed>`
)

func samplePDF(contents ...string) string { return string(testdoc.Pages(contents...)) }

const drawn = "BT /F 10 Tf 50 700 Td [(Ti)20(de)-300(table)]TJ 0 -12 Td (Mon\\144ay)Tj BI /W 1 ID (< EI 200 0 Td <342E 32>Tj ET"

func read(t *testing.T, body, contentType string) (*extract.Document, error) {
	src := page.Source{Body: []byte(body), ContentType: contentType, URL: "https://site.test/file.pdf"}
	return extract.Read(t.Context(), src, extract.Options{PageMarkers: true})
}

func TestDispatch(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		body, contentType string
		kind              extract.Kind
		want              string
		gaps              int
	}{
		{"<!DOCTYPE html><p>a", "application/pdf", extract.HTML, "a", 0},
		{"<div>a</div>", "", extract.HTML, "a", 0},
		{`{"a": "<p>"}`, "text/html", extract.JSON, `{"a": "<p>"}`, 0},
		{`{"a": `, "application/json", extract.Text, `{"a": `, 1},
		{"a <b> *c*\n  d", "text/plain", extract.Text, "a <b> *c*\n  d", 0},
		{rss + "</channel></rss>", "text/html", extract.Feed, "# Café\n\n## [One](https://site.test/1)\n\nA **start**", 0},
		{rss + "<item><title>Tw", "", extract.Feed, "# Café\n\n## [One](https://site.test/1)\n\nA **start**", 1},
		{atom, "application/xml", extract.Feed, "# Log\n\n## [One](https://site.test/1)\n\nDesk, 2026-01-02\n\nA *start*", 0},
		{"<b>Notice</b>: no cache\n" + samplePDF(drawn), "text/html", extract.PDF, "<!-- page 1 -->\nTide table\nMonday 4.2", 0},
		{string(testdoc.Word(paragraph).Zip()), "text/plain", extract.Word, "tide", 0},
		{string(sheetOf(times("<row><c><v>1</v></c></row>", 2)).Zip()), "", extract.Excel, "## Tides\n\n| 1 |\n|---|\n| 1 |", 0},
		{samplePDF(drawn, ""), "text/html", extract.PDF, "<!-- page 1 -->\nTide table\nMonday 4.2\n\n<!-- page 2 -->", 1},
	} {
		doc, err := read(t, tt.body, tt.contentType)
		require.NoError(t, err)
		assert.Equal(t, tt.kind, doc.Kind)
		assert.Equal(t, tt.want, doc.Content)
		assert.Len(t, doc.Gaps, tt.gaps)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		"PK\x03\x04\x14\x00\x00\x00": "application/zip",
		"\x00\x01\x02\x03\x04":       "binary data",
		samplePDF("0 0 9 9 re f"):    "OCR",
		samplePDF(drawn)[:200]:       "the PDF cannot be read",
	} {
		_, err := read(t, body, "text/html")
		require.ErrorContains(t, err, want)
		assert.Equal(t, fault.Unsupported, fault.CodeOf(err))
	}
}
