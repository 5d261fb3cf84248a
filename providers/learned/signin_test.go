package learned_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
)

const (
	username = "ann"
	password = "plum & otter+42"
)

// saveLogin saves a login for the shop, and has later calls use it.
func (s *shop) saveLogin(password string) {
	client, err := bowmark.ClientFrom(s.ctx)
	require.NoError(s.t, err)
	require.NoError(s.t, client.SaveLogin(s.ctx, bowmark.Login{Name: "me", Origins: []string{origin}, Username: username, Password: password}))
	s.ctx = bowmark.WithLogin(s.ctx, "me")
}

func (s *shop) isRefused() bool {
	client, _ := bowmark.ClientFrom(s.ctx)
	logins, err := client.Logins(s.ctx)
	require.NoError(s.t, err)
	return logins[0].Refused
}

func (s *shop) learnSignedIn(script func(v *visitor, kind string)) *learned.Site {
	site, err := s.compile(learned.Options{Offline: true}, "kind", script, "green", "black")
	require.NoError(s.t, err)
	require.Empty(s.t, site.Unexplained())
	assert.NotContains(s.t, string(site.YAML()), "otter")
	return site
}

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestBasicAuthentication(t *testing.T) {
	s, wrong := newShop(t), 0
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		if name, sent, given := r.BasicAuth(); name != username || sent != password {
			if given {
				wrong++
			}
			return http.StatusUnauthorized
		} else if r.FormValue("kind") == "secret" {
			return http.StatusForbidden
		}
		return teas(r.FormValue("kind"))
	})
	basic := base64Of(username + ":" + password)
	site := s.learnSignedIn(func(v *visitor, kind string) { v.get("/teas?kind="+kind, "Authorization", "Basic "+basic) })
	assert.NotContains(t, string(site.YAML()), basic)
	_ = s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeNeedsUser)

	s.saveLogin("wrong horse")
	for range 3 {
		_ = s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeNeedsUser)
	}
	assert.Equal(t, 1, wrong)
	assert.True(t, s.isRefused())

	s.saveLogin(password)
	_ = s.fails(site, learned.Request{"kind": "secret"}, bowmark.CodeNeedsUser)
	assert.False(t, s.isRefused(), "one forbidden page says nothing of the password")
	s.finds(site, "kind", "name")
}

func TestCredentialsAreFoundByTheirValues(t *testing.T) {
	for name, encode := range map[string]func(string) string{
		"plain": strings.Clone, "base64": base64Of,
		"sha256": func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) },
	} {
		t.Run(name, func(t *testing.T) {
			s, sessions := newShop(t), tokens{}
			s.HandleFunc("POST /rpc", func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				ok := gjson.GetBytes(body, "a").Str == username && gjson.GetBytes(body, "b").Str == encode(password)
				if ok {
					http.SetCookie(w, &http.Cookie{Name: "s", Value: sessions.issue("in")})
				}
				fmt.Fprintf(w, `{"ok":%t}`, ok)
			})
			s.HandleFunc("/download", func(w http.ResponseWriter, r *http.Request) {
				if c, err := r.Cookie("s"); err != nil || sessions[c.Value] == "" {
					http.Error(w, "nil session", http.StatusInternalServerError)
					return
				}
				w.Header().Set("Content-Type", "application/pdf")
				_, _ = io.WriteString(w, "%PDF-"+r.FormValue("kind"))
			})
			s.saveLogin(password)
			site := s.learnSignedIn(func(v *visitor, kind string) {
				v.post("/rpc", object{"a": username, "b": encode(password)})
				v.open("/download?kind=" + kind)
			})
			assert.NotContains(t, string(site.YAML()), encode(password))
			assert.NotNil(t, s.call(site, learned.Request{"kind": "white"}).File)
			clear(sessions)
			assert.NotNil(t, s.call(site, learned.Request{"kind": "white"}).File, "a 500 may be a session that has ended")
			s.ctx = bowmark.WithLogin(s.ctx, "")
			_ = s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeNeedsUser)
		})
	}
}

