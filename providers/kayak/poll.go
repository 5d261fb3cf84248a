package kayak

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	pollEvery = 1500 * time.Millisecond
	pollLimit = 20
	// maxPages is low because many requests in a row get an address blocked.
	maxPages = 4
	// cardLooks is how many looks in a row must find cards, and no poll, before
	// the cards are taken: some three seconds. A page can show cards first.
	cardLooks = 8
)

// job is one search of any kind: a results page, and the polls that fill it.
// T is what an answer is read into.
type job[T any] struct {
	page, pollPath string
	// currency, if set, is chosen before the first poll over HTTP.
	currency string
	// body returns a poll's body; searchID is empty for the first, and pages count
	// from 1. If body is nil, only the page's own polls are used, in a browser.
	body func(searchID string, page int) any
	// wantsPage, if set, reports whether a finished search needs a further page,
	// and addPage adds one and reports whether it had anything new.
	wantsPage func(all T, page int) bool
	addPage   func(all *T, page T) bool
	// read parses one answer, which is a whole snapshot of the search.
	read func(*reach.Response) (snapshot[T], error)
	// cards, if set, reads the rendered page as a last resort, and reports
	// whether it is finished and shows results.
	cards func(*reach.Response) (T, bool)
}

// snapshot is a search as it stands.
type snapshot[T any] struct {
	value    T
	searchID string
	// empty marks a snapshot with no rows, which says nothing unless it is complete.
	empty, complete bool
}

// poller is the state of a running job.
type poller[T any] struct {
	job[T]
	call *bowmark.Call

	best      *snapshot[T]    // the last that was read and said anything
	passed    *reach.Response // a later, unfinished one, read only if nothing better comes
	searchID  string
	pagePolls bool  // the browser's page has had a readable answer
	unread    error // why one of the page's answers was not
	looks     int
	pages     int // how many were read, of a finished search
}

// run returns the complete answer, or else the best there is, with a warning.
func (j job[T]) run(ctx context.Context, call *bowmark.Call) (value T, err error) {
	p := &poller[T]{job: j, call: call, pages: 1}
	page := reach.Page{
		URL: j.page, Judge: judgePage, OnAnswer: p.onAnswer, Ready: p.cardsReady,
		Capture: func(url string) bool { return strings.Contains(url, j.pollPath) },
	}
	var dom *reach.Response
	if j.body == nil {
		dom, err = call.Visit().Render(ctx, p.watch(page))
	} else {
		dom, err = call.Visit().Either(ctx, p.overHTTP, page)
	}

	if p.passed != nil && !p.best.complete {
		if snap, err := p.read(p.passed); err == nil && !snap.empty {
			p.best = &snap
		}
	}
	switch {
	case p.best != nil && p.best.complete:
		if j.wantsPage != nil && j.wantsPage(p.best.value, p.pages+1) {
			call.Warn(bowmark.CodeIncomplete, "the filters left few rows of the %d page(s) that could be read; later pages may have more", p.pages)
		}
		return p.best.value, nil
	case errors.Is(ctx.Err(), context.Canceled):
		return value, ctx.Err()
	case p.best != nil:
		call.Warn(bowmark.CodeIncomplete, "the search had not finished (%s), so cheaper results may be missing",
			cmp.Or(fault.CodeOf(err), fault.Timeout))
		return p.best.value, nil
	}
	if dom != nil && j.cards != nil {
		if value, ok := j.cards(dom); ok {
			call.Warn(bowmark.CodeIncomplete, "read from the page's result cards, which hold fewer results and details")
			return value, nil
		}
	}
	return value, cmp.Or[error](p.unread, err, fault.Changed("the page shows no results"))
}

func (p *poller[T]) overHTTP(ctx context.Context) error {
	err := p.pollSession(ctx)
	if errors.Is(err, errStale) {
		err = p.pollSession(ctx)
	}
	return err
}

func (p *poller[T]) pollSession(ctx context.Context) error {
	s, err := open(ctx, p.call, p.page)
	if err != nil {
		return err
	}
	if p.currency != "" {
		// The answers name their currency, so a failure here shows in the result.
		_ = s.setCurrency(ctx, p.currency)
	}
	p.searchID = ""
	err = p.call.Visit().Poll(ctx, pollEvery, pollLimit, func(ctx context.Context) (bool, error) {
		res, err := s.post(ctx, p.pollPath, p.body(p.searchID, 1))
		if err != nil {
			return false, err
		}
		return p.take(res)
	})
	if err == nil && p.wantsPage != nil {
		p.readFurther(ctx, s)
	}
	return err
}

// readFurther reads the pages that are wanted, at the pace of the polls. A
// failure ends it and costs none of the rows so far; run warns of what is left.
func (p *poller[T]) readFurther(ctx context.Context, s *session) {
	waited := false
	_ = p.call.Visit().Poll(ctx, pollEvery, maxPages, func(ctx context.Context) (done bool, err error) {
		if waited {
			res, err := s.post(ctx, p.pollPath, p.body(p.searchID, p.pages+1))
			if err != nil {
				return true, err
			}
			snap, err := p.read(res)
			if err != nil || !p.addPage(&p.best.value, snap.value) {
				return true, err
			}
			p.pages++
		}
		waited = true
		return !p.wantsPage(p.best.value, p.pages+1), nil
	})
}

func (p *poller[T]) take(res *reach.Response) (complete bool, err error) {
	if p.best != nil {
		if head := gjson.GetManyBytes(res.Body, "status", "searchId", "results.0"); strings.HasSuffix(head[0].Str, "-phase") && head[2].Exists() {
			p.passed, p.searchID = res, cmp.Or(head[1].Str, p.searchID)
			return false, nil
		}
	}
	snap, err := p.read(res)
	if err != nil {
		return false, err
	}
	p.searchID = cmp.Or(snap.searchID, p.searchID)
	if snap.complete || !snap.empty {
		p.best, p.passed = &snap, nil
	}
	return snap.complete, nil
}

// onAnswer follows the page's own polls. Only a wall ends the wait: after any
// other failure the page may poll again, or show cards.
func (p *poller[T]) onAnswer(res *reach.Response) (done bool, err error) {
	err = judgeAPI(res)
	if err == nil && res.Status >= http.StatusBadRequest {
		err = fault.New(fault.Unreachable, "the page's own search was answered HTTP %d; try again later", res.Status)
	}
	if _, walled := errors.AsType[*reach.Wall](err); walled {
		return true, err
	}
	if err == nil {
		done, err = p.take(res)
	}
	p.unread, p.pagePolls = err, p.pagePolls || err == nil
	return done, nil
}

func (p *poller[T]) cardsReady(dom *reach.Response) bool {
	if p.cards == nil || (p.pagePolls && p.unread == nil) {
		return false
	}
	p.looks++
	if _, ok := p.cards(dom); !ok {
		p.looks = 0
	}
	return p.looks >= cardLooks
}
