package learned_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
)

const showBooks = `const show = async (answer) =>
	books.innerHTML = (await (await answer).json()).books.map(b => '<li>' + b.title + '</li>').join('');`

// newScriptedLibrary has an API, which takes the word from a query or from a body.
func newScriptedLibrary(t *testing.T, controls, script string) *library {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	t.Parallel()
	l := newLibrary(t, controls+"<script>"+showBooks+script+"</script>")
	l.HandleFunc("/api/books", func(w http.ResponseWriter, r *http.Request) {
		books := []object{}
		for _, title := range titlesWith(r.FormValue("q")) {
			books = append(books, object{"title": title, "pages": 7 * len(title)})
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, toJSON(object{"books": books}))
	})
	return l
}

func TestSearchInAScriptedBox(t *testing.T) {
	l := newScriptedLibrary(t, `<input id=mail placeholder="Your address"><button id=lens aria-label=Search>?</button>
		<input id=box hidden placeholder="Search the books">`, `
		lens.onclick = () => box.hidden = false;
		mail.oninput = () => fetch('/api/mail');
		box.onkeydown = (e) => { if (e.key === 'Enter') {
			fetch('/api/searches/save', {method: 'POST', body: box.value});
			show(fetch('/api/books', {method: 'POST', body: new URLSearchParams({q: box.value})}));
		} };`)
	l.finds(newClient(t, reach.Config{}).Bind(t.Context()), t, "the box #box")
	assert.Subset(t, []string{"GET /", "GET /favicon.ico", "POST /api/books"}, l.requests())
}

func TestSearchByAButton(t *testing.T) {
	l := newScriptedLibrary(t, `<div><input id=box><button id=go>Find</button></div>`,
		`go.onclick = () => show(fetch('/api/books?q=' + box.value));`)
	l.finds(newClient(t, reach.Config{}).Bind(t.Context()), t, "the box #box")
}

func TestSearchThatThePageDoesByItself(t *testing.T) {
	l := newScriptedLibrary(t, `<input id=box placeholder=Filter>`, `
		box.oninput = () => [...books.children].forEach(li => li.hidden = !li.firstChild.text.toLowerCase().includes(box.value.toLowerCase()));`)
	ctx := newClient(t, reach.Config{}).Bind(t.Context())
	site, err := l.learn(ctx)
	require.NoError(t, err)
	res, err := site.Call(ctx, learned.Request{"q": "gulls"})
	require.NoError(t, err)
	assert.Equal(t, []string{"Cliff nesting gulls"}, column(t, res, "title"))
}

func TestSearchInABrowserObeysRobots(t *testing.T) {
	l := newScriptedLibrary(t, "", "")
	l.url += "/bare"
	l.HandleFunc("/bare", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!DOCTYPE html><input type=search oninput="fetch('/api/books?q=' + value); fetch('/hints?q=' + value)">`)
	})
	l.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "User-agent: *\nDisallow: /api/")
	})
	_, err := l.learn(newClient(t, reach.Config{Robots: true}).Bind(t.Context()))
	require.Error(t, err)
	assert.Contains(t, l.requests(), "GET /hints")
	assert.NotContains(t, l.requests(), "GET /api/books")
}

func TestSearchInABoxThatWrites(t *testing.T) {
	l := newScriptedLibrary(t, `<input id=box type=search>`,
		`box.onchange = () => fetch('/api/notes', {method: 'POST', body: JSON.stringify({text: box.value})});`)
	l.failsAt(newClient(t, reach.Config{}).Bind(t.Context()), t, "record", learned.CodeNoSearch, "POST /api/notes")
	assert.NotContains(t, strings.Join(l.requests(), ","), "POST")
}

func TestSearchOfAStaticSite(t *testing.T) {
	l := newScriptedLibrary(t, searchForm, "")
	l.results = func(string) string {
		return `<h1>Search</h1><p id=state>Searching</p><ul id=found></ul><script>
			const word = new URLSearchParams(location.search).get('q').toLowerCase();
			const hits = ` + toJSON(titles) + `.filter(title => title.toLowerCase().includes(word));
			found.innerHTML = hits.map(title => '<li><a href="/books/' + title + '">' + title + '</a></li>').join('');
			state.textContent = hits.length ? 'Done' : 'Vi har inget';
		</script>`
	}
	ctx := newClient(t, reach.Config{}).Bind(t.Context())
	site, err := l.learn(ctx)
	require.NoError(t, err)
	site, err = learned.Parse(site.YAML())
	require.NoError(t, err)
	for _, word := range []string{"owl", "puffin"} {
		res, err := site.Call(ctx, learned.Request{"q": word})
		require.NoError(t, err)
		assert.True(t, res.Verified, res.Warnings)
		require.Len(t, res.Rows, len(titlesWith(word)))
		for i, title := range titlesWith(word) {
			assert.Contains(t, toJSON(res.Rows[i]), title)
		}
	}
}
