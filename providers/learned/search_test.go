package learned_test

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
)

// The front page of a library lists the first eight of its titles, so no trial word is "owl".
var titles = []string{
	"Marsh harriers in winter", "River walks", "Marsh orchids", "Cliff paths in winter", "River ferries", "Cliff nesting gulls",
	"Harbour lights", "Harbour seals", "Barn owl boxes", "Tawny owl calls",
}

func titlesWith(word string) []string {
	return slices.DeleteFunc(slices.Clone(titles), func(title string) bool {
		return !strings.Contains(strings.ToLower(title), strings.ToLower(word))
	})
}

func listOf(found []string) string {
	var b strings.Builder
	for _, title := range found {
		n := slices.Index(titles, title)
		fmt.Fprintf(&b, `<li class=book><a href="/books/%d">%s</a> <span class=shelf>S%d</span></li>`, n, title, n)
	}
	return "<ul id=books>" + b.String() + "</ul>"
}

func resultsFor(word string) string {
	heading := "<h1>Results for " + html.EscapeString(word) + "</h1>"
	if len(titlesWith(word)) == 0 {
		return heading + "<p>Vi har inget sådant.</p>"
	}
	return heading + listOf(titlesWith(word))
}

// library is a site with a search at /find, which its front page offers in some way.
type library struct {
	*http.ServeMux
	url     string
	results func(word string) string

	mu   sync.Mutex
	sent []string
}

const searchForm = `<form action=/find><input type=hidden name=in value=books><input name=q><button>Go</button></form>`

func newLibrary(t *testing.T, offer string) *library {
	l := libraryWith(offer)
	srv := httptest.NewServer(l)
	t.Cleanup(srv.Close)
	l.url = srv.URL
	return l
}

func libraryWith(offer string) *library {
	l := &library{ServeMux: http.NewServeMux(), results: resultsFor}
	l.page("/{$}", func(*http.Request) string { return offer + listOf(titles[:8]) })
	l.page("/find", func(r *http.Request) string { return l.results(r.FormValue("q")) })
	return l
}

func (l *library) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	l.sent = append(l.sent, r.Method+" "+r.URL.Path)
	l.mu.Unlock()
	l.ServeMux.ServeHTTP(w, r)
}

func (l *library) requests() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.sent)
}

func (l *library) page(pattern string, main func(*http.Request) string) {
	l.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!DOCTYPE html><title>Library</title><nav><a href=/>Home</a></nav><main>"+main(r)+"</main>")
	})
}

func (l *library) learn(ctx context.Context, words ...string) (*learned.Site, error) {
	return learned.LearnSearch(ctx, l.url, learned.SearchOptions{Name: "books", Words: words})
}

// finds requires a search that is right for a word that no trial had, and for one that finds nothing.
func (l *library) finds(ctx context.Context, t *testing.T, by string) *learned.Site {
	t.Helper()
	site, err := l.learn(ctx)
	require.NoError(t, err)
	assert.Contains(t, site.Overview().Evidence, by)
	site, err = learned.Parse(site.YAML())
	require.NoError(t, err)
	for _, word := range []string{"owl", "puffin"} {
		res, err := site.Call(ctx, learned.Request{"q": word})
		require.NoError(t, err)
		assert.True(t, res.Verified, res.Warnings)
		assert.Equal(t, learned.ViaHTTP, res.Via)
		require.Len(t, res.Rows, len(titlesWith(word)))
		for i, title := range titlesWith(word) {
			assert.Contains(t, toJSON(res.Rows[i]), title)
		}
	}
	return site
}

func (l *library) failsAt(ctx context.Context, t *testing.T, step string, code bowmark.Code, says string) {
	t.Helper()
	_, err := l.learn(ctx)
	require.ErrorContains(t, err, `the step "`+step+`" failed`)
	assert.ErrorContains(t, err, says)
	assert.Equal(t, code, bowmark.CodeOf(err))
}

