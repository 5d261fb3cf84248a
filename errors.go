package bowmark

import (
	"bytes"
	"encoding/json"

	"github.com/bowmark/bowmark/reach/fault"
)

// Error is the type of every error that a function returns:
//
//	if e, ok := errors.AsType[*bowmark.Error](err); ok && e.Fixable { ... }
//
// Its fields are Code; Site and Field, the site or the argument at fault;
// Message, which says what to do next; Fixable, if a changed argument would
// mend the call; Retryable and RetryAfter; and Err, the cause, through which
// [errors.Is] sees [context.Canceled]. Package fault makes them.
type Error = fault.Error

// Code says what kind of failure an [Error] or a [Warning] is. More codes may
// be added, so a switch on one needs a default.
type Code = fault.Code

// The codes of errors. A warning about a dropped site has its error's code.
const (
	CodeBadArgument      = fault.BadArgument      // "bad_argument": the request is wrong; Field names the part
	CodeNotFound         = fault.NotFound         // "not_found": the site says that the thing does not exist
	CodeBlocked          = fault.Blocked          // "blocked": a bot wall or a refusal
	CodeRateLimited      = fault.RateLimited      // "rate_limited": the site, or our own pacing, says to slow down
	CodeTimeout          = fault.Timeout          // "timeout": the deadline came first
	CodeCanceled         = fault.Canceled         // "canceled": the caller gave up
	CodeUnreachable      = fault.Unreachable      // "unreachable": no connection, a cut-off answer or a server error
	CodeSiteChanged      = fault.SiteChanged      // "site_changed": the answer has a shape that we do not know
	CodeTooLarge         = fault.TooLarge         // "too_large": a stated limit was passed
	CodeForbiddenAddress = fault.ForbiddenAddress // "forbidden_address": the address guard refused the URL
	CodeNoBrowser        = fault.NoBrowser        // "no_browser": a browser is needed and there is none
	CodeNeedsUser        = fault.NeedsUser        // "needs_user": a person must sign in or solve a puzzle
	CodeInputRequired    = fault.InputRequired    // "input_required": the run needs a choice before it can go on
	CodeOutcomeUnknown   = fault.OutcomeUnknown   // "outcome_unknown": a write was sent and its answer was lost
	CodeAllFailed        = fault.AllFailed        // "all_failed": no site of a capability answered
	CodeUnknownFunction  = fault.UnknownFunction  // "unknown_function": the library has no such path
	CodeUnsupported      = fault.Unsupported      // "unsupported": the site or the client cannot do this
	CodeClosed           = fault.Closed           // "closed": the client or the session is closed
	CodeNoClient         = fault.NoClient         // "no_client": no client is bound and the default is switched off
	CodeNoSession        = fault.NoSession        // "no_session": a stateful function was called outside a session
	CodeCoolingDown      = fault.CoolingDown      // "cooling_down": the site kept failing and is being rested
	CodeInternal         = fault.Internal         // "internal": a panic, or another bug in a function
	CodeUnknown          = fault.Unknown          // "unknown": the cause was not given in a form that we can class
)

// The codes that only warnings have.
const (
	CodeIncomplete = fault.Incomplete // "incomplete": the answer is known to be thin or was cut short
	CodeNotApplied = fault.NotApplied // "not_applied": a request field could not be honoured
	CodeCaveat     = fault.Caveat     // "caveat": the answer is whole, but easy to misread
)

// CodeOf returns the code of err, or "" for nil.
func CodeOf(err error) Code { return fault.CodeOf(err) }

// Warning tells what is missing from an answer: a site that was dropped, or an
// answer known to be thin. In JSON it is one string.
type Warning struct {
	// Site is the provider that the warning is about, if there is one.
	Site    string
	Code    Code
	Message string
}

// String returns "site: message".
func (w Warning) String() string {
	if w.Site == "" {
		return w.Message
	}
	return w.Site + ": " + w.Message
}

// MarshalJSON writes the warning's String.
func (w Warning) MarshalJSON() ([]byte, error) { return json.Marshal(w.String()) }

// UnmarshalJSON reads a [WarningRecord], or a string into Message. A string's code is [CodeUnknown].
func (w *Warning) UnmarshalJSON(data []byte) error {
	*w = Warning{Code: CodeUnknown}
	if bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*WarningRecord)(w))
	}
	return json.Unmarshal(data, &w.Message)
}

// WarningRecord is a [Warning] whose JSON is an object, for your own storage. Each converts to the other, and a Warning
// reads a record's JSON, so a result that was stored with records decodes into its own type.
type WarningRecord struct {
	Site    string `json:"site,omitempty"`
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// WarningRecords converts warnings.
func WarningRecords(warnings []Warning) []WarningRecord {
	records := make([]WarningRecord, len(warnings))
	for i, w := range warnings {
		records[i] = WarningRecord(w)
	}
	return records
}
