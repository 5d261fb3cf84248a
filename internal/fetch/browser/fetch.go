package browser

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

func (t *Tab) interception() proto.FetchEnable { return proto.FetchEnable{Patterns: t.patterns()} }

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
	case e.ResponseStatusCode != nil || e.ResponseErrorReason != "":
		go tg.observe(e, t.flight(flightID(e)).take(tg, e))
	case tg.scratch:
		go tg.fulfill(e, http.StatusOK, http.Header{"Content-Type": {"text/html"}}, []byte(`<link rel="icon" href="data:,">`))
	case !t.opts.Media && isMedia(e):
		tg.fail(e)
	case checkURL(e.Request.URL) != nil: // the browser's own resources, such as its PDF viewer
		tg.proceed(e, false)
	case t.opts.Admit != nil:
		go tg.admit(e, tg.newHop(e))
	case t.transport != nil:
		go tg.intercept(e, tg.newHop(e))
	default:
		t.flight(flightID(e)).hop = tg.newHop(e)
		tg.proceed(e, true)
	}
}

// admit sends a request on its way if the caller agrees.
func (tg *target) admit(e *proto.FetchRequestPaused, h *hop) {
	t := tg.tab
	defer t.recoverPanic()
	switch {
	case !t.opts.Admit(tg.life, h.Exchange):
		// For any other reason, the browser would show its error page.
		tg.post(proto.FetchFailRequest{RequestID: e.RequestID, ErrorReason: proto.NetworkErrorReasonAborted})
	case t.transport != nil:
		tg.intercept(e, h)
	default:
		t.mu.Lock()
		t.flight(flightID(e)).hop = h
		t.mu.Unlock()
		tg.proceed(e, true)
	}
}

func (tg *target) proceed(e *proto.FetchRequestPaused, holdAnswer bool) {
	tg.post(proto.FetchContinueRequest{RequestID: e.RequestID, InterceptResponse: holdAnswer})
}

func (tg *target) fail(e *proto.FetchRequestPaused) {
	tg.post(proto.FetchFailRequest{RequestID: e.RequestID, ErrorReason: proto.NetworkErrorReasonFailed})
}

func (tg *target) fulfill(e *proto.FetchRequestPaused, status int, header http.Header, body []byte) {
	command := proto.FetchFulfillRequest{
		RequestID: e.RequestID, ResponseCode: status, ResponsePhrase: cmp.Or(e.ResponseStatusText, http.StatusText(status), "Unknown"),
		Body: append([]byte{}, body...), ResponseHeaders: []*proto.FetchHeaderEntry{},
	}
	for name, values := range header {
		for _, value := range values {
			if name != "Content-Length" && name != "Content-Encoding" {
				command.ResponseHeaders = append(command.ResponseHeaders, &proto.FetchHeaderEntry{Name: name, Value: value})
			}
		}
	}
	if refused(command.Call(tg.session)) {
		tg.fail(e) // a header that the browser rejects must not leave the page waiting
	}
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
	h.Body, err = t.readBody(h.URL, res.Body)
	if err == nil && len(h.Body) > 0 && strings.EqualFold(res.Header.Get("Content-Encoding"), "gzip") {
		if plain, bad := gzip.NewReader(bytes.NewReader(h.Body)); bad == nil {
			h.Body, err = t.readBody(h.URL, plain)
		}
	}
	return err
}

func (t *Tab) readBody(url string, r io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, t.opts.MaxBody+1))
	switch {
	case err != nil && fault.CodeOf(err) == fault.Unknown:
		return nil, fault.New(fault.Unreachable, "the answer from %s was cut off (%w); try again", hostOf(url), err)
	case err != nil:
		return nil, err
	case int64(len(body)) > t.opts.MaxBody:
		return nil, fault.New(fault.TooLarge, "the answer from %s is larger than the limit of %d bytes; raise the limit", hostOf(url), t.opts.MaxBody)
	}
	return body, nil
}

// observe takes note of an answer from the network. Its body is read while the
// browser holds it, since afterwards a navigation or a download would discard it.
func (tg *target) observe(e *proto.FetchRequestPaused, h *hop) {
	t := tg.tab
	defer t.recoverPanic()
	t.refineType(h)
	if e.ResponseErrorReason != "" {
		if h.Err = t.proxy.failure(h.URL, h.Started); h.Err == nil {
			h.Err = unreachable(h.URL, string(e.ResponseErrorReason))
			h.vague = true
		}
		tg.conclude(h)
		tg.proceed(e, false)
		return
	}
	header := http.Header{}
	for _, entry := range e.ResponseHeaders {
		header.Add(entry.Name, entry.Value)
	}
	h.Status, h.Header = *e.ResponseStatusCode, header.Clone()
	taken := hasBody(h) && (h.main || t.wantsBody(h))
	if taken {
		h.Body, h.Err = tg.takeBody(e, header)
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
		tg.proceed(e, false)
	}
}

func hasBody(h *hop) bool {
	redirect := h.Status/100 == 3 && h.Header.Get("Location") != ""
	endless := strings.HasPrefix(h.Header.Get("Content-Type"), "text/event-stream")
	return !redirect && !endless && h.Method != http.MethodHead && h.Status != http.StatusNoContent && h.Status != http.StatusNotModified
}

func (tg *target) takeBody(e *proto.FetchRequestPaused, header http.Header) ([]byte, error) {
	taken, err := proto.FetchTakeResponseBodyAsStream{RequestID: e.RequestID}.Call(tg.session)
	if err != nil {
		return nil, err
	}
	defer tg.post(proto.IOClose{Handle: taken.Stream})
	body, err := tg.tab.readBody(e.Request.URL, &stream{session: tg.session, handle: taken.Stream})
	// The stream of an answer that was cut off ends like any other.
	length, _ := strconv.Atoi(header.Get("Content-Length"))
	short := err == nil && len(body) < length && header.Get("Content-Encoding") == ""
	if short || refused(err) {
		return nil, unreachable(e.Request.URL, "the answer was cut off")
	}
	return body, err
}

// stream reads a body out of the browser. rod's StreamReader drops data that comes with the end.
type stream struct {
	session
	handle proto.IOStreamHandle
	buffer bytes.Buffer
	eof    bool
}

func (s *stream) Read(p []byte) (int, error) {
	for s.buffer.Len() == 0 && !s.eof {
		chunk, err := proto.IORead{Handle: s.handle, Size: new(1 << 20)}.Call(s.session)
		if err != nil {
			return 0, err
		}
		var data io.Reader = strings.NewReader(chunk.Data)
		if chunk.Base64Encoded {
			data = base64.NewDecoder(base64.StdEncoding, data)
		}
		if _, err := s.buffer.ReadFrom(data); err != nil {
			return 0, err
		}
		s.eof = chunk.EOF
	}
	return s.buffer.Read(p)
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
