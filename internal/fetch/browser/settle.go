package browser

import (
	"context"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

const (
	quietFor    = 500 * time.Millisecond  // how long nothing must happen
	churnLimit  = 1500 * time.Millisecond // how long a DOM may change with a quiet network before it is taken for an animation
	settleLimit = 5 * time.Second
	pollingFrom = 3 // an address requested this often, one after another, is being polled
)

// traffic tracks the requests that may yet change the page.
type traffic struct {
	open     map[proto.NetworkRequestID]request
	finished map[string]int // by address without its query
	last     time.Time
	since    time.Time // when the document was shown
}

type request struct {
	kind    proto.NetworkResourceType
	address string
	matters bool
}

func (tr *traffic) touch() { tr.last = time.Now() }

// restart forgets the last document's requests, whose ends are never told.
func (tr *traffic) restart() { *tr = traffic{last: time.Now(), since: time.Now()} }

func (tr *traffic) began(e *proto.NetworkRequestWillBeSent) {
	if e.Request == nil {
		return
	}
	if tr.open == nil {
		tr.open, tr.finished = map[proto.NetworkRequestID]request{}, map[string]int{}
	}
	r := request{kind: e.Type}
	r.address, _, _ = strings.Cut(e.Request.URL, "?")
	switch e.Type {
	case proto.NetworkResourceTypeDocument, proto.NetworkResourceTypeScript, proto.NetworkResourceTypeStylesheet,
		proto.NetworkResourceTypeXHR, proto.NetworkResourceTypeFetch:
		r.matters = strings.HasPrefix(r.address, "http") && tr.finished[r.address] < pollingFrom
	}
	tr.open[e.RequestID] = r
	if r.matters {
		tr.touch()
	}
}

func (tr *traffic) ended(id proto.NetworkRequestID) {
	if r := tr.open[id]; r.matters {
		tr.finished[r.address]++
		tr.touch()
	}
	delete(tr.open, id)
}

// lastBusy returns when a request that matters was last open.
func (tr *traffic) lastBusy() time.Time {
	for _, r := range tr.open {
		if r.matters {
			return time.Now()
		}
	}
	return tr.last
}

// Settle waits until the network has been quiet and the DOM steady for half a
// second. It gives up, without an error, on a page that keeps changing: after
// 1.5 s if only the DOM does, and after 5 s in any case.
func (t *Tab) Settle(ctx context.Context) error {
	bounded, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	start := time.Now()
	changed, changes := start, -1
	err := t.poll(bounded, func() (bool, error) {
		page := t.page()
		var count int
		if err := page.mainFrame(bounded).call(&count, "changes"); err != nil {
			return false, lasting(err)
		}
		if count != changes {
			changed, changes = time.Now(), count
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		quiet := min(time.Since(t.traffic.lastBusy()), time.Since(start))
		steady := time.Since(changed) >= quietFor || quiet >= churnLimit
		return page.shown.parsed && quiet >= quietFor && steady, nil
	})
	if bounded.Err() != nil {
		return t.page().err(ctx)
	}
	return err
}
