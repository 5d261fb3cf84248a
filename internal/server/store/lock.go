package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/bowmark/bowmark/internal/base/filelock"
)

// locker has locks that end with their holder's process.
type locker interface {
	lock(ctx context.Context, name string) (*lock, error)
	held(ctx context.Context, name string) (bool, error)
	// forget tidies up after a name that will never be locked again.
	forget(name string)
}

type lock struct {
	unlock func()
	check  func(context.Context) error // fails if the lock has been lost
}

// Lock waits, until ctx ends, to be the only holder of name among the processes
// that use the database. The lock outlives ctx, and ends with its process.
func (db *DB) Lock(ctx context.Context, name string) (unlock func(), err error) {
	l, err := db.locks.lock(ctx, name)
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, failure(err)
	}
	return sync.OnceFunc(l.unlock), nil
}

// Presence shows other processes that a server is alive. It is a lock and not a
// lease, so a death is seen at once, and a busy server is never taken for dead.
// It is not safe for concurrent use.
type Presence struct {
	// ID names the server. No two have the same.
	ID   string
	db   *DB
	lock *lock
}

// Appear returns a new Presence, which must be closed.
func (db *DB) Appear(ctx context.Context) (p *Presence, err error) {
	p = &Presence{ID: "server-" + rand.Text(), db: db}
	p.lock, err = db.locks.lock(ctx, p.ID)
	if err != nil {
		return nil, failure(err)
	}
	return p, nil
}

// Renew takes the lock again if it went with a connection.
func (p *Presence) Renew(ctx context.Context) error {
	if p.lock.check(ctx) == nil {
		return nil
	}
	p.lock.unlock()
	l, err := p.db.locks.lock(ctx, p.ID)
	if err == nil {
		p.lock = l
	}
	return failure(err)
}

// Close ends the presence.
func (p *Presence) Close() {
	p.lock.unlock()
	p.db.locks.forget(p.ID)
}

// Alive reports whether the server with a [Presence] of that ID still has it.
func (db *DB) Alive(ctx context.Context, id string) (bool, error) {
	alive, err := db.locks.held(ctx, id)
	if !alive && err == nil {
		db.locks.forget(id)
	}
	return alive, failure(err)
}

// fileLocks are the system's locks, on files in a folder beside a SQLite file.
type fileLocks struct{ dir string }

func (f fileLocks) path(name string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(f.dir, hex.EncodeToString(sum[:16]))
}

func (f fileLocks) lock(ctx context.Context, name string) (*lock, error) {
	unlock, err := filelock.Lock(ctx, f.path(name))
	return &lock{unlock, func(context.Context) error { return nil }}, err
}

func (f fileLocks) held(ctx context.Context, name string) (bool, error) {
	once, cancel := context.WithCancel(ctx)
	cancel()
	unlock, err := filelock.Lock(once, f.path(name))
	if errors.Is(err, context.Canceled) {
		return true, nil
	} else if err == nil {
		unlock()
	}
	return false, err
}

func (f fileLocks) forget(name string) { _ = os.Remove(f.path(name)) } // one that stays is empty

// advisoryLocks are PostgreSQL's. Each has a connection of its own, so that
// those who wait cannot use up the pool that the holder needs.
type advisoryLocks struct {
	pool   *sql.DB
	config *pgx.ConnConfig
}

func advisoryKey(name string) int64 {
	sum := sha256.Sum256([]byte("bowmark " + name))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// keepalives end the locks of a machine that has vanished within about 10 s.
const keepalives = `SET tcp_keepalives_idle = 4; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3; SET ` +
	`tcp_user_timeout = 10000`

func (a advisoryLocks) lock(ctx context.Context, name string) (*lock, error) {
	conn, err := pgx.ConnectConfig(ctx, a.config)
	if err != nil {
		return nil, err
	}
	unlock := func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		// Closing would do, but only some time after it returns.
		_, _ = conn.Exec(ctx, `SELECT pg_advisory_unlock_all()`)
		_ = conn.Close(ctx)
	}
	if _, err = conn.Exec(ctx, keepalives); err == nil {
		_, err = conn.Exec(ctx, `SELECT pg_advisory_lock($1)`, advisoryKey(name))
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return &lock{unlock, conn.Ping}, nil
}

func (a advisoryLocks) held(ctx context.Context, name string) (held bool, err error) {
	err = a.pool.QueryRowContext(ctx, `SELECT NOT pg_try_advisory_xact_lock_shared($1)`, advisoryKey(name)).Scan(&held)
	return held, err
}

func (advisoryLocks) forget(string) {}
