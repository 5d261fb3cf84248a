package reach

import "context"

// SecretStore holds logins and kept sessions as opaque values under short ASCII
// keys, which are not secret. Package vault has one on disk, one in memory, and
// a wrapper that encrypts the values of any other.
//
// Its methods are called concurrently. Clients that share a store share its
// logins, so give each tenant its own.
type SecretStore interface {
	// Get returns the value of key, or nil and no error if there is none.
	Get(ctx context.Context, key string) ([]byte, error)
	// Put sets the value of key, whole or not at all.
	Put(ctx context.Context, key string, value []byte) error
	// Delete removes key. A missing key is no error.
	Delete(ctx context.Context, key string) error
	// Keys returns the keys that begin with prefix, in any order.
	Keys(ctx context.Context, prefix string) ([]string, error)
	// Lock waits, until ctx ends, to be the only holder of key's lock among all
	// the processes that share the store. The lock outlives ctx, ends with its
	// process, and stops no other method.
	Lock(ctx context.Context, key string) (unlock func(), err error)
}
