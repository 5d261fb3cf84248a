package runs

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/core/health"
	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/internal/server/store"
)

// maxPending bounds the calls that wait for a store which is down.
const maxPending = 10_000

// ledger keeps a client's health in the store: its own calls go out, and those
// of other servers, earlier ones included, come in.
type ledger struct {
	db      *store.DB
	tracker *health.Tracker
	server  string
	read    int64 // the last entry that has come in

	flushing sync.Mutex // so that a flush returns only when earlier calls are stored
	mu       sync.Mutex
	pending  []health.Call
}

func newLedger(db *store.DB, client *bowmark.Client, server string) *ledger {
	return &ledger{db: db, tracker: &access.Of(client).Health, server: server}
}

func (l *ledger) note(call health.Call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending = append(l.pending[max(0, len(l.pending)-maxPending+1):], call)
}

func (l *ledger) flush(ctx context.Context) error {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	calls := l.pending
	l.pending = nil
	l.mu.Unlock()
	if len(calls) == 0 {
		return nil
	}
	err := l.db.AddCalls(ctx, l.server, calls)
	if err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.pending = slices.Concat(calls, l.pending)
	}
	return err
}

// exchange is for one goroutine at a time.
func (l *ledger) exchange(ctx context.Context) error {
	if err := l.flush(ctx); err != nil {
		return err
	}
	calls, err := l.db.CallsAfter(ctx, l.read)
	for _, c := range calls {
		l.read = c.ID
		if c.Server != l.server {
			l.tracker.Replay(c.Call)
		}
	}
	return err
}

// Usage is what the ledger says of the functions that have been called.
type Usage struct {
	Total     int64           `json:"total" doc:"runs that ended in a verified success"`
	Functions []FunctionUsage `json:"functions"`
}

// FunctionUsage is one function's line.
type FunctionUsage struct {
	Path      string         `json:"path"`
	Successes int64          `json:"successes" doc:"runs that ended in a verified success"`
	Health    catalog.Health `json:"health"`
	Calls     int            `json:"calls" doc:"the recent calls, of any kind, that the health and times rest on"`
	Failures  int            `json:"failures"`
	P50Ms     *int64         `json:"p50Ms"`
	P95Ms     *int64         `json:"p95Ms"`
}

// Usage counts the caller's verified successes from a day on, in UTC, beside each function's health.
func (s *Service) Usage(ctx context.Context, since time.Time) (*Usage, error) {
	tenant, err := s.tenant(ctx)
	if err != nil {
		return nil, err
	}
	client := s.caller(ctx)
	successes, err := s.cfg.DB.Usage(ctx, tenant, since)
	if err != nil {
		return nil, err
	}
	infos := map[string]bowmark.Info{}
	for path := range successes { // a function that has since been removed was still used
		infos[path] = bowmark.Info{Path: path}
	}
	for _, fn := range s.cfg.Library().Functions() {
		infos[fn.Info().Path] = fn.Info()
	}
	usage := &Usage{Functions: []FunctionUsage{}}
	for _, path := range slices.Sorted(maps.Keys(infos)) {
		h := client.Health(path)
		line := FunctionUsage{
			Path: path, Successes: successes[path], Health: catalog.HealthOf(client, infos[path]), Calls: h.Calls, Failures: h.Failures,
		}
		if h.Calls > h.Failures {
			line.P50Ms, line.P95Ms = new(h.P50.Milliseconds()), new(h.P95.Milliseconds())
		}
		usage.Total += line.Successes
		if line.Calls > 0 || line.Successes > 0 {
			usage.Functions = append(usage.Functions, line)
		}
	}
	return usage, nil
}
