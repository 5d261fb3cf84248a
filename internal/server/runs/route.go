package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	maxCandidates = 5
	// probation is how long after its last failure an unwell function gets tasks
	// again. Otherwise nothing would ever show that it has recovered.
	probation = 10 * time.Minute
)

const teachAdvice = "see what there is with `bowmark library` or GET /v1/library, or teach it the site with `bowmark learn`"

// candidates returns the healthy functions that match a task, best first.
func (s *Service) candidates(ctx context.Context, task string) (healthy []bowmark.Function, err error) {
	var unwell []string
	client := s.caller(ctx)
	for _, fn := range s.cfg.Catalog().Rank(task) {
		info := fn.Info()
		switch h := catalog.HealthOf(client, info); {
		case h == catalog.Healthy || h == catalog.Untested || h == catalog.Degraded || recovered(client, info.Path):
			healthy = append(healthy, fn)
		case len(unwell) < maxCandidates:
			unwell = append(unwell, fmt.Sprintf("%s is %s", info.Path, h))
		}
	}
	switch {
	case len(healthy) > 0:
		return healthy[:min(len(healthy), maxCandidates)], nil
	case len(unwell) > 0:
		return nil, fault.New(NoCapability, "no function that matches the task is healthy (%s); try later, run one by its path all the "+
			"same, or find the cause with `bowmark doctor`",
			strings.Join(unwell, ", "))
	}
	return nil, fault.New(NoCapability, "no function matches the task; %s", teachAdvice)
}

func recovered(client *bowmark.Client, path string) bool {
	last := access.Of(client).Health.Stats(path).LastFailure
	return !last.IsZero() && time.Since(last) > probation
}

// choice is a function for a task, and as much of its request as is known.
type choice struct {
	fn       bowmark.Function
	request  Fields
	warnings []hosted.Warning
}

// route settles a task's function and arguments, and stores them, so that a
// later attempt makes the same call. It returns an outcome if the run must stop.
func (a *attempt) route(ctx context.Context, st *state) (*state, *outcome) {
	s := a.service
	candidates, err := s.candidates(ctx, st.Task)
	if err != nil {
		return nil, &outcome{err: fault.From(err)}
	}
	c, err := s.choose(ctx, st, candidates)
	if err != nil {
		return nil, &outcome{err: fault.From(err)}
	}
	info := c.fn.Info()
	question, asking := c.question(candidates)
	st, err = s.change(ctx, a.id, func(_ store.Tx, st *state) error {
		if !st.heldBy(a) {
			return errNotOurs
		}
		st.Function, st.Args, st.Planned, st.Warnings = info.Path, schema.Positional(info, c.request.object()), s.planned(c.fn), c.warnings
		if question != nil { // in this transaction, or a crash could skip the question
			st.conclude(outcome{err: asking, question: question})
		}
		return nil
	})
	if err != nil || question != nil {
		return nil, &outcome{err: fault.From(cmp.Or(err, error(asking)))}
	}
	return st, nil
}

// choose takes the best candidate, unless a model prefers another.
func (s *Service) choose(ctx context.Context, st *state, candidates []bowmark.Function) (c choice, err error) {
	c = choice{fn: candidates[0], request: Fields{}}
	if s.cfg.Model != nil {
		switch picked, err := s.askModel(ctx, st, candidates); {
		case err == nil:
			c = picked
		case ctx.Err() != nil || fault.CodeOf(err) == NoCapability:
			return c, err
		default:
			c.warn("the ranking alone chose the function, because the model could not: %v", err)
		}
	}
	links := linksIn(st.Task)
	if request := schema.Request(c.fn.Info()); request.Properties["url"] != nil && c.request["url"] == nil && len(links) == 1 {
		c.request["url"], _ = json.Marshal(links[0]) // a string always encodes
	}
	maps.Copy(c.request, st.Input)
	return c, nil
}

func (c *choice) warn(format string, args ...any) {
	c.warnings = append(c.warnings, hosted.Warning{Path: c.fn.Info().Path, Code: fault.Caveat, Message: fmt.Sprintf(format, args...)})
}

// question returns what must be asked before the call: the fields that it
// lacks, or consent to a write that was chosen on the caller's behalf.
func (c *choice) question(candidates []bowmark.Function) (*Question, *fault.Error) {
	info := c.fn.Info()
	request := schema.Request(info)
	q := &Question{Fields: c.request.lacking(request.Required)}
	q.Schema, _ = json.Marshal(request) // without it, the fields are still named
	for _, fn := range candidates {
		if fn != c.fn {
			q.Others = append(q.Others, fn.Info().Path)
		}
	}
	subject := "the task goes to " + info.Path
	if info.Writes {
		subject += ", which changes something on the site"
	}
	switch {
	case len(q.Fields) > 0:
		return q, fault.New(fault.InputRequired, "%s; resume the run with %s", subject, strings.Join(q.Fields, ", "))
	case info.Writes:
		return q, fault.New(fault.InputRequired, "%s; check its args, then resume the run to go ahead, or cancel it", subject)
	}
	return nil, nil
}
