package callctx

import "context"

// Pocket keeps what a call that waits for input needs in order to go on, in place
// of the function's own files. Whoever gives a call one sees to it that the call
// goes on only once, and empties it.
type Pocket interface {
	Put(ctx context.Context, token string, data []byte) error
	// Get returns nil if there is nothing under token.
	Get(ctx context.Context, token string) ([]byte, error)
}

type pocketKey struct{}

// WithPocket returns a context whose calls use p.
func WithPocket(ctx context.Context, p Pocket) context.Context {
	return context.WithValue(ctx, pocketKey{}, p)
}

// PocketOf returns the Pocket of ctx, or nil.
func PocketOf(ctx context.Context) Pocket {
	p, _ := ctx.Value(pocketKey{}).(Pocket)
	return p
}
