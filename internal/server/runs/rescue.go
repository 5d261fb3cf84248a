package runs

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// maxCrashes keeps a run that kills its server from doing so at each restart.
	maxCrashes = 4
	// maxInterruptions also counts orderly shutdowns, which say nothing against the run.
	maxInterruptions = 100
	// maxInProgress bounds one look at the work of all servers.
	maxInProgress = 10_000
)

// rescue takes up the runs and jobs of servers that have died.
func (s *Service) rescue(ctx context.Context) error {
	if err := s.presence.Renew(ctx); err != nil {
		return err
	}
	known := map[string]bool{s.presence.ID: true}
	alive := func(server string) bool {
		if _, ok := known[server]; !ok {
			is, err := s.cfg.DB.Alive(ctx, server)
			known[server] = is || err != nil
		}
		return known[server]
	}
	return errors.Join(s.rescueRuns(ctx, alive), s.rescueJobs(ctx, alive))
}

func (s *Service) rescueRuns(ctx context.Context, alive func(server string) bool) error {
	rows, err := s.cfg.DB.OldestRuns(ctx, string(Working), maxInProgress)
	errs, active := []error{err}, s.attempts()
	for _, row := range rows {
		// One of our own is orphaned if its outcome could not be stored.
		orphan := row.Owner == s.presence.ID && !slices.ContainsFunc(active, func(a *attempt) bool { return a.id == row.ID })
		if !orphan && alive(row.Owner) {
			continue
		}
		seen, err := load(&row)
		if err == nil {
			_, err = s.change(ctx, row.ID, func(tx store.Tx, st *state) error {
				if st.Status != Working || st.Attempts != seen.Attempts {
					return errNotOurs
				}
				if !orphan {
					st.Crashes++
				}
				return s.requeueOrEnd(ctx, tx, st)
			})
		}
		if !errors.Is(err, errNotOurs) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// requeueOrEnd queues an interrupted run again, unless a write of it may have left.
func (s *Service) requeueOrEnd(ctx context.Context, tx store.Tx, st *state) error {
	st.Interruptions++
	switch {
	case slices.ContainsFunc(st.recent(), entry.mayHaveBeenSent):
		st.set(OutcomeUnknown, fault.New(fault.OutcomeUnknown, "the server stopped after it had begun a write; %s", checkFirst))
	case st.Crashes >= maxCrashes:
		st.set(Failed, fault.New(fault.Internal, "the run was interrupted %d times: each time, the server that worked on it died. "+
			"It may be the cause, so it is not started again; see the servers' logs", st.Crashes))
	case st.Interruptions >= maxInterruptions:
		st.set(Failed, fault.New(fault.Internal, "servers stopped %d times while working on this run, so it is given up; see their logs",
			st.Interruptions))
	default:
		return s.enqueue(ctx, tx, st)
	}
	return nil
}

// rescueJobs covers a death between fetching a job and claiming its run.
func (s *Service) rescueJobs(ctx context.Context, alive func(server string) bool) error {
	running, err := s.queue.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).Kinds(job{}.Kind()).First(maxInProgress))
	if err != nil {
		return fault.New(hosted.NoStore, "the queue cannot be read: %w", err)
	}
	for _, j := range running.Jobs {
		if n := len(j.AttemptedBy); n > 0 && !alive(j.AttemptedBy[n-1]) {
			if err := s.cfg.DB.ReleaseJob(ctx, j.ID, j.Attempt); err != nil {
				return err
			}
		}
	}
	return nil
}

// noticeCancellations halts the attempts whose runs another server has
// cancelled or taken over.
func (s *Service) noticeCancellations(ctx context.Context) error {
	for _, a := range s.attempts() {
		a.mu.Lock()
		claimed := a.number > 0
		a.mu.Unlock()
		if !claimed {
			continue
		}
		st, err := s.read(ctx, a.id)
		if err != nil {
			return err
		}
		if !st.heldBy(a) {
			a.halt(false)
		}
	}
	return nil
}

// prune removes the old runs that are not busy.
func (s *Service) prune(ctx context.Context) error {
	before := time.Now().Add(-s.cfg.Keep)
	if err := s.deletePaused(ctx, s.cfg.Client, pausedPrefix, before); err != nil {
		return err
	}
	waiting, err := s.cfg.DB.OldestRuns(ctx, string(InputRequired), maxInProgress)
	if err != nil {
		return err
	}
	for _, row := range waiting {
		if st, err := load(&row); err == nil && row.Created.Before(before) {
			s.forgetPaused(ctx, st)
		}
	}
	for _, status := range slices.DeleteFunc(statuses(), Status.Busy) {
		if err := s.cfg.DB.DeleteRuns(ctx, string(status), before); err != nil {
			return err
		}
	}
	return s.cfg.DB.ForgetHosts(ctx, time.Now().Add(-time.Hour))
}
