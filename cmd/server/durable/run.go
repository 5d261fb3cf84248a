package durable

import (
	"encoding/json"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server/runs"
	"github.com/bowmark/bowmark/reach/fault"
)

// Status says where a run stands.
type Status string

// The statuses. The last four are final.
const (
	Accepted      Status = "accepted"
	Working       Status = "working"
	InputRequired Status = "input_required"
	Succeeded     Status = "succeeded"
	Failed        Status = "failed"
	// OutcomeUnknown means that a write may have taken effect. It is never sent again.
	OutcomeUnknown Status = "outcome_unknown"
	Cancelled      Status = "cancelled"
)

// Run is a durable run at one moment.
type Run struct {
	ID, Function string
	Status       Status
	// Result is the function's, as the wire has it.
	Result   json.RawMessage
	Warnings []bowmark.Warning
	// Err says why a run that is no longer busy has no verified result, and is otherwise nil. It is a [*bowmark.Error].
	Err error
	// Asks names the fields to resume the run with.
	Asks                 []string
	CreatedAt, UpdatedAt time.Time
	// JSON is the run as /v1/runs gives it, with the receipt of its writes, a site's options and any sign-in link.
	JSON json.RawMessage
}

func newRun(stored *runs.Run, err error) (*Run, error) {
	if err != nil {
		return nil, err
	}
	run := &Run{
		ID: stored.ID, Function: stored.Function, Status: Status(stored.Status), Result: stored.Result, Err: stored.Err(),
		CreatedAt: stored.CreatedAt, UpdatedAt: stored.UpdatedAt,
	}
	for _, w := range stored.Warnings {
		run.Warnings = append(run.Warnings, bowmark.Warning{Site: w.Site, Code: w.Code, Message: w.Message})
	}
	if stored.Question != nil {
		run.Asks = stored.Question.Fields
	}
	if run.JSON, err = json.Marshal(stored); err != nil {
		return nil, fault.New(fault.Internal, "run %s cannot be written as JSON: %w", run.ID, err)
	}
	return run, nil
}
