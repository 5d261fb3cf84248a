package hosted

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// Run sends a script, once. It returns the envelope, and its JSON as it came,
// whenever the service ran or judged the script; see [Run.Err].
func (c *Client) Run(ctx context.Context, script string) (*Run, json.RawMessage, error) {
	run, r, err := c.run(ctx, script, false)
	if err != nil {
		return nil, nil, err
	}
	return run, r.body, nil
}

func (c *Client) run(ctx context.Context, script string, repeatable bool) (*Run, *reply, error) {
	run := new(Run)
	r, err := c.do(ctx, request{"/v1/run", RunRequest{script}, repeatable}, run)
	return run, r, err
}

// Library returns the Markdown that describes the functions matching queries.
func (c *Client) Library(ctx context.Context, queries ...string) (string, error) {
	var answer struct {
		Library
		Outcome
	}
	path := "/v1/library"
	if len(queries) > 0 {
		path += "?" + url.Values{"query": queries}.Encode()
	}
	if _, err := c.do(ctx, request{path: path, repeatable: true}, &answer); err != nil {
		return "", err
	}
	if answer.Library.Library == "" {
		return "", answer.missing("library")
	}
	return answer.Library.Library, nil
}

// missing returns the error of an answer that lacks what was asked for.
func (o *Outcome) missing(what string) *fault.Error {
	if e := o.Err(); e != nil && o.Error != nil {
		return e
	}
	return fault.New(BadResponse, "the service's answer has no %s; check that the URL is that of a Bowmark service", what)
}

// Invocation is one call of a function.
type Invocation struct {
	Path string
	Args []json.RawMessage
	// Read marks a call that changes nothing, and so may be sent again.
	Read bool
}

// Answer is what a function returned.
type Answer struct {
	Result json.RawMessage
	Notes  []string
	Trace  []Step
	// Ours reports that `bowmark serve` answered. Warnings are then the call's,
	// and Failure is its error if the function returns failures as results.
	Ours     bool
	Warnings []Warning
	Failure  *fault.Error
	// Summary is what a partial run says is missing.
	Summary string
}

func answerOf(o *Outcome, r *reply, path string) *Answer {
	a := &Answer{Result: o.Result, Trace: o.Trace, Ours: r.ours, Warnings: o.Warnings}
	for _, s := range o.Trace {
		if s.Path == path && s.Parent == "" {
			a.Failure = s.Error.Err()
		}
	}
	return a
}

// SplitPath returns the parts of a path. In "sites.shop.example.find", the
// host is one part.
func SplitPath(path string) []string {
	parts := strings.Split(strings.TrimPrefix(path, "bowmark."), ".")
	if last := len(parts) - 1; parts[0] == "sites" && last > 2 {
		return []string{"sites", strings.Join(parts[1:last], "."), parts[last]}
	}
	return parts
}

// script returns a script that makes the call. Every name is a JSON string and
// the arguments are one JSON string, so no value can become code.
func (in Invocation) script() (string, error) {
	args, err := json.Marshal(append([]json.RawMessage{}, in.Args...))
	if err != nil {
		return "", fault.New(fault.BadArgument, "the arguments are not JSON: %w", err)
	}
	var callee []byte
	for _, part := range SplitPath(in.Path) {
		callee = fmt.Appendf(callee, "[%s]", quote(part))
	}
	return fmt.Sprintf("return await bowmark%s(...JSON.parse(%s))", callee, quote(string(args))), nil
}

func quote(s string) []byte {
	b, _ := json.Marshal(s) // a string always encodes
	return b
}

// Call makes one call, as a run of its own.
func (c *Client) Call(ctx context.Context, in Invocation) (*Answer, error) {
	script, err := in.script()
	if err != nil {
		return nil, err
	}
	run, r, err := c.run(ctx, script, in.Read)
	if err != nil {
		return nil, err
	}
	a := answerOf(&run.Outcome, r, in.Path)
	for _, n := range run.Notes {
		a.Notes = append(a.Notes, n.Notes...)
	}
	if run.Status == Partial && run.Incomplete != nil {
		a.Summary = run.Incomplete.Summary
	}
	e := run.Err()
	switch {
	case e == nil:
		return a, nil
	case a.Failure != nil && a.Failure.Code == e.Code && run.Meta == nil:
		return a, a.Failure // as the function gave it, without the script's line
	case !in.Read && e.Code == fault.Timeout:
		return a, c.lost(request{}, e)
	}
	return a, e
}

// Session is a session of the service, opened by its first call.
type Session struct {
	client *Client
	// turn is held while the session is opened or closed. Unlike a mutex, it lets
	// a waiter keep its own deadline.
	turn   chan struct{}
	id     string
	closed bool
	close  func() error
}

// NewSession returns a session. Nothing is sent yet.
func (c *Client) NewSession() *Session {
	s := &Session{client: c, turn: make(chan struct{}, 1)}
	s.close = sync.OnceValue(s.end)
	return s
}

// Call makes one call in the session. Functions that hosted Bowmark refuses in
// a session go as runs of their own.
func (s *Session) Call(ctx context.Context, in Invocation) (*Answer, error) {
	path := SplitPath(in.Path)
	if path[0] == "read" || path[0] == "browser_agent" || path[0] == "sites" {
		return s.client.Call(ctx, in)
	}
	base, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	var call Call
	r, err := s.client.do(ctx, request{base + "/call", CallRequest{path, append([]json.RawMessage{}, in.Args...)}, in.Read}, &call)
	if err != nil {
		return nil, err
	}
	if call.Code == runOnly {
		return s.client.Call(ctx, in) // it was refused, so this is its first sending
	}
	a := answerOf(&call.Outcome, r, in.Path)
	a.Notes = call.Notes
	if e := call.Err(); e != nil {
		return a, e
	}
	return a, nil
}

// open returns the path of the session's endpoints.
func (s *Session) open(ctx context.Context) (string, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return "", fault.From(ctx.Err())
	}
	if s.closed {
		return "", fault.New(fault.Closed, "the session is closed; make another with NewSession")
	}
	if s.id == "" {
		var answer struct {
			Opened
			Outcome
		}
		if _, err := s.client.do(ctx, request{"/v1/session", struct{}{}, true}, &answer); err != nil {
			return "", err
		}
		s.id = answer.SessionID
		if s.id == "" {
			return "", answer.missing("sessionId")
		}
	}
	return s.path(), nil
}

func (s *Session) path() string { return "/v1/session/" + url.PathEscape(s.id) }

// Close ends the session at the service, if it was opened.
func (s *Session) Close() error { return s.close() }

func (s *Session) end() error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	s.closed = true
	if s.id == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	_, err := s.client.do(ctx, request{s.path() + "/close", struct{}{}, true}, new(Closed))
	if fault.CodeOf(err) == fault.Closed {
		return nil // it had expired
	}
	return err
}
