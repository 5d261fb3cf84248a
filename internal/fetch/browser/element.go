package browser

import (
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

var reference = regexp.MustCompile(`^@e\d+$`)

// What an element must be before it is acted on.
const (
	present  = "present"
	usable   = "usable"   // visible and enabled
	hittable = "hittable" // usable, in view and not covered
)

// find returns target if the frame has it in the given state. If the frame has it
// in another, it says what stands in the way.
func (f frame) find(target, state string) (el *rod.Element, obstacle string, err error) {
	found, err := f.run(libraryCall("locate", target, state).ByObject())
	switch {
	case err != nil:
		return nil, "", err
	case found.ObjectID == "":
		return nil, found.Value.Str(), nil
	}
	el, err = f.ElementFromObject(found)
	return el, "", err
}

// withElement waits until a frame has target in the given state, and calls do on
// it. It starts again if the page replaces the element first.
func (t *Tab) withElement(ctx context.Context, target, state string, do func(frame, *rod.Element) error) error {
	why := "nothing matches it"
	err := t.poll(ctx, func() (bool, error) {
		gone := reference.MatchString(target)
		for i, f := range t.page().frames(ctx) {
			el, obstacle, err := f.find(target, state)
			switch {
			case err != nil && i == 0 && !refused(err):
				return false, err
			case el != nil:
				err = do(f, el)
				f.release(el.Object)
				if errors.Is(err, errReplaced) || errors.Is(err, &rod.ObjectNotFoundError{}) {
					return false, nil
				}
				return true, err
			case obstacle != "":
				why = obstacle
			}
			gone = gone && err == nil && obstacle == ""
		}
		if gone {
			return false, fault.Argument("target", "%s is not on this page any more; take a new snapshot", target)
		}
		return false, nil
	})
	if errors.Is(err, context.DeadlineExceeded) {
		e := fault.New(fault.Timeout, "waited in vain for %s: %s; check the target or allow more time", target, why)
		e.Err = ctx.Err()
		return e
	}
	return err
}

// onElement waits for target, and calls the library's function name on it.
func (t *Tab) onElement(ctx context.Context, target, state string, result any, name string, args ...any) error {
	return t.withElement(ctx, target, state, func(f frame, el *rod.Element) error {
		return f.call(result, name, append([]any{el.Object, target}, args...)...)
	})
}

// WaitFor waits until something matches target, in any frame or open shadow root.
// Here and in every action, a target is a CSS selector, a snapshot's reference, or "text=" and what it says.
func (t *Tab) WaitFor(ctx context.Context, target string) error {
	return t.withElement(ctx, target, present, func(frame, *rod.Element) error { return nil })
}

// Click waits until target can be clicked, and clicks it with the mouse. It does
// not wait for what follows: see [Tab.Settle].
//
// rod's Element.Click is not used whole: it takes an element's own shadow tree or
// label for something that covers it, and waits for ever on one that pulses.
func (t *Tab) Click(ctx context.Context, target string) error {
	return t.withElement(ctx, target, hittable, func(f frame, el *rod.Element) error {
		at, err := restingPoint(ctx, f, el)
		if refused(err) {
			return errReplaced
		} else if err != nil {
			return err
		}
		t.act()
		return f.target.input(ctx, 0, func(page *rod.Page) error {
			if err := page.Mouse.MoveTo(*at); err != nil || ctx.Err() != nil {
				return errors.Join(err, ctx.Err())
			}
			return page.Mouse.Click(proto.InputMouseButtonLeft, 1)
		})
	})
}

// restingPoint gives an element that moves a second to stop, and returns its
// middle in the coordinates of its frame's process.
func restingPoint(ctx context.Context, f frame, el *rod.Element) (*proto.Point, error) {
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = el.Context(brief).WaitStable(35 * time.Millisecond) // the next call meets any other error again
	var obstacle string
	if err := f.call(&obstacle, "covering", el.Object); err != nil {
		return nil, err
	}
	shape, err := el.Shape()
	if err != nil {
		return nil, err
	}
	if at := shape.OnePointInside(); at != nil && obstacle == "" {
		return at, nil
	}
	return nil, errReplaced
}

// act notes that popups and dialogs may be the result of our input from here on.
func (t *Tab) act() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.acted = true
}
