package read

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/interleave"
	"github.com/bowmark/bowmark/reach/fault"
)

const perHost = interleave.PerHost

// Pages reads several URLs at once, under one budget, and returns a Result for
// each in the order given. Each has its own outcome, in [Outcome.Err]: one that
// the budget did not reach has a timeout. The error is for the call as a
// whole, such as wrong options.
func Pages(ctx context.Context, urls []string, opts *Options) ([]*Result, error) {
	batch, err := pagesFunc.Call(ctx, pagesRequest{URLs: urls, Options: orZero(opts)})
	if batch == nil {
		return nil, err
	}
	return batch.Pages, err
}

// Stream reads a series of URLs of any length in constant memory, and yields
// each Result, with its error, as it is ready. Every URL has a budget of its
// own, and hosts take turns, so results are not in the order given:
// RequestedURL tells them apart.
//
// If the options are wrong, or ctx ends first, the last Result has that error
// and no URL. urls is read on another goroutine, a little ahead of the results.
func Stream(ctx context.Context, urls iter.Seq[string], opts *Options) iter.Seq2[*Result, error] {
	o := orZero(opts)
	return func(yield func(*Result, error) bool) {
		_, err := bowmark.ClientFrom(ctx)
		err = cmp.Or(err, o.checkMany())
		if err == nil {
			one := func(ctx context.Context, url string) *Result { return row(ctx, url, o) }
			for r := range interleave.Run(ctx, urls, o.limits(interleave.Ahead), interleave.Host, one) {
				if !yield(r, r.Err()) {
					return
				}
			}
			err = ctx.Err()
		}
		if err != nil {
			r := failed("", o, err)
			yield(r, r.Err())
		}
	}
}

type pagesRequest struct {
	URLs []string `json:"urls"`
	Options
}

type batch struct {
	Pages []*Result `json:"pages"`
}

var pagesFunc = bowmark.Define(bowmark.Def[pagesRequest, batch]{
	Path:     "read.pages",
	Summary:  "Read several URLs at once; one result for each, in the order given, each with its own ok and error.",
	Keywords: pagesKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "urls", Field: "urls"}, {Name: "options"}},
	Bare:     "pages",
	Example:  func(bowmark.Date) pagesRequest { return pagesRequest{URLs: []string{exampleURL}} },
	Check:    func(req *pagesRequest, _ time.Time) error { return req.checkMany() },
	Run:      runPages,
})

func runPages(ctx context.Context, call *bowmark.Call, req pagesRequest) (*batch, error) {
	ctx, cancel := context.WithTimeout(ctx, budget(req.Timeout))
	defer cancel()
	pages := make([]*Result, len(req.URLs))
	host := func(i int) string { return interleave.Host(req.URLs[i]) }
	one := func(ctx context.Context, i int) int {
		pages[i] = row(ctx, req.URLs[i], req.Options)
		return i
	}
	read := 0
	for i := range interleave.Run(ctx, upTo(len(pages)), req.limits(len(pages)+1), host, one) {
		if pages[i].OK {
			read++
		}
	}
	for i, r := range pages {
		if r == nil {
			pages[i] = failed(req.URLs[i], req.Options, ctx.Err())
		}
	}
	if read < len(pages) {
		call.Warn(fault.Incomplete, "%d of %d pages were not read; each has its own error", len(pages)-read, len(pages))
	}
	return &batch{Pages: pages}, nil
}

func (o *Options) checkMany() error {
	if o.ETag+o.LastModified != "" {
		return fault.Argument("etag", "and lastModified belong to one URL; pass them to read.page")
	}
	return o.check()
}

func (o *Options) limits(ahead int) interleave.Limits {
	return interleave.Limits{Workers: cmp.Or(o.Concurrency, defaultConcurrency), PerKey: perHost, Ahead: ahead}
}

// row is [Page] with every failure in the Result.
func row(ctx context.Context, url string, o Options) *Result {
	r, err := Page(ctx, url, &o)
	if r == nil {
		return failed(url, o, err)
	}
	return r
}

func failed(url string, o Options, err error) *Result {
	r := newResult(url, o)
	_ = r.finish(err) // the Result carries it
	return r
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); {
			i++
		}
	}
}
