package browser

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// hop is one request on the wire. A redirect makes another.
type hop struct {
	Exchange
	target  *target
	id      proto.NetworkRequestID
	main    bool // it fetches a page's document
	vague   bool // Err gives only the browser's broad class of failure
	partial bool // the browser kept part of the request's body to itself
}

// newHop is called with the tab's lock held.
func (tg *target) newHop(e *proto.FetchRequestPaused) *hop {
	h := &hop{
		target: tg, id: flightID(e),
		main: e.ResourceType == proto.NetworkResourceTypeDocument && tg.isMain(e.FrameID),
		Exchange: Exchange{
			Started: time.Now(), Method: e.Request.Method, URL: goURL(e.Request.URL), RequestHeader: toHeader(e.Request.Headers),
			Type: strings.ToLower(string(e.ResourceType)),
		},
	}
	if h.main {
		tg.navigation = h.id
	}
	for _, entry := range e.Request.PostDataEntries {
		h.RequestBody = append(h.RequestBody, entry.Bytes...)
		h.partial = h.partial || entry.Bytes == nil
	}
	return h
}

// refineType tells a fetch from an XHR. Interception calls both XHR, and the event
// that knows better may come after it.
func (t *Tab) refineType(h *hop) {
	if h.Type != "xhr" || t.opts.OnExchange == nil {
		return
	}
	ctx, cancel := context.WithTimeout(t.life, time.Second)
	defer cancel()
	_ = t.poll(ctx, func() (bool, error) { // without it, "xhr" stands
		t.mu.Lock()
		defer t.mu.Unlock()
		r, ok := t.traffic.open[h.id]
		if r.kind == proto.NetworkResourceTypeFetch {
			h.Type = "fetch"
		}
		return ok || t.traffic.since.After(h.Started), nil
	})
}

func flightID(e *proto.FetchRequestPaused) proto.NetworkRequestID {
	return cmp.Or(e.NetworkID, proto.NetworkRequestID(e.RequestID))
}

// flight follows a request that goes to the network. The headers on the wire,
// cookies among them, are told in events of their own, a pair for each hop.
type flight struct {
	hop            *hop // sent and not yet answered
	sent, received []http.Header
}

// flight is called with the lock held.
func (t *Tab) flight(id proto.NetworkRequestID) *flight {
	if t.flights[id] == nil {
		t.flights[id] = &flight{}
	}
	return t.flights[id]
}

func (f *flight) awaitsNothing() bool { return f == nil || f.hop == nil }

// take returns the hop that e answers.
func (f *flight) take(tg *target, e *proto.FetchRequestPaused) *hop {
	h := f.hop
	f.hop = nil
	if h == nil {
		return tg.newHop(e)
	}
	return h
}

func (t *Tab) sentHeaders(e *proto.NetworkRequestWillBeSentExtraInfo) {
	if f := t.flights[e.RequestID]; f != nil {
		f.sent = append(f.sent, toHeader(e.Headers))
	}
}

func (t *Tab) receivedHeaders(e *proto.NetworkResponseReceivedExtraInfo) {
	if f := t.flights[e.RequestID]; f != nil && e.StatusCode != http.StatusProxyAuthRequired {
		f.received = append(f.received, toHeader(e.Headers))
	}
}

// addWireHeaders gives h the headers as they were on the wire. Their events may
// trail the answer, and never come for one from the cache.
func (t *Tab) addWireHeaders(id proto.NetworkRequestID, h *hop) {
	patience := 50 * time.Millisecond
	if t.opts.OnExchange != nil { // the cache is off
		patience = time.Second
	}
	ctx, cancel := context.WithTimeout(t.life, patience)
	defer cancel()
	_ = t.poll(ctx, func() (bool, error) { // without them, the held request's headers stand
		t.mu.Lock()
		defer t.mu.Unlock()
		f := t.flights[id]
		if f == nil || len(f.sent) == 0 || len(f.received) == 0 {
			return f == nil, nil
		}
		h.RequestHeader, h.Header = f.sent[len(f.sent)-1], f.received[len(f.received)-1]
		h.RequestHeader.Del("Proxy-Connection")
		h.RequestHeader.Del("Proxy-Authorization")
		delete(t.flights, id)
		return true, nil
	})
}

// finished is called with the lock held. A request that ends with no answer was
// given up by the page.
func (t *Tab) finished(id proto.NetworkRequestID, reason string) {
	t.traffic.ended(id)
	f := t.flights[id]
	if f.awaitsNothing() {
		return
	}
	h := f.hop
	delete(t.flights, id)
	h.Err = unreachable(h.URL, cmp.Or(reason, "the page gave the request up"))
	go h.target.conclude(h)
}

func toHeader(from proto.NetworkHeaders) http.Header {
	header := make(http.Header, len(from))
	for name, values := range from {
		if strings.HasPrefix(name, ":") { // HTTP/2's pseudo-headers
			continue
		}
		for value := range strings.SplitSeq(values.Str(), "\n") {
			header.Add(name, value)
		}
	}
	return header
}
