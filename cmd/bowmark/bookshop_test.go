package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/recording/har"
)

// bookshop is a site to learn: a search, a choice of branch, an export, an
// order, an upload and a page for members.
type bookshop struct {
	http.Handler
	url string

	mu      sync.Mutex
	api     string // where the search is
	orders  []string
	uploads map[string]string
}

type book struct {
	Title string  `json:"title"`
	Price float64 `json:"price"`
	Shelf struct {
		Floor int `json:"floor"`
	} `json:"shelf"`
}

const searchPage = `<!doctype html><title>Bookshop</title><main><h1>Bookshop</h1>
<form id=f><input id=q aria-label=Words><button>Search</button></form><ul id=hits></ul></main>
<script>f.onsubmit = async (e) => {
  e.preventDefault();
  const found = await (await fetch("%s?q=" + encodeURIComponent(q.value))).json();
  hits.replaceChildren(...found.books.map((b) =>
    Object.assign(document.createElement("li"), {textContent: b.title + " costs " + b.price})));
}</script>`

// newBookshop returns a shop at origin, which is served on loopback if that is empty.
func newBookshop(t *testing.T, origin string) *bookshop {
	t.Helper()
	mux := http.NewServeMux()
	s := &bookshop{url: origin, api: "/api/search", uploads: map[string]string{}}
	s.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		mux.ServeHTTP(w, r)
	})
	reply := func(pattern string, answer func(*http.Request) any) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(answer(r))
		})
	}
	type object = map[string]any
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, searchPage, s.api) })
	reply("GET /api/{any}", func(r *http.Request) any {
		if r.URL.Path != s.api {
			return object{"moved": true}
		}
		return object{"books": findBooks(r.FormValue("q"))}
	})
	reply("GET /popular", func(r *http.Request) any { return object{"books": findBooks(r.FormValue("q")[:1])} })
	reply("GET /branches", func(r *http.Request) any {
		town := r.FormValue("town")
		id := func(n int) string { return fmt.Sprintf("br-%x-%d", town, n) }
		return object{"branches": []object{{"id": id(1), "name": "Old Market"}, {"id": id(2), "name": "Station Road"},
			{"id": id(3), "name": "The Quay"}}}
	})
	reply("GET /hours", func(r *http.Request) any {
		n := int(r.FormValue("branch")[len(r.FormValue("branch"))-1] - '0')
		return object{"hours": []object{{"day": "Monday", "opens": 7 + n}, {"day": "Saturday", "opens": 9 + n}}}
	})
	mux.HandleFunc("GET /export", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/csv")
		w.Header().Set("Content-Disposition", `attachment; filename="books.csv"`)
		fmt.Fprintln(w, "title,price")
		for _, b := range findBooks(r.FormValue("q")) {
			fmt.Fprintf(w, "%s,%v\n", b.Title, b.Price)
		}
	})
	reply("POST /orders", func(r *http.Request) any {
		s.orders = append(s.orders, r.FormValue("title"))
		return object{"ok": true}
	})
	reply("POST /covers", func(r *http.Request) any {
		file, header, err := r.FormFile("cover")
		if err == nil {
			data, _ := io.ReadAll(file)
			s.uploads[header.Filename] = string(data)
		}
		return object{"ok": err == nil}
	})
	mux.HandleFunc("GET /members", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("session"); err != nil {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprint(w, `<!doctype html><form method=post><input name=user><input type=password name=pw></form>`)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{"books": findBooks(html.EscapeString(r.FormValue("q")))})
	})
	if origin == "" {
		web := httptest.NewServer(s)
		t.Cleanup(web.Close)
		s.url = web.URL
	}
	return s
}

func findBooks(words string) []book {
	found := []book{}
	for i, title := range []string{"The River Road", "River Birds", "Marsh Lights", "A Marsh Year", "Cliff Walks", "Under the Cliff",
		"Quiet Harbours"} {
		if strings.Contains(strings.ToLower(title), strings.ToLower(words)) {
			b := book{Title: title, Price: 10.5 + float64(i)}
			b.Shelf.Floor = i % 3
			found = append(found, b)
		}
	}
	return found
}

