package browser

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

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

var (
	modifierNames = map[string]Modifiers{"alt": Alt, "control": Control, "ctrl": Control, "meta": Meta, "cmd": Meta, "shift": Shift}

	keyNames = map[string]input.Key{
		"enter": input.Enter, "tab": input.Tab, "space": input.Space, "escape": input.Escape, "esc": input.Escape,
		"backspace": input.Backspace, "delete": input.Delete, "insert": input.Insert,
		"home": input.Home, "end": input.End, "pageup": input.PageUp, "pagedown": input.PageDown,
		"arrowup": input.ArrowUp, "arrowdown": input.ArrowDown, "arrowleft": input.ArrowLeft, "arrowright": input.ArrowRight,
		"alt": input.AltLeft, "control": input.ControlLeft, "meta": input.MetaLeft, "shift": input.ShiftLeft, "capslock": input.CapsLock,
	}
	functionKeys = []input.Key{input.F1, input.F2, input.F3, input.F4, input.F5, input.F6, input.F7, input.F8, input.F9, input.F10, input.F11, input.F12}

	// On macOS the system, not the browser, turns these shortcuts into commands.
	editingCommands = map[string]string{"a": "selectAll", "z": "undo"}
)

// KeyEvent is half of a key stroke, as a live view relays it.
type KeyEvent struct {
	// Key is a character or a name, as in the DOM's KeyboardEvent.key.
	Key       string
	Up        bool
	Modifiers Modifiers
}

func (e KeyEvent) encode() (*proto.InputDispatchKeyEvent, error) {
	event, ok := lookUpKey(e.Key)
	if !ok {
		return nil, fault.Argument("key", "unknown key %q; give a character, or a name such as Enter, Tab, Escape, ArrowDown or Control+a", e.Key)
	}
	event.Modifiers = int(e.Modifiers)
	// Control with Alt is AltGr, which types.
	shortcut := e.Modifiers&Meta != 0 || e.Modifiers&(Control|Alt) == Control
	if e.Up || shortcut {
		event.Text = ""
	}
	switch {
	case e.Up:
		event.Type = proto.InputDispatchKeyEventTypeKeyUp
	case event.Text != "":
		event.Type = proto.InputDispatchKeyEventTypeKeyDown
	default:
		event.Type = proto.InputDispatchKeyEventTypeRawKeyDown
		if command, ok := editingCommands[strings.ToLower(e.Key)]; ok && e.Modifiers&Shift == 0 {
			event.Commands = []string{command}
		}
	}
	return event, nil
}

func lookUpKey(name string) (*proto.InputDispatchKeyEvent, bool) {
	lower := strings.ToLower(name)
	key, ok := keyNames[lower]
	if n, err := strconv.Atoi(strings.TrimPrefix(lower, "f")); err == nil && lower[0] == 'f' && n >= 1 && n <= len(functionKeys) {
		key, ok = functionKeys[n-1], true
	}
	if len(name) == 1 && name[0] >= ' ' && name[0] <= '~' {
		key, ok = input.Key(name[0]), true
	}
	if !ok { // a character that a US keyboard lacks, or nothing
		return &proto.InputDispatchKeyEvent{Key: name, Text: name}, utf8.RuneCountInString(name) == 1
	}
	event := key.Encode(proto.InputDispatchKeyEventTypeKeyDown, 0)
	if key == input.Enter || key == input.Tab { // rod names them by their characters
		event.Key = event.Code
	}
	return event, true
}

// Key sends one key event to the focus.
func (t *Tab) Key(ctx context.Context, e KeyEvent) error { return t.keys(ctx, e) }

// Press strikes a key at the focus: a character, a name such as "Enter", or a
// chord such as "Control+a".
func (t *Tab) Press(ctx context.Context, chord string) error {
	e := KeyEvent{Key: chord}
	for {
		name, rest, _ := strings.Cut(e.Key, "+")
		modifier, ok := modifierNames[strings.ToLower(name)]
		if !ok || rest == "" {
			break
		}
		e.Key, e.Modifiers = rest, e.Modifiers|modifier
	}
	if e.Modifiers == Shift && len(e.Key) == 1 {
		e.Key = strings.ToUpper(e.Key)
	}
	return t.keys(ctx, e, KeyEvent{Key: e.Key, Up: true, Modifiers: e.Modifiers})
}

func (t *Tab) keys(ctx context.Context, keys ...KeyEvent) (err error) {
	events := make([]proto.Request, len(keys))
	for i, key := range keys {
		if events[i], err = key.encode(); err != nil {
			return err
		}
	}
	t.act()
	return t.page().with(ctx).input(events...)
}

// Type inserts text at the focus, as pasting does. It suits editors that have no
// field to fill.
func (t *Tab) Type(ctx context.Context, text string) error {
	return t.page().with(ctx).input(proto.InputInsertText{Text: text})
}
