package jobs

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/job"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// The most pages that one call reads, and boards that it asks for at one step.
const (
	maxPages      = 4
	maxCandidates = 6
)

// candidate is a board that may exist.
type candidate struct{ site, token string }

// found is a board that does.
type found struct {
	candidate
	*job.Board
}

func (b found) total() int { return max(len(b.Jobs), kit.Value(b.Total)) }

// finder looks for a company's board, and remembers where it has looked.
type finder struct {
	call *bowmark.Call
	req  Request

	by, on   string
	pages    []string
	tried    []candidate
	other    string // a board on a site that has no provider
	warnings []bowmark.Warning
	failures []error // of pages and boards that could not be read
}

// find returns the company's boards, the likeliest first.
func (f *finder) find(ctx context.Context) ([]found, error) {
	start := kit.WebURL(f.req.URL)
	if start != nil {
		if candidates := candidatesIn(start.String()); len(candidates) > 0 {
			f.by = "url"
			return f.orError(ctx, f.ask(ctx, candidates[:1], f.req.Descriptions))
		}
		// If a board that the company links to is down, a namesake's is no stand-in.
		if boards, down := f.crawl(ctx, start); len(boards) > 0 || down {
			f.by = "page"
			return f.orError(ctx, boards)
		}
	}
	f.by, f.on = "name", ""
	return f.orError(ctx, f.byName(ctx, start))
}

// crawl reads the page and its careers links until one leads to a board.
func (f *finder) crawl(ctx context.Context, start *url.URL) (boards []found, down bool) {
	for queue := []string{start.String()}; len(queue) > 0 && len(f.pages) < maxPages && ctx.Err() == nil; queue = queue[1:] {
		if slices.Contains(f.pages, queue[0]) {
			continue
		}
		f.pages = append(f.pages, queue[0])
		pageCtx, cancel := context.WithTimeout(ctx, cmp.Or(f.req.Timeout, fanout.DefaultBudget))
		res, err := f.call.Do(pageCtx, reach.Request{URL: queue[0]})
		cancel()
		if e := fault.From(err); e != nil {
			f.warnings = append(f.warnings, bowmark.Warning{Code: e.Code, Message: queue[0] + " could not be read: " + e.Message})
			if e.Code != fault.NotFound {
				f.failures = append(f.failures, e)
			}
			continue
		}
		text := res.URL.String() + " " + string(res.Body) // the page may redirect to the board
		f.on, f.other = queue[0], cmp.Or(f.other, otherBoard.FindString(text))
		before := len(f.failures)
		boards = f.ask(ctx, candidatesIn(text), f.req.Descriptions)
		if len(boards) > 0 || len(f.failures) > before {
			return boards, len(boards) == 0
		}
		queue = append(queue, careersLinks(res)...)
	}
	return nil, false
}

// byName tries the company's name on every board.
func (f *finder) byName(ctx context.Context, start *url.URL) []found {
	var home string
	if start != nil && !otherBoard.MatchString(start.Host) && !ownBoard.MatchString(start.Host) {
		_, home = kit.Domain(start.Host) // an IP address has no name to try
	}
	for _, token := range tokensOf(f.req.Company, home) {
		var candidates []candidate
		for _, s := range sites {
			if s.Name != "workday" { // its addresses cannot be guessed
				candidates = append(candidates, candidate{s.Name, token})
			}
		}
		// The other sites answer with no jobs for a name that they do not know, or for an account that was only tried out.
		boards := slices.DeleteFunc(f.ask(ctx, candidates, f.req.Descriptions || home != ""), func(b found) bool {
			return b.site != "greenhouse" && b.site != "lever" && len(b.Jobs) == 0
		})
		if len(boards) == 0 {
			continue
		}
		own := slices.IndexFunc(boards, func(b found) bool { return home != "" && b.mentions(home) })
		if own >= 0 {
			boards[0], boards[own] = boards[own], boards[0]
		} else if home != "" {
			f.call.Warn(bowmark.CodeCaveat, "%s was found by name alone and none of its jobs mentions %s, so it may be another company's",
				boards[0].URL, home)
		}
		return boards
	}
	return nil
}

func (b found) mentions(domain string) bool {
	return slices.ContainsFunc(b.Jobs, func(j Job) bool { return strings.Contains(strings.ToLower(j.URL+" "+j.DescriptionHTML), domain) })
}

// ask asks at once for the candidates that are new, and returns the boards that exist:
// in the candidates' order, except that those without jobs come last.
func (f *finder) ask(ctx context.Context, candidates []candidate, descriptions bool) (boards []found) {
	candidates = slices.DeleteFunc(candidates, func(l candidate) bool { return slices.Contains(f.tried, l) })
	candidates = candidates[:min(len(candidates), maxCandidates)]
	f.tried = append(f.tried, candidates...)

	outcomes, errs := make([]fanout.Outcome[job.Board], len(candidates)), make([]error, len(candidates))
	var wg sync.WaitGroup
	for i, l := range candidates {
		site := sites[slices.Index(fanout.Names(sites), l.site):][:1]
		wg.Go(func() {
			outcomes[i], errs[i] = fanout.First(ctx, site, boardRequest{job.Query{Board: l.token, Descriptions: descriptions}, f.req}, f.req.Timeout)
		})
	}
	wg.Wait()

	for i, l := range candidates {
		switch code := bowmark.CodeOf(errs[i]); code {
		case "":
			boards = append(boards, found{l, outcomes[i].Answers[0].Res})
		case bowmark.CodeNotFound, bowmark.CodeBadArgument:
		default:
			f.warnings, f.failures = append(f.warnings, outcomes[i].Warnings...), append(f.failures, errs[i])
		}
	}
	slices.SortStableFunc(boards, func(a, b found) int { return min(b.total(), 1) - min(a.total(), 1) })
	return boards
}

// orError returns boards, or else why there are none. That the company has none
// can be said only if every page and board could be read.
func (f *finder) orError(ctx context.Context, boards []found) ([]found, error) {
	if err := ctx.Err(); errors.Is(err, context.Canceled) {
		return nil, err
	}
	if len(boards) > 0 {
		return boards, nil
	}
	checked := slices.Clone(f.pages)
	for _, l := range f.tried {
		checked = append(checked, l.site+"/"+l.token)
	}
	if f.other != "" {
		return nil, fault.New(fault.Unsupported,
			"the company's jobs seem to be on %s; only those on %s can be read (checked: %s)", f.other, siteNames, strings.Join(checked, ", "))
	}
	if len(f.failures) == 0 {
		e := fault.New(fault.NotFound,
			"no board on %s was found (checked: %s); give the URL of the company's job list", siteNames, strings.Join(checked, ", "))
		e.Field, e.Fixable = "url", true
		return nil, e
	}
	first := fault.From(f.failures[0])
	if first.Code == fault.ForbiddenAddress {
		return nil, first
	}
	e := fault.New(fault.AllFailed, "no board was found, but not everything could be read (checked: %s): %s", strings.Join(checked, ", "),
		f.warnings)
	e.Retryable, e.RetryAfter, e.Err = first.Retryable, first.RetryAfter, errors.Join(f.failures...)
	return nil, e
}
