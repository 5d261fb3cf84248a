// Package tabs lets our own packages drive a browser page through a client's
// pool, guard, proxy and cookies, without the browser appearing in the public
// API. reach puts an Opener in the context; the others call Open.
package tabs

import (
	"context"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach/fault"
)

// Tab is a page that began with a visit's cookies and storage.
type Tab struct {
	*browser.Tab
	// Lend copies the page's cookies and storage back to the visit.
	Lend func(context.Context) error
}

// Opener opens a page. It fills in the options' network, cookies and storage.
type Opener func(context.Context, browser.Options) (*Tab, error)

type key struct{}

// With returns a context in which [Open] uses open.
func With(ctx context.Context, open Opener) context.Context {
	return context.WithValue(ctx, key{}, open)
}

// Open opens a page for the visit bound to ctx. The context of a running
// function has one; elsewhere, use reach.Visit.Bind.
func Open(ctx context.Context, opts browser.Options) (*Tab, error) {
	open, ok := ctx.Value(key{}).(Opener)
	if !ok {
		return nil, fault.New(fault.Internal, "no visit is bound to the context")
	}
	// What a driven page sends cannot be told apart, so the page is one write.
	if _, err := callctx.Announce(ctx, callctx.ByBrowser, ""); err != nil {
		return nil, err
	}
	return open(ctx, opts)
}
