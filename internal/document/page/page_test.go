package page_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/document/page"
)

const address = "https://site.test/a/b"

func mustRead(tb testing.TB, html string, opts page.Options) *page.Page {
	tb.Helper()
	p, err := page.Read(tb.Context(), page.Source{Body: []byte(html), URL: address}, opts)
	require.NoError(tb, err)
	return p
}

func TestMarkdown(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct{ name, html, want string }{
		{"relative links", `<a href="../c d">x</a> <a href="//cdn.test/y?z=100%">y</a> <a href="javascript:go()">z</a>`,
			"[x](https://site.test/c%20d) [y](https://cdn.test/y?z=100%25) z"},
		{"base", `<base href="/root/"><a href="c">x</a>`, "[x](https://site.test/root/c)"},
		{"link around a card", `<a href="/c"><h2>Kettle</h2><p>Steel</p></a>`,
			"## [Kettle](https://site.test/c)\n\n[Steel](https://site.test/c)"},
		{"lazy image", `<img src="data:image/gif;base64,R0" data-src="/i.png" alt="I"><noscript><img src="/i.png"></noscript>`,
			"![I](https://site.test/i.png)"},
		{"srcset", `<img srcset="/s,1.png 100w,/l,2.png 900w"><img src="/t.gif" width=1 height=1>`, "![](https://site.test/l,2.png)"},
		{"spans", `<table><tr><th rowspan=2>A<th colspan=2>B<tr><td>1<td>2<tr><td colspan=3>x|y</table>`,
			"| A | B | B |\n|---|---|---|\n| A | 1 | 2 |\n| x\\|y |  |  |"},
		{"breaks in cells", `<table><tr><th>A<th>B<tr><td>1<br>2<td><ul><li>3<li>4</ul></table>`, "| A | B |\n|---|---|\n| 1<br>2 | 3<br>4 |"},
		{"bar in a cell's code", `<table><tr><th>A<th>B<tr><td><code>a|b</code><td>c</table>`, "| A | B |\n|---|---|\n| `a\\|b` | c |"},
		{"layout table", `<table><tr><td><h1>T</h1><table><tr><td>x</table><td>y</table>`, "# T\n\nx\n\ny"},
		{"highlighted code", `<div class="highlight-source-go"><pre><span class="ln">1</span><span class="comment">// a &lt; b</span>` +
			"\n\n\n\t" + `<span>x</span><span>Y</span>  </pre></div>`,
			"```go\n// a < b\n\n\n\txY\n```"},
		{"code lines as elements", `<pre><code class="language-py"><div>if a:</div><div>    b</div></code></pre>`, "```py\nif a:\n    b\n```"},
		{"code beside a gutter", `<table><tr><td class="gutter"><pre>1</pre><td><pre>go()</pre></table>`, "```\ngo()\n```"},
		{"nested lists", `<ol start=3><li>a<ul><li>b</li><ul><li>c</ul></ul><li>d</ol>`, "3. a\n   - b\n     - c\n4. d"},
		{"literal marks", `<p># not *bold* [x](y)</p><p>1. no</p>`, "\\# not \\*bold* \\[x](y)\n\n1\\. no"},
		{"literal tag", `<p>a &lt;b&gt; &amp;amp; c &amp; d</p>`, "a &lt;b&gt; &amp;amp; c & d"},
		{"exponent", `<p>10<sup>6</sup> on the 4<sup>th</sup></p>`, "10^6 on the 4th"},
		{"spaces in marks", `<p>a<b> b </b><b></b>c</p>`, "a **b** c"},
		{"short CJK", `<nav>ホーム</nav><div><p>雨が降った。</p><p>傘がない。</p></div>`, "雨が降った。\n\n傘がない。"},
		{"hidden", `<p>shown</p><p hidden>no</p><p style="display: none">no</p>` +
			`<noscript>Turn on JavaScript</noscript><p>and this, which is shown too</p>`,
			"shown\n\nand this, which is shown too"},
		{"streamed", `<main><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>End</p></main>` +
			`<div hidden id="S:0"><p>Late</p></div>`,
			"Late\n\nEnd"},
		{"shadow root", `<x-a><template shadowrootmode="open"><h2><slot name="t">none</slot></h2><slot></slot></template>` +
			`body<i slot="t">title</i></x-a>`,
			"## *title*\n\nbody"},
		{"markup in scripts", `<p title="<script>">a</p><script><!-- w("<script></script>") --></script>` +
			`<svg><text>no</text></svg><!-- <p>no --><p>b`,
			"a\n\nb"},
		{"unclosed frame", `<iframe src="/x"/><p>after`, "[Frame](https://site.test/x)\n\nafter"},
		{"too deep", strings.Repeat("<div>", 5000) + "<h2>Deep</h2><p>a <a href='/x'>b</a>" + strings.Repeat("</div>", 5000) + "<p>after",
			"## Deep\n\na [b](https://site.test/x)\n\nafter"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, tt.want, mustRead(t, tt.html, page.Options{}).Content)
		})
	}
}