func TestSearchIsFoundWithNoBrowser(t *testing.T) {
	action := func(target string) string {
		return `<script type=application/ld+json>{"@graph": [{"@type": "WebSite", "potentialAction": {"@type": "SearchAction", ` +
			`"target": ` + target + `, "query-input": "required name=term"}}]}</script>`
	}
	for name, c := range map[string]struct{ offer, by string }{
		"OpenSearch":        {`<link rel=search type=application/opensearchdescription+xml href=/osd.xml>`, "the OpenSearch description"},
		"SearchAction":      {action(`"/find?q={term}"`), "the SearchAction"},
		"a word in a path":  {action(`{"@type": "EntryPoint", "urlTemplate": "/by/{term}"}`), "the SearchAction"},
		"an outdated one":   {action(`"/gone?q={term}"`) + searchForm, "the form GET /find (q)"},
		"a form":            {searchForm + `<script>track()</script>`, "the form GET /find (q)"},
		"another language":  {`<form action=/hitta><label>Sök <input name=ord></label></form>`, "the form GET /hitta (ord)"},
		"a linked page":     {`<a href=/catalogue>Search</a>`, "the form GET /find (q)"},
		"a multipart form":  {`<form action=/find method=post enctype=multipart/form-data><input type=search name=q></form>`, "POST /find"},
		"beside a password": {`<form method=post action=/in><input name=u><input type=password name=p></form>` + searchForm, "GET /find"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLibrary(t, c.offer)
			l.page("/by/{word}", func(r *http.Request) string { return resultsFor(r.PathValue("word")) })
			l.page("/hitta", func(r *http.Request) string { return resultsFor(r.FormValue("ord")) })
			l.page("/catalogue", func(*http.Request) string { return searchForm })
			l.HandleFunc("/osd.xml", func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, `<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
					<Url type="application/x-suggestions+json" template="/suggest?q={searchTerms}"/>
					<Url type="text/html" template="/find?q={searchTerms}&amp;page={startPage?}"/></OpenSearchDescription>`)
			})
			l.finds(offlineBrowser(t), t, c.by)
			assert.Less(t, len(l.requests()), 60)
		})
	}
}

func TestSearchByPostTakesItsTokenAnew(t *testing.T) {
	l := newLibrary(t, "")
	l.url += "/desk"
	l.HandleFunc("GET /desk", func(w http.ResponseWriter, _ *http.Request) {
		token := fmt.Sprintf("a1b2c3d4e5f6-%d", len(l.requests()))
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: "of-" + token})
		fmt.Fprintf(w, `<!DOCTYPE html><form method=post><input type=hidden name=csrf value=%s><input name=text>
			<input type=submit name=go value=Search></form>%s`, token, listOf(titles[:8]))
	})
	l.page("POST /desk", func(r *http.Request) string {
		if c, err := r.Cookie("visit"); err != nil || c.Value != "of-"+r.FormValue("csrf") || r.FormValue("go") == "" {
			return "<p class=error>The form has expired.</p>"
		}
		return resultsFor(r.FormValue("text"))
	})
	assert.False(t, l.finds(offlineBrowser(t), t, "the form POST /desk (text)").Writes())
}

func TestSearchKeepsNoTokenThatWasTheSameTwice(t *testing.T) {
	l := newLibrary(t, `<form action=/find><input type=hidden name=_nonce value=eeec00299c><input name=q></form>`)
	assert.NotContains(t, string(l.finds(offlineBrowser(t), t, "GET /find").YAML()), "eeec00299c")
}

func TestSearchByAFieldForEachColumn(t *testing.T) {
	l := newLibrary(t, "")
	table := func(found []string) string {
		rows := ""
		for _, title := range found {
			rows += fmt.Sprintf("<tr><td>%d<td>%s<td>Upstairs", slices.Index(titles, title), title)
		}
		return "<table><thead><tr><th>Id<th>Title<th>Room<tbody>" + rows + "</table>"
	}
	l.url += "/desk"
	l.page("/all", func(*http.Request) string { return table(titles[:8]) })
	l.page("POST /desk", func(r *http.Request) string { return table(titlesWith(cmp.Or(r.FormValue("f2"), "?"))) })
	l.page("GET /desk", func(*http.Request) string {
		return `<a href=/all>Browse</a> <a href="/all?action=empty">Start again</a><form method=post><table>
			<tr><td>Id<td><input name=f0><tr><td>Room<td><input name=f1><tr><td>Title<td><textarea name=f2></textarea>
			</table><button>Search</button></form>`
	})
	site := l.finds(offlineBrowser(t), t, "the form POST /desk (f2)")
	assert.Contains(t, string(site.RequestSchema()), `the field \"Title\"`)
}

