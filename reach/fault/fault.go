// Package fault holds the one error type that every bowmark package returns.
//
// Callers know it as bowmark.Error. It lives here, below everything else, so
// that reach and the core can share it; providers import it to make errors.
package fault

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Code says what kind of failure an [Error] or a warning is. More codes may be
// added, so a switch on one needs a default.
type Code string

// The codes of errors.
const (
	BadArgument      Code = "bad_argument"      // the request is wrong; Field names the part
	NotFound         Code = "not_found"         // the site says that the thing does not exist
	Blocked          Code = "blocked"           // a bot wall or a refusal
	RateLimited      Code = "rate_limited"      // the site, or our own pacing, says to slow down
	Timeout          Code = "timeout"           // the deadline came first
	Canceled         Code = "canceled"          // the caller gave up
	Unreachable      Code = "unreachable"       // no connection, a cut-off answer or a server error
	SiteChanged      Code = "site_changed"      // the answer has a shape that we do not know
	TooLarge         Code = "too_large"         // a stated limit was passed
	ForbiddenAddress Code = "forbidden_address" // the address guard refused the URL
	NoBrowser        Code = "no_browser"        // a browser is needed and there is none
	NeedsUser        Code = "needs_user"        // a person must sign in or solve a puzzle
	InputRequired    Code = "input_required"    // the run needs a choice before it can go on
	OutcomeUnknown   Code = "outcome_unknown"   // a write was sent and its answer was lost
	AllFailed        Code = "all_failed"        // no site of a capability answered
	UnknownFunction  Code = "unknown_function"  // the library has no such path
	Unsupported      Code = "unsupported"       // the site or the client cannot do this
	Closed           Code = "closed"            // the client or the session is closed
	NoClient         Code = "no_client"         // no client is bound and the default is switched off
	NoSession        Code = "no_session"        // a stateful function was called outside a session
	CoolingDown      Code = "cooling_down"      // the site kept failing and is being rested
	Internal         Code = "internal"          // a panic, or another bug in a function
	Unknown          Code = "unknown"           // the cause was not given in a form that we can class
)

// The codes that only warnings have.
const (
	Incomplete Code = "incomplete"  // the answer is known to be thin or was cut short
	NotApplied Code = "not_applied" // a request field could not be honoured
	Caveat     Code = "caveat"      // the answer is whole, but easy to misread
)

// Error is a failure with what the caller needs in order to act on it.
type Error struct {
	Code Code
	// Site is the provider or host that failed, if one did.
	Site string
	// Field is the wire name of the argument at fault, if one is.
	Field string
	// Message says what happened and what to do next.
	Message string
	// Fixable reports that a changed argument would mend the call.
	Fixable bool
	// Retryable reports that the same call may succeed later: after
	// RetryAfter, when that is not zero.
	Retryable  bool
	RetryAfter time.Duration
	// Err is the cause, if there is one. [errors.Is] and [errors.As] see it.
	Err error
}

// Error returns the site, the code and the message.
func (e *Error) Error() string {
	if e.Site == "" {
		return fmt.Sprintf("%s: %s", e.Code, e.Message)
	}
	return fmt.Sprintf("%s: %s: %s", e.Site, e.Code, e.Message)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// New formats a message as [fmt.Errorf] does, so that %w sets the cause.
// Fixable and Retryable get the values that are usual for the code.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{
		Code:      code,
		Message:   err.Error(),
		Fixable:   code == BadArgument || code == UnknownFunction,
		Retryable: code == RateLimited || code == Timeout || code == Unreachable || code == CoolingDown,
		Err:       errors.Unwrap(err),
	}
}

// Argument returns a fixable [BadArgument] error. The message follows the
// field's name and should give the accepted form.
func Argument(field, format string, args ...any) *Error {
	e := New(BadArgument, format, args...)
	e.Field, e.Message = field, field+": "+e.Message
	return e
}

// Changed returns a [SiteChanged] error. The message says what was expected in
// an answer and not found there.
func Changed(format string, args ...any) *Error {
	e := New(SiteChanged, format, args...)
	e.Message = "the answer is not in the known form (" + e.Message + "); the site may have changed, so update or report it"
	return e
}

// From returns err as an [Error] that the caller may change: a copy of the one
// in its chain, or else a new one with err as its cause. It returns nil for nil.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*Error](err); ok {
		clone := *e
		if err != error(e) { //nolint:errorlint // identity is the question: was e wrapped?
			clone.Err = err
		}
		return &clone
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "no answer in time (%w); allow more time or try again", err)
	case errors.Is(err, context.Canceled):
		return New(Canceled, "%w", err)
	}
	return New(Unknown, "%w", err)
}

// CodeOf returns the code that [From] gives err, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return From(err).Code
}
