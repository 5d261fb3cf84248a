package durable

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach"
)

// Store is a database for runs, and for what replicas share. It is safe for concurrent use.
type Store struct{ db *store.DB }

// Open opens a postgres:// URL, or a SQLite file on a local disk, which it makes if it is missing. It brings the schema
// up to date. The tables' names begin with bowmark_ and river_; keep them apart from a River queue of your own.
func Open(ctx context.Context, location string) (*Store, error) {
	db, err := store.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// Close closes the database. Close its [Runs] and clients first.
func (s *Store) Close() error { return s.db.Close() }

// Cache returns the value for [bowmark.Config.Cache] by which the store's processes fetch an identical read once.
func (s *Store) Cache() bowmark.Cache { return s.db.Cache() }

// Pace returns the value for [reach.Config.PaceStore] by which the replicas on one PostgreSQL database keep one pace. If
// the database fails, each keeps its own, and says so to log, which may be nil. On SQLite, Pace returns nil.
func (s *Store) Pace(log *slog.Logger) reach.PaceStore {
	if !s.db.Shared() {
		return nil
	}
	return s.db.Peers(cmp.Or(log, slog.Default()))
}
