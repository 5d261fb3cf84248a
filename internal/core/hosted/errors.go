package hosted

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// The codes of failures between a client and the service.
const (
	NoKey           fault.Code = "no_api_key"
	BadKey          fault.Code = "bad_key"
	PaymentRequired fault.Code = "payment_required"
	BadResponse     fault.Code = "bad_response"
	// ScriptError is a script that does not compile, throws or can never finish.
	ScriptError fault.Code = "script_error"
	// Conflict is a request that does not fit the state of a durable run.
	Conflict fault.Code = "conflict"
	// NoStore is a server whose database cannot be read or written.
	NoStore fault.Code = "store_unavailable"
)

// runOnly is hosted Bowmark's refusal of a function in a session.
const runOnly fault.Code = "rung_undeclared"

// ourCode returns our code for one of the service's.
func ourCode(code fault.Code) fault.Code {
	switch code {
	case "unknown_path":
		return fault.UnknownFunction
	case runOnly:
		return fault.Unsupported
	case "needs_login":
		return fault.NeedsUser
	case "reach_failed":
		return fault.Unreachable
	}
	return code
}

// refused returns the error of an answer whose HTTP status says that the service
// did not do the work. The status is judged before the envelope, because hosted
// Bowmark's 401 calls itself needs_user.
func refused(r *reply, o *Outcome) *fault.Error {
	said := r.excerpt()
	if o.Error != nil {
		said = *o.Error
	}
	switch r.status {
	case http.StatusUnauthorized:
		return fault.New(BadKey, "the service rejected the API key; check Hosted.Key or BOWMARK_API_KEY (it said: %s)", said)
	case http.StatusPaymentRequired:
		return fault.New(PaymentRequired,
			"the account has no credit left or has reached its cap; see its billing page (the service said: %s)", said)
	case http.StatusGone:
		return fault.New(fault.Closed, "the session has expired, and its cookies with it; open another")
	case http.StatusRequestEntityTooLarge:
		return fault.New(fault.TooLarge, "the request is too large for the service: %s", said)
	case http.StatusTooManyRequests:
		e := fault.New(fault.RateLimited, "the service is busy and ran nothing; try again shortly (it said: %s)", said)
		e.RetryAfter = r.retryAfter
		if o.Meta != nil && o.Meta.Concurrency != nil {
			e.RetryAfter = cmp.Or(time.Duration(o.Meta.Concurrency.RetryAfterSeconds*float64(time.Second)), e.RetryAfter)
		}
		return e
	}
	return nil
}

// Err returns the error of an outcome that has no result, or else nil.
func (o *Outcome) Err() *fault.Error {
	if o.Status == OK || o.Status == Partial || (o.OK && o.Status != Failed && o.Status != NeedsUser) {
		return nil
	}
	e := o.ErrorDetail.Err()
	if e == nil {
		message := "the service gave no reason"
		if o.Error != nil {
			message = *o.Error
		}
		code := ourCode(o.Code)
		switch {
		case o.Status == NeedsUser:
			code = fault.NeedsUser
		case strings.HasPrefix(message, "Refused before running:"):
			code = cmp.Or(code, fault.UnknownFunction)
		}
		e = fault.New(cmp.Or(code, fault.Unknown), "%s", message)
	}
	if e.Code == fault.NeedsUser && len(o.Needs) > 0 {
		e.Site = cmp.Or(e.Site, o.Needs[0].Provider)
	}
	if o.Meta != nil && o.Meta.Handoff != nil && !strings.Contains(e.Message, o.Meta.Handoff.URL) {
		e.Message += "; have the user open " + o.Meta.Handoff.URL + ", then send the same call again"
	}
	return e
}

// Err is [Outcome.Err], with what only a run's envelope tells.
func (r *Run) Err() *fault.Error {
	e := r.Outcome.Err()
	switch in := r.Incomplete; {
	case in == nil:
	case e == nil && in.CutOff != nil && in.CutOff.By == "memory":
		return fault.New(fault.TooLarge, "the run passed the service's memory limit: %s", in.Summary)
	case e == nil && in.CutOff != nil:
		return fault.New(fault.Timeout, "the run passed the service's time limit: %s", in.Summary)
	case e != nil && e.Code == fault.Unknown && len(in.Failures) == 1 && in.Failures[0].Fixable:
		e.Code, e.Fixable = fault.BadArgument, true
	}
	return e
}
