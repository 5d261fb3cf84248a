package main

import (
	"context"
	"strings"
	"sync"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/core/health"
	"github.com/bowmark/bowmark/internal/server/store"
)

func isLearned(path string) bool { return strings.HasPrefix(path, "learned.") }

// feedHealth follows the learned calls of client. The function
// that it returns adds them to the store's ledger, for servers and later commands.
// A command that calls none never opens the store.
func (a *app) feedHealth(ctx context.Context, client *bowmark.Client) (save func()) {
	var mu sync.Mutex
	var calls []health.Call
	access.Of(client).Health.Watch(func(call health.Call) {
		mu.Lock()
		defer mu.Unlock()
		if isLearned(call.Path) {
			calls = append(calls, call)
		}
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		if len(calls) == 0 {
			return
		}
		db, err := a.store()
		if err == nil {
			err = db.AddCalls(ctx, "command", calls)
		}
		if err != nil && ctx.Err() == nil {
			a.note("warning: the call does not count towards health: %v", err)
		}
	}
}

// recallHealth tells client how the learned functions have fared.
func (a *app) recallHealth(ctx context.Context, client *bowmark.Client) {
	if len(a.index.Sites()) == 0 {
		return
	}
	var calls []store.Call
	db, err := a.store()
	if err == nil {
		calls, err = db.CallsAfter(ctx, 0)
	}
	if err != nil {
		a.note("warning: the health of learned functions is not known: %v", err)
	}
	for _, call := range calls {
		if isLearned(call.Path) {
			access.Of(client).Health.Replay(call.Call)
		}
	}
}
