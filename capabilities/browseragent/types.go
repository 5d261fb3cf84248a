package browseragent

import (
	"encoding/json"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
)

// State says how a task stands.
type State string

// The states of a task. In the first four it holds a page, and takes messages.
const (
	Running    State = "running"
	NeedsInput State = "needs_input" // it has a Question
	Idle       State = "idle"        // it has finished, and has a Result
	Failed     State = "failed"      // it has an Error
	Stopped    State = "stopped"     // by [Stop]
	Closed     State = "closed"      // it was left unused, or its client was closed
)

func (s State) open() bool { return s != Stopped && s != Closed }

// StartRequest describes a task. Only Task is required.
type StartRequest struct {
	Task string `json:"task" doc:"what to do, in plain language, naming the site; never put a password here"`
	// AllowedHosts are the only hosts that the browser may reach, each with its
	// subdomains and perhaps a port; "*" is any. [Config.AllowedHosts] applies too.
	// With neither, they are the hosts that Task names.
	AllowedHosts []string        `json:"allowedHosts,omitempty" hosted:"no" doc:"the only hosts that the browser may reach, with their subdomains, or * for any; by default those named in the task"` //nolint:lll // a tag cannot be wrapped
	OutputSchema json.RawMessage `json:"outputSchema,omitempty" doc:"a JSON Schema; the result is then JSON text that fits it"`
	// Name groups the recordings in [Config.Folder]. From the second on, they become learned.NAME.
	Name   string            `json:"name,omitempty" hosted:"no" doc:"two finished tasks of one name, with different inputs, become the function learned.NAME"` //nolint:lll // a tag cannot be wrapped
	Inputs map[string]string `json:"inputs,omitempty" hosted:"no" doc:"by name, the values in the task that would differ the next time"`
	// Timeout bounds the wait for a browser, not the task. The default is 55 s.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"how long to wait for a browser"`

	// These are hosted Bowmark's. In process, each gives a warning.
	Backend      string  `json:"backend,omitempty" enum:"auto,jev,browser_use" doc:"hosted Bowmark only"`
	Model        string  `json:"model,omitempty" doc:"hosted Bowmark only"`
	MaxCostUSD   float64 `json:"maxCostUsd,omitempty" doc:"hosted Bowmark only"`
	ProxyCountry string  `json:"proxyCountry,omitempty" doc:"hosted Bowmark only"`
}

// StartResult is a task that has begun.
type StartResult struct {
	ID     string `json:"id"`
	Status State  `json:"status" enum:"running,needs_input,idle,failed,stopped,closed"`
	// WatchURL shows the browser to whoever has it, and lets them drive during a takeover.
	WatchURL     string            `json:"watchUrl" doc:"shows the browser, and controls it in a takeover: keep it private"`
	Backend      string            `json:"backend"`
	Model        string            `json:"model"`
	AllowedHosts []string          `json:"allowedHosts,omitempty"`
	Warnings     []bowmark.Warning `json:"warnings"`
}

// StatusRequest asks after a task.
type StatusRequest struct {
	ID     string `json:"id"`
	Cursor string `json:"cursor,omitempty" doc:"an earlier status's, to get only the steps since"`
	// Wait is how long to wait for the task to leave [Running]: at most 45 s, and at most Timeout.
	Wait    time.Duration `json:"-" wire:"waitMs" doc:"how long to wait while it is running; at most 45000"`
	Timeout time.Duration `json:"-" wire:"timeoutMs"`
}

// StatusResult is how a task stands.
type StatusResult struct {
	ID       string    `json:"id"`
	Status   State     `json:"status" enum:"running,needs_input,idle,failed,stopped,closed"`
	Question *Question `json:"question"`
	// Result is the model's own account. Nothing has checked that it is true.
	Result *string `json:"result"`
	// Error begins with a code and a colon, such as "step_limit:".
	Error    *string           `json:"error"`
	Steps    []Step            `json:"steps"`
	Cursor   string            `json:"cursor"`
	Task     string            `json:"task"`
	Backend  string            `json:"backend"`
	Model    string            `json:"model"`
	Closed   bool              `json:"closed"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// The kinds of [Question].
const (
	Ask      = "question" // answer with [Send]
	Takeover = "takeover" // a person must act at the watch link, and then hand back there or with [Send]
)

// Question is what a task is waiting for.
type Question struct {
	Kind     string `json:"kind" enum:"question,takeover"`
	Question string `json:"question"`
	// Approval marks the question before a write, which the model can neither word
	// nor skip. The message "yes" lets the write go, and any other refuses it.
	Approval bool `json:"approval,omitempty" doc:"a write is held back; the message yes lets it go, and any other refuses it"`
}

// Step is one thing that a task asking, did or said.
type Step struct {
	At   time.Time `json:"at"`
	Kind string    `json:"kind" enum:"thinking,action,message"`
	Text string    `json:"text"`
}

// SendRequest is a message to a task. The model reads it, so it must hold no password.
type SendRequest struct {
	ID        string `json:"id"`
	Message   string `json:"message"`
	Interrupt bool   `json:"interrupt,omitempty" doc:"drop the step that the model is thinking of"`
	// Timeout is for hosted Bowmark. In process, [Send] does not wait.
	Timeout time.Duration `json:"-" wire:"timeoutMs"`
}

// SendResult is a task that has taken a message.
type SendResult struct {
	ID       string            `json:"id"`
	Status   State             `json:"status" enum:"running,needs_input,idle,failed,stopped,closed"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// StopRequest names the task to end.
type StopRequest struct {
	ID string `json:"id"`
}

// StopResult is a task that has ended. Only the call that ends an [Idle] task gets its recording.
type StopResult struct {
	ID     string `json:"id"`
	Status State  `json:"status" enum:"running,needs_input,idle,failed,stopped,closed"`
	// Recording is for [learned.Learn]. It holds the session's cookies.
	Recording *learned.Recording `json:"-"`
	// File is where the recording is kept in [Config.Folder].
	File     string            `json:"file,omitempty" doc:"where the recording is kept"`
	Learned  string            `json:"learned,omitempty" doc:"the function that now does the task with no model"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// ListRequest chooses tasks.
type ListRequest struct {
	// Open, if false, adds the latest tasks that have ended.
	Open *bool `json:"open,omitempty" doc:"only those that hold a browser; true by default"`
}

// ListResult holds a client's tasks.
type ListResult struct {
	Sessions []Session         `json:"sessions"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Session is one task in a list.
type Session struct {
	ID        string     `json:"id"`
	Status    State      `json:"status" enum:"running,needs_input,idle,failed,stopped,closed"`
	Task      string     `json:"task"`
	Backend   string     `json:"backend"`
	Model     string     `json:"model"`
	Question  *Question  `json:"question"`
	CreatedAt time.Time  `json:"createdAt"`
	ClosedAt  *time.Time `json:"closedAt"`
	HoldsSlot bool       `json:"holdsSlot"`
}

// WatchLinkRequest names the task to watch.
type WatchLinkRequest struct {
	ID string `json:"id"`
}

// WatchLinkResult holds a task's new link.
type WatchLinkResult struct {
	ID       string            `json:"id"`
	WatchURL string            `json:"watchUrl"`
	Warnings []bowmark.Warning `json:"warnings"`
}
