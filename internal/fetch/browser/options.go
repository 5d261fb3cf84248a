package browser

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// Options set up one [Tab]. Either Transport, or Forward and Tunnel, must be set.
type Options struct {
	// Transport answers every request of the context, those of popups and
	// workers too. WebSockets are refused, and nothing reaches the network.
	Transport http.RoundTripper
	// Forward and Tunnel otherwise carry all traffic, through a loopback proxy:
	// Forward plain HTTP, and Tunnel HTTPS and WebSockets. A remote browser
	// cannot reach the proxy, so there Forward is used as Transport would be.
	Forward http.RoundTripper
	Tunnel  func(ctx context.Context, addr string) (net.Conn, error)

	// Cookies are set before the first request. A Domain with a leading dot
	// makes a domain cookie, and one without a host-only cookie.
	Cookies []*http.Cookie
	// CookiesFor is asked, before each [Tab.Navigate], for more cookies to set.
	CookiesFor func(*url.URL) []*http.Cookie
	// Header is asked for headers, with canonical names, to put in each request for a page's document.
	Header func(*url.URL) http.Header
	// Storage is the localStorage to start with, by origin.
	Storage map[string]map[string]string

	// Media lets images, fonts, audio and video load.
	Media bool
	// Headful opens a visible window.
	Headful bool
	// MaxBody limits a page's document, its DOM, and each decoded body that is held
	// in memory: 32 MiB by default, and 64 MiB at most.
	MaxBody int64

	// Admit is asked before each request and each redirect hop leaves, and may
	// wait. If it says no, the request is dropped and the page stays as it is.
	Admit func(context.Context, Exchange) bool
	// MayReach is asked of each host and port that the proxy is to reach. It also
	// sees what Admit cannot, such as WebSockets.
	MayReach func(addr string) bool

	// WantBody says whose bodies OnExchange gets; nil means none. The page
	// gets such an answer only once it is whole.
	WantBody func(url, resourceType string) bool
	// OnExchange is told of each answered or failed request and each redirect
	// hop, except those that Media blocks. Calls are serial and come before the
	// page sees the answer, so it must be quick and must not call the tab.
	OnExchange func(Exchange)
	// OnInput is told, in order and under the same rules, what a person does in
	// the window or through [Tab.Mouse] and [Tab.Key]. With Headful, it also
	// leaves dialogs for that person to answer.
	OnInput func(Input)
}

func (o *Options) check() error {
	if o.Transport == nil && (o.Forward == nil || o.Tunnel == nil) {
		return fault.New(fault.BadArgument, "a tab needs a Transport, or both Forward and Tunnel")
	}
	for origin := range o.Storage {
		if err := checkURL(origin); err != nil {
			return err
		}
	}
	return nil
}

// Exchange is one request and its answer.
type Exchange struct {
	Started  time.Time
	Duration time.Duration
	// Type is "document", "xhr", "fetch", "script", "stylesheet" and so on.
	Type        string
	Method, URL string
	// RequestHeader and Header include Cookie and Set-Cookie.
	RequestHeader http.Header
	RequestBody   []byte
	Status        int
	Header        http.Header
	// Body is decoded, whatever Header says of its encoding on the wire.
	Body []byte
	Err  error
}

// Document is what a tab shows, or the file that it was sent to.
type Document struct {
	URL    string
	Status int
	Header http.Header
	// HTML is the live DOM, with open shadow roots flattened in. It is empty
	// for a download.
	HTML string
	// Body is the answer as the server sent it, decompressed. It may be left out for an HTML page.
	Body []byte
}