func TestAnyDepthKeepsTheText(t *testing.T) {
	t.Parallel()
	for _, open := range []string{"<b>", "<ul><li>", "<table><tr><td>", "<blockquote>", "<span><p>", "<dl><dd>"} {
		p := mustRead(t, strings.Repeat(open+"word ", 2000), page.Options{})
		assert.Equal(t, 2000, strings.Count(p.Content, "word"), open)
	}
}

func TestFormatsAndSelectors(t *testing.T) {
	t.Parallel()
	const html = `<nav>Menu</nav><main onclick="x()"><h1 class=t>T</h1><ul><li><a href=/x>a</a><li data-k=1>b</ul></main>`
	for want, opts := range map[string]page.Options{
		"T\n\na\nb":            {Format: page.Text},
		"Menu\n\nT\n\na\nb":    {Format: page.Text, WholePage: true},
		"Menu\n\nb":            {Include: []string{"[data-k]", "nav"}},
		"T\n\nb":               {Format: page.Text, Exclude: []string{"a"}},
		html:                   {Format: page.HTML},
		`<h1 class="t">T</h1>`: {Format: page.HTML, Include: []string{"h1"}},
		"<h1>T</h1>\n" + `<ul><li><a href="https://site.test/x">a</a></li><li>b</li></ul>`: {Format: page.CleanHTML},
	} {
		assert.Equal(t, want, mustRead(t, html, opts).Content)
	}
}

func paragraphs(topic string, count int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "<p>Paragraph %d about %s runs on for long enough to be taken as a sentence, and then a good deal longer than that.</p>",
			i, topic)
	}
	return b.String()
}

func TestMainContent(t *testing.T) {
	t.Parallel()
	chrome := `<header><a href=/>MENU</a></header><div class="site-sidebar">` + paragraphs("SIDEBAR", 1) + `</div>`
	var thread, grid string
	for i := range 6 {
		thread += fmt.Sprintf(`<div class="comment"><b>user%d</b><div class="comment-body">%s</div></div>`,
			i, paragraphs(fmt.Sprint("reply", i), 1))
		grid += fmt.Sprintf(`<li><a href="/p%d"><h3>Kettle %d</h3></a><span>$%d9</span>`, i, i, i)
	}
	for name, tt := range map[string]struct {
		html       string
		has, lacks []string
	}{
		"article": {chrome + `<article>` + paragraphs("tides", 9) +
			`<div class="shareBar">SHARE</div></article><div id="comments">` + paragraphs("COMMENT", 3) + `</div>`,
			[]string{"0 about tides", "8 about tides"}, []string{"MENU", "SIDEBAR", "SHARE", "COMMENT"}},
		"declared article": {`<meta property="og:type" content="article"><article><p class=byline>BYLINE</p>` +
			`<h2><a href="#s">A section that links to itself</a></h2>` +
			paragraphs(`<span class=date>Monday</span>`, 9) + `<p><a href=/other>TEASER of another story on this site</a></p></article>`,
			[]string{"links to itself", "8 about Monday"}, []string{"BYLINE", "TEASER"}},
		"product": {`<meta property="og:type" content="product"><div><h1>Kettle</h1>$19<button>BUY</button></div><div>` +
			paragraphs("steel", 9) + `</div><div id=reviews>` + paragraphs("REVIEW", 1) + `</div>`,
			[]string{"Kettle", "$19", "8 about steel"}, []string{"BUY", "REVIEW"}},
		"thread":             {chrome + `<div>` + thread + `</div>`, []string{"reply0", "reply5", "user3"}, []string{"MENU", "SIDEBAR"}},
		"thread in noscript": {`<div id=app></div><noscript>` + thread + `</noscript>`, []string{"reply0", "reply5"}, nil},
		"grid":               {chrome + `<main><h1>Kettles</h1><ul>` + grid + `</ul></main>`, []string{"Kettle 0", "$59"}, []string{"MENU"}},
		"misnamed wrapper": {`<div class="sidebar-layout">` + paragraphs("tides", 5) + `</div><footer>FOOT</footer>`,
			[]string{"4 about tides"}, []string{"FOOT"}},
		"hidden until shown": {`<p>Wait</p><div style="display:none">` + paragraphs("tides", 5) + `</div>`, []string{"4 about tides"}, nil},
		"thin falls back":    {`<p>Hi</p><nav>` + strings.Repeat("<a href=/x>Chapter</a> ", 90) + `</nav>`, []string{"Hi", "Chapter"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := mustRead(t, tt.html, page.Options{Format: page.Text})
			for _, s := range tt.has {
				assert.Contains(t, p.Content, s)
			}
			for _, s := range tt.lacks {
				assert.NotContains(t, p.Content, s)
			}
			assert.Len(t, strings.Join(strings.Fields(p.Content), ""), p.Account.Kept(), "every character is accounted for")
		})
	}
}

