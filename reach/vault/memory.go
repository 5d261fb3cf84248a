package vault

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/bowmark/bowmark/internal/base/keylock"
	"github.com/bowmark/bowmark/reach"
)

// Memory returns a store that lasts as long as the process: for tests, and for
// a program that gets its passwords elsewhere and saves them as it starts.
func Memory() reach.SecretStore { return &memory{values: map[string][]byte{}} }

type memory struct {
	keylock.Locks
	mu     sync.Mutex
	values map[string][]byte
}

func (m *memory) Get(_ context.Context, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.values[key]), nil
}

func (m *memory) Put(_ context.Context, key string, value []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.values[key] = slices.Clone(value)
	return nil
}

func (m *memory) Delete(_ context.Context, key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.values, key)
	return nil
}

func (m *memory) Keys(_ context.Context, prefix string) (keys []string, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key := range m.values {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}
