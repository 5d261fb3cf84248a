package vcr

import (
	"bytes"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Matcher reports whether a recorded request answers the one asked. byDefault is what the usual rules say.
type Matcher func(asked, recorded *http.Request, byDefault bool) bool

// loopbackPort matches a loopback host with its port, also in a query. A test server gets a new port each time.
var loopbackPort = regexp.MustCompile(`(127\.0\.0\.1|localhost|\[::1\])(:|%3[Aa])\d+`)

func withoutPorts(text string) string { return loopbackPort.ReplaceAllString(text, "$1") }

// choose returns the entry that answers req. If there is none, it returns the nearest and how that differs. It is called
// with p.mu held.
func (p *Player) choose(req *http.Request, body []byte) (match, nearest *recorded, fewest []difference) {
	asked := split(req.Method, req.URL, req.Header.Get("Content-Type"), body)
	best := -1
	for _, r := range p.recorded {
		diff := r.parts.differences(asked, r.Started.Time)
		diff = slices.DeleteFunc(diff, func(d difference) bool { return p.predates(req.URL.Host, d) })
		matches := len(diff) == 0
		if p.match != nil {
			matches = p.match(withBody(req, body), r.request(), matches)
		}
		if !matches {
			if nearest == nil || weight(diff) < weight(fewest) {
				nearest, fewest = r, diff
			}
			continue
		}
		// Among equals, the first that is unplayed wins, or else the last.
		if rank := p.rank(r, req.URL.Host); rank > best || (rank == best && match.played) {
			match, best = r, rank
		}
	}
	return match, nearest, fewest
}

// rank orders the entries that match: this test's come first, and then those of the server that was asked.
func (p *Player) rank(r *recorded, host string) (rank int) {
	if r.Test == p.test {
		rank += 4
	}
	switch now, known := p.hosts[r.url.Host]; {
	case r.url.Host == host || now == host:
		rank += 2
	case !known:
		rank++
	}
	return rank
}

// answer returns the recorded answer, in which each test server has the address that it has in this run.
func (p *Player) answer(r *recorded, req *http.Request) (*http.Response, error) {
	if was, now := r.url.Host, req.URL.Host; was != now && withoutPorts(was) == withoutPorts(now) {
		p.hosts[was] = now
	}
	res, err := r.HTTPResponse(req)
	if err != nil || len(p.hosts) == 0 {
		return res, err
	}
	moved := func(text string) string {
		return loopbackPort.ReplaceAllStringFunc(text, func(was string) string {
			if now, ok := p.hosts[was]; ok {
				return now
			}
			return was
		})
	}
	for _, values := range res.Header {
		for i := range values {
			values[i] = moved(values[i])
		}
	}
	body := moved(string(r.Response.Body()))
	res.Body, res.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
	return res, nil
}

func (r *recorded) request() *http.Request {
	return withBody(&http.Request{Method: r.Request.Method, URL: r.url, Header: r.Request.Headers.Header()}, r.Request.Body())
}

func withBody(req *http.Request, body []byte) *http.Request {
	req = req.Clone(req.Context())
	req.Body = io.NopCloser(bytes.NewReader(body))
	return req
}
