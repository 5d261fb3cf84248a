package reach

import (
	"context"
	"net/url"
	"time"

	"github.com/bowmark/bowmark/internal/base/recent"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/robots"
	"github.com/bowmark/bowmark/reach/fault"
)

const robotsLifetime = time.Hour

type robotsEntry struct {
	rules   *robots.Rules
	expires time.Time
}

type robotsCache = recent.Cache[string, robotsEntry]

func newRobotsCache() robotsCache {
	return recent.New[string, robotsEntry](512, nil)
}

// obeyRobots refuses u if robots.txt applies and forbids it.
func (c *Client) obeyRobots(ctx context.Context, u *url.URL, asked bool) error {
	if (!asked && !c.cfg.Robots) || u.Path == "/robots.txt" || callctx.Of(ctx).SkipRobots {
		return nil
	}
	site := origin(u)
	entry, ok := c.robots.Get(site)
	if !ok || time.Now().After(entry.expires) {
		ctx := callctx.With(ctx, func(s *callctx.State) { s.Watch, s.Redirecting, s.SkipRobots = nil, nil, true })
		res, err := c.NewVisit().Do(ctx, Request{URL: site + "/robots.txt", MaxRung: RungTLS})
		entry = robotsEntry{expires: time.Now().Add(robotsLifetime)}
		switch {
		case err == nil:
			entry.rules = robots.Parse(res.Body)
		case res == nil || fault.From(err).Retryable:
			// RFC 9309: rules that cannot be reached forbid everything, whereas
			// a file that is not there allows it.
			e := fault.From(err)
			e.Message = "robots.txt must be read first: " + e.Message
			return e
		}
		c.robots.Add(site, entry)
	}
	if !entry.rules.Allowed("bowmark", u) {
		return fault.New(fault.Blocked, "the robots.txt of %s disallows %s", u.Host, u.EscapedPath())
	}
	return nil
}
