package signin

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/bowmark/bowmark/internal/base/keylock"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// The keys of a login's records are these, followed by its name.
const (
	loginPrefix   = "login/"
	sessionPrefix = "session/"
)

// version is the format of records that this package writes, and the newest that it reads.
const version = 1

// Keeper reads and writes the logins of a store. It is safe for concurrent use.
type Keeper struct {
	store reach.SecretStore
	// waiting keeps all but one of this process's callers away from the store's
	// lock, which may cost each a connection.
	waiting keylock.Locks
}

// New returns the keeper of store, which may be nil.
func New(store reach.SecretStore) *Keeper { return &Keeper{store: store} }

// Ready fails if there is no store.
func (k *Keeper) Ready() error {
	if k.store == nil {
		return fault.New(fault.Unsupported,
			"this client keeps no logins; give it a store, such as vault.Open makes, in Config.Secrets or Tenant.Secrets")
	}
	return nil
}

type versioned[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// isDamaged reports that a record is beyond use, and not merely under another key or of a newer format.
func isDamaged(err error) bool {
	return errors.Is(err, custody.ErrUnreadable) && fault.CodeOf(err) == fault.Unknown
}

// get reads a record. A damaged session counts as none, since signing in makes another.
func get[T any](ctx context.Context, k *Keeper, key string) (v T, found bool, err error) {
	v, found, err = read[T](ctx, k, key)
	if strings.HasPrefix(key, sessionPrefix) && isDamaged(err) {
		return v, false, nil
	}
	return v, found, err
}

func read[T any](ctx context.Context, k *Keeper, key string) (v T, found bool, err error) {
	if err := k.Ready(); err != nil {
		return v, false, err
	}
	data, err := k.store.Get(ctx, key)
	if len(data) == 0 || err != nil {
		return v, false, storeError(err)
	}
	var stored versioned[T]
	switch err := json.Unmarshal(data, &stored); {
	case stored.Version > version:
		return v, false,
			custody.Unreadable(fault.Unsupported, "the stored %s has format version %d, and this bowmark reads up to %d; update bowmark",
				key, stored.Version, version)
	case err != nil || stored.Version < 1: // err may quote the value
		return v, false, custody.Unreadable(fault.Unknown, "the stored %s is damaged; delete the login and save it again", key)
	}
	return stored.Data, true, nil
}

func put[T any](ctx context.Context, k *Keeper, key string, v T) error {
	data, err := json.Marshal(versioned[T]{version, v})
	if err != nil {
		return fault.New(fault.Internal, "%s cannot be stored: %w", key, err)
	}
	return storeError(k.store.Put(ctx, key, data))
}

func storeError(err error) error {
	if err == nil {
		return nil
	}
	return fault.From(err)
}

// locked calls do as the only holder of a login's lock.
func (k *Keeper) locked(ctx context.Context, name string, do func() error) error {
	unlock, err := k.lock(ctx, name)
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

func (k *Keeper) lock(ctx context.Context, name string) (unlock func(), err error) {
	if err := k.Ready(); err != nil {
		return nil, err
	}
	leave, err := k.waiting.Lock(ctx, name)
	if err != nil {
		return nil, fault.From(err)
	}
	release, err := k.store.Lock(ctx, loginPrefix+name)
	if err != nil {
		leave()
		return nil, fault.From(err)
	}
	return func() { release(); leave() }, nil
}
