package browseragent

import (
	"context"
	"slices"
	"sync"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/reach/fault"
)

// maxRemembered bounds the tasks that are kept once they have ended.
const maxRemembered = 64

// roster holds the tasks of one client.
type roster struct {
	mu    sync.Mutex
	tasks []*task
	open  int // those that are starting too
}

type rosterKey struct{}

func rosterOf(client *bowmark.Client) *roster {
	r, _ := access.Of(client).Scope.Values.LoadOrStore(rosterKey{}, new(roster))
	return r.(*roster)
}

// find returns a task of the client of ctx, and counts that as using it.
func find(ctx context.Context, id string) (*task, error) {
	client, err := bowmark.ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	for _, t := range rosterOf(client).all() {
		if t.id == id {
			t.touch()
			return t, nil
		}
	}
	return nil, fault.New(fault.NotFound, "this client has no task %.40q; tasks end with the client that started them, and browser_agent.list names its own", id)
}

func (r *roster) all() []*task {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.tasks)
}

func (r *roster) reserve(limit int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open >= limit {
		return fault.New(fault.RateLimited, "%d tasks are open, counting finished and failed ones; find them with browser_agent.list, and stop one", r.open)
	}
	r.open++
	return nil
}

func (r *roster) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open--
}

func (r *roster) add(t *task) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.tasks, func(t *task) bool { return t.life.Err() != nil }); i >= 0 && len(r.tasks) >= maxRemembered {
		r.tasks = slices.Delete(r.tasks, i, i+1)
	}
	r.tasks = append(r.tasks, t)
}
