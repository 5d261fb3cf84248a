package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/runner"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

// Run runs a script. An error means that nothing ran; how the script itself
// fared is in the envelope.
func (s *Server) Run(ctx context.Context, script string) (*hosted.Run, error) {
	if strings.TrimSpace(script) == "" {
		return nil, fault.Argument("script", "give the body of an async JavaScript function, such as `return 1`")
	}
	return s.work(ctx, func() *hosted.Run {
		return runner.Script(s.Attend(ctx), s.pool, s.caller(ctx), s.cfg.Library(), script)
	})
}

// Call calls one function outside any session, with its whole request as one
// object. An error means that nothing ran.
func (s *Server) Call(ctx context.Context, fn bowmark.Function, request json.RawMessage) (*hosted.Run, error) {
	lib, err := bowmark.NewLibrary([]bowmark.Function{fn})
	if err != nil {
		return nil, err
	}
	return s.call(s.caller(ctx).Bind(ctx), lib, fn.Info().Path, schema.Positional(fn.Info(), request))
}

// call gives one call the time that a script has.
func (s *Server) call(ctx context.Context, lib *bowmark.Library, path string, args []json.RawMessage) (*hosted.Run, error) {
	ctx, cancel := context.WithTimeout(ctx, s.pool.Limits().Time)
	defer cancel()
	return s.work(ctx, func() *hosted.Run { return runner.Call(s.Attend(ctx), lib, path, args...) })
}

// work is the one way of every run and call: it takes a slot, and records how
// the work went.
func (s *Server) work(ctx context.Context, do func() *hosted.Run) (*hosted.Run, error) {
	release, err := s.slots.take(s.tenant(ctx))
	if err != nil {
		return nil, err
	}
	defer release()
	began := time.Now()
	run := do()
	s.HandOver(ctx, run)
	s.metrics.countRun(run, time.Since(began))
	s.recent.Add(s.own(ctx, run.RunID), describeRun(run))
	s.cfg.Logger.InfoContext(ctx, "bowmark run",
		"runId", run.RunID, "status", run.Status, "code", run.Code, "steps", len(run.Trace), "ms", run.Ms)
	return run, nil
}

// describeRun says in one line how a run went, with none of its data.
func describeRun(run *hosted.Run) string {
	line := strings.TrimSpace(fmt.Sprintf("%s %s", run.Status, run.Code))
	for _, step := range run.Trace[:min(len(run.Trace), 20)] {
		line += fmt.Sprintf("; %s %s", step.Path, step.Status)
		if step.Error != nil {
			line += " " + string(step.Error.Code)
		}
	}
	return line
}

func (s *Server) runRoute() Route {
	return Route{
		Pattern: "POST /v1/run", Name: "run", Summary: "Run a script against the library.",
		Body: schema.For[hosted.RunRequest](), Reply: schema.For[hosted.Run](),
		Handler: func(w http.ResponseWriter, r *http.Request) error {
			var body hosted.RunRequest
			if err := ReadJSON(r, &body); err != nil {
				return err
			}
			run, err := s.Run(r.Context(), body.Script)
			if err != nil {
				return err
			}
			return WriteJSON(w, http.StatusOK, run)
		},
	}
}

// functionPrefix is followed by a function's path.
const functionPrefix = "/v1/functions/"

// functionRoute is in the OpenAPI document once for each function.
func (s *Server) functionRoute() Route {
	return Route{Pattern: "POST " + functionPrefix + "{path}", Handler: func(w http.ResponseWriter, r *http.Request) error {
		fn, err := s.cfg.Library().Lookup(r.PathValue("path"))
		if err != nil {
			return err
		}
		request := json.RawMessage("{}")
		if err := ReadJSON(r, &request); err != nil {
			return err
		}
		run, err := s.Call(r.Context(), fn, request)
		if err != nil {
			return err
		}
		return WriteJSON(w, http.StatusOK, run)
	}}
}
