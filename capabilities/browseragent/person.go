package browseragent

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// maxShown bounds the address, and the body, of a write in a question.
const maxShown = 400

// askUser waits for the user, off the clock, and passes their answer to the model.
func (w *worker) askUser(ctx context.Context, q Question) (string, error) {
	w.clock.Stop()
	text, err := w.ask(ctx, q)
	if err != nil {
		return "", err
	}
	w.resetLimits()
	if !q.Approval || !isYes(text) {
		w.told = append(w.told, text)
	}
	return text, nil
}

func isYes(text string) bool { return strings.EqualFold(strings.Trim(text, " \t\r\n.!"), "yes") }

func (w *worker) approve(ctx context.Context, what string) (bool, error) {
	text, err := w.askUser(ctx,
		Question{Kind: Ask, Approval: true, Question: what + "\nAnswer \"yes\" to allow it. Any other answer refuses."})
	if isYes(text) {
		w.tell("The user approved a change.")
	} else {
		w.tell("The user refused a change, and it was not sent.")
	}
	return isYes(text), err
}

// runAsking runs op, and meanwhile asks the user about each write that is held: op
// may well be waiting for it.
func (w *worker) runAsking(ctx context.Context, op func(context.Context)) (asked bool, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		op(ctx)
	}()
	for over := false; !over && err == nil; {
		select {
		case <-done:
			over = true
		case <-w.gate.waiting:
		}
		if held := w.gate.takeHeld(); len(held) > 0 {
			var approved bool
			approved, err = w.approve(ctx, w.describe(held))
			w.gate.decide(held, approved)
			asked = true
		}
	}
	<-done // after an error, ctx has ended
	return asked, err
}

func (w *worker) describe(held []*write) string {
	show := func(text string) string { return response.Clip(w.guard.Redact(text), maxShown) }
	text := "The page is about to send what may be a purchase or another change:"
	for _, x := range held {
		text += fmt.Sprintf("\n%.10s %s", x.Method, show(x.URL))
		if len(x.RequestBody) > 0 {
			text += fmt.Sprintf(" with %q", show(string(x.RequestBody)))
		}
	}
	return text
}

// handOver lets a person drive, and then hides the session that they have made.
func (w *worker) handOver(ctx context.Context, reason string) error {
	_, err := w.askUser(ctx,
		Question{Kind: Takeover, Question: reason + "\nDo that at the watch link, and then hand back there or send any message."})
	if err != nil {
		return err
	}
	w.tell("You did nothing: the user had the browser, and has handed it back.")
	var failed error
	_, err = w.runAsking(ctx, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, actionWait)
		defer cancel()
		// What was typed last is reported only when its field is left.
		_, _ = w.session.Eval(ctx, "document.activeElement?.blur()") // a page that is being replaced has left it
		w.settle(ctx)
		cookies, err := w.session.Cookies(ctx)
		storage, _ := w.session.Storage(ctx) // not every page has any
		w.guard.BindSession(nil, cookies, storage)
		failed = err
	})
	if err != nil {
		return err
	}
	return failed
}

var secretField = regexp.MustCompile(
	`(?i)\b(cc[ -]?(number|csc)|card ?(number|no)|cv[cv]2?|t?otp|2fa|mfa|(security|verification|one.time) ?code)\b`)

// isSecret reports whether a field is for a password, a one-time code or a card.
func isSecret(el browser.Element) bool {
	return el.Password || har.IsPasswordName(el.Name) ||
		secretField.MatchString(strings.ReplaceAll(el.Name, "_", " ")+" | "+el.Autocomplete+" | "+el.Label)
}

// noteInput learns the secrets that a person types, so as to hide them.
func (t *task) noteInput(in browser.Input) {
	if in.Kind != "fill" || len(in.Values) == 0 || in.Values[0] == "" || !isSecret(in.Element) {
		return
	}
	t.guard.Bind([]string{in.Element.Origin}, in.Values[0])
	t.mu.Lock()
	defer t.mu.Unlock()
	t.typed = append(t.typed, in.Values[0])
}

// handedOver is called with the lock held.
func (t *task) handedOver() bool { return t.question != nil && t.question.Kind == Takeover }

// drive reports whether a person's input may reach the page. Writes go unasked
// only from their first input on, since the model can call for a takeover.
func (t *task) drive() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.handedOver() {
		t.gate.set(pass)
		t.idle.Reset(t.agent.MaxIdle)
	}
	return t.handedOver()
}

// handBack ends a takeover, and reports whether there was one.
func (t *task) handBack() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.handedOver() {
		return false
	}
	t.reply("I am done. Go on with the task.")
	return true
}
