package browser

import (
	"context"
	"errors"
	"regexp"

	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

var reference = regexp.MustCompile(`^@e\d+$`)

// What an element must be before it is acted on.
const (
	present  = "present"
	usable   = "usable"   // visible and enabled
	hittable = "hittable" // usable, in view, at rest and not covered
)

// locate waits until a frame has target in the given state. That frame's library
// then holds the element, for calls that name the same target.
func (t *Tab) locate(ctx context.Context, target, state string) (frame, error) {
	var found frame
	why := "nothing matches it"
	err := t.root.with(ctx).poll(func() (bool, error) {
		page := t.page()
		matched, unsure := false, false
		for i, f := range page.frames(ctx) {
			var got struct {
				Found    bool
				Obstacle string
			}
			switch err := f.call(&got, "locate", target, state); {
			case err != nil && i == 0 && !refused(err):
				return false, err
			case err != nil:
				unsure = true
			case got.Found && got.Obstacle == "":
				found = f
				return true, nil
			case got.Found:
				matched, why = true, got.Obstacle
			}
		}
		if reference.MatchString(target) && !matched && !unsure {
			return false, fault.Argument("target", "%s is not on this page any more; take a new snapshot", target)
		}
		return false, nil
	})
	if errors.Is(err, context.DeadlineExceeded) {
		e := fault.New(fault.Timeout, "waited in vain for %s: %s; check the target or allow more time", target, why)
		e.Err = ctx.Err()
		return found, e
	}
	return found, err
}

// WaitFor waits until something matches target, in any frame or open shadow root.
// Here and in every action, a target is a CSS selector or a snapshot's reference.
func (t *Tab) WaitFor(ctx context.Context, target string) error {
	_, err := t.locate(ctx, target, present)
	return err
}

// Click waits until target can be clicked, and clicks it with the mouse. It does
// not wait for what follows: see [Tab.Settle].
func (t *Tab) Click(ctx context.Context, target string) error {
	var at struct{ X, Y float64 }
	var f frame
	err := t.root.with(ctx).poll(func() (_ bool, err error) {
		if f, err = t.locate(ctx, target, hittable); err == nil {
			at.X, at.Y, err = f.centre(target)
		}
		return err == nil, lasting(err)
	})
	if err != nil {
		return err
	}
	t.act()
	move := proto.InputDispatchMouseEvent{Type: proto.InputDispatchMouseEventTypeMouseMoved, X: at.X, Y: at.Y}
	press := move
	press.Type, press.Button, press.ClickCount = proto.InputDispatchMouseEventTypeMousePressed, proto.InputMouseButtonLeft, 1
	release := press
	release.Type = proto.InputDispatchMouseEventTypeMouseReleased
	return f.input(move, press, release)
}

// centre returns the middle of the located element, in the coordinates of the
// frame's process.
func (f frame) centre(target string) (x, y float64, err error) {
	element, err := f.run(false, "located", target)
	if err != nil {
		return 0, 0, err
	}
	defer func() { _ = proto.RuntimeReleaseObject{ObjectID: element.ObjectID}.Call(f.session) }() // else it goes with the document
	res, err := proto.DOMGetContentQuads{ObjectID: element.ObjectID}.Call(f.session)
	if err != nil {
		return 0, 0, err
	}
	for _, quad := range res.Quads {
		if quad.Area() != 0 {
			return quad.Center().X, quad.Center().Y, nil
		}
	}
	return 0, 0, &refusal{"the element has no area"}
}

// input sends events one by one. A page that closes itself in answer to them
// never acknowledges the last.
func (s session) input(events ...proto.Request) error {
	if err := s.err(); err != nil {
		return err
	}
	for _, event := range events {
		if _, err := s.send(event.ProtoReq(), event)(); err != nil {
			if cause := context.Cause(s.life); errors.Is(cause, errTargetClosed) || errors.Is(cause, errWindowClosed) {
				return nil
			}
			return err
		}
	}
	return nil
}

// act notes that popups and dialogs may now be the result of our input.
func (t *Tab) act() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.acted = true
}
