package browser

import (
	"context"
	"fmt"
	"strings"
)

// budget is how many more characters a snapshot may spend on each kind of line.
type budget struct {
	Text     int `json:"text"`
	Controls int `json:"controls"`
}

// view is one frame's part of a snapshot.
type view struct {
	Title, URL, Origin string
	Lines              []string
	Omitted, Next      int
	Budget             budget
}

// Snapshot returns the page as text: its title and address, then its headings,
// text and controls in order, frames last. A control's line begins with a
// reference such as @e1, which stays its own and is never used for another. No
// password is shown. Past 12,000 characters of text or 20,000 of controls, the
// last line says how much was left out.
func (t *Tab) Snapshot(ctx context.Context) (string, error) {
	var text string
	err := t.retry(ctx, func() (err error) {
		text, err = t.snapshot(ctx)
		return err
	})
	return text, err
}

func (t *Tab) snapshot(ctx context.Context) (string, error) {
	t.numbering.Lock()
	defer t.numbering.Unlock()
	var lines []string
	left, omitted := budget{Text: 12_000, Controls: 20_000}, 0
	for i, f := range t.page().frames(ctx) {
		var v view
		switch err := f.call(&v, "snapshot", t.references+1, left); {
		case err != nil && i == 0:
			return "", err
		case err != nil:
			continue // the frame has gone
		case i == 0:
			lines = append(lines, "Title: "+v.Title, "URL: "+v.URL, "")
		case len(v.Lines) > 0:
			lines = append(lines, "", "Frame: "+v.Origin)
		}
		lines = append(lines, v.Lines...)
		t.references, left, omitted = v.Next-1, v.Budget, omitted+v.Omitted
	}
	if omitted > 0 {
		lines = append(lines, fmt.Sprintf("(%d more lines are left out; CSS selectors reach them)", omitted))
	}
	return strings.Join(lines, "\n"), asError(ctx.Err())
}
