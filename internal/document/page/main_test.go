package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/internal/document/page"
)

const (
	asArticle = `<meta property="og:type" content="article">`
	seal      = "A grey seal swam into the harbour lock on Tuesday morning, where keepers watched it hunting through two whole tides."
	sealHead  = asArticle + `<title>Seal visits the lock - Harbour News</title><meta name=description content="` + seal + `">`
	sealStory = `<h1>Seal visits the lock</h1><p>` + seal + `</p>`
)

func times(count int, format string) (html string) {
	for i := range count {
		html += strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return html
}

func TestWhatStandsInTheTextStays(t *testing.T) {
	t.Parallel()
	for _, part := range []string{
		`<aside class="starlight-aside--danger"><p>STAYS</p></aside>`,
		`<aside role=note>STAYS</aside>`,
		`<aside>💡 STAYS, since a bare aside with a sentence and no links is a callout too.</aside>`,
		`<footer class=footnotes><ol><li>STAYS</ol></footer>`,
		`<div class=section id=cookie-firing><h2>Cookie firing</h2><p>STAYS</p></div>`,
		`<div class=sect1 id=comments><h2>Comments</h2><p>STAYS</p></div>`,
		`<div id=social-history><h2>Social history</h2><p>STAYS</p></div>`,
		`<div id=related-work><h2>2 Related work</h2><p>STAYS <a href=/a>here</a></p></div><div id=method><h2>3 Method</h2></div>`,
		`<div id=author><h2>Author</h2><p>STAYS</p></div>`,
		`<table class=cookie-table><tr><th>Name<th>Use<tr><td>sid<td>STAYS</table>`,
		`<h2 class=accordion-header><button aria-expanded=false>STAYS</button></h2>`,
		`<dl><dt><button aria-expanded=false>Why</button><dd hidden>STAYS</dl>`,
		`<button class=btn aria-expanded=false aria-controls=a>STAYS?</button>`,
		`<button aria-expanded=false aria-controls=a>What about the tides?</button><i></i><div id=a style="display:none">STAYS</div>`,
		`<div class=card-header><a href="#a" aria-controls=a>STAYS, though it is a long link?</a></div>`,
		`<div class=card-header><a href="#a" data-toggle=collapse>STAYS, though it is a long link</a></div>`,
		`<button class=accordion>Returns</button><div style="display:none">STAYS</div>`,
		`<aside class=callout><a href=/sheet>The safety sheet has all of it, and STAYS</a> at hand.</aside>`,
		`<section class=cookies><h2>Cookies</h2><p>One cookie keeps you signed in and STAYS for a month, says <a href=/p>this</a>.</section>`,
		`<table><tr><th>Plan<th>Sync<tr><td>Pro<td><i></i><span class=sr-only>STAYS</span></table>`,
		`<table><tr><th>Plan<th>Sync<tr><td>Pro<td><svg aria-label="STAYS"><path/></svg></table>`,
		`<details><summary>Why?</summary>STAYS</details>`,
		`<ul><li><label class=task-list-item><input type=checkbox disabled>STAYS</label></ul>`,
		`<p>Read more slowly than you think that you should, and it STAYS with you for longer.</p>`,
	} {
		for _, head := range []string{"", asArticle} {
			html := head + `<nav><a href=/>MENU</a></nav><main><h1>Tides</h1>` + paragraphs("tides", 4) + part + paragraphs("winds", 4) + `</main>`
			text := mustRead(t, html, page.Options{Format: page.Text}).Content
			assert.Contains(t, text, "STAYS", head+part)
			assert.NotContains(t, text, "MENU")
		}
	}
}

func TestNotesFollowTheTextThatPointsToThem(t *testing.T) {
	t.Parallel()
	text := `<article>` + paragraphs("tides", 9) + `<p>High water<sup><a href="#n1">1</a></sup> comes twice a day, as all know.</p>`
	for _, notes := range []string{
		`</article><footer><ol><li id=n1>NOTE</ol><p>IMPRINT</footer>`,
		`</article><div><p><a name=n1></a>NOTE</p></div>`,
		`<aside id=n1>NOTE</aside></article>`,
		`<div class=sidebar><p id=n1>NOTE</p>IMPRINT</div></article>`,
	} {
		p := mustRead(t, text+notes, page.Options{Format: page.Text})
		assert.Equal(t, 1, strings.Count(p.Content, "NOTE"), notes)
		assert.NotContains(t, p.Content, "IMPRINT")
	}
}

func TestAShortStoryIsNotOutweighed(t *testing.T) {
	t.Parallel()
	other := strings.Repeat("The board met again on this OTHER matter and could not agree. ", 4)
	for name, html := range map[string]string{
		"teasers that break off": `<div>` + sealStory + `</div><div><h3>Also</h3>` + times(8, `<div><img src=/#.jpg><div>`+other+`…</div></div>`),
		"teasers with headlines": `<time datetime=2026-01-02></time><div>` + sealStory + `</div><div>` +
			times(8, `<div><h3><a href=/#>Story #</a></h3><p>`+other+`</div>`),
		"comments":        `<div>` + sealStory + `</div><div>` + times(9, `<div class=comment><p>`+other+`</div>`),
		"a ticker before": `<div>` + times(9, `<p>`+other) + `</div><div>` + sealStory + `</div>`,
	} {
		p := mustRead(t, sealHead+html, page.Options{Format: page.Text})
		assert.Contains(t, p.Content, "two whole tides", name)
		assert.NotContains(t, p.Content, "OTHER", name)
		assert.False(t, p.Doubtful, name)
	}
	for name, html := range map[string]string{
		"in a misnamed wrapper": `<div class=sidebar>` + sealStory + `</div><main>` + times(9, `<p>`+other) + `</main>`,
		"with no heading":       `<div><b>Seal visits the lock</b><p>` + seal + `</div><div>` + times(9, `<p>`+other) + `</div>`,
		"in short lines": `<div><h1>Seal visits the lock</h1><p>Tuesday morning<p>the harbour keepers` +
			`<p>watched it hunting<p>through two whole tides` +
			`<p>a grey seal<p>swam in the lock</div><div>` + times(9, `<p>`+other) + `</div>`,
		"only in JSON-LD": `<script type="application/ld+json">{"@type":"NewsArticle","articleBody":"` + strings.Repeat("<p>"+seal+"</p>", 4) +
			`"}</script><h1>Seal visits the lock</h1><div>` + times(9, `<p>`+other) + `</div>`,
	} {
		assert.Contains(t, mustRead(t, sealHead+html, page.Options{Format: page.Text}).Content, "two whole tides", name)
	}
	assert.True(t, mustRead(t, sealHead+times(9, `<p>`+other), page.Options{}).Doubtful, "the story is nowhere")
}

func TestAListingKeepsItsTeasers(t *testing.T) {
	t.Parallel()
	html := sealHead + `<div>` + sealStory + `</div><div>` + times(8, `<div><h3><a href=/#>Story #</a></h3>`+paragraphs("seals", 1)+`</div>`)
	assert.Contains(t, mustRead(t, html, page.Options{}).Content, "Story 7")
}

func TestEdgesOfAnArticle(t *testing.T) {
	t.Parallel()
	html := `<title>Tides</title><div><h1>Tides</h1><span>3 March 2026</span><p class=teaser>` + seal + `</p></div><div>` +
		paragraphs("tides", 9) + `<p>Read more: <a href=/a>GONE</a></p><p>Photo: GONE</p>` + paragraphs("winds", 9) +
		`<p><em>Follow the writer, who is <a href=/me>GONE</a>.</em></p><h3>GONE too</h3><div class=share><a href=/s>Share</a></div></div>`
	text := mustRead(t, html, page.Options{Format: page.Text}).Content
	assert.True(t, strings.HasPrefix(text, seal), text)
	assert.Contains(t, text, "8 about winds")
	assert.NotContains(t, text, "GONE")
}
