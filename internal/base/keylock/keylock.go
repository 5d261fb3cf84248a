// Package keylock has a lock for each name, within one process.
package keylock

import (
	"context"
	"sync"
)

// Locks is a set of locks by name. The zero Locks is ready to use.
type Locks struct {
	mu   sync.Mutex
	held map[string]chan struct{} // closed on release
}

// Lock waits for the lock of key, or until ctx ends.
func (l *Locks) Lock(ctx context.Context, key string) (unlock func(), err error) {
	for {
		l.mu.Lock()
		released, taken := l.held[key]
		if !taken {
			defer l.mu.Unlock()
			return l.take(key), nil
		}
		l.mu.Unlock()
		select {
		case <-released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (l *Locks) take(key string) (unlock func()) {
	if l.held == nil {
		l.held = map[string]chan struct{}{}
	}
	released := make(chan struct{})
	l.held[key] = released
	return sync.OnceFunc(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.held, key)
		close(released)
	})
}
