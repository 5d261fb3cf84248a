package browser

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

func cutOff(url string, err error) error {
	if fault.CodeOf(err) != fault.Unknown {
		return err
	}
	return fault.New(fault.Unreachable, "the answer from %s was cut off (%w); try again", hostOf(url), err)
}

func (t *Tab) tooLarge(what, url string) error {
	return fault.New(fault.TooLarge, "the %s from %s passes the limit of %d bytes (MaxBodyBytes)", what, hostOf(url), t.opts.MaxBody)
}

func (t *Tab) readBody(url string, r io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, t.opts.MaxBody+1))
	switch {
	case err != nil:
		return nil, cutOff(url, err)
	case int64(len(body)) > t.opts.MaxBody:
		return nil, t.tooLarge("answer", url)
	}
	return body, nil
}

// isPage reports that the browser will display an answer as HTML.
func isPage(header http.Header) bool {
	disposition := strings.ToLower(header.Get("Content-Disposition"))
	return strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), "text/html") &&
		(disposition == "" || strings.HasPrefix(disposition, "inline"))
}

// loadOf returns the document that a request fetches, or nil.
func (tg *target) loadOf(id proto.NetworkRequestID) *load {
	for _, l := range []*load{tg.arriving, tg.shown} {
		if l != nil && l.id == string(id) && l.err == nil {
			return l
		}
	}
	return nil
}

// loadGrew stops a page that passes the limit as it arrives.
func (tg *target) loadGrew(e *proto.NetworkDataReceived) {
	l := tg.loadOf(e.RequestID)
	if l == nil {
		return
	}
	l.size += int64(e.DataLength)
	if l.size > tg.tab.opts.MaxBody {
		l.err, l.parsed = tg.tab.tooLarge("answer", l.url), true
		tg.post(proto.PageStopLoading{})
	}
}

// loadEnded fails a page that is on display, and whose end never came.
func (tg *target) loadEnded(e *proto.NetworkLoadingFailed) {
	if l := tg.loadOf(e.RequestID); l == tg.shown && !l.bare && !e.Canceled {
		l.err, l.parsed = cutOff(l.url, errors.New(e.ErrorText)), true
	}
}

func hasBody(h *hop) bool {
	redirect := h.Status/100 == 3 && h.Header.Get("Location") != ""
	endless := strings.HasPrefix(h.Header.Get("Content-Type"), "text/event-stream")
	return !redirect && !endless && h.Method != http.MethodHead && h.Status != http.StatusNoContent && h.Status != http.StatusNotModified
}

func (tg *target) takeBody(e *proto.FetchRequestPaused, h *hop) ([]byte, error) {
	taken, err := proto.FetchTakeResponseBodyAsStream{RequestID: e.RequestID}.Call(tg.session)
	if err != nil {
		return nil, err
	}
	defer tg.post(proto.IOClose{Handle: taken.Stream})
	body, err := tg.tab.readBody(e.Request.URL, &stream{session: tg.session, handle: taken.Stream})
	if refused(err) || (err == nil && (tg.tab.proxy.wasCutOff(h.URL, h.Started) || endsEarly(h.Header, body))) {
		return nil, cutOff(h.URL, io.ErrUnexpectedEOF)
	}
	return body, err
}

// endsEarly reports what a body itself shows of being cut off. The browser's stream of
// one ends like any other, and the proxy cannot see inside a tunnel.
func endsEarly(header http.Header, body []byte) bool {
	if length, err := strconv.Atoi(header.Get("Content-Length")); err == nil && header.Get("Content-Encoding") == "" {
		return len(body) < length
	}
	return strings.Contains(header.Get("Content-Type"), "json") && !json.Valid(body) &&
		errors.Is(json.NewDecoder(bytes.NewReader(body)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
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
