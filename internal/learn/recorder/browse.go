// Package recorder drives a browser page and records all that it sends and gets.
package recorder

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// actionWait bounds the wait for an action's target.
const actionWait = 30 * time.Second

// File is a file to upload.
type File = browser.File

// Session is a page that is recorded. It is safe for concurrent use.
type Session struct {
	*callctx.Tab
	client *bowmark.Client
	guard  *custody.Guard

	mu      sync.Mutex
	entries []*har.Entry
	notes   recipe.Notes
	arrived chan struct{}
}

// Start opens a blank page for the visit that is bound to ctx.
func Start(ctx context.Context, visible bool) (*Session, error) {
	return StartWith(ctx, browser.Options{Headful: visible, Media: visible})
}

// StartWith is [Start] for a page with these options. It sets OnExchange and WantBody.
func StartWith(ctx context.Context, opts browser.Options) (*Session, error) {
	client, err := bowmark.ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	s := &Session{
		client: client, guard: cmp.Or(callctx.Of(ctx).Guard(), new(custody.Guard)),
		arrived: make(chan struct{}, 1), notes: recipe.Notes{Inputs: map[string]string{}},
	}
	opts.OnExchange = s.record
	opts.WantBody = func(_, kind string) bool {
		return slices.Contains([]string{"document", "xhr", "fetch", "script", "other"}, kind)
	}
	tab, err := callctx.OpenTab(ctx, opts)
	if err != nil {
		return nil, fault.From(err)
	}
	s.Tab = tab
	return s, nil
}

func (s *Session) record(x browser.Exchange) {
	u, err := url.Parse(x.URL)
	if err != nil {
		return
	}
	var res *http.Response
	if x.Err == nil {
		res = &http.Response{StatusCode: x.Status, Header: x.Header}
	}
	e := har.NewEntry(&http.Request{Method: x.Method, URL: u, Header: x.RequestHeader}, x.RequestBody, res, x.Body, x.Started, x.Duration)
	e.ResourceType = x.Type
	if x.Err != nil {
		e.Response.Error = x.Err.Error()
	} else if len(x.Body) == 0 && e.Response.Headers.Get("Content-Length") == "" {
		e.Response.Headers = append(e.Response.Headers, har.Pair{Name: "Content-Length", Value: "0"}) // empty, and not left out
	}
	s.mu.Lock()
	s.entries = append(s.entries, e)
	s.mu.Unlock()
	select {
	case s.arrived <- struct{}{}:
	default:
	}
}

// Entries returns the exchanges so far, in the order of their requests.
func (s *Session) Entries() []*har.Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedStableFunc(slices.Values(s.entries), func(a, b *har.Entry) int { return a.Started.Compare(b.Started.Time) })
}

// Await waits, at most for limit, until done is content with the exchanges.
func (s *Session) Await(ctx context.Context, limit time.Duration, done func([]*har.Entry) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for !done(s.Entries()) {
		select {
		case <-s.arrived:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// Do does an action, waits for what it sets off, and records it.
func (s *Session) Do(ctx context.Context, a recipe.Action, file *File) (err error) {
	ctx, cancel := context.WithTimeout(ctx, actionWait)
	defer cancel()
	defer func() { err = s.hide(err) }()
	if a.Do == "autofill" {
		return s.autofill(ctx, a.Value, a.Target)
	}
	if err := s.refuseCopy(a); err != nil {
		return err
	}
	asked := a
	if err := s.describe(ctx, &a); err != nil {
		return fault.From(err)
	}
	if err := s.Act(ctx, asked, file); err != nil {
		return fault.From(err)
	}
	s.mu.Lock()
	s.notes.Actions = append(s.notes.Actions, a)
	if a.Name != "" && a.Do != "open" {
		s.notes.Inputs[a.Name] = a.Value
	}
	s.mu.Unlock()
	if a.Do == "open" || a.Do == "click" || a.Do == "press" || a.Do == "select" {
		if err := s.Settle(ctx); err != nil {
			return fault.From(err)
		}
	}
	return nil
}

// describe replaces a reference by a selector that will do on another visit, and marks a password.
func (s *Session) describe(ctx context.Context, a *recipe.Action) (err error) {
	if a.Target == "" {
		return nil
	}
	if a.Do == "fill" {
		el, err := s.Describe(ctx, a.Target)
		if err != nil {
			return err
		}
		a.Secret = el.Password
	}
	a.Target, err = s.SelectorOf(ctx, a.Target)
	return err
}

// Act does an action, and neither waits nor records it.
func (s *Session) Act(ctx context.Context, a recipe.Action, file *File) error {
	target := a.Target
	if target == "" && slices.Contains([]string{"fill", "select", "click", "wait", "upload"}, a.Do) {
		return fault.Argument("target", "%s needs a reference such as @e1, or a CSS selector", a.Do)
	}
	if target != "" && (a.Do == "press" || a.Do == "type") {
		if err := s.Focus(ctx, target); err != nil {
			return err
		}
	}
	switch a.Do {
	case "open":
		return s.Navigate(ctx, a.Value)
	case "fill":
		return s.Fill(ctx, target, a.Value)
	case "type":
		return s.Type(ctx, a.Value)
	case "select":
		return s.Select(ctx, target, a.Value)
	case "click":
		return s.Click(ctx, target)
	case "press":
		return s.Press(ctx, a.Value)
	case "wait":
		return s.WaitFor(ctx, target)
	case "upload":
		if file == nil {
			return fault.Argument("file", "upload needs a file")
		}
		return s.Upload(ctx, target, *file)
	}
	return fault.Argument("do", "want open, fill, autofill, type, select, upload, click, press or wait, not %q", a.Do)
}

// Shown returns the page as it is now.
func (s *Session) Shown(ctx context.Context) (*response.Answer, error) {
	doc, err := s.Document(ctx)
	if err != nil {
		return nil, fault.From(err)
	}
	u, err := url.Parse(s.guard.Redact(doc.URL))
	if err != nil {
		return nil, fault.New(fault.Unreachable, "the browser is on no page: %w", err)
	}
	return response.New(u, doc.Status, http.Header{"Content-Type": {"text/html; charset=utf-8"}}, []byte(s.guard.Redact(doc.HTML))), nil
}

// Log returns the recording, without the passwords that were typed. The page must be closed first.
func (s *Session) Log(inputs map[string]string) *har.Log {
	log := har.New(s.Entries()...)
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, value := range inputs {
		s.notes.Inputs[name] = value
	}
	log.Bowmark, _ = json.Marshal(s.notes) // it holds only strings
	var passwords []string
	for _, a := range s.notes.Actions {
		if a.Secret {
			passwords = append(passwords, a.Value)
		}
	}
	for _, e := range log.Entries {
		passwords = append(passwords, passwordsIn(e, log.Entries)...)
	}
	log.ScrubPasswords(slices.Compact(passwords)...)
	return log
}

// passwordsIn returns what e posted from a password field, which is all that shows of a person's typing.
func passwordsIn(e *har.Entry, all []*har.Entry) (passwords []string) {
	for _, leaf := range (payload.Parser{}).Body(e.Request.Headers.Get("Content-Type"), e.Request.Body()).Leaves("") {
		fromField := func(page *har.Entry) bool {
			return page.ResourceType == "document" &&
				response.New(nil, page.Response.Status, page.Response.Header(), page.Response.Body()).IsPasswordField(leaf.Key)
		}
		if leaf.Kind == payload.Text && leaf.Text != "" && (har.IsPasswordName(leaf.Key) || slices.ContainsFunc(all, fromField)) {
			passwords = append(passwords, leaf.Text)
		}
	}
	return passwords
}