func TestSearchThatJumpsToAnOnlyResult(t *testing.T) {
	l := newLibrary(t, `<form action=/go><input name=q></form>`)
	l.page("/books/{n}", func(r *http.Request) string { return "<h1>" + titles[r.PathValue("n")[0]-'0'] + "</h1>" })
	l.HandleFunc("/go", func(w http.ResponseWriter, r *http.Request) {
		if found := titlesWith(r.FormValue("q")); len(found) == 1 {
			http.Redirect(w, r, fmt.Sprint("/books/", slices.Index(titles, found[0])), http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, "<!DOCTYPE html><main>"+resultsFor(r.FormValue("q"))+"</main>")
	})
	ctx := offlineBrowser(t)
	_, err := l.finds(ctx, t, "GET /go").Call(ctx, learned.Request{"q": "tawny"})
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err), "a page about one book is no empty list")
}

func TestSearchSubmitsNothingElse(t *testing.T) {
	const others = `
		<form method=post action=/list><input name=q placeholder="Your address"><button>OK</button></form>
		<form action=/newsletter><input type=search name=q></form>
		<form action=/go><input name=s><button>Subscribe</button></form>
		<form method=post action=/in><input name=search_user><input type=password name=p></form>
		<form method=post action=/say><input name=search><textarea name=text></textarea></form>
		<form method=post action=/search/save><input type=search name=q></form>
		<form method=post action=/alerts><input type=search name=q><input type=email name=to></form>
		<form method=post action=/rows><input type=search name=q><button>Delete selected</button></form>
		<form method=post action=/rows><input type=search name=q><input type=hidden name=_method value=delete></form>
		<form action=/index><input name=q><input type=hidden name=do value=add></form>
		<form action=/todo><input name=q placeholder="Add a task"></form>
		<form method=post action=/options><input name=search_limit><input name=logo><button>OK</button></form>
		<form method=post action=/options><input name=search_engine><button>Apply</button></form>
		<form action=/study><input name=research></form>
		<form action=https://elsewhere.example/search><input type=search name=q></form>`
	l := newLibrary(t, others)
	l.failsAt(offlineBrowser(t), t, "find", learned.CodeNoSearch, "search form or search box")
	assert.Equal(t, []string{"GET /"}, l.requests())

	l = newLibrary(t, others+searchForm)
	l.finds(offlineBrowser(t), t, "GET /find")
	assert.Subset(t, []string{"GET /", "GET /find"}, l.requests())

	l = newLibrary(t, "")
	l.url += "/search"
	l.page("/search", func(*http.Request) string { return `<form method=post><input name=logo><button>OK</button></form>` })
	l.failsAt(offlineBrowser(t), t, "find", learned.CodeNoSearch, "")
	assert.Equal(t, []string{"GET /search"}, l.requests())
}

func TestSearchThatIsNotBorneOutIsRefused(t *testing.T) {
	orElse := func(otherwise string) func(string) string {
		return func(word string) string {
			if len(titlesWith(word)) == 0 {
				return otherwise
			}
			return resultsFor(word)
		}
	}
	for name, c := range map[string]struct {
		results    func(word string) string
		step, says string
	}{
		"it ignores its word": {func(word string) string { return "<h1>Results for " + word + "</h1>" + listOf(titles) }, "words", "ignores"},
		"nonsense gives rows": {orElse("<h1>Popular</h1>" + listOf(titles[8:])), "nonsense", "gives 2 rows"},
		"it pads its results": {func(word string) string {
			if found := titlesWith(word); len(found) > 0 {
				at := slices.Index(titles, found[0])
				return listOf(slices.Concat(titles[at:], titles)[:5])
			}
			return resultsFor(word)
		}, "check", "do not bear on it"},
		"it gives one result at most": {func(word string) string {
			found := titlesWith(word)
			return "<h1>Results</h1>" + listOf(found[:min(len(found), 1)])
		}, "compile", ""},
		"it gives no list": {func(word string) string {
			return "<p>" + cmp.Or(strings.Join(titlesWith(word), " and "), "None") + " can be had at the desk.</p>"
		}, "compile", "no list of rows"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLibrary(t, searchForm)
			l.results = c.results
			l.failsAt(offlineBrowser(t), t, c.step, learned.CodeNoSearch, c.says)
		})
	}
	t.Run("suggestions that are said to be such are no rows", func(t *testing.T) {
		l := newLibrary(t, searchForm)
		l.results = orElse("<p>No results. Others have read:</p>" + listOf(titles[8:]))
		l.finds(offlineBrowser(t), t, "none for nonsense")
	})
}

