package store

import (
	"context"

	"github.com/bowmark/bowmark/internal/base/keylock"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/vault"
)

// Secrets returns the database as a store of logins and kept sessions, which
// are encrypted with a vault's key before they leave the process.
func (db *DB) Secrets(key string) (reach.SecretStore, error) {
	return vault.Encrypt(&secrets{db: db}, key)
}

type secrets struct {
	db    *DB
	local keylock.Locks // so that a process's waiters need one connection between them
}

func (s *secrets) Get(ctx context.Context, key string) ([]byte, error) {
	values, err := collect(ctx, s.db, scanOne[[]byte], `SELECT value FROM bowmark_secrets WHERE name = $1`, key)
	if len(values) == 0 {
		return nil, err
	}
	return values[0], err
}

func (s *secrets) Put(ctx context.Context, key string, value []byte) error {
	return s.db.exec(ctx,
		`INSERT INTO bowmark_secrets (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, key, value)
}

func (s *secrets) Delete(ctx context.Context, key string) error {
	return s.db.exec(ctx, `DELETE FROM bowmark_secrets WHERE name = $1`, key)
}

func (s *secrets) Keys(ctx context.Context, prefix string) ([]string, error) {
	return collect(ctx, s.db, scanOne[string], `SELECT name FROM bowmark_secrets WHERE substr(name, 1, $1) = $2`, len(prefix), prefix)
}

func (s *secrets) Lock(ctx context.Context, key string) (unlock func(), err error) {
	leave, err := s.local.Lock(ctx, key)
	if err != nil {
		return nil, err
	}
	release, err := s.db.Lock(ctx, "secret "+key)
	if err != nil {
		leave()
		return nil, err
	}
	return func() { release(); leave() }, nil
}
