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

// taskList holds the tasks of one client.
type taskList struct {
	mu    sync.Mutex
	tasks []*task
	open  int // those that are starting too
}

type taskListKey struct{}

func taskListOf(client *bowmark.Client) *taskList {
	l, _ := access.Of(client).Scope.Values.LoadOrStore(taskListKey{}, new(taskList))
	return l.(*taskList)
}

// find returns a task of the client of ctx, and counts that as using it.
func find(ctx context.Context, id string) (*task, error) {
	client, err := bowmark.ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	for _, t := range taskListOf(client).all() {
		if t.id == id {
			t.touch()
			return t, nil
		}
	}
	return nil, fault.New(fault.NotFound,
		"this client has no task %.40q; tasks end with the client that started them, and browser_agent.list names its own", id)
}

func (l *taskList) all() []*task {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.tasks)
}

func (l *taskList) reserve(limit int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open >= limit {
		return fault.New(fault.RateLimited,
			"%d tasks are open, counting finished and failed ones; find them with browser_agent.list, and stop one", l.open)
	}
	l.open++
	return nil
}

func (l *taskList) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open--
}

func (l *taskList) add(t *task) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.tasks, func(t *task) bool { return t.life.Err() != nil }); i >= 0 && len(l.tasks) >= maxRemembered {
		l.tasks = slices.Delete(l.tasks, i, i+1)
	}
	l.tasks = append(l.tasks, t)
}
