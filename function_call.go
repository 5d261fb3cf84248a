package bowmark

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/reach"
)

// Call is what a running function works with: its way to the site, the clock
// and its warnings. Its requests share cookies, which outside a session are
// gone when the function returns. It is safe for concurrent use.
type Call struct {
	client  *Client
	visit   *reach.Visit
	site    string
	writes  bool
	pace    reach.Pace
	maxRung reach.Rung
	account *signin.Account // or nil

	mu       sync.Mutex
	warnings []Warning
}

// Do is [reach.Visit.Do], at the site's pace and on no higher rung than it allows.
func (c *Call) Do(ctx context.Context, req reach.Request) (*reach.Response, error) {
	req.Pace = cmp.Or(req.Pace, c.pace)
	if c.maxRung != 0 {
		req.MaxRung = min(cmp.Or(req.MaxRung, c.maxRung), c.maxRung)
	}
	reads := req.Method == http.MethodGet || req.Method == http.MethodHead || (req.Method == "" && req.Body == nil)
	req.Write = req.Write || (c.writes && !reads)
	return c.visit.Do(ctx, req)
}

// Visit returns the call's visit, to poll, render or read cookies.
func (c *Call) Visit() *reach.Visit { return c.visit }

// Contact returns the user's own [reach.Config.Contact], or "" if there is none, for a site that will not do without.
func (c *Call) Contact() string { return c.client.reach.Contact() }

// Now returns the time by which dates are judged.
func (c *Call) Now() time.Time { return c.client.Now() }

// Warn adds a warning to the result. A provider's warnings name its site.
func (c *Call) Warn(code Code, format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.warnings = append(c.warnings, Warning{Site: c.site, Code: code, Message: fmt.Sprintf(format, args...)})
}
