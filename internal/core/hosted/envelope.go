// Package hosted is the wire of hosted Bowmark, which `bowmark serve` speaks
// too: its envelopes, and an HTTP client for them.
//
// The service is closed source, so envelopes are read leniently. Fields marked
// "ours" are sent by `bowmark serve` alone.
package hosted

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// ServerHeader is set on every answer of `bowmark serve`, to its version.
const ServerHeader = "X-Bowmark-Serve"

// Status says how a run or a call ended. Other values may come.
type Status string

// The statuses. A call in a session is never partial.
const (
	OK        Status = "ok"
	Partial   Status = "partial"
	Failed    Status = "error"
	NeedsUser Status = "needs_user"
)

// Outcome is what the envelopes of runs and of session calls have in common.
type Outcome struct {
	OK     bool            `json:"ok" doc:"true for ok and for partial; read status first"`
	Status Status          `json:"status" enum:"ok,partial,error,needs_user"`
	Result json.RawMessage `json:"result"`
	Logs   []string        `json:"logs"`
	Error  *string         `json:"error"`
	Code   fault.Code      `json:"code,omitempty"`
	Ms     float64         `json:"ms"`
	Trace  []Step          `json:"trace"`
	Needs  []Need          `json:"needs,omitempty"`
	Meta   *Meta           `json:"meta,omitempty"`

	// ErrorDetail and Warnings are ours: the error and the calls' warnings as data.
	ErrorDetail *ErrorDetail `json:"errorDetail,omitempty"`
	Warnings    []Warning    `json:"warnings,omitempty"`
}

// Run is the answer to a script.
type Run struct {
	Outcome
	RunID      string      `json:"runId,omitempty"`
	Incomplete *Incomplete `json:"incomplete,omitempty"`
	Notes      []Notes     `json:"notes,omitempty"`
}

// Call is the answer to a call in a session.
type Call struct {
	Outcome
	Notes []string `json:"notes,omitempty"`
}

// Incomplete says what is missing from a run's result.
type Incomplete struct {
	Summary   string     `json:"summary"`
	Failures  []Failure  `json:"failures" doc:"calls that failed, even if the script caught the error"`
	Degraded  []Degraded `json:"degraded" doc:"calls that answered with warnings"`
	AllFailed bool       `json:"allFailed,omitempty" doc:"every call failed, so the result holds no real data"`
	// Answered is ours: where time ran out, the calls that had answered.
	Answered []Answered `json:"answered,omitempty" doc:"where time ran out, the calls that had answered"`
	// CutOff is hosted Bowmark's sign that a limit ended the run, whose result is
	// then null. We answer with an error instead.
	CutOff *CutOff `json:"cutOff,omitempty"`
}

// Answered is a call of a script, with its result.
type Answered struct {
	Path   string            `json:"path"`
	Args   []json.RawMessage `json:"args"`
	Result json.RawMessage   `json:"result"`
}

// CutOff names the limit that ended a run: "time" or "memory".
type CutOff struct {
	By string `json:"by"`
}

// Failure is a call that failed. Of hosted Bowmark's, only Fixable is known.
type Failure struct {
	Path string `json:"path"`
	ErrorDetail
}

// Degraded is a call that answered with warnings.
type Degraded struct {
	Path     string   `json:"path"`
	Warnings []string `json:"warnings"`
}

// Notes are remarks on a call that do not make the run partial.
type Notes struct {
	Path  string   `json:"path"`
	Notes []string `json:"notes"`
}

// Warning is a call's warning as data.
type Warning struct {
	Path    string     `json:"path"`
	Site    string     `json:"site,omitempty"`
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
}

// Step is one entry of a trace.
type Step struct {
	Kind       string  `json:"kind" enum:"capability,provider"`
	Capability string  `json:"capability" doc:"empty for a provider that was called directly"`
	Method     string  `json:"method,omitempty"`
	Provider   string  `json:"provider,omitempty"`
	Fn         string  `json:"fn,omitempty"`
	Results    int     `json:"results"`
	Status     string  `json:"status"`
	Ms         float64 `json:"ms"`

	// The rest is ours.
	Path   string       `json:"path,omitempty"`
	Parent string       `json:"parent,omitempty"`
	Rung   int          `json:"rung,omitempty"`
	Shared bool         `json:"shared,omitempty"`
	Error  *ErrorDetail `json:"errorDetail,omitempty"`
}

