// Package club is a small site with one member, for tests of signing in.
package club

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/base/redact"
	"github.com/bowmark/bowmark/reach"
)

// The member's credentials, and what only the member may read.
const (
	Username = "ada"
	Password = `tr0ub4dor & "3+é"`
	Notice   = "The club meets on Thursday."
)

// Site serves /login, and to its member /members/WALL, /notes (a write), /echo
// and /forbidden. WALL is how a stranger is turned away: 401, 403, redirect or
// form. /public is for everyone.
type Site struct {
	URL string
	// Code, if set, judges the code that is asked for after the password.
	Code func(string) bool
	// Before, if set, is called with each request.
	Before func(*http.Request)

	mu              sync.Mutex
	tokens          map[string]bool
	attempts, notes int
}

// Start starts the site on loopback, until the test ends.
func Start(tb testing.TB) *Site {
	tb.Helper()
	s := &Site{tokens: map[string]bool{}}
	server := httptest.NewServer(s)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Login returns the member's login, by the name "club".
func (s *Site) Login() reach.Login {
	return reach.Login{Name: "club", Origins: []string{s.URL}, Username: Username, Password: Password}
}

// Attempts counts the passwords that the site was sent.
func (s *Site) Attempts() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.attempts
}

// Notes counts the writes that took effect.
func (s *Site) Notes() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.notes
}

// Expire ends every session.
func (s *Site) Expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.tokens)
}

const loginPage = `<!doctype html><title>Sign in</title><body style="font:18px sans-serif;margin:60px"><h1>Sign in to the club</h1>
<form method=post action=/login><input type=hidden name=csrf value=k7>
<p><input name=user placeholder=Name style="position:fixed;left:60px;top:160px;width:300px;height:40px">
<p><input name=pass type=password placeholder=Password style="position:fixed;left:60px;top:220px;width:300px;height:40px">
<p><button style="position:fixed;left:60px;top:290px;height:40px">Sign in</button></form>`

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.Before != nil {
		s.Before(r)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	token, _ := r.Cookie("member")
	switch path := r.URL.Path; {
	case path == "/login":
		s.login(w, r)
	case path == "/public":
		page(w, "Welcome, stranger.")
	case path == "/forbidden":
		w.WriteHeader(http.StatusForbidden)
	case token == nil || !token.Quoted || !s.tokens[token.Value]:
		turnAway(w, r)
	case path == "/notes":
		s.notes++
		page(w, "Noted.")
	case path == "/echo":
		page(w, html.EscapeString(strings.Join(append(Encodings(Password), token.Value), " | ")))
	default:
		page(w, Notice)
	}
}

func page(w http.ResponseWriter, text string) {
	_, _ = fmt.Fprintf(w, "<!doctype html><title>The club</title><main><p>%s</p></main>", text)
}

func turnAway(w http.ResponseWriter, r *http.Request) {
	switch filepath.Base(r.URL.Path) {
	case "401":
		w.WriteHeader(http.StatusUnauthorized)
	case "403", "notes":
		w.WriteHeader(http.StatusForbidden)
	case "form":
		_, _ = fmt.Fprint(w, loginPage)
	default:
		http.Redirect(w, r, "/login", http.StatusFound)
	}
}

func (s *Site) login(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("pass") != "" {
		s.attempts++
	}
	right := r.PostFormValue("user") == Username && r.PostFormValue("pass") == Password && r.PostFormValue("csrf") == "k7"
	code := r.PostFormValue("otp")
	switch {
	case s.Code != nil && (right || (code != "" && !s.Code(code))):
		_, _ = fmt.Fprint(w, `<!doctype html><form method=post><input name=otp autocomplete=one-time-code></form>`)
	case right || (s.Code != nil && code != ""):
		token := rand.Text()
		s.tokens[token] = true
		http.SetCookie(w, &http.Cookie{Name: "member", Value: token, Quoted: true, Path: "/", HttpOnly: true})
		http.Redirect(w, r, "/members/redirect", http.StatusSeeOther)
	default:
		_, _ = fmt.Fprint(w, loginPage)
	}
}

// Encodings returns secret in the forms that it commonly takes.
func Encodings(secret string) []string {
	data := []byte(secret)
	inside := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	return []string{
		secret, url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret), inside(fmt.Sprintf("%q", secret)),
		inside(fmt.Sprintf("%+q", secret)), hex.EncodeToString(data), base64.RawStdEncoding.EncodeToString(data),
		base64.RawURLEncoding.EncodeToString(data),
	}
}

// AssertHidden fails the test if text, which came from where, holds secret in any encoding.
func AssertHidden(tb testing.TB, secret, where, text string) {
	tb.Helper()
	for _, form := range Encodings(secret) {
		assert.False(tb, strings.Contains(text, form), "%s holds %s", where, form)
	}
	assert.False(tb, redact.New("x", secret).Contains(text), "%s holds the secret", where)
}

// AssertHiddenOnDisk is [AssertHidden] for every file under dir, of which there must be one.
func AssertHiddenOnDisk(tb testing.TB, secret, dir string) {
	tb.Helper()
	files := 0
	require.NoError(tb, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		AssertHidden(tb, secret, path, string(data))
		files++
		return err
	}))
	assert.Positive(tb, files)
}

// SaveAt saves the member's login at a handoff's link, as its page does.
func SaveAt(tb testing.TB, link string) {
	tb.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(tb, err)
	form, err := json.Marshal(map[string]string{"username": Username, "password": Password})
	require.NoError(tb, err)
	for _, do := range []string{"open", "save"} {
		req, err := http.NewRequestWithContext(tb.Context(), http.MethodPost, link+"?do="+do, bytes.NewReader(form))
		require.NoError(tb, err)
		req.Header.Set("Content-Type", "application/json")
		res, err := (&http.Client{Jar: jar}).Do(req)
		require.NoError(tb, err)
		require.NoError(tb, res.Body.Close())
		require.Equal(tb, http.StatusNoContent, res.StatusCode)
	}
}
