package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/core/health"
	"github.com/bowmark/bowmark/internal/core/hosted"
)

// keptCalls is how many calls of each function are kept: all that its health rests on.
const keptCalls = 100

// Call is an entry of the ledger.
type Call struct {
	health.Call
	// ID grows in the order that entries become visible.
	ID     int64
	Server string
}

// AddCalls appends to the ledger, and drops what has become too old to count.
func (db *DB) AddCalls(ctx context.Context, server string, calls []health.Call) error {
	return db.Transact(ctx, func(tx Tx) error {
		if db.Shared() { // or a reader could pass an id that is yet to be committed
			if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, advisoryKey("calls")); err != nil {
				return err
			}
		}
		paths := map[string]bool{}
		for _, c := range calls {
			var detail []byte
			paths[c.Path] = true
			if c.Err != nil {
				detail, _ = json.Marshal(hosted.DetailOf(c.Err)) // it has only plain fields
			}
			if _, err := tx.ExecContext(ctx,
				`INSERT INTO bowmark_calls (path, server, started, took_us, rung, error) VALUES ($1, $2, $3, $4, $5, $6)`,
				c.Path, server, c.Start.UnixMilli(), c.End.Sub(c.Start).Microseconds(), c.Rung, detail); err != nil {
				return err
			}
		}
		for path := range paths {
			if _, err := tx.ExecContext(ctx, `DELETE FROM bowmark_calls WHERE path = $1 AND id <=
				(SELECT id FROM bowmark_calls WHERE path = $1 ORDER BY id DESC LIMIT 1 OFFSET $2)`, path, keptCalls); err != nil {
				return err
			}
		}
		return nil
	})
}

// CallsAfter returns the ledger's entries after the one with an id, in order.
func (db *DB) CallsAfter(ctx context.Context, id int64) ([]Call, error) {
	return collect(ctx, db, func(rows *sql.Rows, c *Call) error {
		var (
			started, took int64
			raw           []byte
			detail        *hosted.ErrorDetail
		)
		err := rows.Scan(&c.ID, &c.Path, &c.Server, &started, &took, &c.Rung, &raw)
		if err == nil && len(raw) > 0 {
			err = json.Unmarshal(raw, &detail)
		}
		c.Start, c.Err = time.UnixMilli(started), detail.Err()
		c.End = c.Start.Add(time.Duration(took) * time.Microsecond)
		return err
	}, `SELECT id, path, server, started, took_us, rung, error FROM bowmark_calls WHERE id > $1 ORDER BY id`, id)
}

// CountSuccess adds one to a tenant's usage of a function.
func (tx Tx) CountSuccess(ctx context.Context, tenant, path string, at time.Time) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO bowmark_usage (path, day, successes) VALUES ($1, $2, 1)
		ON CONFLICT (path, day) DO UPDATE SET successes = bowmark_usage.successes + 1`, within(tenant, path), at.UTC().Format(time.DateOnly))
	return err
}

// Usage returns a tenant's successes from a day on, in UTC, by path.
func (db *DB) Usage(ctx context.Context, tenant string, since time.Time) (map[string]int64, error) {
	usage, prefix := map[string]int64{}, within(tenant, "")
	_, err := collect(ctx, db, func(rows *sql.Rows, name *string) error {
		var successes int64
		err := rows.Scan(name, &successes)
		if path := strings.TrimPrefix(*name, prefix); !strings.Contains(path, "\n") {
			usage[path] = successes
		}
		return err
	}, `SELECT path, CAST(SUM(successes) AS BIGINT) FROM bowmark_usage WHERE day >= $1 AND substr(path, 1, $2) = $3 GROUP BY path`,
		since.UTC().Format(time.DateOnly), len(prefix), prefix)
	return usage, err
}
