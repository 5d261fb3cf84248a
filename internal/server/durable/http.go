// Package durable adds durable runs to a server, as routes and as MCP tools. It
// is apart from package server so that a program can embed that one without
// linking a database.
package durable

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/server"
	"github.com/bowmark/bowmark/internal/server/runs"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

// MaxWait is the longest that one request waits for a run.
const MaxWait = 55 * time.Second

// Mount adds the routes and the tools to srv. If the store could not be opened,
// service is nil, and each of them answers with the reason, unavailable.
func Mount(srv *server.Server, service *runs.Service, unavailable error) {
	a := api{service, unavailable}
	srv.Handle(a.routes()...)
	a.addTools(srv.MCP())
}

type api struct {
	runs        *runs.Service
	unavailable error
}

// Resumption is the body that resumes a run.
type Resumption struct {
	Input runs.Fields `json:"input,omitempty" doc:"the fields that the run's question names, and any others to change"`
}

// List is the answer that lists runs.
type List struct {
	Runs []*runs.Run `json:"runs"`
}

func (a api) routes() []server.Route {
	run, text, number := schema.For[runs.Run](), schema.For[string](), schema.For[int]()
	wait := map[string]*schema.Schema{"waitMs": number}
	return []server.Route{{
		Pattern: "POST /v1/runs", Name: "startRun", Summary: "Start a durable run of a function, or of a task in plain words.",
		Query: wait, Body: schema.For[runs.Request](), Reply: run, Handler: a.withRun(a.submit),
	}, {
		Pattern: "GET /v1/runs/{id}", Name: "getRun", Summary: "Inspect a durable run.",
		Query: wait, Reply: run,
		Handler: a.withRun(func(r *http.Request) (*runs.Run, error) { return a.runs.Get(r.Context(), r.PathValue("id"), 0) }),
	}, {
		Pattern: "POST /v1/runs/{id}/resume", Name: "resumeRun", Summary: "Give a run the input that it asked for.",
		Query: wait, Body: schema.For[Resumption](), Reply: run, Handler: a.withRun(a.resume),
	}, {
		Pattern: "POST /v1/runs/{id}/cancel", Name: "cancelRun", Summary: "Stop a run, and get a receipt of its writes.",
		Reply: run, Handler: a.withRun(func(r *http.Request) (*runs.Run, error) { return a.runs.Cancel(r.Context(), r.PathValue("id")) }),
	}, {
		Pattern: "GET /v1/runs", Name: "listRuns", Summary: "List the newest durable runs, without their results.",
		Query: map[string]*schema.Schema{"status": text, "limit": number}, Reply: schema.For[List](), Handler: handler(a, a.list),
	}, {
		Pattern: "GET /v1/usage", Name: "usage", Summary: "Count each function's verified successes, beside its health and latency.",
		Query: map[string]*schema.Schema{"since": text}, Reply: schema.For[runs.Usage](), Handler: handler(a, a.usage),
	}}
}

func handler[T any](a api, answer func(*http.Request) (T, error)) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		if a.unavailable != nil {
			return a.unavailable
		}
		reply, err := answer(r)
		if err != nil {
			return err
		}
		return server.WriteJSON(w, http.StatusOK, reply)
	}
}

// withRun answers with a run, after the wait that the URL asks for.
func (a api) withRun(act func(*http.Request) (*runs.Run, error)) func(http.ResponseWriter, *http.Request) error {
	return handler(a, func(r *http.Request) (*runs.Run, error) {
		ms, err := count(r, "waitMs")
		if err != nil {
			return nil, err
		}
		run, err := act(r)
		return a.await(r.Context(), run, ms), err
	})
}

// await returns run once it is no longer busy, or as it is after ms. A failure
// here must not hide the id of a run that has been accepted.
func (a api) await(ctx context.Context, run *runs.Run, ms int) *runs.Run {
	if run == nil || ms <= 0 || !run.Status.Busy() {
		return run
	}
	later, _ := a.runs.Get(ctx, run.ID, time.Duration(min(int64(ms), MaxWait.Milliseconds()))*time.Millisecond)
	return cmp.Or(later, run)
}

func count(r *http.Request, name string) (int, error) {
	n, err := strconv.Atoi(cmp.Or(r.URL.Query().Get(name), "0"))
	if err != nil || n < 0 {
		return 0, fault.Argument(name, "want a whole number from 0")
	}
	return n, nil
}

func (a api) submit(r *http.Request) (*runs.Run, error) {
	var req runs.Request
	if err := readStrictly(r, &req); err != nil {
		return nil, err
	}
	header := r.Header.Get("Idempotency-Key")
	req.Key = cmp.Or(req.Key, header)
	if header != "" && header != req.Key {
		return nil, fault.Argument("idempotencyKey", "differs from the Idempotency-Key header; give one of them")
	}
	return a.runs.Submit(r.Context(), req)
}

func (a api) resume(r *http.Request) (*runs.Run, error) {
	var body Resumption
	if err := readStrictly(r, &body); err != nil {
		return nil, err
	}
	return a.runs.Resume(r.Context(), r.PathValue("id"), body.Input)
}

func readStrictly[T any](r *http.Request, into *T) error {
	body := json.RawMessage("{}")
	if err := server.ReadJSON(r, &body); err != nil {
		return err
	}
	return decodeStrictly(body, into)
}

// decodeStrictly refuses a field that T lacks. To ignore a misspelt idempotency
// key would be to send a write twice.
func decodeStrictly[T any](body json.RawMessage, into *T) error {
	var given runs.Fields
	if err := server.DecodeObject(body, &given); err != nil {
		return err
	}
	known := schema.For[T]().PropertyOrder
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, name) {
			return fault.Argument(name, "is not a field of this request, which has %s", strings.Join(known, ", "))
		}
	}
	return server.DecodeObject(body, into)
}

func (a api) list(r *http.Request) (List, error) {
	limit, err := count(r, "limit")
	if err != nil {
		return List{}, err
	}
	all, err := a.runs.List(r.Context(), runs.Status(r.URL.Query().Get("status")), limit)
	return List{all}, err
}

func (a api) usage(r *http.Request) (*runs.Usage, error) {
	since, err := time.Parse(time.DateOnly, cmp.Or(r.URL.Query().Get("since"), "2000-01-01"))
	if err != nil {
		return nil, fault.Argument("since", "want a date such as 2027-03-01")
	}
	return a.runs.Usage(r.Context(), since)
}