func (s *bookshop) moveSearch(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.api = path
}

func (s *bookshop) ordered() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

// visit writes the HAR of some requests, as another program would export it.
func (s *bookshop) visit(t *testing.T, requests ...*http.Request) string {
	t.Helper()
	log := har.New()
	for i, req := range requests {
		body, err := io.ReadAll(req.Body)
		require.NoError(t, err)
		req.Body = io.NopCloser(bytes.NewReader(body))
		w := httptest.NewRecorder()
		s.ServeHTTP(w, req)
		log.Entries = append(log.Entries,
			har.NewEntry(req, body, w.Result(), w.Body.Bytes(), time.Now().Add(time.Duration(i)*time.Second), time.Millisecond))
	}
	path := filepath.Join(t.TempDir(), "visit.har")
	require.NoError(t, log.WriteFile(path))
	return path
}

func (s *bookshop) get(path string, header ...string) *http.Request {
	req := httptest.NewRequest(http.MethodGet, s.url+path, nil)
	if len(header) > 0 {
		req.Header.Set(header[0], header[1])
	}
	return req
}

func (s *bookshop) post(path, mediaType, body string) *http.Request {
	req := httptest.NewRequest(http.MethodPost, s.url+path, strings.NewReader(body))
	req.Header.Set("Content-Type", mediaType)
	return req
}

// learnLine returns the command line that learns one of the shop's tasks.
func (s *bookshop) learnLine(t *testing.T, task string) []string {
	t.Helper()
	line := []string{"learn", "--name", task}
	for i, word := range []string{"river", "marsh"} {
		var requests []*http.Request
		input := "q=" + word
		switch task {
		case "search":
			requests = append(requests, s.get("/api/search?q="+word))
		case "popular", "export":
			requests = append(requests, s.get("/"+task+"?q="+word))
		case "members":
			requests = append(requests, s.get("/members?q="+word, "Cookie", "session=c0ffee-and-cake-"+word[:1]))
		case "hours":
			requests = append(requests, s.get("/branches?town="+word), s.get(fmt.Sprintf("/hours?branch=br-%x-%d", word, i+2)))
		case "order":
			requests = append(requests, s.post("/orders", "application/x-www-form-urlencoded", url.Values{"title": {word}}.Encode()))
		case "cover":
			var body bytes.Buffer
			form := multipart.NewWriter(&body)
			part, _ := form.CreateFormFile("cover", word+".png")
			fmt.Fprint(part, "\x89PNG of a "+word)
			require.NoError(t, form.Close())
			requests, input = append(requests, s.post("/covers", form.FormDataContentType(), body.String())), "cover="+word+".png"
		}
		line = append(line, s.visit(t, append([]*http.Request{s.get("/")}, requests...)...), "--input", input)
	}
	return line
}

// learn learns tasks of a shop on loopback.
func (s *bookshop) learn(t *testing.T, tasks ...string) {
	t.Helper()
	for _, task := range tasks {
		local(t, s.learnLine(t, task)...).exits(t, 0)
	}
}

// freshHome gives the test a home of its own. Such a test cannot be parallel.
func freshHome(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("BOWMARK_HOME", dir)
	return dir
}

// local runs a command that may reach loopback, and has no browser.
func local(t *testing.T, args ...string) outcome {
	t.Helper()
	return command(t, "", append(args, "--allow-private", "--no-browser", "--proxy", "direct")...)
}

// exits checks the exit code, and returns what was printed as JSON.
func (o outcome) exits(t *testing.T, code int) gjson.Result {
	t.Helper()
	require.Equal(t, code, o.code, "stdout: %s\nstderr: %s", o.stdout, o.stderr)
	return gjson.Parse(o.stdout)
}
