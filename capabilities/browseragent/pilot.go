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

// pilot has the model work on a task. Only one goroutine has it at a time.
type pilot struct {
	*task
	schema *jsonschema.Resolved // of the result, or nil
	fence  string               // marks what came from a page, which cannot guess it

	messages []chat.Message
	// Only the latest page is kept, and it follows the message at pageAt.
	page   string
	pageAt int
	told   []string // what the user said during this step
	events []string // what else the model should know of it

	stepsLeft int
	clock     *time.Timer
}

func newPilot(t *task, schema *jsonschema.Resolved) *pilot {
	p := &pilot{task: t, schema: schema, fence: "page-" + rand.Text()[:10]}
	prompt := fmt.Sprintf(instructions, p.fence, strings.Join(t.gate.hosts.names(), ", "), t.client.Now().Format("Monday, "+time.DateOnly))
	if schema != nil {
		prompt += "\nThe result that you give to finish must be JSON that fits this schema: " + string(t.req.OutputSchema)
	}
	if len(t.req.Inputs) > 0 {
		prompt += fmt.Sprintf("\nThe task's inputs, by name: %q", t.req.Inputs)
	}
	p.messages = []chat.Message{{Role: chat.System, Content: prompt}}
	return p
}

// fly works until the task is finished, has failed or is closed.
func (p *pilot) fly() {
	for !p.conclude(p.work()) { //nolint:revive // the condition does the work
	}
}

func (p *pilot) work() (result string, err error) {
	ctx, cancel := context.WithCancelCause(p.client.Bind(p.life))
	defer cancel(nil)
	p.clock = time.AfterFunc(p.agent.MaxTime, func() {
		cancel(fault.New(timeLimit, "the task was not finished in %s; send a message to go on, or stop it", p.agent.MaxTime))
	})
	defer p.clock.Stop()
	defer func() {
		if v := recover(); v != nil {
			err = fault.New(fault.Internal, "the agent or its model panicked: %v", v)
		}
	}()
	for p.renew(); p.stepsLeft > 0; {
		p.stepsLeft--
		finished, err := p.step(ctx)
		switch {
		case finished != nil:
			return *finished, nil
		case ctx.Err() != nil:
			return "", context.Cause(ctx)
		case err != nil:
			return "", err
		}
	}
	return "", fault.New(stepLimit, "the task was not finished in %d steps; send a message to go on, or stop it", p.agent.MaxSteps)
}

// renew starts the limits afresh, as each message from the user does.
func (p *pilot) renew() {
	p.stepsLeft = p.agent.MaxSteps
	p.clock.Reset(p.agent.MaxTime)
}

// step asks the model once and does what it says. finished is its result, if it has one.
func (p *pilot) step(ctx context.Context) (finished *string, err error) {
	thought, interrupt := context.WithCancel(ctx)
	defer interrupt()
	if unread := slices.Concat(p.told, p.readInbox(interrupt)); len(unread) > 0 {
		p.add(chat.Message{Role: chat.User, Content: strings.Join(unread, "\n\n")})
		p.told = nil
		p.renew()
		p.stepsLeft--
	}
	reply, err := p.think(thought)
	if thought.Err() != nil {
		p.stepsLeft++ // it was interrupted, or the caller sees why not
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	calls := slices.Clone(reply.Calls)
	p.add(chat.Message{Role: chat.Assistant, Content: reply.Content, Calls: calls, Raw: reply.Raw})
	if text := strings.TrimSpace(reply.Content); text != "" {
		p.note(thinking, response.Clip(text, maxThought))
	}
	if len(calls) == 0 {
		p.add(chat.Message{Role: chat.User, Content: "Call a tool: finish if the task is done, ask if you need me, give_up if it cannot be done."})
		return nil, nil
	}
	finished, err = p.use(ctx, calls[0])
	if finished == nil && err == nil {
		err = p.look(ctx)
	}
	outcome := slices.Concat(p.events, p.gate.takeNotes())
	p.add(chat.Message{Role: chat.ToolResult, CallID: calls[0].ID, Content: strings.Join(outcome, "\n")})
	p.events, p.pageAt = nil, len(p.messages)-1
	for _, call := range calls[1:] { // the model is shown each page before it acts again
		p.add(chat.Message{Role: chat.ToolResult, CallID: call.ID, Content: "Not done: only the first call of a step is made."})
	}
	return finished, err
}

func (p *pilot) add(m chat.Message) { p.messages = append(p.messages, m) }

// tell adds to the outcome of the tool that is being used.
func (p *pilot) tell(format string, args ...any) {
	p.events = append(p.events, fmt.Sprintf(format, args...))
}

// quote marks text that a page wrote, or had a hand in.
func (p *pilot) quote(text string) string {
	return fmt.Sprintf("<%s>\n%s\n</%[1]s>", p.fence, strings.ReplaceAll(text, p.fence, ""))
}

// conversation is all that the model is ever given, so secrets are removed here.
func (p *pilot) conversation() chat.Request {
	messages := slices.Clone(p.messages)
	if p.page != "" {
		messages[p.pageAt].Content += "\n" + p.quote(p.page)
	}
	for i := range messages[1:] {
		messages[i+1].Content = p.guard.Redact(messages[i+1].Content)
	}
	return chat.Request{Messages: messages, Tools: tools()}
}

func (p *pilot) think(ctx context.Context) (*chat.Reply, error) {
	for try := 1; ; try++ {
		reply, err := p.agent.Model.Chat(ctx, p.conversation())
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
