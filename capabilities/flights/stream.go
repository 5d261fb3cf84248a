package flights

import (
	"context"
	"iter"

	"github.com/bowmark/bowmark/internal/base/deep"
)

// Stream is [Search] that yields the merged result so far as each site ends,
// from the first that answers. The last pair is what Search would return, and
// only it can be an error. Leaving the loop early cancels the search.
func Stream(ctx context.Context, req Request) iter.Seq2[*Result, error] {
	return func(yield func(*Result, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var (
			final    *Result
			finalErr error
			updates  = make(chan *Result, len(sites)+len(req.Sources)) // a slow loop never holds up the search
		)
		req := req
		req.progress = func(res *Result) {
			res = deep.Copy(res) // later results are made of the same rows
			deep.FillLists(res)
			updates <- res
		}
		go func() {
			defer close(updates)
			final, finalErr = search.Call(ctx, req)
		}()
		defer func() {
			cancel()
			for range updates { //nolint:revive // waits for the search to end
			}
		}()

		for res := range updates {
			if !yield(res, nil) {
				return
			}
		}
		yield(final, finalErr)
	}
}
