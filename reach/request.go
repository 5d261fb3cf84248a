package reach

import (
	"cmp"
	"io"
	"net/http"
	"net/url"

	"github.com/bowmark/bowmark/internal/fetch/weburl"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request describes one thing to ask of a site.
type Request struct {
	// Method is GET by default, or POST if there is a Body.
	Method string
	// URL is read as a browser reads it: spaces and the like are encoded.
	URL string
	// Header is sent to the URL's own origin. After a redirect to another, only
	// the Accept headers and User-Agent go along.
	Header http.Header
	Body   []byte

	// Write marks a request that changes something. It is sent at most once,
	// and a lost answer is outcome_unknown.
	Write bool
	// Judge, if set, sees every answer that is not a known vendor's wall,
	// whatever its status. It may return a [*Wall] for the site's own wall, or
	// any other error; a read is tried again if that is Retryable. If it returns
	// nil, the status decides.
	Judge func(*Response) error
	// MaxRung, if set, is the highest rung to climb to.
	MaxRung Rung
	// Pace is the site's own limit, unless the client's Config sets one.
	Pace Pace
	// Robots makes this request obey robots.txt even if the client does not.
	Robots bool
	// NoCookies sends none of the visit's cookies and keeps none.
	NoCookies bool
	// NoRedirect returns a redirect as the answer.
	NoRedirect bool
	// Save, if set, is handed the body of a successful answer that is not HTML
	// as a stream, with no size limit. Response.Body is then empty.
	Save func(*Response, io.Reader) error
}

func (r Request) method() string {
	if r.Method == "" && r.Body != nil {
		return http.MethodPost
	}
	return cmp.Or(r.Method, http.MethodGet)
}

// parseURL parses a URL that must be absolute, and passes it by the guard.
func (c *Client) parseURL(raw string) (*url.URL, error) {
	u, err := weburl.Parse(raw)
	if err != nil {
		return nil, fault.Argument("url", `want an absolute URL such as "https://example.com/page"`)
	}
	return u, c.egress.CheckURL(u)
}

// display returns u as messages show it: with no credentials and no query,
// which may hold a key.
func display(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
}