func TestASignInThatIsNotUnderstoodIsSaid(t *testing.T) {
	s := newShop(t)
	s.api("POST /api/login", func(*http.Request, gjson.Result) any { return object{"ok": true} })
	s.api("/teas", func(r *http.Request, _ gjson.Result) any { return teas(r.FormValue("kind")) })
	site := s.learnSignedIn(func(v *visitor, kind string) {
		v.post("/api/login", object{"who": "annette", "word": password})
		v.get("/teas?kind=" + kind)
	})
	require.Len(t, site.Notes(), 1)
	assert.Contains(t, site.Notes()[0], "signing in needs a browser")
	s.saveLogin(password)
	assert.ErrorContains(t, s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeNeedsUser), "a browser or a person must sign in")
	assert.False(t, s.isRefused())
}

func TestASignInFormWithAHiddenNext(t *testing.T) {
	s, sessions, attempts, moody := newShop(t), tokens{}, 0, false
	form := func(next string) string {
		return `<form method=post action=/login><input name=u><input type=password name=p><input type=hidden name=next value="` + next +
			`"></form>`
	}
	s.page("GET /login", func(_ http.ResponseWriter, r *http.Request) string { return form(r.FormValue("next")) })
	s.page("POST /login", func(w http.ResponseWriter, r *http.Request) string {
		attempts++
		if r.FormValue("p") != password || r.FormValue("next") == "" || moody {
			return form("")
		}
		http.SetCookie(w, &http.Cookie{Name: "s", Value: sessions.issue("in")})
		http.Redirect(w, r, r.FormValue("next"), http.StatusSeeOther)
		return ""
	})
	s.page("/", func(w http.ResponseWriter, r *http.Request) string {
		if c, err := r.Cookie("s"); err != nil || sessions[c.Value] == "" {
			http.Redirect(w, r, "/login?next="+url.QueryEscape(r.URL.RequestURI()), http.StatusFound)
			return ""
		}
		return cards(teas(r.FormValue("kind")))
	})
	site := s.learnSignedIn(func(v *visitor, kind string) {
		next := between(v.open("/teas?kind="+kind), `name=next value="`, `"`)
		v.submit("/login", url.Values{"u": {username}, "p": {password}, "next": {next}}.Encode())
	})
	s.saveLogin(password)
	assert.Len(t, s.call(site, learned.Request{"kind": "herbal"}).Rows, 5)

	clear(sessions)
	attempts, moody = 0, true
	for range 3 {
		_ = s.fails(site, learned.Request{"kind": "herbal"}, bowmark.CodeNeedsUser)
	}
	assert.False(t, s.isRefused(), "the site did not blame the password")
	assert.Equal(t, 1, attempts, "nor is it sent over and over")
}

func TestATokenFromAListInTheSignInsAnswer(t *testing.T) {
	s, issued, flip := newShop(t), tokens{}, false
	s.api("POST /graphql", func(r *http.Request, body gjson.Result) any {
		token := r.Header.Get("X-Session-Token")
		switch query := body.Get("query").Str; {
		case strings.HasPrefix(query, "mutation") && body.Get("variables.password").Str == password:
			list := []object{{"scope": "refresh", "value": issued.issue("refresh")}, {"scope": "api", "value": issued.issue("api")}}
			if flip {
				list[0], list[1] = list[1], list[0]
			}
			return object{"data": object{"login": object{"tokens": list}}}
		case issued[token] != "api":
			return http.StatusUnauthorized
		case strings.Contains(query, "Me"):
			return object{"data": object{"tokens": []object{{"scope": "api", "value": token}}}}
		}
		return object{"data": object{"teas": teas(body.Get("variables.kind").Str)}}
	})
	site := s.learnSignedIn(func(v *visitor, kind string) {
		token := v.post("/graphql", object{"query": "mutation In { login }", "variables": object{"user": username, "password": password}}).
			Get("data.login.tokens.1.value").Str
		v.post("/graphql", object{"query": "query Me { tokens }"}, "X-Session-Token", token)
		v.post("/graphql", object{"query": "query Teas { teas }", "variables": object{"kind": kind}}, "X-Session-Token", token)
	})
	require.Empty(t, site.Notes())
	flip = true
	s.saveLogin(password)
	s.finds(site, "kind", "name")
}

