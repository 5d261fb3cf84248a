// Package liveview serves a page on which a person sees a browser tab, and may
// drive it.
//
// The page, its pictures and its input all use one URL, so it can be mounted
// anywhere. Whoever reaches that URL is let in: put a secret in its path.
package liveview

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/reach/fault"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string

	page = template.Must(template.New("").Parse(pageHTML))
)

// View is an [http.Handler] for one tab.
type View struct {
	// Title heads the page, and Lead is the sentence under it.
	Title, Lead string
	// Tab returns the tab to show. It is asked whenever a viewer connects or acts.
	// If it is nil, the page has no browser in it.
	Tab func(context.Context) (*browser.Tab, error)
	// Drive reports whether the person's mouse and keys reach the tab now. If it
	// is nil, they never do.
	Drive func() bool

	// Panel is shown beside the browser, and Script runs once the page is there.
	// The script may call post(name, data), which is sent to the page's URL with
	// the query "do=NAME", and must call live.start() to show the browser.
	Panel  template.HTML
	Script template.JS
}

// ServeHTTP answers the page's own requests. Serve any of your own before it.
func (v *View) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch do := r.URL.Query().Get("do"); {
	case do == "" && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		v.writePage(w, http.StatusOK)
	case do == "watch" && r.Method == http.MethodGet && v.Tab != nil:
		v.watch(w, r)
	case do == "input" && v.Tab != nil:
		Reply(w, v.input(r))
	default:
		Reply(w, fault.New(fault.BadArgument, "this page takes no such request"))
	}
}

// Notice answers with a page that only tells something, as of a link that has expired.
func Notice(w http.ResponseWriter, status int, title, lead string) {
	(&View{Title: title, Lead: lead}).writePage(w, status)
}

func private(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-Content-Type-Options", "nosniff")
}

func (v *View) writePage(w http.ResponseWriter, status int) {
	nonce, script := rand.Text(), v.Script
	if script == "" && v.Tab != nil {
		script = "live.start()"
	}
	private(w, "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; img-src data:; connect-src 'self'; script-src 'nonce-%[1]s'; "+
		"style-src 'nonce-%[1]s'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'", nonce))
	w.WriteHeader(status)
	_ = page.Execute(w, map[string]any{ // only the connection can fail
		"Title": v.Title, "Lead": v.Lead, "Live": v.Tab != nil, "Panel": v.Panel, "Nonce": nonce,
		"CSS": template.CSS(pageCSS), "JS": template.JS(pageJS) + script, //nolint:gosec // our own files
	})
}

// watch streams the tab's pictures as server-sent events.
func (v *View) watch(w http.ResponseWriter, r *http.Request) {
	private(w, "text/event-stream")
	send := func(event map[string]any) {
		data, _ := json.Marshal(event) // it holds only plain values
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
		_ = http.NewResponseController(w).Flush() // a viewer that has gone ends the context
	}
	tab, err := v.Tab(r.Context())
	if err != nil {
		send(map[string]any{"ended": fault.From(err).Message})
		return
	}
	_ = tab.Watch(r.Context(), func(f browser.Frame) { // it returns only when the viewer or the tab has gone
		send(map[string]any{"jpeg": f.JPEG, "width": f.Width, "height": f.Height, "url": f.URL})
	})
	send(map[string]any{"ended": "This browser has closed."})
}

// event is one thing that the person did. One of its fields is set.
type event struct {
	Mouse *browser.MouseEvent
	Key   *browser.KeyEvent
	// Text was pasted or composed, and Go was typed as an address.
	Text, Go string
	// Focus comes before the typing of a person who has not clicked in this page.
	Focus bool
}

func (v *View) input(r *http.Request) error {
	var events []event
	if err := Read(r, &events); err != nil {
		return err
	}
	if v.Drive == nil || !v.Drive() {
		return fault.New(fault.Unsupported, "You can only watch for now.")
	}
	ctx := r.Context()
	tab, err := v.Tab(ctx)
	for _, e := range events {
		switch {
		case err != nil:
		case e.Mouse != nil:
			err = tab.Mouse(ctx, *e.Mouse)
		case e.Focus:
			err = tab.FocusField(ctx)
		case e.Key != nil:
			_ = tab.Key(ctx, *e.Key) // a key that the tab does not know must not lose the rest
		case e.Text != "":
			err = tab.Type(ctx, e.Text)
		case strings.HasPrefix(e.Go, "https://") || strings.HasPrefix(e.Go, "http://"):
			err = tab.Navigate(ctx, e.Go)
		default:
			err = fault.New(fault.BadArgument, "An address begins with https:// or http://.")
		}
	}
	return err
}

// maxPost bounds what the page may post, in bytes.
const maxPost = 1 << 20

// Read decodes what the page's script posted. Another site's page cannot post
// JSON without a CORS preflight, so no other type is taken.
func Read(r *http.Request, into any) error {
	if r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" ||
		json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxPost)).Decode(into) != nil { // its error could quote a password
		return fault.New(fault.BadArgument, "want a POST of the page's own JSON")
	}
	return nil
}

// Reply answers a post. An error makes the script's post throw its message.
func Reply(w http.ResponseWriter, err error) {
	private(w, "text/plain; charset=utf-8")
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	e, status := fault.From(err), http.StatusBadRequest
	if e.Code == fault.Closed {
		status = http.StatusGone
	}
	http.Error(w, e.Message, status)
}
