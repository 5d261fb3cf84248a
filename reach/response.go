package reach

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/bowmark/bowmark/reach/fault"
)

// Response is a site's answer.
type Response struct {
	// URL is where the answer came from, after redirects.
	URL    *url.URL
	Status int
	Header http.Header
	// Body is decompressed. If Rendered is set, it is the page's DOM as UTF-8
	// HTML, whatever Header or the markup say of its charset.
	Body     []byte
	Rendered bool
	// Rung is the rung that gave the answer.
	Rung Rung
	// Wall is the bot wall met on the way, cleared or not, or nil.
	Wall *Wall
	// HeldBack names the requests that a page made after a click or a fill and
	// that were not sent, such as "POST https://example.com/cart". See [Action].
	HeldBack []string

	redirects int
}

// JSON decodes the body into v. A body that is not whole JSON of that shape is
// a site_changed error. It cannot tell that a field is missing: check for the
// ones that prove the answer to be what you asked for.
func (r *Response) JSON(v any) error {
	if err := json.Unmarshal(bytes.TrimPrefix(r.Body, []byte("\ufeff")), v); err != nil {
		return fault.Changed("%w", err)
	}
	return nil
}

// Redirected reports whether a redirect led to the answer, even one back to the same URL.
func (r *Response) Redirected() bool { return r.redirects > 0 }
