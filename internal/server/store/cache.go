package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/bowmark/bowmark"
)

// Cache returns the result cache that the processes of the database share.
func (db *DB) Cache() bowmark.Cache { return cache{db} }

type cache struct{ db *DB }

func (c cache) Load(ctx context.Context, key string, ttl time.Duration, fill func() []byte) ([]byte, error) {
	if value, err := c.get(ctx, key); value != nil || err != nil {
		return value, err
	}
	unlock, err := c.db.Lock(ctx, "cache/"+key)
	if err != nil {
		return nil, err
	}
	defer c.db.locks.forget("cache/" + key) // at worst, two processes then both fill
	defer unlock()
	if value, err := c.get(ctx, key); value != nil || err != nil {
		return value, err
	}
	value, now := fill(), time.Now()
	if value == nil {
		return nil, nil
	}
	return value, errors.Join(
		c.db.exec(ctx, `DELETE FROM bowmark_cache WHERE expires <= $1`, now.UnixMilli()),
		c.db.exec(ctx, `INSERT INTO bowmark_cache (name, expires, value) VALUES ($1, $2, $3) ON CONFLICT (name) DO NOTHING`,
			key, now.Add(ttl).UnixMilli(), value),
	)
}

func (c cache) get(ctx context.Context, key string) (value []byte, err error) {
	err = c.db.sql.QueryRowContext(ctx, `SELECT value FROM bowmark_cache WHERE name = $1 AND expires > $2`,
		key, time.Now().UnixMilli()).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}
