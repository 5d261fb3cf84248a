package products

import (
	"context"
	"iter"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/interleave"
)

// StreamAvailability is [GetAvailability] for a series of URLs of any length, in constant
// memory. It yields each result, with its error, as it is ready. Hosts take turns, so
// results are not in the order given: RequestedURL tells them apart.
//
// A URL waits for its turn at its host for as long as ctx allows, where a single call
// would fail as rate_limited. If ctx ends first, the last result has that error and no
// URL. urls is read on another goroutine, a little ahead of the results.
func StreamAvailability(ctx context.Context, urls iter.Seq[string]) iter.Seq2[*AvailabilityResult, error] {
	type outcome struct {
		res *AvailabilityResult
		err error
	}
	one := func(ctx context.Context, url string) outcome {
		res, err := interleave.InTurn(ctx, func() (*AvailabilityResult, error) { return GetAvailability(ctx, AvailabilityRequest{URL: url}) })
		if res == nil {
			res = &AvailabilityResult{URL: url, RequestedURL: url}
			err = res.fail(err)
		}
		return outcome{res, err}
	}
	return func(yield func(*AvailabilityResult, error) bool) {
		_, err := bowmark.ClientFrom(ctx)
		if err == nil {
			limits := interleave.Limits{Workers: interleave.Workers, PerKey: interleave.PerHost, Ahead: interleave.Ahead}
			for o := range interleave.Run(ctx, urls, limits, interleave.Host, one) {
				if !yield(o.res, o.err) {
					return
				}
			}
			err = ctx.Err()
		}
		if err != nil {
			res := &AvailabilityResult{}
			yield(res, res.fail(err))
		}
	}
}
