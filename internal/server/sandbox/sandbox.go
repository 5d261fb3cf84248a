// Package sandbox runs untrusted JavaScript in QuickJS, in a child process.
//
// A goroutine cannot be killed and some built-ins ignore QuickJS's interrupt,
// so only a process gives a hard clock. The child is this same program, started
// again with an empty environment; [Main] is what turns it into the engine. Its
// one way out is a pipe to the parent, which enforces the limits and makes the
// calls.
package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// Limits bound one run. A zero field takes its default.
type Limits struct {
	// Time is the wall-clock time of the run, its calls included: 90 s.
	Time time.Duration
	// Memory is the size of the script's heap in bytes: 1024 MB.
	Memory int
	// Calls is how many library calls the script may make: 1000.
	Calls int
	// Logs is the size of everything logged, in bytes: 256 KB.
	Logs int
	// Result is the size of the returned JSON in bytes: 8 MB. The arguments
	// of all the script's calls together have the same allowance.
	Result int
}

// WithDefaults returns l with its unset fields filled in.
func (l Limits) WithDefaults() Limits {
	return Limits{
		Time:   cmp.Or(max(l.Time, 0), 90*time.Second),
		Memory: cmp.Or(max(l.Memory, 0), 1024<<20),
		Calls:  cmp.Or(max(l.Calls, 0), 1000),
		Logs:   cmp.Or(max(l.Logs, 0), 256<<10),
		Result: cmp.Or(max(l.Result, 0), 8<<20),
	}
}

// Limit names one of the [Limits].
type Limit string

// The limits that can end a run.
const (
	LimitTime   Limit = "time"
	LimitMemory Limit = "memory"
	LimitCalls  Limit = "calls"
	LimitLogs   Limit = "logs"
	LimitResult Limit = "result"
)

// Host answers a script's bowmark.a.b(x, y): path is ["a", "b"], and args has
// one JSON value a position. Calls run concurrently, and ctx ends with the run.
type Host func(ctx context.Context, path []string, args []json.RawMessage) (json.RawMessage, error)

// Outcome is how a run ended.
type Outcome struct {
	// Value is what the script returned, or nil if Err is set.
	Value json.RawMessage
	// Logs are the lines that it logged, however it ended.
	Logs []string
	// Notes say where the script may not have done what its author meant.
	Notes []string
	// Err says why there is no value. When the script let a call's error
	// through, Err has that error's code and wraps it.
	Err *fault.Error
	// Line is the script's own line at which it failed, or 0 if unknown.
	Line int
	// Limit is the limit that ended the run, if one did.
	Limit Limit
}