// Need is a site that wants a person.
type Need struct {
	Capability    string `json:"capability"`
	Provider      string `json:"provider"`
	ProviderTitle string `json:"providerTitle"`
	Kind          string `json:"kind"`
	DiscoveredBy  string `json:"discoveredBy"`

	// The rest is ours, and is as in bowmark.Need.
	URL     string   `json:"url,omitempty"`
	Origins []string `json:"origins,omitempty"`
	Login   string   `json:"login,omitempty"`
}

// Meta holds what a caller needs in order to go on.
type Meta struct {
	Handoff         *Handoff         `json:"handoff,omitempty"`
	AccountRequired *AccountRequired `json:"accountRequired,omitempty"`
	Concurrency     *Concurrency     `json:"concurrency,omitempty"`
}

// Handoff is a single-use link at which a person signs in.
type Handoff struct {
	Ref       string `json:"ref"`
	URL       string `json:"url"`
	ExpiresAt string `json:"expiresAt"`
}

// AccountRequired comes with a 401.
type AccountRequired struct {
	KeysURL     string `json:"keysUrl,omitempty"`
	KeyRejected bool   `json:"keyRejected"`
}

// Concurrency comes with a 429.
type Concurrency struct {
	RetryAfterSeconds float64 `json:"retryAfterSeconds"`
}

// ErrorDetail is a [fault.Error] on the wire.
type ErrorDetail struct {
	Code         fault.Code `json:"code"`
	Site         string     `json:"site,omitempty"`
	Field        string     `json:"field,omitempty"`
	Message      string     `json:"message"`
	Fixable      bool       `json:"fixable" doc:"a changed argument would mend the call"`
	Retryable    bool       `json:"retryable"`
	RetryAfterMs int64      `json:"retryAfterMs,omitempty"`
	Line         int        `json:"line,omitempty" doc:"the script's own line"`
}

// DetailOf returns e as the wire has it, or nil for nil.
func DetailOf(e *fault.Error) *ErrorDetail {
	if e == nil {
		return nil
	}
	return &ErrorDetail{
		Code: e.Code, Site: e.Site, Field: e.Field, Message: e.Message,
		Fixable: e.Fixable, Retryable: e.Retryable, RetryAfterMs: e.RetryAfter.Milliseconds(),
	}
}

// Err is the reverse of [DetailOf].
func (d *ErrorDetail) Err() *fault.Error {
	if d == nil {
		return nil
	}
	return &fault.Error{
		Code: d.Code, Site: d.Site, Field: d.Field, Message: d.Message,
		Fixable: d.Fixable, Retryable: d.Retryable, RetryAfter: time.Duration(d.RetryAfterMs) * time.Millisecond,
	}
}

// Success returns the outcome of work that gave result.
func Success(result json.RawMessage) Outcome {
	return Outcome{OK: true, Status: OK, Result: result, Logs: []string{}, Trace: []Step{}}
}

// Refusal returns the outcome of work that failed with err.
func Refusal(err error) Outcome {
	e := fault.From(err)
	out := Outcome{Status: Failed, Logs: []string{}, Trace: []Step{}, Error: new(e.Error()), Code: e.Code, ErrorDetail: DetailOf(e)}
	if e.Code == fault.NeedsUser {
		out.Status = NeedsUser
	}
	return out
}

// The bodies of requests, and of the answers that are not envelopes.
type (
	// RunRequest is the body of POST /v1/run.
	RunRequest struct {
		Script string `json:"script" doc:"the body of an async JavaScript function"`
	}
	// CallRequest is the body of POST /v1/session/{id}/call.
	CallRequest struct {
		Path []string          `json:"path" doc:"such as [\"flights\", \"search\"]"`
		Args []json.RawMessage `json:"args,omitzero" doc:"one value for each position"`
	}
	// Opened answers POST /v1/session.
	Opened struct {
		SessionID string `json:"sessionId"`
		ExpiresAt string `json:"expiresAt" doc:"when it ends if it is not used"`
	}
	// Closed answers POST /v1/session/{id}/close.
	Closed struct {
		OK    bool    `json:"ok"`
		Calls int     `json:"calls"`
		Ms    float64 `json:"ms"`
	}
	// Library answers GET /v1/library.
	Library struct {
		Library string   `json:"library" doc:"Markdown"`
		Query   string   `json:"query"`
		Queries []string `json:"queries"`
	}
)

// decode is json.Unmarshal, but leaves out a field that has an unexpected type.
func decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && e.Field != "" {
		return nil
	}
	return err
}
