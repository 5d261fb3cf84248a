package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/bowmark/bowmark"
)

func (a *app) printJSON(v any) error {
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		return err
	}
	_, err := a.stdout.Write(unescapedControl.ReplaceAllFunc(text.Bytes(), func(control []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(control)[0])
	}))
	return err
}

// unescapedControl matches the control characters that JSON allows in a string, and a terminal obeys.
var unescapedControl = regexp.MustCompile(`[\x7f-\x9f]`)

// printTable prints rows in columns. The first row is the heading.
func (a *app) printTable(rows [][]string) error {
	w := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = oneLine(cell)
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	return w.Flush()
}

// note prints a line on stderr.
func (a *app) note(format string, args ...any) {
	a.noting.Lock()
	defer a.noting.Unlock()
	fmt.Fprintln(a.stderr, printable(strings.TrimSpace(fmt.Sprintf(format, args...))))
}

func (a *app) warn(warnings []bowmark.Warning) {
	for _, w := range warnings {
		a.note("warning: %s", oneLine(w.String()))
	}
}

// printable drops the control characters with which a site's text could drive
// the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
}

// oneLine keeps a site's text from adding lines of its own to the command's.
func oneLine(s string) string { return strings.Join(strings.Fields(printable(s)), " ") }

// showProgress makes later clients tell a terminal how each site fared.
func (a *app) showProgress() {
	if !a.terminal {
		return
	}
	a.cfg.Interceptor = func(ctx context.Context, step *bowmark.Step, next func(context.Context) error) error {
		err := next(ctx)
		switch {
		case step.Provider == "":
		case err != nil:
			a.note("%s: %s after %s", step.Provider, bowmark.CodeOf(err), short(step.Duration))
		default:
			a.note("%s: %d rows in %s", step.Provider, step.Rows, short(step.Duration))
		}
		return err
	}
}

func short(d time.Duration) string { return d.Round(time.Millisecond).String() }

// clip shortens text for a table's cell.
func clip(text string, runes int) string {
	if r := []rune(text); len(r) > runes {
		return string(r[:runes-1]) + "…"
	}
	return text
}
