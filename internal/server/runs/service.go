// Package runs carries out calls that outlive the request that asked for them,
// and the server too.
//
// A run's row in the store is the truth, and every change to it is one
// transaction. River only hands out the work: a job that comes twice, or for a
// run that is no longer waiting, does nothing.
package runs

import (
	"cmp"
	"context"
	"database/sql"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/browseragent/chat"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach/fault"
)

// Config configures a [Service]. The first four fields are required.
type Config struct {
	DB *store.DB
	// Client makes the calls of the runs that are no tenant's. Its health is kept in DB from now on.
	Client *bowmark.Client
	// Library and Catalog return the functions and their index, which may change.
	Library func() *bowmark.Library
	Catalog func() *catalog.Catalog

	// Tenant, if set, returns the client that has a Tenant.ID.
	Tenant func(ctx context.Context, id string) (*bowmark.Client, error)
	// OwnWrites says that functions may write by means of their own, which no journal sees.
	OwnWrites bool
	// Model, if set, chooses among the functions that match a task.
	Model *chat.Client
	// Writes, if set, lists the writes that a function will make, or none if it
	// does not know them.
	Writes func(path string) []Effect
	// Attend and HandOver, if set, let a call use saved logins, and add the link
	// for a person to the envelope of one that needs it.
	Attend   func(context.Context) context.Context
	HandOver func(context.Context, *hosted.Run)
	// SyncRecipes, if set, brings Library up to date with the other servers'.
	SyncRecipes func(context.Context) error
	// Queue names the servers that stand in for one another: "serve" by default.
	Queue string
	// Workers is how many runs this server works on at once: 16 by default.
	Workers int
	// Timeout bounds one attempt at a run: 5 minutes by default.
	Timeout time.Duration
	// Keep is how long a run is kept: 30 days by default.
	Keep time.Duration
	// Logger gets one record for each attempt, without its arguments or result.
	Logger *slog.Logger
}

// Service accepts runs and works on them. It is safe for concurrent use.
type Service struct {
	cfg      Config
	presence *store.Presence
	queue    *river.Client[*sql.Tx]
	ledger   *ledger

	stopBackground context.CancelFunc
	background     sync.WaitGroup
	close          func() error // which works once

	mu      sync.Mutex
	active  map[*attempt]bool
	closing bool
	changed chan struct{} // closed and replaced when this server changes a run
}

// Start loads the ledger into the client, takes up interrupted runs and begins
// to work. ctx bounds only that; the service must be closed.
func Start(ctx context.Context, cfg Config) (_ *Service, err error) {
	cfg.Queue, cfg.Workers = cmp.Or(cfg.Queue, "serve"), cmp.Or(cfg.Workers, 16)
	cfg.Timeout, cfg.Keep = cmp.Or(cfg.Timeout, 5*time.Minute), cmp.Or(cfg.Keep, 30*24*time.Hour)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	s := &Service{cfg: cfg, active: map[*attempt]bool{}, changed: make(chan struct{})}
	s.close = sync.OnceValue(s.stop)
	s.presence, err = cfg.DB.Appear(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.presence.Close()
		}
	}()
	s.queue, err = s.newQueue()
	if err != nil {
		return nil, fault.New(fault.BadArgument, "the queue cannot be set up: %w", err)
	}
	s.ledger = newLedger(cfg.DB, cfg.Client, s.presence.ID)
	if err := cmp.Or(s.ledger.exchange(ctx), s.rescue(ctx)); err != nil {
		return nil, err
	}
	s.ledger.tracker.Watch(s.ledger.note)
	ctx = context.WithoutCancel(ctx)
	if err := s.queue.Start(ctx); err != nil {
		return nil, fault.New(hosted.NoStore, "the queue cannot be started: %w", err)
	}
	ctx, s.stopBackground = context.WithCancel(ctx)
	s.every(ctx, 250*time.Millisecond, "cancellations were not read", s.noticeCancellations)
	s.every(ctx, 500*time.Millisecond, "the ledger was not brought up to date", s.ledger.exchange)
	s.every(ctx, 500*time.Millisecond, "interrupted runs were not looked for", s.rescue)
	s.every(ctx, time.Minute, "old runs were not removed", s.prune)
	if cfg.SyncRecipes != nil {
		s.every(ctx, time.Second, "not every recipe is shared", cfg.SyncRecipes)
	}
	return s, nil
}

