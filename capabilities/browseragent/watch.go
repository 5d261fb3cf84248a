package browseragent

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/handoff/liveview"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// WatchHandler serves the watch links of client's agent, its tenants' too. Mount
// it at [Config.WatchURL]. It needs no sign-in: each link holds its own secret.
func WatchHandler(client *bowmark.Client) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a := agentOf(client); a != nil {
			a.links.ServeHTTP(w, r)
		} else {
			linkGone(w)
		}
	})
}

// links holds the one live link of each open task.
type links struct {
	mounted string // the URL that links begin with, or ""

	mu      sync.Mutex
	byTask  map[string]*link
	own     *http.Server // runs while there are links and none is mounted
	ownBase string
}

type link struct {
	task   *task
	secret string
	life   context.Context
	end    context.CancelFunc
}

func newLinks(mounted string) *links {
	return &links{mounted: strings.TrimRight(mounted, "/"), byTask: map[string]*link{}}
}

// issue returns a link to t, in place of any that it has.
func (l *links) issue(t *task) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if t.life.Err() != nil {
		return "", t.errEnded()
	}
	base, err := l.base()
	if err != nil {
		return "", err
	}
	if old := l.byTask[t.id]; old != nil {
		old.end()
	}
	fresh := &link{task: t, secret: rand.Text()}
	fresh.life, fresh.end = context.WithCancel(t.life)
	l.byTask[t.id] = fresh
	return base + "/" + t.id + "." + fresh.secret, nil
}

func (l *links) base() (string, error) {
	if l.mounted != "" {
		return l.mounted, nil
	}
	if l.own == nil {
		listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
		if err != nil {
			return "", fault.New(fault.Unsupported, "the watch page cannot listen on loopback (%w); allow that, or set WatchURL", err)
		}
		own := &http.Server{Handler: l, ReadHeaderTimeout: 10 * time.Second}
		l.own, l.ownBase = own, "http://"+listener.Addr().String()
		go func() { _ = own.Serve(listener) }() // until the last link is revoked
	}
	return l.ownBase, nil
}

func (l *links) revoke(t *task) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byTask, t.id)
	if len(l.byTask) == 0 && l.own != nil {
		_ = l.own.Close() // nothing more is wanted of it
		l.own = nil
	}
}

func linkGone(w http.ResponseWriter) {
	liveview.Notice(w, http.StatusGone, "This link is no longer open", "Its task has ended, or has a newer link.")
}

func (l *links) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id, secret, _ := strings.Cut(path.Base(r.URL.Path), ".")
	l.mu.Lock()
	found := l.byTask[id]
	l.mu.Unlock()
	if found == nil || subtle.ConstantTimeCompare([]byte(found.secret), []byte(secret)) != 1 {
		linkGone(w)
		return
	}
	if r.URL.Query().Get("do") == "back" {
		err := liveview.Read(r, new(struct{}))
		if err == nil && !found.task.handBack() {
			err = fault.New(fault.BadArgument, "The agent has not handed over.")
		}
		liveview.Reply(w, err)
		return
	}
	// The requests of a page that is open end with its link.
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(found.life, cancel)()
	found.task.view().ServeHTTP(w, r.WithContext(ctx))
}

const (
	panelHTML = `<div class="card"><h2>When the agent hands over</h2>
<p>Your mouse and keys then reach this browser. Sign in or pass the puzzle, and hand back. The agent is not shown your password.</p>
<button id="hand-back" class="main">Hand back to the agent</button></div><p id="handed" class="small" role="status"></p>`
	panelJS = `
live.start();
document.getElementById("hand-back").onclick = async () => {
  const said = await post("back", {}).then(() => "The agent is going on.", (e) => e.message);
  document.getElementById("handed").textContent = said;
};`
)

func (t *task) view() *liveview.View {
	return &liveview.View{
		Title: "Browser agent", Lead: response.Clip(t.req.Task, 300), Drive: t.drive, Panel: panelHTML, Script: panelJS,
		Tab: func(context.Context) (*browser.Tab, error) {
			t.mu.Lock()
			defer t.mu.Unlock()
			if t.session == nil {
				return nil, t.errEnded()
			}
			return t.session.Tab.Tab, nil
		},
	}
}
