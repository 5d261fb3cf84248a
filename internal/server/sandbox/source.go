package sandbox

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// The import that makes a script type-check in an editor, after any comments.
	leadingImport = regexp.MustCompile(`^(?:\s|//.*|(?s:/\*.*?\*/))*(import\s*(?:\{\s*bowmark\s*,?\s*\}|bowmark)\s*from\s*["'](?:bowmark|@bowmark/web)["'];?)`)
	// The engine calls any text that it parses "<input>": the script, but also
	// the argument of JSON.parse. Only running code has brackets round it.
	runningFrame = regexp.MustCompile(`\(<input>:(\d+)`)
	parsingFrame = regexp.MustCompile(`<input>:(\d+)`)
	notDefined   = regexp.MustCompile(`^ReferenceError: '?(\w+)'? is not defined`)
)

// headerLines is how many lines the AsyncFunction constructor puts before the body.
const headerLines = 2

// normalize removes what editors add to a script, and keeps its line numbers.
func normalize(script string) string {
	script = strings.TrimPrefix(script, "\uFEFF")
	script = strings.ReplaceAll(strings.ReplaceAll(script, "\r\n", "\n"), "\r", "\n")
	if strings.HasPrefix(script, "#!") {
		script = "//" + script[2:]
	}
	if m := leadingImport.FindStringSubmatchIndex(script); m != nil {
		script = script[:m[2]] + strings.Repeat("\n", strings.Count(script[m[2]:m[3]], "\n")) + script[m[3]:]
	}
	return strings.TrimRight(script, " \t\n")
}

// scriptLine returns the innermost line of the script in a stack, or 0.
func scriptLine(stack string) int {
	m := runningFrame.FindStringSubmatch(stack)
	if m == nil {
		m = parsingFrame.FindStringSubmatch(stack)
	}
	if m == nil {
		return 0
	}
	line, _ := strconv.Atoi(m[1])
	return max(line-headerLines, 0)
}

// hint says what to use in place of a global that scripts do not have.
func hint(thrown string) string {
	m := notDefined.FindStringSubmatch(thrown)
	if m == nil {
		return ""
	}
	switch m[1] {
	case "console":
		return "; use log(...)"
	case "fetch", "XMLHttpRequest":
		return "; use bowmark.read.page(url)"
	case "setTimeout", "setInterval":
		return "; there are no timers, and calls are paced for you"
	case "require", "process", "Buffer", "window", "document":
		return "; a script has only bowmark, log, URL, URLSearchParams and the standard built-ins"
	}
	return ""
}
