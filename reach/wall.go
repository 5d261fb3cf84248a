package reach

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/pace"
	"github.com/bowmark/bowmark/internal/fetch/wall"
	"github.com/bowmark/bowmark/reach/fault"
)

// WallKind says what it takes to pass a wall.
type WallKind string

// The kinds of wall. Only a challenge is worth a higher rung.
const (
	Challenge WallKind = "challenge" // may clear by itself in a browser
	Denial    WallKind = "denial"    // refuses a browser too
	Puzzle    WallKind = "puzzle"    // needs a person
)

// Wall is a bot wall. It is the cause of the blocked or no_browser error that
// it leads to, where [errors.As] finds it.
type Wall struct {
	// Vendor is a name such as "cloudflare", or "bespoke" for a site's own.
	Vendor string   `json:"vendor"`
	Kind   WallKind `json:"kind,omitempty"`
	// Cleared reports that a higher rung got past it.
	Cleared bool `json:"cleared"`
}

// Error names the vendor and the kind.
func (w *Wall) Error() string { return fmt.Sprintf("a bot wall (%s %s)", w.Vendor, w.Kind) }

// challengeIn returns the challenge that caused err, or nil.
func challengeIn(err error) *Wall {
	if w, ok := errors.AsType[*Wall](err); ok && w.Kind == Challenge {
		return w
	}
	return nil
}

func cleared(w *Wall) *Wall {
	if w == nil {
		return nil
	}
	return &Wall{Vendor: w.Vendor, Kind: w.Kind, Cleared: true}
}

// verdict returns the error that an answer amounts to, or nil: first a known
// wall, then the site's own judge, then the status.
func verdict(res *Response, judge func(*Response) error) error {
	if v := wall.Detect(res.Status, res.Header, res.URL, res.Body); v.Kind != wall.None {
		return blockedBy(res, &Wall{Vendor: v.Vendor, Kind: kindOf(v.Kind)})
	}
	if judge != nil {
		if err := judge(res); err != nil {
			return ownVerdict(res, err)
		}
	}
	return statusError(res)
}

// ownVerdict turns what a provider said of an answer into our error.
func ownVerdict(res *Response, err error) error {
	if w, ok := errors.AsType[*Wall](err); ok {
		return blockedBy(res, w)
	}
	return fault.From(err)
}

func kindOf(k wall.Kind) WallKind {
	switch k {
	case wall.Challenge:
		return Challenge
	case wall.Puzzle:
		return Puzzle
	}
	return Denial
}

func blockedBy(res *Response, w *Wall) error {
	res.Wall = w
	advice := "try again later, or from another address (Proxy)"
	if w.Kind == Puzzle {
		advice = "only a person can pass it; " + advice
	}
	return fault.New(fault.Blocked, "%s answered with %w; %s", res.URL.Host, w, advice)
}

// needsBrowser explains a challenge that no browser is there to try.
func needsBrowser(host string, w *Wall, why error) error {
	return fault.New(fault.NoBrowser, "%s answered with %w that needs a browser, but %s", host, w, fault.From(why).Message)
}

func statusError(res *Response) error {
	if res.Status < http.StatusBadRequest {
		return nil
	}
	code, advice := fault.SiteChanged, "it did not accept the request"
	switch s := res.Status; {
	case s == http.StatusNotFound || s == http.StatusGone:
		code, advice = fault.NotFound, "check the address"
	case s == http.StatusTooManyRequests:
		code, advice = fault.RateLimited, "slow down and try again"
	case s == http.StatusUnauthorized || s == http.StatusForbidden || s == http.StatusUnavailableForLegalReasons:
		code, advice = fault.Blocked, "it refuses this client, or wants a sign-in"
	case s == http.StatusRequestTimeout || s >= http.StatusInternalServerError:
		code, advice = fault.Unreachable, "try again later"
	}
	e := fault.New(code, "%s answered HTTP %d: %s", display(res.URL), res.Status, advice)
	if e.Retryable {
		e.RetryAfter = pace.RetryAfter(res.Header, time.Now())
		if e.RetryAfter > 0 {
			e.Message += fmt.Sprintf(" (it asks for %s)", e.RetryAfter.Round(time.Second))
		}
	}
	return e
}
