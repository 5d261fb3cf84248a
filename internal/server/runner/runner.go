// Package runner runs a script, or one call, against a library and accounts for
// it in a run envelope. The account comes from the calls that were made, not
// from what the script chose to return.
package runner

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/server/sandbox"
)

// wrapUpTime is how long before its caller's deadline a script's calls end, so that it can still return what they have.
const wrapUpTime = 2 * time.Second

// Script runs script in one of pool's children. Its calls go through client.
//
// The run has a session of its own, which its calls join from the first
// stateful one on. Until then they may share fetches with other runs.
func Script(ctx context.Context, pool *sandbox.Pool, client *bowmark.Client, lib *bowmark.Library, script string) *hosted.Run {
	l := newLedger(lib)
	l.scripted = true
	session := client.NewSession()
	defer session.Close()
	var stateful atomic.Bool
	early, cancel := callctx.Early(ctx, wrapUpTime)
	defer cancel()
	callsEnd, bounded := early.Deadline()

	out := pool.Run(client.Bind(ctx), script, func(ctx context.Context, parts []string, args []json.RawMessage) (json.RawMessage, error) {
		path := strings.Join(parts, ".")
		if fn, err := lib.Lookup(path); err == nil && fn.Info().Stateful {
			stateful.Store(true)
		}
		if stateful.Load() {
			ctx = session.Bind(ctx)
		}
		if bounded {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, callsEnd)
			defer cancel()
		}
		return l.call(ctx, path, args)
	})

	run := l.close(outcomeOf(out), out.Logs)
	if len(out.Notes) > 0 {
		run.Notes = append(run.Notes, hosted.Notes{Path: "script", Notes: out.Notes})
	}
	if out.Err != nil && (out.Limit == sandbox.LimitTime || (bounded && time.Now().After(callsEnd))) {
		l.addAnswered(run)
	}
	return run
}

func outcomeOf(out sandbox.Outcome) hosted.Outcome {
	if out.Err == nil {
		return hosted.Success(out.Value)
	}
	failed := hosted.Refusal(out.Err)
	failed.Error, failed.ErrorDetail.Line = &out.Err.Message, out.Line
	if cause, ok := errors.AsType[*bowmark.Error](out.Err.Err); ok {
		failed.ErrorDetail.Message = cause.Message // the rest of the error's text has fields of its own
	}
	return failed
}

// Call calls one function, through the client or session bound to ctx.
func Call(ctx context.Context, lib *bowmark.Library, path string, args ...json.RawMessage) *hosted.Run {
	l := newLedger(lib)
	result, err := l.call(ctx, path, args)
	if err != nil {
		return l.close(hosted.Refusal(err), nil)
	}
	return l.close(hosted.Success(result), nil)
}