// scriptedSignIn proves the password by a value that no replay can compute, and makes its own header of the answer.
const scriptedSignIn = `<!DOCTYPE html>
<div id=app><input id=u><input id=p type=password><button id=go>Enter</button><p id=say></div>
<script>
const mix = (text) => [...text].reduce((h, c) => (h * 31 + c.charCodeAt(0)) %% 999999937, 7);
go.onclick = async () => {
  const res = await fetch("/api/login", {method: "POST", body: JSON.stringify({user: u.value, proof: "p" + mix(p.value + "%s")})});
  if (!res.ok) return say.textContent = "No";
  const headers = {Authorization: "Key " + [...(await res.json()).key].reverse().join("")};
  app.innerHTML = "<input id=q><pre id=out></pre>";
  fetch("/api/me", {headers});
  q.onchange = async () => out.textContent = await (await fetch("/teas?kind=" + q.value, {headers})).text();
};
</script>`

func TestABrowserSignsInAndLendsItsHeaders(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	var visits, attempts atomic.Int64
	salt := func() string { return fmt.Sprint("salt", visits.Load()) }
	key := func() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(salt()))) }
	srv := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent := []byte(strings.TrimPrefix(r.Header.Get("Authorization"), "Key "))
		slices.Reverse(sent)
		switch {
		case r.URL.Path == "/":
			visits.Add(1)
			fmt.Fprintf(w, scriptedSignIn, salt())
		case r.URL.Path == "/api/login":
			attempts.Add(1)
			proof := 7
			for _, c := range password + salt() {
				proof = (proof*31 + int(c)) % 999999937
			}
			if body, _ := io.ReadAll(r.Body); gjson.GetBytes(body, "proof").Str != fmt.Sprint("p", proof) {
				http.Error(w, "no", http.StatusBadRequest)
				return
			}
			fmt.Fprintf(w, `{"key":%q}`, key())
		case string(sent) != key():
			http.Error(w, "no", http.StatusUnauthorized)
		default:
			_, _ = io.WriteString(w, toJSON(teas(r.FormValue("kind"))))
		}
	}))
	defer srv.Close()
	s := &shop{t: t, ctx: newClient(t, reach.Config{}).Bind(t.Context())}
	var recordings []*learned.Recording
	for _, kind := range []string{"green", "black"} {
		recordings = append(recordings, record(s.ctx, t, inputs{"kind": kind}, []learned.Action{
			open(srv.URL), fill("#u", "annette"), fill("#p", password), click("#go"), fill("#q", kind), press("Enter"),
		}))
	}
	site, err := learned.Learn(s.ctx, learned.Options{Name: "teas", Offline: true}, recordings...)
	require.NoError(t, err)
	t.Logf("%s", site.YAML())
	require.Empty(t, site.Unexplained())

	attempts.Store(0)
	s.ctx = as(s.ctx, t, site, "annette", password)
	for range 2 {
		res := s.call(site, learned.Request{"kind": "herbal"})
		assert.Equal(t, learned.ViaHTTP, res.Via)
		assert.Len(t, res.Rows, 5)
	}
	assert.EqualValues(t, 1, attempts.Load(), "the session is kept")

	s.ctx = as(s.ctx, t, site, "annette", "wrong horse")
	for range 2 {
		_ = s.fails(site, learned.Request{"kind": "herbal"}, bowmark.CodeNeedsUser)
	}
	assert.True(t, s.isRefused())
	assert.EqualValues(t, 2, attempts.Load())
}

func TestASessionOfAnotherRecipeIsNoRefusal(t *testing.T) {
	s, issued := newShop(t), tokens{}
	s.api("POST /login", func(*http.Request, gjson.Result) any { return object{"token": issued.issue("in")} })
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		if issued[r.Header.Get("X-Token")] == "" {
			return http.StatusUnauthorized
		}
		return teas(r.FormValue("kind"))
	})
	site := s.learnSignedIn(func(v *visitor, kind string) {
		v.get("/teas?kind="+kind, "X-Token", v.post("/login", object{"user": username, "password": password}).Get("token").Str)
	})
	s.saveLogin(password)
	for _, site := range []*learned.Site{site, edited(t, site, "kept_token", "kept_other"), site} {
		assert.Len(t, s.call(site, learned.Request{"kind": "black"}).Rows, 2)
	}
	assert.False(t, s.isRefused())
}
