package handoff_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/club"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/handoff"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/vault"
)

func newServer(t *testing.T) (*handoff.Server, *bowmark.Client) {
	t.Helper()
	client, err := bowmark.New(bowmark.Config{Secrets: vault.Memory(), Reach: reach.Config{AllowPrivate: true, Proxy: "direct"}})
	require.NoError(t, err)
	server := handoff.New(0)
	t.Cleanup(func() { server.Close(); _ = client.Close() })
	return server, client
}

type text struct{ Text string }

// fetch gets url as the command would. A page that says "Prove" is a puzzle.
func fetch(ctx context.Context, client *bowmark.Client, url string) (*text, error) {
	return bowmark.Define(bowmark.Def[struct{}, text]{
		Path: "test.fetch",
		Run: func(ctx context.Context, call *bowmark.Call, _ struct{}) (*text, error) {
			res, err := call.Do(ctx, reach.Request{URL: url, Judge: func(res *reach.Response) error {
				switch body := string(res.Body); {
				case strings.Contains(body, "Prove"):
					return &reach.Wall{Vendor: "bespoke", Kind: reach.Puzzle}
				case strings.Contains(body, "Sign in"):
					return &bowmark.Error{Code: bowmark.CodeNeedsUser}
				}
				return nil
			}})
			if err != nil {
				return nil, err
			}
			return &text{string(res.Body)}, nil
		},
	}).Call(callctx.Attend(client.Bind(ctx), new(custody.Attendant)), struct{}{})
}

// person is a real browser at a handoff's page.
type person struct {
	*callctx.Tab
	t *testing.T
}

// handOver fails to fetch url, and has a person open the link that this leads to.
func handOver(t *testing.T, server *handoff.Server, client *bowmark.Client, url string) (_ person, link, ref string) {
	t.Helper()
	_, err := fetch(t.Context(), client, url)
	require.Equal(t, bowmark.CodeNeedsUser, bowmark.CodeOf(err), "%v", err)
	need, ok := errors.AsType[*bowmark.Need](err)
	require.True(t, ok)
	h, err := server.Open(client, handoff.Request{Need: *need}, "")
	require.NoError(t, err)
	p := visit(t, client, h.URL)
	require.NoError(t, p.WaitFor(t.Context(), "#dot.on"))
	return p, h.URL, h.Ref
}

func visit(t *testing.T, client *bowmark.Client, link string) person {
	t.Helper()
	tab, err := callctx.OpenTab(client.Reach().NewVisit().Bind(t.Context()), browser.Options{Media: true})
	require.NoError(t, err)
	t.Cleanup(func() { _ = tab.Close() })
	require.NoError(t, tab.Navigate(t.Context(), link))
	return person{tab, t}
}

// clickLive clicks the picture of the live browser, at a point of its page.
func (p person) clickLive(x, y float64) {
	// The picture's decode() would fail whenever the next frame replaced it.
	raw := p.until(`((s, b = s.getBoundingClientRect()) => s.naturalWidth && [b.x, b.y, b.width / s.naturalWidth])(
		document.getElementById("screen"))`)
	var at [3]float64
	require.NoError(p.t, json.Unmarshal(raw, &at))
	for _, kind := range []string{"down", "up"} {
		require.NoError(p.t, p.Mouse(p.t.Context(), browser.MouseEvent{Type: kind, X: at[0] + x*at[2], Y: at[1] + y*at[2]}))
	}
}

// until returns the first value of condition that is true.
func (p person) until(condition string) json.RawMessage {
	ctx, cancel := context.WithTimeout(p.t.Context(), 2*time.Minute)
	defer cancel()
	value, err := p.Eval(ctx, `new Promise((done) => setInterval(() => { const v = (`+condition+`); if (v) done(v); }, 20))`)
	require.NoError(p.t, err, condition)
	return value
}

// keepPicture saves a screenshot if BOWMARK_SCREENSHOTS names a folder.
func (p person) keepPicture(name string) {
	if dir := os.Getenv("BOWMARK_SCREENSHOTS"); dir != "" {
		png, err := p.Screenshot(p.t.Context())
		require.NoError(p.t, err)
		require.NoError(p.t, os.WriteFile(filepath.Join(dir, name+".png"), png, 0o600))
	}
}

