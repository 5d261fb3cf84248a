// Package recent makes caches that keep their most recently used entries.
package recent

import (
	lru "github.com/hashicorp/golang-lru/v2"
)

// Cache is an interface for the sake of build times. A field of the library's own generic type has all of that type's
// methods compiled again in each package that can reach the field, which for a client's fields is every provider.
type Cache[K comparable, V any] interface {
	Get(key K) (V, bool)
	Peek(key K) (V, bool)
	Add(key K, value V) (evicted bool)
	Remove(key K) (found bool)
	RemoveOldest() (K, V, bool)
	Values() []V
	PeekOrAdd(key K, value V) (previous V, found, evicted bool)
}

// New returns a cache of size entries that is safe for concurrent use. dropped, which may be nil, is told of each entry
// that leaves it.
func New[K comparable, V any](size int, dropped func(K, V)) Cache[K, V] {
	cache, err := lru.NewWithEvict(size, dropped)
	if err != nil {
		panic(err) // the size is a constant below 1
	}
	return cache
}
