package reach

import (
	"net/http"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach/fault"
)

// settling sends one announced write, and tells the journal of its fate.
type settling struct {
	next   http.RoundTripper
	settle func(status int)
}

func (s settling) RoundTrip(r *http.Request) (*http.Response, error) {
	res, err := s.next.RoundTrip(r)
	switch {
	case err == nil:
		s.settle(res.StatusCode)
	case fault.CodeOf(err) == fault.ForbiddenAddress || neverSent(err):
		s.settle(callctx.Unsent)
	default:
		s.settle(callctx.Lost)
	}
	return res, err
}
