package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

// Modifiers are the keys that are held during an event.
type Modifiers int

// The modifier keys.
const (
	Alt     Modifiers = input.ModifierAlt
	Control Modifiers = input.ModifierControl
	Meta    Modifiers = input.ModifierMeta
	Shift   Modifiers = input.ModifierShift
)

var keyNames = map[string]input.Key{
	"enter": input.Enter, "tab": input.Tab, "space": input.Space, "escape": input.Escape, "esc": input.Escape,
	"backspace": input.Backspace, "delete": input.Delete, "insert": input.Insert, "capslock": input.CapsLock,
	"home": input.Home, "end": input.End, "pageup": input.PageUp, "pagedown": input.PageDown,
	"arrowup": input.ArrowUp, "arrowdown": input.ArrowDown, "arrowleft": input.ArrowLeft, "arrowright": input.ArrowRight,
	"alt": input.AltLeft, "shift": input.ShiftLeft,
	"control": input.ControlLeft, "ctrl": input.ControlLeft, "meta": input.MetaLeft, "cmd": input.MetaLeft,
	"f1": input.F1, "f2": input.F2, "f3": input.F3, "f4": input.F4, "f5": input.F5, "f6": input.F6,
	"f7": input.F7, "f8": input.F8, "f9": input.F9, "f10": input.F10, "f11": input.F11, "f12": input.F12,
}

// input lets send use the page's keyboard and mouse, with the modifiers held. Those
// of rod follow no context, so a send that outlasts ctx is left to finish alone.
func (tg *target) input(ctx context.Context, held Modifiers, send func(*rod.Page) error) error {
	select {
	case tg.inputTurn <- struct{}{}:
	case <-ctx.Done():
		return tg.err(ctx)
	}
	done := make(chan error, 1)
	go func() {
		defer func() { <-tg.inputTurn }()
		if err := cmp.Or(tg.err(ctx), tg.hold(held)); err != nil {
			done <- err
			return
		}
		err := send(tg.page.Context(ctx))
		if cause := context.Cause(tg.life); errors.Is(cause, errTargetClosed) || errors.Is(cause, errWindowClosed) {
			err = nil // a page that closes itself in answer to an event never acknowledges it
		}
		done <- asError(err)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return tg.err(ctx)
	}
}

// hold presses and releases modifier keys until just those that are wanted are down.
func (tg *target) hold(wanted Modifiers) (err error) {
	if wanted&Meta != 0 && !tg.tab.browser.onMac() {
		wanted = wanted&^Meta | Control
	}
	for _, key := range []input.Key{input.AltLeft, input.ControlLeft, input.MetaLeft, input.ShiftLeft} {
		if bit := Modifiers(key.Modifier()); wanted&bit == 0 {
			err = cmp.Or(err, tg.page.Keyboard.Release(key))
		} else if tg.held&bit == 0 {
			err = cmp.Or(err, tg.page.Keyboard.Press(key))
		}
	}
	tg.held = wanted
	return err
}

// KeyEvent is half of a key stroke, as a live view relays it.
type KeyEvent struct {
	// Key is a character or a name, as in the DOM's KeyboardEvent.key.
	Key       string
	Up        bool
	Modifiers Modifiers
}

// Key sends one key event to the focus.
func (t *Tab) Key(ctx context.Context, e KeyEvent) error { return t.key(ctx, e, false) }

// Press strikes a key at the focus: a character, a name such as "Enter", or a
// chord such as "Control+a".
func (t *Tab) Press(ctx context.Context, chord string) error {
	e := KeyEvent{Key: chord}
	for {
		name, rest, _ := strings.Cut(e.Key, "+")
		key, ok := keyNames[strings.ToLower(name)]
		if !ok || key.Modifier() == 0 || rest == "" {
			break
		}
		e.Key, e.Modifiers = rest, e.Modifiers|Modifiers(key.Modifier())
	}
	if e.Modifiers == Shift && len(e.Key) == 1 {
		e.Key = strings.ToUpper(e.Key)
	}
	return t.key(ctx, e, true)
}

// key sends e and, for a whole stroke, releases its keys.
func (t *Tab) key(ctx context.Context, e KeyEvent, stroke bool) error {
	key, known := keyNames[strings.ToLower(e.Key)]
	if len(e.Key) == 1 && e.Key[0] >= ' ' && e.Key[0] <= '~' {
		key, known = input.Key(e.Key[0]), true
	}
	if !known && utf8.RuneCountInString(e.Key) != 1 {
		return fault.Argument("key", "unknown key %q; give a character, or a name such as Enter, Tab, Escape, ArrowDown or Control+a", e.Key)
	}
	modifier := known && key.Modifier() != 0
	if modifier && !e.Up {
		e.Modifiers |= Modifiers(key.Modifier())
	}
	shortcut := e.Modifiers&(Control|Meta) != 0
	t.act()
	tg := t.page()
	return tg.input(ctx, e.Modifiers, func(page *rod.Page) (err error) {
		switch {
		case modifier: // input has seen to it
		case known && stroke:
			err = page.Keyboard.Type(key)
		case known && e.Up:
			err = page.Keyboard.Release(key)
		case known:
			err = page.Keyboard.Press(key)
		case !e.Up && !shortcut: // a character that rod's US keyboard lacks
			err = page.InsertText(e.Key)
		}
		// On macOS the system, not the browser, turns these shortcuts into commands.
		command := map[string]string{"a": "selectAll", "z": "undo"}[e.Key]
		if err == nil && command != "" && shortcut && !e.Up && t.browser.onMac() {
			_, err = page.Eval("(command) => document.execCommand(command)", command)
		}
		if stroke {
			return cmp.Or(err, tg.hold(0))
		}
		return err
	})
}

// Type inserts text at the focus, as pasting does. It suits editors that have no
// field to fill.
func (t *Tab) Type(ctx context.Context, text string) error {
	return t.page().input(ctx, 0, func(page *rod.Page) error { return page.InsertText(text) })
}

// MouseEvent is one mouse event, as a live view relays it.
type MouseEvent struct {
	// Type is "move", "down", "up" or "wheel".
	Type string
	X, Y float64
	// Button is "left", the default, "middle" or "right".
	Button string
	// Clicks is 2 for the second press of a double click.
	Clicks         int
	DeltaX, DeltaY float64
	Modifiers      Modifiers
}

// Mouse sends one mouse event to the page.
func (t *Tab) Mouse(ctx context.Context, e MouseEvent) error {
	button, at := cmp.Or(proto.InputMouseButton(e.Button), proto.InputMouseButtonLeft), proto.NewPoint(e.X, e.Y)
	send, ok := map[string]func(*rod.Mouse) error{
		"move":  func(*rod.Mouse) error { return nil },
		"down":  func(m *rod.Mouse) error { t.act(); return m.Down(button, max(e.Clicks, 1)) },
		"up":    func(m *rod.Mouse) error { return m.Up(button, max(e.Clicks, 1)) },
		"wheel": func(m *rod.Mouse) error { return m.Scroll(e.DeltaX, e.DeltaY, 1) },
	}[e.Type]
	if !ok {
		return fault.Argument("type", "unknown mouse event %q; give move, down, up or wheel", e.Type)
	}
	return t.page().input(ctx, e.Modifiers, func(page *rod.Page) error {
		if page.Mouse.Position() != at {
			if err := page.Mouse.MoveTo(at); err != nil {
				return err
			}
		}
		return send(page.Mouse)
	})
}