func TestThePageInChromium(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	server, client := newServer(t)
	succeeds := func(t *testing.T, p person, ref, url string) {
		t.Helper()
		p.until(`!document.querySelector("main")`)
		require.Equal(t, handoff.Done, server.Wait(t.Context(), client, ref))
		page, err := fetch(t.Context(), client, url)
		require.NoError(t, err)
		assert.Contains(t, page.Text, club.Notice)
	}

	t.Run("driving the live browser", func(t *testing.T) {
		ctx, url := t.Context(), club.Start(t).URL+"/members/redirect"
		p, link, ref := handOver(t, server, client, url)
		visit(t, client, link).until(`document.title.includes("no longer open")`)
		require.NoError(t, p.Click(ctx, "#finish"))
		p.until(`document.getElementById("toast").textContent.includes("still")`)
		p.keepPicture("live")

		p.clickLive(100, 180)
		for _, key := range []string{"a", "d", "x", "Backspace", "a", "Tab"} {
			require.NoError(t, p.Press(ctx, key))
		}
		require.NoError(t, p.Type(ctx, club.Password))
		require.NoError(t, p.Press(ctx, "Enter"))
		p.until(`document.getElementById("address").value.endsWith("/members/redirect")`)
		require.NoError(t, p.Click(ctx, "#finish"))
		succeeds(t, p, ref, url)
		p.keepPicture("done")
	})

	t.Run("saving a login", func(t *testing.T) {
		ctx, url := t.Context(), club.Start(t).URL+"/members/form"
		p, _, ref := handOver(t, server, client, url)
		require.NoError(t, p.Fill(ctx, "[name=username]", club.Username))
		require.NoError(t, p.Fill(ctx, "[name=password]", club.Password))
		require.NoError(t, p.Press(ctx, "Enter"))
		succeeds(t, p, ref, url)
	})

	t.Run("typing at once, and choosing from a menu", func(t *testing.T) {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte(`<!doctype html><meta charset=utf-8><style>option { height: 60px; color: red; background: red }</style>
				<input type=search><form action=/in><h1>Sign in</h1><input name=user><input type=password>
				<select name=realm onchange="form.submit()" style="position:fixed;left:0;top:200px;width:300px;height:40px;appearance:none">
				<option>staff<option>guests<option>partners</select></form>`))
		}))
		t.Cleanup(site.Close)
		p, _, _ := handOver(t, server, client, site.URL)
		for _, key := range []string{"a", "é", "B"} {
			require.NoError(t, p.Press(t.Context(), key))
		}
		p.clickLive(100, 220)
		p.until(`((view) => {
			view.drawImage(document.getElementById("screen"), -250, -330);
			const [red, green] = view.getImageData(0, 0, 1, 1).data;
			return red > 200 && green < 60;
		})(new OffscreenCanvas(1, 1).getContext("2d"))`)
		p.keepPicture("menu")
		p.clickLive(100, 330)
		p.until(`document.getElementById("address").value.includes("/in?")`)
		address, err := p.Eval(t.Context(), `document.getElementById("address").value`)
		require.NoError(t, err)
		assert.Contains(t, string(address), "user=a%C3%A9B&realm=guests")
	})

	t.Run("passing a puzzle", func(t *testing.T) {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			page := `<!doctype html><a href=/in style="position:fixed;inset:0">Prove that you are a person</a>`
			if _, err := r.Cookie("passed"); err == nil || r.URL.Path == "/in" {
				http.SetCookie(w, &http.Cookie{Name: "passed", Value: "1"})
				page = club.Notice
			}
			_, _ = w.Write([]byte(page))
		}))
		t.Cleanup(site.Close)
		p, _, ref := handOver(t, server, client, site.URL)
		p.clickLive(100, 100)
		p.until(`document.getElementById("address").value.endsWith("/in")`)
		require.NoError(t, p.Click(t.Context(), "#finish"))
		succeeds(t, p, ref, site.URL)
	})
}

func TestALinkWorksOnceAndExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, client := newServer(t)
		req := handoff.Request{Need: bowmark.Need{Origins: []string{"club.test"}}}
		link, err := server.Open(client, req, "http://server.test")
		require.NoError(t, err)
		ask := func(method, url, contentType string) int {
			w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), method, url, strings.NewReader(`{"password":"p"}`))
			r.Header.Set("Content-Type", contentType)
			server.ServeHTTP(w, r)
			return w.Code
		}
		const own = "application/json"
		assert.Equal(t, http.StatusOK, ask("GET", link.URL, ""), "a preview")
		assert.Equal(t, http.StatusGone, ask("GET", "http://server.test"+handoff.Path+link.Ref, ""), "the ref alone")
		assert.Equal(t, http.StatusBadRequest, ask("POST", link.URL+"?do=open", "text/plain"))
		again, err := server.Open(client, req, "http://server.test")
		require.NoError(t, err)
		assert.Equal(t, link, again)

		assert.Equal(t, http.StatusNoContent, ask("POST", link.URL+"?do=open", own))
		assert.Equal(t, http.StatusGone, ask("POST", link.URL+"?do=open", own))
		assert.Equal(t, http.StatusGone, ask("POST", link.URL+"?do=save", own))

		unused, err := server.Open(client, req, "http://server.test")
		require.NoError(t, err)
		assert.NotEqual(t, link.URL, unused.URL)
		_, stranger := newServer(t)
		strangers, err := server.Open(stranger, req, "http://server.test")
		require.NoError(t, err)
		assert.NotEqual(t, unused.URL, strangers.URL)
		assert.Equal(t, handoff.Unknown, server.Wait(t.Context(), stranger, unused.Ref))
		assert.Equal(t, handoff.Expired, server.Wait(t.Context(), client, unused.Ref))
		assert.Equal(t, http.StatusGone, ask("GET", unused.URL, ""))
		assert.Equal(t, handoff.Unknown, server.Wait(t.Context(), client, "other"))
	})
}
