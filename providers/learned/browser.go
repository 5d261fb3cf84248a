package learned

import (
	"context"
	"maps"
	"sync"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recorder"
	"github.com/bowmark/bowmark/reach/fault"
)

// BrowserOptions set up a [Browser]. Nil means the defaults.
type BrowserOptions struct {
	// Inputs names values that are not the whole of a field: part of the address, or of a longer text.
	Inputs map[string]string
	// Visible opens a window for a person to use: see [Browser.Wait]. The client
	// must allow that (AllowHeadful).
	Visible bool
}

// Browser is a browsing session that is recorded from its first navigation. It
// holds one of the client's pages until it is finished or closed, and is safe
// for concurrent use.
type Browser struct {
	mu      sync.Mutex // one action at a time
	session *recorder.Session
	inputs  map[string]string
}

// Open starts a session at url, through the client bound to ctx. It begins
// with no cookies, unless ctx is that of a [bowmark.Session].
func Open(ctx context.Context, url string, opts *BrowserOptions) (*Browser, error) {
	if opts == nil {
		opts = &BrowserOptions{}
	}
	for name := range opts.Inputs {
		if err := recipe.CheckInputName(name); err != nil {
			return nil, err
		}
	}
	b := &Browser{inputs: maps.Clone(opts.Inputs)}
	err := inCall(ctx, func(ctx context.Context, _ *bowmark.Call) (err error) {
		b.session, err = recorder.Start(ctx, opts.Visible)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := b.Act(ctx, Action{Do: "open", Value: url}); err != nil {
		_ = b.Close()
		return nil, err
	}
	return b, nil
}

// Action is one thing to do on a page.
type Action struct {
	// Do is one of:
	//
	//	open    go to the URL in Value
	//	fill    replace the text of Target by Value
	//	autofill  fill the sign-in form, or only Target, from the saved login
	//	        that Value names, or else the site's only one
	//	type    insert Value at the focus, for editors that have no field
	//	select  choose the option of Target whose value or label is Value
	//	upload  give Target the File
	//	click   click Target
	//	press   strike the key in Value, such as "Enter" or "Control+s"
	//	wait    wait until there is a Target
	Do string `json:"do"`
	// Target is a snapshot's reference, such as "@e1", or a CSS selector.
	Target string `json:"target,omitempty"`
	Value  string `json:"value,omitempty"`
	// Name makes what is filled, typed, selected or uploaded an input of that name.
	Name string  `json:"name,omitempty"`
	File *Upload `json:"file,omitempty"`
}

// Act does the actions in order. After one that may load something, it waits for the page to settle.
func (b *Browser) Act(ctx context.Context, actions ...Action) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, a := range actions {
		if err := recipe.CheckInputName(a.Name); err != nil && a.Name != "" {
			return err
		}
		if a.File != nil {
			a.Value = a.File.Name
		}
		if err := b.session.Do(ctx, recipe.Action{Do: a.Do, Target: a.Target, Value: a.Value, Name: a.Name},
			(*recorder.File)(a.File)); err != nil {
			return err
		}
	}
	return nil
}

// Snapshot returns the page as compact text, in which each control has a reference such as @e1.
func (b *Browser) Snapshot(ctx context.Context) (string, error) {
	text, err := b.session.Snapshot(ctx)
	if err != nil {
		return "", fault.From(err)
	}
	return text, nil
}

// Wait returns when a person has closed the window, or ctx has ended. Their
// traffic is recorded, and their steps are not.
func (b *Browser) Wait(ctx context.Context) error {
	select {
	case <-b.session.Done():
		return nil
	case <-ctx.Done():
		return fault.From(ctx.Err())
	}
}

// Page is what a session showed at its end.
type Page struct {
	URL string `json:"url"`
	// Content is the main content, as markdown.
	Content string `json:"content"`
}

// Finish ends the session, and returns its recording, from which typed
// passwords are removed, and its last page. The page is empty if the window was closed.
func (b *Browser) Finish(ctx context.Context) (*Recording, Page, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var last Page
	if b.session.Settle(ctx) == nil {
		if shown, err := b.session.Shown(ctx); err == nil {
			last.URL = shown.URL.String()
			last.Content, _ = page.MainMarkdown(page.Source{Body: []byte(shown.Text), URL: last.URL}) // the recording matters more
		}
	}
	_ = b.session.Close() // nor does a browser that is gone lose it
	log := b.session.Log(b.inputs)
	if len(log.Entries) == 0 {
		return nil, last, fault.New(fault.BadArgument, "the session loaded nothing; open a page first")
	}
	return &Recording{log: log}, last, nil
}

// Close ends the session. It is harmless after [Browser.Finish].
func (b *Browser) Close() error { return b.session.Close() }
