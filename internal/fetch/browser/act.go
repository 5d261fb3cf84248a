package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"mime"
	"path"

	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

// Element describes an element of a page. It never holds a field's value.
type Element struct {
	// Selector finds it again on another visit. " >>> " enters a shadow root.
	Selector string
	// Tag is in lower case. Type is that of an input or a button.
	Tag, Type string
	// Name and Autocomplete are its attributes, and Label what a person reads.
	Name, Autocomplete, Label string
	// Href is the absolute address of the link that it is, or is in.
	Href string
	// Password reports a field for a password or a one-time code, or one
	// that [Tab.FillSecret] filled.
	Password bool
	Checked  bool
	// Submits reports that a click on it sends its form.
	Submits bool
	// FormMethod (in upper case) and FormAction are empty outside a form.
	FormMethod, FormAction string
	// Origin is that of its frame.
	Origin string
}

// File is a file to upload. If Type is empty, the name's extension decides.
type File struct {
	Name, Type string
	Data       []byte
}

// Describe waits for target and describes it. The target ":focus" is the element
// that keys go to.
func (t *Tab) Describe(ctx context.Context, target string) (*Element, error) {
	var el Element
	err := t.retry(ctx, func() error { return t.onElement(ctx, target, present, &el, "describe") })
	if err != nil {
		return nil, err
	}
	return &el, nil
}

// SelectorOf returns a selector that will find a reference's element on another
// visit. A target that is a selector already is returned as it is.
func (t *Tab) SelectorOf(ctx context.Context, target string) (string, error) {
	if !reference.MatchString(target) {
		return target, nil
	}
	el, err := t.Describe(ctx, target)
	if err != nil {
		return "", err
	}
	return el.Selector, nil
}

// Focus waits for target and gives it the focus, for [Tab.Type] and [Tab.Press].
func (t *Tab) Focus(ctx context.Context, target string) error {
	return t.onElement(ctx, target, usable, nil, "focus")
}

// Fill waits for a text field, replaces its content and leaves the focus in it.
func (t *Tab) Fill(ctx context.Context, target, value string) error {
	return t.onElement(ctx, target, usable, nil, "fill", value, nil)
}

// FillSecret is [Tab.Fill] for a value that only the given origins may have. The
// field's frame is checked in the same step as it is filled, so no navigation can
// come between. Snapshots never show that field's value.
func (t *Tab) FillSecret(ctx context.Context, target, value string, origins []string) error {
	var filled bool
	if err := t.onElement(ctx, target, usable, &filled, "fill", value, append([]string{}, origins...)); err != nil || filled {
		return err
	}
	return fault.New(fault.ForbiddenAddress, "%s is on an origin that the secret is not bound to; it may go only to %q", target, origins)
}

// Select waits until a <select> has the options, each given by value or by label,
// and chooses them.
func (t *Tab) Select(ctx context.Context, target string, options ...string) error {
	t.act()
	var obstacle string
	err := t.poll(ctx, func() (bool, error) {
		err := t.onElement(ctx, target, usable, &obstacle, "select", append([]string{}, options...))
		return obstacle == "", err
	})
	if obstacle != "" && errors.Is(err, context.DeadlineExceeded) {
		return fault.Argument("option", "%s: %s", target, obstacle)
	}
	return err
}

// Upload waits for a file field, which may be hidden, and gives it the files.
func (t *Tab) Upload(ctx context.Context, target string, files ...File) error {
	files = append([]File{}, files...)
	for i, f := range files {
		files[i].Type = cmp.Or(f.Type, mime.TypeByExtension(path.Ext(f.Name)))
	}
	return t.onElement(ctx, target, present, nil, "upload", files)
}

// Eval runs js among the page's own scripts and returns the value of its last
// expression, awaited, as JSON. What it throws is a [fault.BadArgument].
func (t *Tab) Eval(ctx context.Context, js string) (json.RawMessage, error) {
	// rod's Page.Eval takes only a function, and a page's security policy may forbid eval in one.
	run := proto.RuntimeEvaluate{Expression: js, ReturnByValue: true, AwaitPromise: true, UserGesture: true}
	res, err := run.Call(t.page().page.Context(ctx))
	if err != nil {
		return nil, err
	}
	if res.ExceptionDetails != nil {
		return nil, scriptError(res.ExceptionDetails)
	}
	value := json.RawMessage("null")
	_ = res.Result.Value.Unmarshal(&value) // it fails for undefined
	return value, nil
}
