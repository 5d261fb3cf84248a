package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// Run is a stored run. What State and Result hold is the business of package runs.
type Run struct {
	ID string
	// Tenant is whose run it is, or empty for the server's own.
	Tenant string
	// Key is the idempotency key, or empty. Only Insert reads it.
	Key    string
	Status string
	// Owner is the server that is working on the run, or empty.
	Owner         string
	Created       time.Time
	State, Result []byte
}

const runColumns = `id, tenant, status, owner, created, state`

func (r *Run) scan(row interface{ Scan(...any) error }) error {
	var created int64
	err := row.Scan(&r.ID, &r.Tenant, &r.Status, &r.Owner, &created, &r.State, &r.Result)
	r.Created = time.UnixMilli(created).UTC()
	return err
}

func oneRun(row *sql.Row, id string) (*Run, error) {
	r := new(Run)
	if err := r.scan(row); errors.Is(err, sql.ErrNoRows) {
		return nil, NoRun(id)
	} else if err != nil {
		return nil, failure(err)
	}
	return r, nil
}

// NoRun returns the error for an id that no run has.
func NoRun(id string) error {
	return fault.New(fault.NotFound, "there is no run %.80q; check the id, and that this server uses the store that accepted it", id)
}

// Run returns a run.
func (db *DB) Run(ctx context.Context, id string) (*Run, error) {
	return oneRun(db.sql.QueryRowContext(ctx, `SELECT `+runColumns+`, result FROM bowmark_runs WHERE id = $1`, id), id)
}

// Runs returns a tenant's newest runs, without results: all of them, or those of a status.
func (db *DB) Runs(ctx context.Context, tenant, status string, limit int) ([]Run, error) {
	if status == "" {
		return db.listRuns(ctx, `tenant = $1 ORDER BY created DESC, id LIMIT $2`, tenant, limit)
	}
	return db.listRuns(ctx, `tenant = $1 AND status = $2 ORDER BY created DESC, id LIMIT $3`, tenant, status, limit)
}

// OldestRuns returns the oldest runs of a status, whoever's they are, without results.
func (db *DB) OldestRuns(ctx context.Context, status string, limit int) ([]Run, error) {
	return db.listRuns(ctx, `status = $1 ORDER BY created LIMIT $2`, status, limit)
}

func (db *DB) listRuns(ctx context.Context, where string, args ...any) ([]Run, error) {
	scan := func(rows *sql.Rows, r *Run) error { return r.scan(rows) }
	return collect(ctx, db, scan, `SELECT `+runColumns+`, NULL FROM bowmark_runs WHERE `+where, args...)
}

// within returns a name that is unique among all tenants'. No name has a newline of its own.
func within(tenant, name string) string {
	if tenant == "" {
		return name
	}
	return tenant + "\n" + name
}

// Insert adds a run, unless one of its tenant's has its key: it then returns that one.
func (tx Tx) Insert(ctx context.Context, r *Run) (earlier *Run, err error) {
	key := sql.NullString{String: within(r.Tenant, r.Key), Valid: r.Key != ""}
	res, err := tx.ExecContext(ctx, `INSERT INTO bowmark_runs (id, tenant, idem_key, status, owner, created, state, result)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (idem_key) DO NOTHING`,
		r.ID, r.Tenant, key, r.Status, r.Owner, r.Created.UnixMilli(), r.State, r.Result)
	if err != nil {
		return nil, err
	}
	if added, err := res.RowsAffected(); added == 1 || err != nil {
		return nil, err
	}
	return oneRun(tx.QueryRowContext(ctx, `SELECT `+runColumns+`, result FROM bowmark_runs WHERE idem_key = $1`, key), r.ID)
}

// Take returns a run, which nobody else can change until the transaction ends.
func (tx Tx) Take(ctx context.Context, id string) (*Run, error) {
	return oneRun(tx.QueryRowContext(ctx, `SELECT `+runColumns+`, result FROM bowmark_runs WHERE id = $1`+tx.db.onPostgres(` FOR UPDATE`),
		id), id)
}

// Save stores the changes to a run that was taken.
func (tx Tx) Save(ctx context.Context, r *Run) error {
	_, err := tx.ExecContext(ctx, `UPDATE bowmark_runs SET status = $2, owner = $3, state = $4, result = $5 WHERE id = $1`,
		r.ID, r.Status, r.Owner, r.State, r.Result)
	return err
}

// DeleteRuns removes the runs of a status that were made before a time.
func (db *DB) DeleteRuns(ctx context.Context, status string, before time.Time) error {
	return db.exec(ctx, `DELETE FROM bowmark_runs WHERE status = $1 AND created < $2`, status, before.UnixMilli())
}

// ReleaseJob makes a job that a dead server had fetched available again. River's
// own rescue goes by age, and takes an hour.
func (db *DB) ReleaseJob(ctx context.Context, id int64, attempt int) error {
	return db.exec(ctx, `UPDATE river_job SET state = 'available' WHERE id = $1 AND attempt = $2 AND state = 'running'`, id, attempt)
}
