package browser

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/internal/fetch/decompress"
	"github.com/bowmark/bowmark/reach/fault"
)

func (t *Tab) interception() proto.FetchEnable {
	return proto.FetchEnable{Patterns: t.patterns(), HandleAuthRequests: t.proxy != nil}
}

// patterns says which requests the browser must hold for us.
func (t *Tab) patterns() []*proto.FetchRequestPattern {
	if t.transport != nil || t.opts.OnExchange != nil || t.opts.Admit != nil {
		return []*proto.FetchRequestPattern{{URLPattern: "*"}}
	}
	patterns := []*proto.FetchRequestPattern{{ResourceType: proto.NetworkResourceTypeDocument}}
	if !t.opts.Media {
		patterns = append(patterns,
			&proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeImage},
			&proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeFont},
			&proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeMedia},
			&proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeOther})
	}
	return patterns
}

func isMedia(e *proto.FetchRequestPaused) bool {
	switch e.ResourceType {
	case proto.NetworkResourceTypeImage, proto.NetworkResourceTypeFont, proto.NetworkResourceTypeMedia:
		return true
	}
	// A page's icon has no type of its own.
	return e.ResourceType == proto.NetworkResourceTypeOther && strings.HasPrefix(e.Request.Headers["Accept"].Str(), "image/")
}

// paused decides on a request, or an answer, that the browser holds.
func (tg *target) paused(e *proto.FetchRequestPaused) {
	t := tg.tab
	switch {
	case e.Request == nil:
	case e.ResponseErrorReason != "" && t.flights[flightID(e)].awaitsNothing() && flightID(e) == tg.navigation:
		tg.proceed(e) // a page that was let through has been cut off
	case e.ResponseStatusCode != nil || e.ResponseErrorReason != "":
		go tg.observe(e, t.flight(flightID(e)).take(tg, e))
	case tg.scratch:
		go tg.fulfill(e, http.StatusOK, http.Header{"Content-Type": {"text/html"}}, []byte(`<link rel="icon" href="data:,">`))
	case !t.opts.Media && isMedia(e):
		tg.fail(e)
	case !strings.HasPrefix(e.Request.URL, "http"): // the browser's own resources, such as its PDF viewer
		tg.proceed(e)
	default:
		go tg.send(e, tg.newHop(e))
	}
}

// send puts a request on its way, if the caller agrees.
func (tg *target) send(e *proto.FetchRequestPaused, h *hop) {
	t := tg.tab
	defer t.recoverPanic()
	next := proto.FetchContinueRequest{RequestID: e.RequestID, InterceptResponse: true}
	if h.URL != e.Request.URL { // the proxy could not read it
		next.URL = h.URL
	}
	if u, err := url.Parse(h.URL); err == nil && h.main && t.opts.Header != nil {
		if extra := t.opts.Header(u); len(extra) > 0 {
			maps.Copy(h.RequestHeader, extra)
			next.Headers = toEntries(h.RequestHeader)
		}
	}
	switch {
	case t.opts.Admit != nil && !t.opts.Admit(tg.life, h.Exchange):
		// For any other reason, the browser would show its error page.
		tg.post(proto.FetchFailRequest{RequestID: e.RequestID, ErrorReason: proto.NetworkErrorReasonAborted})
	case t.transport != nil:
		tg.intercept(e, h)
	default:
		t.mu.Lock()
		t.flight(flightID(e)).hop = h
		t.mu.Unlock()
		if refused(next.Call(tg.session)) {
			tg.fail(e) // a header that the browser rejects must not leave the page waiting
		}
	}
}

// authenticate gives the proxy its password. The browser keeps that for all the
// context's requests, those that it does not hold for us too.
func (tg *target) authenticate(e *proto.FetchAuthRequired) {
	answer := &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseDefault}
	if e.AuthChallenge != nil && e.AuthChallenge.Source == proto.FetchAuthChallengeSourceProxy {
		answer.Response = proto.FetchAuthChallengeResponseResponseProvideCredentials
		answer.Username, answer.Password = proxyUser, tg.tab.proxy.password
	}
	tg.post(proto.FetchContinueWithAuth{RequestID: e.RequestID, AuthChallengeResponse: answer})
}

func (tg *target) proceed(e *proto.FetchRequestPaused) {
	tg.post(proto.FetchContinueRequest{RequestID: e.RequestID})
}

func (tg *target) fail(e *proto.FetchRequestPaused) {
	tg.post(proto.FetchFailRequest{RequestID: e.RequestID, ErrorReason: proto.NetworkErrorReasonFailed})
}

func (tg *target) fulfill(e *proto.FetchRequestPaused, status int, header http.Header, body []byte) {
	command := proto.FetchFulfillRequest{
		RequestID: e.RequestID, ResponseCode: status, ResponsePhrase: cmp.Or(e.ResponseStatusText, http.StatusText(status), "Unknown"),
		Body: append([]byte{}, body...), ResponseHeaders: toEntries(header),
	}
	if refused(command.Call(tg.session)) {
		tg.fail(e) // a header that the browser rejects must not leave the page waiting
	}
}