// syncRecipesFor does not wait for the periodic sync where a run may use a learned function,
// since another server may have learned or changed it a moment ago.
func (s *Service) syncRecipesFor(ctx context.Context, function string) {
	if s.cfg.SyncRecipes != nil && (function == "" || strings.Contains(function, "learned.")) {
		_ = s.cfg.SyncRecipes(ctx) // the periodic sync logs a failure that lasts
	}
}

func (s *Service) newQueue() (*river.Client[*sql.Tx], error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, j *river.Job[job]) error { return s.work(ctx, j.Args.Run) }))
	return river.NewClient(s.cfg.DB.Driver(), &river.Config{
		ID: s.presence.ID, Workers: workers, Queues: map[string]river.QueueConfig{s.cfg.Queue: {MaxWorkers: s.cfg.Workers}},
		// An attempt ends sooner by itself. River rescues only jobs that have a limit: an hour after it.
		JobTimeout:    s.cfg.Timeout + 2*storeTimeout,
		FetchCooldown: 5 * time.Millisecond, FetchPollInterval: 500 * time.Millisecond,
		CompletedJobRetentionPeriod: time.Hour,
		Logger:                      slog.New(warningsOnly{s.cfg.Logger.Handler()}),
	})
}

// warningsOnly keeps River's account of its housekeeping out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

// job asks a server to look at a run.
type job struct {
	Run string `json:"run"`
}

func (job) Kind() string { return "bowmark_run" }

// enqueue makes a run wait for a server.
func (s *Service) enqueue(ctx context.Context, tx store.Tx, st *state) error {
	st.set(Accepted, nil)
	_, err := s.queue.InsertTx(ctx, tx.Tx, job{st.ID}, &river.InsertOpts{Queue: st.Queue, MaxAttempts: 1000})
	return err
}

// every does a task now and then at intervals, until ctx ends. A failure that
// lasts is logged once.
func (s *Service) every(ctx context.Context, interval time.Duration, failure string, task func(context.Context) error) {
	s.background.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for failing := false; ctx.Err() == nil; {
			// A statement that is cancelled costs its connection, so it may finish.
			bounded, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
			err := task(bounded)
			cancel()
			if !failing {
				s.logFailure(failure, err)
			}
			failing = err != nil
			select {
			case <-ticker.C:
			case <-ctx.Done():
			}
		}
	})
}

func (s *Service) logFailure(what string, err error) {
	if err != nil {
		s.cfg.Logger.Warn("bowmark runs: "+what, "error", err)
	}
}

// Close hands the runs in progress back to the queue, but first lets those that
// have begun to write finish. The store and the client stay open.
func (s *Service) Close() error { return s.close() }

func (s *Service) stop() error {
	s.mu.Lock()
	s.closing = true
	s.mu.Unlock()
	for _, a := range s.attempts() {
		a.halt(true)
	}
	ctx, cancel := context.WithTimeout(context.Background(), s.cfg.Timeout+storeTimeout)
	defer cancel()
	err := s.queue.Stop(ctx)
	s.stopBackground()
	s.background.Wait()
	s.ledger.tracker.Watch(nil)
	defer s.presence.Close()
	return cmp.Or(err, s.ledger.flush(ctx))
}

// attempts returns those that this server is making.
func (s *Service) attempts() []*attempt {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.active))
}

// storeTimeout bounds one use of the store.
const storeTimeout = 30 * time.Second

// change edits a run in one transaction, and returns it as it then is. Once
// begun it is seen through, so that a caller who leaves cannot blur its outcome.
func (s *Service) change(ctx context.Context, id string, edit func(store.Tx, *state) error) (st *state, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	err = s.cfg.DB.Transact(ctx, func(tx store.Tx) error {
		row, err := tx.Take(ctx, id)
		if err != nil {
			return err
		}
		if st, err = load(row); err != nil {
			return err
		}
		if err := edit(tx, st); err != nil {
			return err
		}
		st.UpdatedAt = now()
		if row, err = st.row(); err != nil {
			return err
		}
		return tx.Save(ctx, row)
	})
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
	return st, nil
}
