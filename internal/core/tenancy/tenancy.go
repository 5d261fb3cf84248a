// Package tenancy lets our own packages keep state in a client, and end it when
// the client closes, with neither appearing in the public API.
package tenancy

import (
	"context"
	"sync"
)

// Scope is one client's. The zero Scope works, and it is safe for concurrent use.
type Scope struct {
	// Parent is the scope of the client that this one was derived from, or nil.
	Parent *Scope
	// Values holds state under keys of unexported types, as a context does.
	Values sync.Map

	mu      sync.Mutex
	closed  bool
	closers map[*func()]struct{}
}

type key struct{}

// With returns a context that carries s.
func With(ctx context.Context, s *Scope) context.Context { return context.WithValue(ctx, key{}, s) }

// Of returns the scope of a client.
func Of(client interface {
	Bind(context.Context) context.Context
}) *Scope {
	return client.Bind(context.Background()).Value(key{}).(*Scope)
}

// OnClose has f called when s, or a scope above it, closes, until forget is
// called. f may be called more than once. If one is closed already, ok is false.
func (s *Scope) OnClose(f func()) (forget func(), ok bool) {
	forget = func() {
		for s := s; s != nil; s = s.Parent {
			s.mu.Lock()
			delete(s.closers, &f)
			s.mu.Unlock()
		}
	}
	for s := s; s != nil; s = s.Parent {
		if !s.add(&f) {
			forget()
			return forget, false
		}
	}
	return forget, true
}

func (s *Scope) add(f *func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return false
	}
	if s.closers == nil {
		s.closers = map[*func()]struct{}{}
	}
	s.closers[f] = struct{}{}
	return true
}

// Close calls what was given to OnClose, and waits for it.
func (s *Scope) Close() {
	s.mu.Lock()
	closers := s.closers
	s.closed, s.closers = true, nil
	s.mu.Unlock()
	var all sync.WaitGroup
	for f := range closers {
		all.Go(*f)
	}
	all.Wait()
}
