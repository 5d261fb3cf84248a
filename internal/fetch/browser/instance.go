package browser

import (
	"context"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

const startTimeout = time.Minute

// instance is one running browser.
type instance struct {
	conn     *conn
	root     session
	remote   bool
	identity proto.NetworkSetUserAgentOverride

	tabs    sync.Map // proto.BrowserBrowserContextID to *Tab
	targets sync.Map // proto.TargetSessionID to *target

	// Guarded by the pool's lock.
	open, served int
	retired      bool
	idle         *time.Timer
}

// connect takes charge of w, and closes it if the browser does not answer.
func connect(ctx, life context.Context, w wire) (*instance, error) {
	c := newConn(life, w)
	b := &instance{conn: c, root: session{conn: c, life: c.life}}
	_, b.remote = w.(socket)
	c.run(b.route)

	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	driver := b.root.newDriver().Context(ctx)
	version, err := driver.Version()
	if err == nil {
		b.identity = identity(version.UserAgent)
		err = autoAttach("page", "service_worker", "shared_worker").Call(driver)
	}
	if err != nil {
		c.end(err)
		c.loops.Wait()
		return nil, err
	}
	return b, nil
}

// autoAttach holds each new target of the given kinds before it runs, so that it
// is set up before its first request. That is what keeps popups and workers from
// bypassing interception, without touching contexts that are not ours.
func autoAttach(kinds ...string) proto.TargetSetAutoAttach {
	command := proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}
	for _, kind := range kinds {
		command.Filter = append(command.Filter, &proto.TargetFilterEntry{Type: kind})
	}
	return command
}

func (b *instance) route(m *cdp.Event) {
	from := proto.TargetSessionID(m.SessionID)
	on(m, func(e *proto.TargetAttachedToTarget) { b.attached(from, e) })
	on(m, func(e *proto.TargetDetachedFromTarget) {
		if tg, ok := b.targets.Load(e.SessionID); ok {
			tg.(*target).tab.remove(tg.(*target))
		}
	})
	if tg, ok := b.targets.Load(from); ok {
		tg.(*target).handle(m)
	}
}

func (b *instance) attached(parentID proto.TargetSessionID, e *proto.TargetAttachedToTarget) {
	if e.TargetInfo == nil {
		return
	}
	if parent, ok := b.targets.Load(parentID); ok {
		parent.(*target).tab.add(e, parent.(*target))
	} else if tab, ok := b.tabs.Load(e.TargetInfo.BrowserContextID); ok {
		tab.(*Tab).add(e, nil)
	} else {
		go b.letGo(e.SessionID)
	}
}

// letGo releases a target that belongs to another user of the browser.
func (b *instance) letGo(id proto.TargetSessionID) {
	ctx, cancel := context.WithTimeout(b.conn.life, 5*time.Second)
	defer cancel()
	// Either fails only if the target has gone.
	_ = proto.RuntimeRunIfWaitingForDebugger{}.Call(session{conn: b.conn, id: id, life: ctx})
	_ = proto.TargetDetachFromTarget{SessionID: id}.Call(b.root)
}

func (b *instance) onMac() bool { return strings.Contains(b.identity.UserAgent, "Macintosh") }

var chromeVersion = regexp.MustCompile(`Chrome/(\d+)`)

// identity is the browser's own user agent as a visible window would give it,
// with client hints to match.
func identity(agent string) proto.NetworkSetUserAgentOverride {
	id := proto.NetworkSetUserAgentOverride{UserAgent: strings.ReplaceAll(agent, "Headless", "")}
	version := chromeVersion.FindStringSubmatch(agent)
	if version == nil {
		return id
	}
	platform := "Linux"
	if strings.Contains(agent, "Windows") {
		platform = "Windows"
	} else if strings.Contains(agent, "Macintosh") {
		platform = "macOS"
	}
	id.UserAgentMetadata = &proto.EmulationUserAgentMetadata{
		Brands:   []*proto.EmulationUserAgentBrandVersion{{Brand: "Chromium", Version: version[1]}, {Brand: "Not_A Brand", Version: "24"}},
		Platform: platform, Architecture: "x86", Bitness: "64",
	}
	return id
}
