// Package durable gives an embedded server durable runs: calls that are stored before they start, outlast a restart, and
// never send a write twice. Its [Store] also holds the cache and the pace that replicas share.
//
//	store, err := durable.Open(ctx, "postgres://...")
//	runs, err := durable.New(ctx, srv, durable.Config{Store: store})
//	run, err := runs.Start(ctx, durable.Request{Function: "orders.place", Input: order, Key: orderID})
//	run, err = runs.Wait(ctx, run.ID)
//
// It is apart from package server because it links SQLite, PostgreSQL's driver and River.
package durable

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/bowmark/bowmark"
	public "github.com/bowmark/bowmark/cmd/server"
	"github.com/bowmark/bowmark/internal/server"
	routes "github.com/bowmark/bowmark/internal/server/durable"
	"github.com/bowmark/bowmark/internal/server/runs"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

// Config configures [Runs]. Store is required.
type Config struct {
	Store *Store
	// Tenant returns the client that was derived with a [bowmark.Tenant.ID]. Any replica may take a run up, at any
	// time, so tenants have durable runs only if it is set. If it fails, so does the run, with nothing sent.
	Tenant func(ctx context.Context, id string) (*bowmark.Client, error)
	// Queue names the servers that take up one another's runs, and so must have the same functions: "embedded" by default.
	Queue string
	// Workers is how many runs this server works on at once: 16 by default.
	Workers int
	// Timeout bounds one attempt at a run: 5 minutes by default.
	Timeout time.Duration
	// Keep is how long a run is kept: 30 days by default.
	Keep time.Duration
	// Logger gets one record for each attempt, without its input or result.
	Logger *slog.Logger
}

// Runs starts and inspects durable runs. Each belongs to the client that is bound to the context which starts it, or
// else to the server's own; to any other, it is not_found. Runs is safe for concurrent use.
type Runs struct {
	service *runs.Service
	srv     *server.Server
}

// New takes up the store's interrupted runs and begins to work. It adds /v1/runs and its MCP tools to srv, so call it
// once, before srv takes requests. ctx bounds only the start; Runs must be closed.
func New(ctx context.Context, srv *public.Server, cfg Config) (*Runs, error) {
	switch {
	case cfg.Store == nil:
		return nil, fault.Argument("Store", "is required; get one from durable.Open")
	case cfg.Workers < 0 || min(cfg.Timeout, cfg.Keep) < 0:
		return nil, fault.New(fault.BadArgument, "Workers, Timeout and Keep cannot be negative; zero means the default")
	}
	inner := server.Of(srv)
	service, err := runs.Start(ctx, runs.Config{
		DB: cfg.Store.db, Client: inner.Client(), Library: inner.Library, Catalog: inner.Catalog, Tenant: cfg.Tenant, OwnWrites: true,
		Attend: inner.Attend, HandOver: inner.HandOver,
		Queue: cmp.Or(cfg.Queue, "embedded"), Workers: cfg.Workers, Timeout: cfg.Timeout, Keep: cfg.Keep, Logger: cfg.Logger,
	})
	if err != nil {
		return nil, err
	}
	routes.Mount(inner, service, nil)
	return &Runs{service, inner}, nil
}

// Close hands the runs in progress back to the queue, but first lets those that have begun to write finish. The store
// and the server stay open.
func (r *Runs) Close() error { return r.service.Close() }

// Request asks for a run.
type Request struct {
	// Function is a path in the server's library.
	Function string
	// Input is the function's whole request, as one JSON object.
	Input json.RawMessage
	// Key, if set, makes a request that is sent again get the first one's run. With another request, it is an error.
	Key string
}

// Start stores a run and returns at once. From then on, the run is not lost.
func (r *Runs) Start(ctx context.Context, req Request) (*Run, error) {
	fn, err := r.srv.Library().Lookup(req.Function)
	if err != nil {
		return nil, err
	}
	input, err := fieldsOf(req.Input)
	if err != nil {
		return nil, err
	}
	object, _ := json.Marshal(input) // it has just been decoded
	return newRun(r.service.Submit(ctx, runs.Request{Function: req.Function, Args: schema.Positional(fn.Info(), object), Key: req.Key}))
}

func fieldsOf(input json.RawMessage) (runs.Fields, error) {
	fields := runs.Fields{}
	if len(input) == 0 {
		return fields, nil
	}
	if err := json.Unmarshal(input, &fields); err != nil {
		return nil, fault.Argument("Input", "want one JSON object, got %.40s", input)
	}
	return fields, nil
}

// Get returns a run as it stands.
func (r *Runs) Get(ctx context.Context, id string) (*Run, error) {
	return newRun(r.service.Get(ctx, id, 0))
}

// Wait returns a run once it has ended or asks for input. It fails if ctx ends or r is closed first; the run goes on.
func (r *Runs) Wait(ctx context.Context, id string) (*Run, error) {
	const forever = 100 * 365 * 24 * time.Hour
	run, err := r.service.Get(ctx, id, forever)
	if err == nil && run.Status.Busy() {
		return nil, fault.New(fault.Closed, "this server is closing, and run %s has not ended; another will take it up", id)
	}
	return newRun(run, err)
}

// Resume gives a run the fields that it [Run.Asks] for, as one JSON object, and queues it again.
func (r *Runs) Resume(ctx context.Context, id string, input json.RawMessage) (*Run, error) {
	fields, err := fieldsOf(input)
	if err != nil {
		return nil, err
	}
	return newRun(r.service.Resume(ctx, id, fields))
}

// Cancel stops a run. It undoes nothing, but no write through [bowmark.Call.Do] starts after it has returned.
func (r *Runs) Cancel(ctx context.Context, id string) (*Run, error) {
	return newRun(r.service.Cancel(ctx, id))
}

// List returns the newest runs, without their results: those of a status, or all for "". limit is 50 for zero, and at most 1000.
func (r *Runs) List(ctx context.Context, status Status, limit int) ([]*Run, error) {
	found, err := r.service.List(ctx, runs.Status(status), limit)
	if err != nil {
		return nil, err
	}
	all := make([]*Run, len(found))
	for i, run := range found {
		if all[i], err = newRun(run, nil); err != nil {
			return nil, err
		}
	}
	return all, nil
}
