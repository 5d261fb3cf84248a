package server

import (
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/reach/fault"
)

// slots counts the runs and calls in progress.
type slots struct {
	limit, limitEach int

	mu   sync.Mutex
	all  int
	each map[access.Tenant]int
}

func (s *slots) take(tenant access.Tenant) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all >= s.limit || s.each[tenant] >= s.limitEach {
		limit := s.limit
		if s.all < s.limit {
			limit = s.limitEach
		}
		e := fault.New(fault.RateLimited, "Too many runs at once (%d); nothing ran, so send it again shortly", limit)
		e.RetryAfter = time.Second
		return nil, e
	}
	s.all++
	s.each[tenant]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.all--
		if s.each[tenant]--; s.each[tenant] == 0 {
			delete(s.each, tenant)
		}
	}, nil
}

func (s *slots) taken() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all
}
