package callctx

import "context"

// Journal is told of each write before it leaves, and may refuse it with an
// error. Once the write's fate is known, settle gets the HTTP status of the
// answer, or Lost, or Unsent.
type Journal func(method, url string) (settle func(status int), err error)

// What stands for a status where a write got no answer.
const (
	Lost   = 0  // it may have arrived
	Unsent = -1 // no byte of it left
)

// What stands for a method where our own HTTP client does not send the write.
// These are never settled: only the function's result tells how they went.
const (
	ByBrowser = "browser"
	ByService = "hosted"
)

// WithJournal returns a context whose writes are announced to j, or to nobody
// if j is nil.
func WithJournal(ctx context.Context, j Journal) context.Context {
	return With(ctx, func(s *State) { s.Journal = j })
}

// Announce tells the journal of ctx, if it has one, of a write. After an error,
// the write must not be sent.
func Announce(ctx context.Context, method, url string) (settle func(status int), err error) {
	if j := Of(ctx).Journal; j != nil {
		return j(method, url)
	}
	return func(int) {}, nil
}