// toEntries leaves out the headers that describe a body's form on the wire, or the connection.
func toEntries(header http.Header) []*proto.FetchHeaderEntry {
	entries := []*proto.FetchHeaderEntry{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		switch name {
		case "Content-Length", "Content-Encoding", "Transfer-Encoding", "Host", "Connection", "Keep-Alive", "Te", "Trailer", "Upgrade":
			continue
		}
		for _, value := range header[name] {
			entries = append(entries, &proto.FetchHeaderEntry{Name: name, Value: value})
		}
	}
	return entries
}

// intercept answers a request from the tab's transport.
func (tg *target) intercept(e *proto.FetchRequestPaused, h *hop) {
	t := tg.tab
	defer t.recoverPanic()
	t.refineType(h)
	h.Err = t.roundTrip(tg.life, h)
	tg.conclude(h)
	if h.Err != nil {
		tg.fail(e)
		return
	}
	tg.fulfill(e, h.Status, h.Header, h.Body)
}

func (t *Tab) roundTrip(ctx context.Context, h *hop) error {
	if h.partial {
		return fault.New(fault.Unsupported, "the browser did not hand over the whole body of a request to %s, so it was not sent", hostOf(h.URL))
	}
	req, err := http.NewRequestWithContext(ctx, h.Method, h.URL, bytes.NewReader(h.RequestBody))
	if err != nil {
		return unreachable(h.URL, "its address is malformed")
	}
	for name, value := range map[string]string{"Accept-Language": "en-US,en;q=0.9", "User-Agent": t.UserAgent()} {
		if h.RequestHeader.Get(name) == "" { // the browser would add it only later
			h.RequestHeader.Set(name, value)
		}
	}
	req.Header = h.RequestHeader.Clone()
	res, err := t.transport.RoundTrip(req)
	if err != nil {
		return err
	}
	h.Status, h.Header = res.StatusCode, res.Header
	if res.Body == nil {
		return nil
	}
	defer res.Body.Close()
	body, closeDecoders, err := decompress.Decode(res.Body, res.Header.Clone())
	defer closeDecoders()
	if err != nil {
		return cutOff(h.URL, err)
	}
	h.Body, err = t.readBody(h.URL, body)
	return err
}

// observe takes note of an answer from the network. Its body is read while the
// browser holds it, since afterwards a navigation or a download would discard it.
// An HTML page whose body nobody wants is let through, and [target.loadEnded] sees to it.
func (tg *target) observe(e *proto.FetchRequestPaused, h *hop) {
	t := tg.tab
	defer t.recoverPanic()
	t.refineType(h)
	if e.ResponseErrorReason != "" {
		h.Err = t.proxy.failure(h.URL, h.Started)
		if h.Err == nil {
			h.Err = unreachable(h.URL, string(e.ResponseErrorReason))
			h.vague = true
		}
		tg.conclude(h)
		tg.proceed(e)
		return
	}
	header := http.Header{}
	for _, entry := range e.ResponseHeaders {
		header.Add(entry.Name, entry.Value)
	}
	h.Status, h.Header = *e.ResponseStatusCode, header.Clone()
	taken := hasBody(h) && ((h.main && !isPage(header)) || t.wantsBody(h))
	if taken {
		h.Body, h.Err = tg.takeBody(e, h)
	}
	t.addWireHeaders(flightID(e), h)
	tg.conclude(h)
	switch {
	case h.Err != nil:
		tg.fail(e)
	case taken:
		header.Del("Set-Cookie") // they are stored already
		tg.fulfill(e, h.Status, header, h.Body)
	default:
		tg.proceed(e)
	}
}

// conclude files a finished hop: as the page's next document, and with the caller.
func (tg *target) conclude(h *hop) {
	t := tg.tab
	h.Duration = time.Since(h.Started)
	t.mu.Lock()
	if h.main && tg.navigation == h.id { // not one that a later navigation replaced
		tg.arriving = &load{id: string(h.id), url: h.URL, status: h.Status, header: h.Header, body: h.Body, err: h.Err, vague: h.vague}
	}
	t.mu.Unlock()
	if t.opts.OnExchange == nil {
		return
	}
	x := h.Exchange
	x.Header, x.Body = h.Header.Clone(), nil
	if t.wantsBody(h) {
		x.Body = bytes.Clone(h.Body)
	}
	t.report(func() { t.opts.OnExchange(x) })
}

func (t *Tab) wantsBody(h *hop) (want bool) {
	if t.opts.OnExchange != nil && t.opts.WantBody != nil {
		t.report(func() { want = t.opts.WantBody(h.URL, h.Type) })
	}
	return want
}