func TestSearchNamesTheStepThatFailed(t *testing.T) {
	ctx := offlineBrowser(t)
	l := newLibrary(t, `<form action=/gone><input name=q></form>`)
	l.HandleFunc("/gone", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no", http.StatusBadRequest) })
	l.failsAt(ctx, t, "record", learned.CodeNoSearch, "with the form GET /gone (q)")
	l.url += "/missing"
	l.failsAt(ctx, t, "open", bowmark.CodeNotFound, "404")
	newLibrary(t, `<div id=app></div><script>start()</script>`).failsAt(ctx, t, "find", bowmark.CodeNoBrowser, "browser")

	guarded, err := bowmark.New(bowmark.Config{Reach: reach.Config{Proxy: "direct"}})
	require.NoError(t, err)
	defer guarded.Close()
	l = newLibrary(t, searchForm)
	l.failsAt(guarded.Bind(t.Context()), t, "open", bowmark.CodeForbiddenAddress, "")
	assert.Empty(t, l.requests())

	for _, address := range []string{"", "library.example", "file:///books"} {
		_, err := learned.LearnSearch(ctx, address, learned.SearchOptions{Name: "books"})
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), address)
	}
}

func TestSearchTakesWordsFromElsewhere(t *testing.T) {
	ctx := offlineBrowser(t)
	l := newLibrary(t, "")
	l.HandleFunc("/bare", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!DOCTYPE html>"+searchForm) })
	l.page("/hall", func(*http.Request) string { return searchForm + `<a href=/logout>Bye</a> <a href=/new>New</a>` })
	l.page("/new", func(*http.Request) string { return listOf(titles[:8]) })
	base := l.url

	l.url = base + "/hall"
	l.finds(ctx, t, "GET /find")
	assert.NotContains(t, l.requests(), "GET /logout")

	l.url = base + "/bare"
	l.finds(ctx, t, "GET /find") // by what a common word finds

	l.results = func(word string) string {
		if len(word) < 4 {
			return "<p>Too short.</p>"
		}
		return resultsFor(word)
	}
	l.failsAt(ctx, t, "words", learned.CodeNoSearch, "give three words")
	_, err := l.learn(ctx, "marsh", "river", "cliff")
	require.NoError(t, err)
}

func TestSearchOfWholeTextsShowsOnlyTitles(t *testing.T) {
	l := newLibrary(t, searchForm)
	text := func(n int) string {
		return "See also " + strings.Join(slices.Concat(titles, titles)[n:n+4], ", ") + "."
	}
	l.page("/books/{n}", func(r *http.Request) string { return "<p>" + text(int(r.PathValue("n")[0]-'0')) + "</p>" })
	l.results = func(word string) string {
		found := slices.DeleteFunc(slices.Clone(titles), func(title string) bool {
			return !strings.Contains(text(slices.Index(titles, title)), word)
		})
		if len(found) == 0 {
			return "<p>No results</p>"
		}
		return listOf(found)
	}
	_, err := l.learn(offlineBrowser(t))
	require.NoError(t, err)
}

func TestSearchStopsAtItsBound(t *testing.T) {
	// The page and each of its ways lead through a long chain of redirects, which ignores the word.
	l := newLibrary(t, `<form action=/hop/8><input name=q></form><form action=/hop/8><input name=s></form>
		<form action=/hop/8><input name=k></form>`)
	l.HandleFunc("/hop/{n}", func(w http.ResponseWriter, r *http.Request) {
		to := "/"
		if n := r.PathValue("n")[0] - '0'; n > 1 {
			to = fmt.Sprint("/hop/", n-1)
		}
		http.Redirect(w, r, to, http.StatusFound)
	})
	l.url += "/hop/8"
	l.failsAt(offlineBrowser(t), t, "record", bowmark.CodeTooLarge, "500 requests")
	assert.Len(t, l.requests(), 500)
}

func TestSearchBehindASavedLogin(t *testing.T) {
	for name, stranger := range map[string]http.HandlerFunc{
		"a wall": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
		"less for a stranger": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "<!DOCTYPE html><a href=/login>Log in</a><p>No results</p>")
		},
	} {
		t.Run(name, func(t *testing.T) {
			inner, l := libraryWith(searchForm), &library{ServeMux: http.NewServeMux()}
			srv := httptest.NewServer(l)
			defer srv.Close()
			l.url = srv.URL
			var sessions sync.Map
			l.page("GET /login", func(*http.Request) string {
				return `<form method=post><input name=u><input type=password name=p></form>`
			})
			l.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
				id := fmt.Sprintf("9f8e7d6c5b4a-%d", len(l.requests()))
				sessions.Store(id, r.FormValue("p") == "plum & otter")
				http.SetCookie(w, &http.Cookie{Name: "session", Value: id})
				http.Redirect(w, r, "/", http.StatusSeeOther)
			})
			l.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
				if c, err := r.Cookie("session"); err == nil {
					if good, _ := sessions.Load(c.Value); good == true {
						inner.ServeHTTP(w, r)
						return
					}
				}
				stranger(w, r)
			})
			signIns := func() int { return strings.Count(strings.Join(l.requests(), ","), "POST /login") }

			client := newClient(t, reach.Config{NoBrowser: true})
			ctx := client.Bind(t.Context())
			if name == "a wall" {
				l.failsAt(ctx, t, "open", bowmark.CodeNeedsUser, "bowmark login")
			}
			require.NoError(t, client.SaveLogin(ctx, bowmark.Login{Name: "me", Origins: []string{l.url}, Username: "ada", Password: "plum & otter"}))
			site := l.finds(bowmark.WithLogin(ctx, "me"), t, "GET /find")
			assert.Equal(t, 1, signIns())
			assert.NotContains(t, string(site.YAML()), "9f8e7d6c5b4a")

			sessions.Clear()
			res, err := site.Call(bowmark.WithLogin(ctx, "me"), learned.Request{"q": "owl"})
			require.NoError(t, err)
			assert.Len(t, res.Rows, 2)
			assert.Equal(t, 2, signIns())
			_, err = site.Call(ctx, learned.Request{"q": "owl"})
			assert.Equal(t, bowmark.CodeNeedsUser, bowmark.CodeOf(err))
		})
	}
}

func TestSearchBehindBasicAuthentication(t *testing.T) {
	l := libraryWith(searchForm)
	srv := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "plum & otter" {
			w.Header().Set("WWW-Authenticate", `Basic realm="library"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		l.ServeHTTP(w, r)
	}))
	defer srv.Close()
	l.url = srv.URL
	client := newClient(t, reach.Config{NoBrowser: true})
	with := func(password string) context.Context {
		login := bowmark.Login{Name: "me", Origins: []string{l.url}, Username: "ada", Password: password}
		require.NoError(t, client.SaveLogin(t.Context(), login))
		return bowmark.WithLogin(client.Bind(t.Context()), "me")
	}
	l.failsAt(with("a wrong guess"), t, "open", bowmark.CodeNeedsUser, "check the credentials")
	l.finds(with("plum & otter"), t, "GET /find")
}

func TestSearchInAnotherCharsetSaysSo(t *testing.T) {
	site := newLibrary(t, `<meta charset=iso-8859-1>`+searchForm).finds(offlineBrowser(t), t, "GET /find")
	assert.Contains(t, string(site.RequestSchema()), "outside ASCII")
}
