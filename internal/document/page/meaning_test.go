package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/internal/document/page"
)

func requireMarkdown(t *testing.T, want map[string]string) {
	t.Helper()
	for html, markdown := range want {
		assert.Equal(t, markdown, mustRead(t, html, page.Options{WholePage: true}).Content, html)
	}
}

func TestFormulasBecomeTeX(t *testing.T) {
	t.Parallel()
	const half = `<mfrac><mn>1</mn><mn>2</mn></mfrac>`
	const annotated = `<math><semantics>` + half + `<annotation encoding="application/x-tex">a_1 * b_2</annotation></semantics></math>`
	const katex = `<span class=katex><span class=katex-mathml>` + annotated + `</span><span class=katex-html>21</span></span>`
	requireMarkdown(t, map[string]string{
		`Take <math>` + half + `</math>.`:                  `Take $\frac{1}{2}$.`,
		`Take ` + katex + `.`:                              `Take $a_1 * b_2$.`,
		`a<span class=katex-display>` + katex + `</span>b`: "a\n\n$$a_1 * b_2$$\n\nb",
		`<span class=MathJax_Preview>x</span><span class=MathJax>x</span><script type="math/tex">x<y</script>`:       `$x< y$`,
		`<script type="math/tex; mode=display">% <![CDATA[` + "\n" + `a & b %]]></script>`:                           `$$a & b$$`,
		`<mjx-container><svg></svg><mjx-assistive-mml><math>` + half + `</math></mjx-assistive-mml></mjx-container>`: `$\frac{1}{2}$`,
		`<span class=mwe-math-element><span style="display:none"><math alttext="{\displaystyle x^{2}}"></math></span>` +
			`<img src=/x.svg alt=x></span>`: `$x^{2}$`,
		`<math><msqrt><msup><mi>α</mi><mn>2</mn></msup></msqrt><mo>≤</mo>` +
			`<mi>sin</mi><mover><mi>x</mi><mo>^</mo></mover></math>`: `$\sqrt{\alpha ^{2}}\le \sin \hat{x}$`,
		`<math><mfenced><mtable><mtr><mtd><mn>1</mn></mtd>` +
			`<mtd><mn>2</mn></mtd></mtr></mtable></mfenced></math>`: `$(\begin{matrix}1 & 2\end{matrix})$`,
		`<span class="math inline">\(a_1 * b\)</span>`: `$a_1 * b$`,
		`<script src="/MathJax.js"></script>` +
			`So \[a\\b\] and $x_i$ cost $5 or $6`: "So\n\n$$a\\\\b$$\n\nand $x_i$ cost $5 or $6",
		`<img class=latex src="/latex.php?l=1" alt="e^{i\pi}"> ` +
			`<i data-tex="y_1">y1</i>`: `$e^{i\pi}$ $y_1$`,
	})
}

func TestMarksStayDistinct(t *testing.T) {
	t.Parallel()
	requireMarkdown(t, map[string]string{
		`2<sup>n</sup> (a+b)<sup>2</sup> x<sup>n+1</sup> ` +
			`a<sup>2</sup>b 2<sup>2<sup>k</sup></sup>`: `2^n (a+b)^2 x^(n+1) a^(2)b 2^(2^k)`,
		`H<sub>2</sub>O 101<sub>2</sub> Na<sup>+</sup> Acme<sup>®</sup> 1<sup>st</sup>`: `H₂O 101₂ Na^+ Acme® 1st`,
		`<ruby>雪<rt>ゆき</rt></ruby>が<ruby>降<rp>(</rp><rt>ふ</rt><rp>)</rp></ruby>る`:       `雪(ゆき)が降(ふ)る`,
		`<ul><li><input type=checkbox checked> a<li>` +
			`<label><input type=checkbox></label><p>b<li data-checked=true>c</ul>`: "- [x] a\n- [ ] b\n- [x] c",
		`<table><tr><th>A<th>B<tr><td><input type=checkbox checked>` +
			`<td><input type=checkbox></table>`: "| A | B |\n|---|---|\n| [x] | [ ] |",
		`m<span style="vertical-align:super">2</span>`: `m^2`,
		`<input type=checkbox id=menu>Not a task`:      `Not a task`,
	})
	const html = `x<sub>i</sub> in 1990<sup><a href="#n">1</a></sup>`
	assert.Equal(t, "x_i in 1990[1]", mustRead(t, html, page.Options{Format: page.Text}).Content)
	assert.Contains(t, mustRead(t, html, page.Options{Format: page.CleanHTML}).Content, "x<sub>i</sub>")
}

func TestTablesStayTables(t *testing.T) {
	t.Parallel()
	const head, rule = `<table><tr><th>A<th>B`, "| A | B |\n|---|---|\n"
	requireMarkdown(t, map[string]string{
		head + "<tr><td>x<td><pre>a = 1\nb = 2</pre></table>":                          rule + "| x | `a = 1`<br>`b = 2` |",
		head + `<tr><td>x<td><table><tr><td>1<td>2<tr><td>3<td>4</table></table>`:      rule + "| x | 1; 2<br>3; 4 |",
		head + `<tr><td colspan=99>x</table>`:                                          rule + "| x |  |",
		head + `<tbody><tr><td rowspan=0>x<td>1<tr><td>2<tbody><tr><td>y<td>3</table>`: rule + "| x | 1 |\n| x | 2 |\n| y | 3 |",
		`<table><tr><td>A<td>B<tr><td>x<td><pre>y</pre></table>`:                       rule + "| x | `y` |",
		`<table><tr><th>A<tr><td>x</table>`:                                            "| A |\n|---|\n| x |",
	})
}

