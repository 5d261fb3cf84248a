package runs

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach/fault"
)

// NoCapability is the code of a task that no healthy function can do.
const NoCapability fault.Code = "no_capability"

// Status says where a run stands.
type Status string

// The statuses. The last four are final.
const (
	Accepted       Status = "accepted"
	Working        Status = "working"
	InputRequired  Status = "input_required"
	Succeeded      Status = "succeeded"
	Failed         Status = "failed"
	OutcomeUnknown Status = "outcome_unknown"
	Cancelled      Status = "cancelled"
)

// Busy reports whether the run will go on by itself.
func (s Status) Busy() bool { return s == Accepted || s == Working }

func (s Status) final() bool { return !s.Busy() && s != InputRequired }

func statuses() []Status {
	return []Status{Accepted, Working, InputRequired, Succeeded, Failed, OutcomeUnknown, Cancelled}
}

// Request asks for a run: of a function, or of a task.
type Request struct {
	Function string            `json:"function,omitempty" doc:"a function's path, such as flights.search"`
	Args     []json.RawMessage `json:"args,omitempty" doc:"the function's positional arguments"`
	Task     string            `json:"task,omitempty" doc:"what to do, in plain words, in place of function and args"`
	Input    Fields            `json:"input,omitempty" doc:"with a task, those fields of the request that you know"`
	Key      string            `json:"idempotencyKey,omitempty" doc:"a request that is sent again with the same key gets the first one's run"`
}

// Fields are fields of a function's request, by their wire names.
type Fields map[string]json.RawMessage

// Run is a run as callers see it.
type Run struct {
	ID     string `json:"id"`
	Status Status `json:"status" enum:"accepted,working,input_required,succeeded,failed,outcome_unknown,cancelled"`

	Task     string            `json:"task,omitempty"`
	Function string            `json:"function,omitempty"`
	Args     []json.RawMessage `json:"args,omitempty"`

	Result   json.RawMessage  `json:"result,omitempty"`
	Verified *bool            `json:"verified,omitempty" doc:"of a success: false if the site took a write that was not read back"`
	Warnings []hosted.Warning `json:"warnings,omitempty" doc:"what is missing from the result"`

	Code        fault.Code          `json:"code,omitempty"`
	Error       string              `json:"error,omitempty" doc:"what went wrong or is needed, and what to do next"`
	ErrorDetail *hosted.ErrorDetail `json:"errorDetail,omitempty"`
	Question    *Question           `json:"question,omitempty" doc:"what to resume the run with"`
	Needs       []hosted.Need       `json:"needs,omitempty"`
	Meta        *hosted.Meta        `json:"meta,omitempty"`

	Receipt *Receipt `json:"receipt,omitempty" doc:"of a run that writes or was cancelled"`

	Attempts  int       `json:"attempts" doc:"how often a server has taken the run up"`
	CreatedAt time.Time `json:"createdAt"`
	UpdatedAt time.Time `json:"updatedAt"`
}

// Question is what a run needs in order to go on.
type Question struct {
	Fields  []string        `json:"fields" doc:"the fields to give; with none, resume to go ahead"`
	Options json.RawMessage `json:"options,omitempty" doc:"the choices that the site offers"`
	Schema  json.RawMessage `json:"schema,omitempty" doc:"the JSON Schema of the function's request"`
	Others  []string        `json:"otherFunctions,omitempty" doc:"other functions that match the task"`
}

// Receipt accounts for a run's writes.
type Receipt struct {
	Dispatched []Effect `json:"dispatched" doc:"sent and answered"`
	Uncertain  []Effect `json:"uncertain" doc:"may have arrived: check on the site"`
	Unstarted  []Effect `json:"unstarted" doc:"not sent"`
}

// Effect is one write.
type Effect struct {
	Function string    `json:"function"`
	Method   string    `json:"method,omitempty" doc:"HTTP's, or browser, hosted or function for all that one of those sends"`
	URL      string    `json:"url,omitempty" doc:"without its query"`
	Status   int       `json:"status,omitempty" doc:"the HTTP status of the answer"`
	At       time.Time `json:"at,omitzero"`
}

// state is the stored form of a run. A field may be added, but renaming one
// needs a migration.
type state struct {
	Run
	Digest string `json:"digest"` // of the request
	Queue  string `json:"queue"`
	// Input is what came with a task.
	Input Fields `json:"input,omitempty"`
	// Planned are the writes that the function is known to make.
	Planned []Effect `json:"planned,omitempty"`
	Entries []entry  `json:"entries,omitempty"`
	// Accounted is how many entries came before the last resumption.
	Accounted int `json:"accounted,omitempty"`
	// Continuation is what the function needs back in order to go on where it stopped.
	Continuation Fields `json:"continuation,omitempty"`
	// Asked is the last question, which a wrong answer brings back.
	Asked         *Question `json:"asked,omitempty"`
	Interruptions int       `json:"interruptions,omitempty"`
	// Crashes are the interruptions in which the server died.
	Crashes int `json:"crashes,omitempty"`

	tenant, owner string
}

func load(row *store.Run) (*state, error) {
	st := &state{tenant: row.Tenant, owner: row.Owner}
	if err := json.Unmarshal(row.State, st); err != nil {
		return nil, fault.New(fault.Internal, "the store's record of run %s is damaged: %w", row.ID, err)
	}
	st.Result = row.Result
	return st, nil
}

func (st *state) row() (*store.Run, error) {
	doc := *st
	doc.Result = nil // it has a column, which a list does not read
	raw, err := json.Marshal(doc)
	if err != nil {
		return nil, fault.New(fault.Internal, "run %s cannot be written as JSON: %w", st.ID, err)
	}
	return &store.Run{
		ID: st.ID, Tenant: st.tenant, Status: string(st.Status), Owner: st.owner, Created: st.CreatedAt, State: raw, Result: st.Result,
	}, nil
}

func (st *state) view() *Run {
	run := st.Run
	if len(st.Planned)+len(st.Entries) > 0 || st.Status == Cancelled {
		run.Receipt = st.receipt()
	}
	return &run
}

// set moves the run to a status, with the error that explains it or nil.
func (st *state) set(status Status, e *fault.Error) {
	st.Status, st.owner = status, ""
	st.Code, st.Error, st.ErrorDetail, st.Question, st.Needs, st.Meta = "", "", hosted.DetailOf(e), nil, nil, nil
	if e != nil {
		st.Code, st.Error = e.Code, e.Message
	}
}

// heldBy reports whether an attempt is still the one that works on the run.
func (st *state) heldBy(a *attempt) bool { return st.Status == Working && st.Attempts == a.number }

// Err returns why the run has no verified result, or nil if it has one or is busy.
func (r *Run) Err() error {
	switch {
	case r.Status == InputRequired && r.Code == fault.BadArgument: // a wrong answer, which is asked again
		return fault.New(fault.InputRequired, "%s", r.Error)
	case r.ErrorDetail != nil:
		return r.ErrorDetail.Err()
	case r.Verified != nil && !*r.Verified:
		return fault.New(fault.OutcomeUnknown,
			"the write was sent but could not be verified; see whether it took effect before you send it again")
	}
	return nil
}

func checkStatus(s Status) error {
	if s != "" && !slices.Contains(statuses(), s) {
		return fault.Argument("status", "want one of %v", statuses())
	}
	return nil
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
