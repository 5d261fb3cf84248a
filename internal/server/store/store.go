// Package store is the database of `bowmark serve`: SQLite by default, or
// PostgreSQL, which several servers can share. It holds runs, the ledger of
// calls, recipes, sealed secrets and each host's pace. One set of statements
// serves both.
package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // the driver

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/reach/fault"
)

// DB is an open database. It is safe for concurrent use.
type DB struct {
	sql    *sql.DB
	driver riverdriver.Driver[*sql.Tx]
	locks  locker
	pg     *pgxpool.Pool // nil on SQLite
}

// IsPostgres reports whether location names a PostgreSQL database.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Open opens a postgres:// URL, or a SQLite file, which it makes if it is
// missing, and brings the schema up to date.
func Open(ctx context.Context, location string) (*DB, error) {
	open := openSQLite
	if IsPostgres(location) {
		open = openPostgres
	}
	db, err := open(ctx, location)
	if err != nil {
		return nil, failure(err)
	}
	if err := db.migrate(ctx); err != nil {
		_ = db.Close()
		return nil, failure(err)
	}
	return db, nil
}

func openSQLite(_ context.Context, path string) (*DB, error) {
	if path == "" || strings.Contains(path, "://") {
		return nil, fault.Argument("store", "want the path of a SQLite file, or a postgres:// URL")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	// Every name of one file must lead to the same locks.
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	// A write is noted before it is sent, and that note must outlast a power cut.
	dsn := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_pragma=busy_timeout(30000)&_pragma=synchronous(FULL)&_txlock=immediate",
	}
	pool, err := sql.Open("sqlite", dsn.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	return &DB{sql: pool, driver: riversqlite.New(pool), locks: fileLocks{path + ".locks"}}, nil
}

// createPrivate makes a missing file, for its owner alone. It never opens one
// that exists: closing that would drop the locks that SQLite holds on it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

func openPostgres(ctx context.Context, location string) (*DB, error) {
	cfg, err := pgxpool.ParseConfig(location)
	if err != nil { // whose text may quote the password
		return nil, fault.Argument("store", "want a URL such as postgres://USER:PASSWORD@HOST:5432/DATABASE, with special characters escaped")
	}
	if cfg.ConnConfig.ConnectTimeout == 0 {
		cfg.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	listeners, err := pgxpool.NewWithConfig(ctx, cfg)
	if err != nil {
		return nil, err
	}
	pool := stdlib.OpenDB(*cfg.ConnConfig)
	pool.SetMaxOpenConns(10)
	pool.SetMaxIdleConns(10)
	return &DB{
		sql: pool, pg: listeners, driver: riverdatabasesql.NewWithPgxListener(pool, listeners),
		locks: advisoryLocks{pool, cfg.ConnConfig},
	}, nil
}

// Close closes the database.
func (db *DB) Close() error {
	if db.pg != nil {
		db.pg.Close()
	}
	return db.sql.Close()
}

// Shared reports whether the database is PostgreSQL.
func (db *DB) Shared() bool { return db.pg != nil }

// Driver returns the database as River uses it.
func (db *DB) Driver() riverdriver.Driver[*sql.Tx] { return db.driver }

// Tx is a transaction. While one is open, its goroutine must not use the DB.
type Tx struct {
	*sql.Tx
	db *DB
}

// Transact commits what do does, unless it returns an error.
func (db *DB) Transact(ctx context.Context, do func(Tx) error) error {
	tx, err := db.sql.BeginTx(ctx, nil)
	if err != nil {
		return failure(err)
	}
	defer tx.Rollback() //nolint:errcheck // it fails only once the transaction has ended
	if err := do(Tx{tx, db}); err != nil {
		return failure(err)
	}
	return failure(tx.Commit())
}

// onPostgres returns a clause that SQLite, with its one writer, does without.
func (db *DB) onPostgres(clause string) string {
	if db.Shared() {
		return clause
	}
	return ""
}

func (db *DB) exec(ctx context.Context, query string, args ...any) error {
	_, err := db.sql.ExecContext(ctx, query, args...)
	return failure(err)
}

// collect returns what scan makes of each row of a query.
func collect[T any](ctx context.Context, db *DB, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.sql.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, failure(err)
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var v T
		if err := scan(rows, &v); err != nil {
			return nil, failure(err)
		}
		all = append(all, v)
	}
	return all, failure(rows.Err())
}

func scanOne[T any](rows *sql.Rows, v *T) error { return rows.Scan(v) }

// failure classes a driver's error.
func failure(err error) error {
	if _, classed := errors.AsType[*fault.Error](err); classed || err == nil {
		return err
	}
	if errors.Is(err, context.Canceled) {
		return fault.From(err)
	}
	e := fault.New(hosted.NoStore, "the store cannot be used (%w); check it, or choose another with --store", err)
	e.Retryable = true
	return e
}
