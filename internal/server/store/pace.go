package store

import (
	"context"
	"log/slog"
	"time"

	"github.com/bowmark/bowmark/reach"
)

// paceTimeout is how long a request waits for a database that does not answer.
const paceTimeout = 5 * time.Second

// Peers returns the pace that the servers of a PostgreSQL database share, by
// the database's clock. Its failures go to log.
func (db *DB) Peers(log *slog.Logger) reach.PaceStore { return peers{db, log} }

type peers struct {
	db  *DB
	log *slog.Logger
}

func (p peers) Change(caller context.Context, host string, change func(reach.HostPace, time.Time) reach.HostPace) {
	ctx, cancel := context.WithTimeout(caller, paceTimeout)
	defer cancel()
	err := p.db.Transact(ctx, func(tx Tx) error {
		var paid, held, now int64
		// A turn that a crash of the database forgets is not worth a wait for its disk.
		if err := tx.QueryRowContext(ctx, `INSERT INTO bowmark_pace (host, paid_us, held_us) VALUES ($1, 0, 0)
			ON CONFLICT (host) DO UPDATE SET paid_us = bowmark_pace.paid_us
			RETURNING paid_us, held_us, (extract(epoch FROM clock_timestamp()) * 1e6)::bigint, set_config('synchronous_commit', 'off', true)`,
			host).Scan(&paid, &held, &now, new(string)); err != nil {
			return err
		}
		a := change(reach.HostPace{Paid: time.UnixMicro(paid), Held: time.UnixMicro(held)}, time.UnixMicro(now))
		_, err := tx.ExecContext(ctx, `UPDATE bowmark_pace SET paid_us = $2, held_us = $3 WHERE host = $1`, host, a.Paid.UnixMicro(),
			a.Held.UnixMicro())
		return err
	})
	if err != nil && caller.Err() == nil {
		p.log.WarnContext(caller, "bowmark store: the pace is not being shared", "host", host, "error", err)
	}
}

// ForgetHosts drops the pace of the hosts that have rested since before a time.
func (db *DB) ForgetHosts(ctx context.Context, before time.Time) error {
	return db.exec(ctx, `DELETE FROM bowmark_pace WHERE paid_us < $1 AND held_us < $1`, before.UnixMicro())
}
