package read

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/fetch/weburl"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Action is one thing to do in the browser before a page is read: a click, a fill, a scroll or a wait.
type Action = reach.Action

// ownHeaders are those of the connection, and those that would make the answer less than the whole page.
var ownHeaders = strings.Fields("Host Connection Content-Length Transfer-Encoding Te Trailer Upgrade Keep-Alive Expect Accept-Encoding " +
	"Range Proxy-Authorization Proxy-Connection If-None-Match If-Modified-Since")

// checkPreparation checks the request's headers and actions. No error repeats a header's value, which may be a secret.
func (o *Options) checkPreparation() error {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(o.RequestHeaders)) {
		canonical := http.CanonicalHeaderKey(name)
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			return fault.Argument("requestHeaders", "a name may have only letters, digits and signs such as -, with no space or colon")
		case !httpguts.ValidHeaderFieldValue(o.RequestHeaders[name]):
			return fault.Argument("requestHeaders", "the value of %.40s has a line break or another control character", name)
		case slices.Contains(ownHeaders, canonical):
			return fault.Argument("requestHeaders", "%s is set by the client; leave it out", canonical)
		case seen[canonical]:
			return fault.Argument("requestHeaders", "%.40s is given twice", canonical)
		}
		seen[canonical] = true
	}
	if len(o.Actions) > 0 && o.Strategy == StrategyFetch {
		return fault.Argument("actions", "need a browser, which the fetch strategy never uses; use auto")
	}
	return reach.CheckActions(o.Actions)
}

// header returns the caller's headers for a request to url: none, unless that has the origin which they were given for.
func (l *loader) header(url string) http.Header {
	header := http.Header{}
	if len(l.opts.RequestHeaders) > 0 && sameOrigin(url, l.home) {
		for name, value := range l.opts.RequestHeaders {
			header.Set(name, value)
		}
	}
	return header
}

func sameOrigin(a, b string) bool {
	first, err := weburl.Parse(strings.TrimSpace(a))
	second, otherErr := weburl.Parse(strings.TrimSpace(b))
	return err == nil && otherErr == nil && custody.Origin(first) == custody.Origin(second)
}

// warnOfPreparation says which headers did not reach the page that answered, and what the actions were kept from sending.
func (l *loader) warnOfPreparation(res *reach.Response) {
	r := l.result
	switch {
	case len(l.opts.RequestHeaders) > 0 && !sameOrigin(res.URL.String(), l.home):
		r.warn(fault.NotApplied, "requestHeaders were not sent on to %s, which is another origin; to send them there, read that address",
			custody.Origin(res.URL))
	case res.Rung > reach.RungHTTP && l.header(l.home).Get("User-Agent") != "":
		r.warn(fault.NotApplied, "the User-Agent header was not sent: the page was asked for as a browser, which keeps its own")
	}
	if len(res.HeldBack) > 0 {
		r.warn(fault.Incomplete, "after an action the page asked for %s, which may change something and was not sent; "+
			"if it only reads, set allowPost on that action", strings.Join(res.HeldBack, " and "))
	}
}
