// Package interleave runs a long series of jobs a few at a time, taking turns
// between their keys so that no key, such as a slow host, holds up the others.
package interleave

import (
	"context"
	"iter"
	"slices"
)

// Limits bound a run. All must be positive.
type Limits struct {
	Workers int // jobs running at once
	PerKey  int // of those, with one key
	Ahead   int // jobs taken from the series and not yet started
}

// Run yields the outcome of each job as it ends. Memory does not grow with the
// number of jobs. When ctx ends, it starts no more jobs and yields the outcomes
// of those that are running.
//
// jobs is read on another goroutine, because it may block. If the run ends
// early, that goroutine ends when jobs next yields.
func Run[Job, Out any](
	ctx context.Context, jobs iter.Seq[Job], limits Limits, key func(Job) string, do func(context.Context, Job) Out,
) iter.Seq[Out] {
	type outcome struct {
		key string
		out Out
	}
	return func(yield func(Out) bool) {
		ctx, cancel := context.WithCancel(ctx)
		q := queue[Job]{lanes: map[string]*lane[Job]{}}
		ended := make(chan outcome, limits.Workers)
		defer func() {
			cancel()
			for range q.running {
				<-ended
			}
		}()

		source := feed(ctx, jobs)
		for {
			for q.running < limits.Workers && ctx.Err() == nil {
				l, job := q.start(limits.PerKey)
				if l == nil {
					break
				}
				go func() { ended <- outcome{l.key, do(ctx, job)} }()
			}
			more, stop := source, ctx.Done()
			if ctx.Err() != nil {
				source, more, stop = nil, nil, nil
			} else if q.waiting >= limits.Ahead {
				more = nil
			}
			if source == nil && q.running == 0 {
				return
			}
			select {
			case job, ok := <-more:
				if ok {
					q.add(key(job), job)
				} else {
					source = nil
				}
			case o := <-ended:
				q.finish(o.key)
				if !yield(o.out) {
					return
				}
			case <-stop:
			}
		}
	}
}

func feed[Job any](ctx context.Context, jobs iter.Seq[Job]) <-chan Job {
	source := make(chan Job)
	go func() {
		defer close(source)
		for job := range jobs {
			select {
			case source <- job:
			case <-ctx.Done():
				return
			}
		}
	}()
	return source
}

// lane is the jobs of one key.
type lane[Job any] struct {
	key     string
	waiting []Job
	running int
}

type queue[Job any] struct {
	lanes            map[string]*lane[Job]
	turns            []*lane[Job] // the lanes with a job waiting, longest unserved first
	waiting, running int
}

func (q *queue[Job]) add(key string, job Job) {
	l := q.lanes[key]
	if l == nil {
		l = &lane[Job]{key: key}
		q.lanes[key] = l
	}
	if len(l.waiting) == 0 {
		q.turns = append(q.turns, l)
	}
	l.waiting = append(l.waiting, job)
	q.waiting++
}

// start takes the next job that may run. The lane is nil if there is none.
func (q *queue[Job]) start(perKey int) (l *lane[Job], job Job) {
	i := slices.IndexFunc(q.turns, func(l *lane[Job]) bool { return l.running < perKey })
	if i < 0 {
		return nil, job
	}
	l = q.turns[i]
	job, l.waiting = l.waiting[0], l.waiting[1:]
	q.turns = slices.Delete(q.turns, i, i+1)
	if len(l.waiting) > 0 {
		q.turns = append(q.turns, l)
	}
	l.running++
	q.running++
	q.waiting--
	return l, job
}

func (q *queue[Job]) finish(key string) {
	l := q.lanes[key]
	q.running--
	l.running--
	if l.running == 0 && len(l.waiting) == 0 {
		delete(q.lanes, key)
	}
}
