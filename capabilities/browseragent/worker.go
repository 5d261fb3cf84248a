package browseragent

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/bowmark/bowmark/capabilities/browseragent/chat"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// The codes that a task's error may begin with, beside the usual ones.
const (
	stepLimit        fault.Code = "step_limit"
	timeLimit        fault.Code = "time_limit"
	gaveUp           fault.Code = "gave_up"
	connectionFailed fault.Code = "connection_failed" // hosted Bowmark's for what is worth another try
)

const (
	modelTries = 3
	maxThought = 2000
)

// worker has the model work on a task. Only one goroutine has it at a time.
type worker struct {
	*task
	schema *jsonschema.Resolved // of the result, or nil
	marker string               // marks what came from a page, which cannot guess it

	messages []chat.Message
	// Only the latest page is kept, and it follows the message at pageAt.
	page   string
	pageAt int
	told   []string // what the user said during this step
	events []string // what else the model should know of it

	stepsLeft int
	clock     *time.Timer
}

func newWorker(t *task, schema *jsonschema.Resolved) *worker {
	w := &worker{task: t, schema: schema, marker: "page-" + rand.Text()[:10]}
	prompt := fmt.Sprintf(instructions, w.marker, strings.Join(t.gate.hosts.names(), ", "), t.client.Now().Format("Monday, "+time.DateOnly))
	if schema != nil {
		prompt += "\nThe result that you give to finish must be JSON that fits this schema: " + string(t.req.OutputSchema)
	}
	if len(t.req.Inputs) > 0 {
		prompt += fmt.Sprintf("\nThe task's inputs, by name: %q", t.req.Inputs)
	}
	w.messages = []chat.Message{{Role: chat.System, Content: prompt}}
	return w
}

// run works until the task is finished, has failed or is closed.
func (w *worker) run() {
	for concluded := false; !concluded; {
		concluded = w.conclude(w.work())
	}
}

func (w *worker) work() (result string, err error) {
	ctx, cancel := context.WithCancelCause(w.client.Bind(w.life))
	defer cancel(nil)
	w.clock = time.AfterFunc(w.agent.MaxTime, func() {
		cancel(fault.New(timeLimit, "the task was not finished in %s; send a message to go on, or stop it", w.agent.MaxTime))
	})
	defer w.clock.Stop()
	defer func() {
		if v := recover(); v != nil {
			err = fault.New(fault.Internal, "the agent or its model panicked: %v", v)
		}
	}()
	w.resetLimits()
	for w.stepsLeft > 0 {
		w.stepsLeft--
		finished, err := w.step(ctx)
		switch {
		case finished != nil:
			return *finished, nil
		case ctx.Err() != nil:
			return "", context.Cause(ctx)
		case err != nil:
			return "", err
		}
	}
	return "", fault.New(stepLimit, "the task was not finished in %d steps; send a message to go on, or stop it", w.agent.MaxSteps)
}

// resetLimits starts the limits afresh, as each message from the user does.
func (w *worker) resetLimits() {
	w.stepsLeft = w.agent.MaxSteps
	w.clock.Reset(w.agent.MaxTime)
}

// step asks the model once and does what it says. finished is its result, if it has one.
func (w *worker) step(ctx context.Context) (finished *string, err error) {
	asking, interrupt := context.WithCancel(ctx)
	defer interrupt()
	if unread := slices.Concat(w.told, w.readInbox(interrupt)); len(unread) > 0 {
		w.add(chat.Message{Role: chat.User, Content: strings.Join(unread, "\n\n")})
		w.told = nil
		w.resetLimits()
		w.stepsLeft--
	}
	reply, err := w.askModel(asking)
	if asking.Err() != nil {
		w.stepsLeft++ // it was interrupted, or the caller sees why not
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	calls := slices.Clone(reply.Calls)
	w.add(chat.Message{Role: chat.Assistant, Content: reply.Content, Calls: calls, Raw: reply.Raw})
	if text := strings.TrimSpace(reply.Content); text != "" {
		w.note(thinking, response.Clip(text, maxThought))
	}
	if len(calls) == 0 {
		w.add(chat.Message{Role: chat.User,
			Content: "Call a tool: finish if the task is done, ask if you need me, give_up if it cannot be done."})
		return nil, nil
	}
	finished, err = w.use(ctx, calls[0])
	if finished == nil && err == nil {
		err = w.look(ctx)
	}
	outcome := slices.Concat(w.events, w.gate.takeNotes())
	w.add(chat.Message{Role: chat.ToolResult, CallID: calls[0].ID, Content: strings.Join(outcome, "\n")})
	w.events, w.pageAt = nil, len(w.messages)-1
	for _, call := range calls[1:] { // the model is shown each page before it acts again
		w.add(chat.Message{Role: chat.ToolResult, CallID: call.ID, Content: "Not done: only the first call of a step is made."})
	}
	return finished, err
}

func (w *worker) add(m chat.Message) { w.messages = append(w.messages, m) }

// tell adds to the outcome of the tool that is being used.
func (w *worker) tell(format string, args ...any) {
	w.events = append(w.events, fmt.Sprintf(format, args...))
}

// quote marks text that a page wrote, or had a hand in.
func (w *worker) quote(text string) string {
	return fmt.Sprintf("<%s>\n%s\n</%[1]s>", w.marker, strings.ReplaceAll(text, w.marker, ""))
}

// conversation is all that the model is ever given, so secrets are removed here.
func (w *worker) conversation() chat.Request {
	messages := slices.Clone(w.messages)
	if w.page != "" {
		messages[w.pageAt].Content += "\n" + w.quote(w.page)
	}
	for i := range messages[1:] {
		messages[i+1].Content = w.guard.Redact(messages[i+1].Content)
	}
	return chat.Request{Messages: messages, Tools: tools()}
}

func (w *worker) askModel(ctx context.Context) (*chat.Reply, error) {
	for try := 1; ; try++ {
		reply, err := w.agent.Model.Chat(ctx, w.conversation())
		e := fault.From(err)
		switch {
		case e == nil && reply == nil:
			return nil, fault.New(fault.Internal, "the model returned neither a reply nor an error")
		case e == nil:
			return reply, nil
		case !e.Retryable:
			return nil, e
		case try == modelTries:
			return nil, fault.New(connectionFailed, "%s", e.Message)
		}
		select {
		case <-time.After(max(e.RetryAfter, time.Duration(try)*time.Second/2)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