// Rows far down a table are read by a shorter way, unless a selector needs their elements.
func TestLongTablesReadLikeShortOnes(t *testing.T) {
	t.Parallel()
	html := "<table><tr><th>A<th>B<th>C"
	for i := range 400 {
		html += fmt.Sprintf([]string{
			"<tr><td>%d</td><td> a  &amp;\n b </td><td></td></tr>\n", "<TR class=odd><TD align=right>%d<TD>*x* | y",
			"<tr><td rowspan=2>%d<td>p<td>q", "<tr><td>r%d<td>s", "<tr><td>%d<td><a href=/x>link</a>", "<tr hidden><td>%d", "<tr><td>%d<td>1 < 2",
		}[i%7], i)
	}
	for _, format := range []page.Format{page.Markdown, page.Text, page.CleanHTML} {
		packed := mustRead(t, html, page.Options{Format: format, WholePage: true})
		plain := mustRead(t, html, page.Options{Format: format, Include: []string{"table"}})
		assert.Equal(t, plain.Content, packed.Content)
		assert.Equal(t, plain.Tables, packed.Tables)
	}
}

func TestLineNumbersLeaveCode(t *testing.T) {
	t.Parallel()
	for _, html := range []string{
		"<table><tr><td><pre>7\n8</pre><td><pre>a\n  b</pre></table>",
		"<pre><span style='user-select:none'>1</span>a\n<span style='user-select: none'>2</span>  b</pre>",
		"<pre><span class='comment linenumber'>1</span>a\n<span class=code-line-number>2</span>  b</pre>",
		"<table><tr><td data-line-number=1><td class=blob-code>a<tr><td data-line-number=2><td class=blob-code>  b</table>",
		"<table><tr><td class=gutter><div>1</div><div>2</div><td class=code><div>a</div><div>&nbsp;&nbsp;b</div></table>",
		"<div><pre>1\n2</pre><pre>a\n  b</pre></div>",
		"<pre><a href=#L1>1</a>a\n<a href=#L2>2</a>  b</pre>",
		"<div><pre>a\n  b</pre><div class=line-numbers-wrapper><span>1</span><br><span>2</span></div></div>",
	} {
		requireMarkdown(t, map[string]string{html: "```\na\n  b\n```"})
	}
	requireMarkdown(t, map[string]string{
		"<pre>seq 2</pre><pre>1\n2</pre>":                 "```\nseq 2\n```\n\n```\n1\n2\n```",
		"<pre class=line-numbers><code>1\n2</code></pre>": "```\n1\n2\n```",
	})
}

func TestInlineFramesAreRead(t *testing.T) {
	t.Parallel()
	requireMarkdown(t, map[string]string{
		`a<iframe srcdoc="<title>no</title><h2>Fares</h2><p>&amp;pound;5 <a href=/b>b</a>">no</iframe>c`: "a\n\n## Fares\n\n" +
			"£5 [b](https://site.test/b)\n\nc",
		`<IFRAME SRCDOC="<iframe srcdoc='<p>deep'></iframe>"></IFRAME>`:                               "deep",
		`<iframe srcdoc="</div><b>open<table>"></iframe><p>plain`:                                     "**open**\n\nplain",
		`a<iframe srcdoc="<p>no" hidden></iframe><iframe srcdoc="<p>no" width=1></iframe>`:            "a",
		`<iframe src=https://player.test/1 srcdoc="<a href=https://player.test/1>Play</a>"></iframe>`: "[Video](https://player.test/1)",
	})
}

func TestEmbedsAreNamed(t *testing.T) {
	t.Parallel()
	requireMarkdown(t, map[string]string{
		`<iframe src=/inner title="Prices"></iframe>`:                                   "[Prices](https://site.test/inner)",
		`<iframe src=about:blank data-cmp-src=//v.test/1></iframe>`:                     "[Frame](https://v.test/1)",
		`<object data=/a.pdf><embed src=/a.pdf></object>`:                               "[PDF](https://site.test/a.pdf)",
		`<video><source src=/v.mp4>Old browser</video>`:                                 "[Video](https://site.test/v.mp4)",
		`<lite-youtube videoid=abc></lite-youtube>`:                                     "[Video](https://www.youtube.com/embed/abc)",
		`<frameset><frame src=/main></frameset>`:                                        "[Frame](https://site.test/main)",
		`a<iframe src=/track width=1 height=1></iframe><iframe src=/x hidden></iframe>`: "a",
	})
	p := mustRead(t, `<h1>Notice</h1><embed src=/a.pdf><audio src=/a.mp3></audio>`, page.Options{Format: page.Text})
	assert.Equal(t, []string{"https://site.test/a.pdf"}, p.Frames)
	assert.Len(t, p.Links, 2)
	assert.True(t, strings.HasSuffix(p.Content, "Audio (https://site.test/a.mp3)"), p.Content)
}
