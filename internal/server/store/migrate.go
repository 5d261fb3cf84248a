package store

import (
	"context"
	"embed"
	"io/fs"
	"log/slog"
	"strings"

	"github.com/riverqueue/river/rivermigrate"

	"github.com/bowmark/bowmark/reach/fault"
)

// migrations holds one file for each version of the schema, in the order of
// their names. A released file never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies our own missing migrations, each whole or not at all, and
// then River's.
func (db *DB) migrate(ctx context.Context) error {
	unlock, err := db.Lock(ctx, "migrate")
	if err != nil {
		return err
	}
	defer unlock()
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	version, err := db.version(ctx)
	if err != nil {
		return err
	}
	if version > len(files) {
		return fault.New(fault.Unsupported, "the store has schema version %d, and this bowmark knows up to %d; upgrade bowmark, or choose "+
			"another with --store", version, len(files))
	}
	for ; version < len(files); version++ {
		if err := db.Transact(ctx, func(tx Tx) error { return tx.apply(ctx, files[version], version+1) }); err != nil {
			return err
		}
	}
	river, err := rivermigrate.New(db.driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = river.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

// version returns the schema's version, which is 0 in a new database.
func (db *DB) version(ctx context.Context) (version int, err error) {
	if !db.Shared() {
		// This lasts, and it cannot wait for another process, so it is set under the lock.
		if err := db.exec(ctx, `PRAGMA journal_mode = WAL`); err != nil {
			return 0, err
		}
	}
	if err := db.exec(ctx, `CREATE TABLE IF NOT EXISTS bowmark_migrations (version INTEGER PRIMARY KEY)`); err != nil {
		return 0, err
	}
	err = db.sql.QueryRowContext(ctx, `SELECT COALESCE(MAX(version), 0) FROM bowmark_migrations`).Scan(&version)
	return version, err
}

func (tx Tx) apply(ctx context.Context, file string, version int) error {
	script, err := migrations.ReadFile(file)
	if err != nil {
		return err
	}
	types := strings.NewReplacer("{{blob}}", "BLOB", "{{serial}}", "INTEGER PRIMARY KEY AUTOINCREMENT")
	if tx.db.Shared() {
		types = strings.NewReplacer("{{blob}}", "BYTEA", "{{serial}}", "BIGSERIAL PRIMARY KEY")
	}
	if _, err := tx.ExecContext(ctx, types.Replace(string(script))); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO bowmark_migrations (version) VALUES ($1)`, version)
	return err
}