func TestMetadata(t *testing.T) {
	t.Parallel()
	p := mustRead(t, `<html lang=en_GB><meta property="og:image" content="/og.png"><meta name=Description content=" About  it ">
		<script type="application/ld+json">/*<![CDATA[*/{"@graph":[{"@type":["NewsArticle"],"headline":"a
		b","author":[{"name":"A &amp; B"},"C"],"datePublished":"2026-01-02"}]}/*]]>*/</script>
		<script type="application/ld+json">{broken</script><script id="__NEXT_DATA__">{"a":1}</script>
		<svg><title>icon</title></svg><h1>Head<br>line</h1><a href="x#1"></a><a href="x#2">X</a><a href="mailto:a@b.test">m</a>`,
		page.Options{Images: true})
	assert.Equal(t, page.Metadata{Title: "Head line", Description: "About it", Author: "A & B, C", Date: "2026-01-02", Language: "en-GB"},
		p.Metadata)
	assert.Equal(t, []page.Link{{URL: "https://site.test/a/x", Text: "X"}}, p.Links)
	assert.Equal(t, []page.Image{{URL: "https://site.test/og.png", Source: "meta"}}, p.Images)
	require.Len(t, p.Entities, 1)
	assert.Equal(t, "NewsArticle", p.Entities[0].Type)
	assert.JSONEq(t, `{"a":1}`, string(p.NextData))
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`<table><tr><td rowspan=9 colspan=3>a<tr><th>b<td><pre>c</table>`, `<ul><li><a href=/><h1>x<img srcset="a 1x,b">`,
		`<!--$?--><template id=B:0></template><div hidden id=S:0><template shadowrootmode=open><slot>`,
		"<script><!--<script></script><svg><title>\xff\xfe<meta http-equiv=refresh content='0;url=%'>",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, format := range []page.Format{page.Markdown, page.Text, page.CleanHTML} {
			p, err := page.Read(t.Context(), page.Source{Body: bytes.ToValidUTF8(body, nil), URL: address},
				page.Options{Format: format, Images: true})
			require.NoError(t, err)
			require.True(t, utf8.ValidString(p.Content))
			require.GreaterOrEqual(t, p.Account.Kept(), 0)
			if format == page.CleanHTML {
				require.NotContains(t, p.Content, "<script")
			}
		}
	})
}

// BenchmarkScale reads pages of 1 MB and 10 MB. Growth is linear if MB/s is the
// same for both, and B/op ten times as much.
func BenchmarkScale(b *testing.B) {
	for _, shape := range []struct{ name, open, unit string }{
		{"article", "<article>", `<h2>Part</h2>` + paragraphs(`<a href="/x">a *link*</a>`, 4) + `<ul><li>one<li>two</ul><pre>code</pre>`},
		{"table", "<table><tr><th>A<th>B", `<tr><td>a value in a cell<td><a href="/x">1234</a>`},
		{"list", "<ol>", `<li>an item of a long list, with <b>a mark</b>`},
		{"paragraph", "<p>", `one_very long <i>paragraph</i> [of] text, with * and # in it<br>`},
		{"nested", "", `<div>some words at every level of the page, never closed`},
	} {
		for _, mb := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", shape.name, mb), func(b *testing.B) {
				html := shape.open + strings.Repeat(shape.unit, mb<<20/len(shape.unit))
				b.SetBytes(int64(len(html)))
				b.ReportAllocs()
				for b.Loop() {
					require.Greater(b, len(mustRead(b, html, page.Options{}).Content), len(html)/4)
				}
			})
		}
	}
}
