package access

import "sync"

// Scope lets our packages keep state in a client, and end it when the client closes.
// The zero Scope works, and it is safe for concurrent use.
type Scope struct {
	// Parent is the scope of the client that this one was derived from, or nil.
	Parent *Scope
	// Values holds state under keys of unexported types, as a context does.
	Values sync.Map

	mu      sync.Mutex
	closed  bool
	closers map[*func()]struct{}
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
