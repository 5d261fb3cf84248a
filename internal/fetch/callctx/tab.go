package callctx

import (
	"context"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/reach/fault"
)

// Tab is a page that began with a visit's cookies and storage.
type Tab struct {
	*browser.Tab
	// Lend copies the page's cookies and storage back to the visit.
	Lend func(context.Context) error
}

// TabOpener opens a page through a client's pool, guard and proxy. It fills in the options' network, cookies and storage.
type TabOpener func(context.Context, browser.Options) (*Tab, error)

// OpenTab opens a page for the visit of ctx. The context of a running function has one; elsewhere, use reach.Visit.Bind.
func OpenTab(ctx context.Context, opts browser.Options) (*Tab, error) {
	open := Of(ctx).OpenTab
	if open == nil {
		return nil, fault.New(fault.Internal, "no visit is bound to the context")
	}
	// What a driven page sends cannot be told apart, so the page is one write.
	if _, err := Announce(ctx, ByBrowser, ""); err != nil {
		return nil, err
	}
	return open(ctx, opts)
}
