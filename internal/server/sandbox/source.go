package sandbox

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// The import that makes a script type-check in an editor, after any comments.
	leadingImport = regexp.MustCompile(`^(?:\s|//.*|(?s:/\*.*?\*/))*` +
		`(import\s*(?:\{\s*bowmark\s*,?\s*\}|bowmark)\s*from\s*["'](?:bowmark|@bowmark/web)["'];?)`)
	// The engine calls any text that it parses "<input>": the script, but also
	// the argument of JSON.parse. Only running code has brackets round it.
	runningFrame = regexp.MustCompile(`\(<input>:(\d+)`)
	parsingFrame = regexp.MustCompile(`<input>:(\d+)`)
	globalFrame  = regexp.MustCompile(`<eval>:(\d{4,})`)
	notDefined   = regexp.MustCompile(`^ReferenceError: '?(\w+)'? is not defined`)

	codeFence     = regexp.MustCompile("(?s)^(\\s*)```\\w*(\\n.*)```$")
	defaultExport = regexp.MustCompile(`(?m)^export default `)
	// A function that is declared at the start of a line. Its name is in one of the two groups.
	declaration = regexp.MustCompile(`(?m)^(?:(?:async )?function +(\w+)|(?:const|let|var) +(\w+) *= *async\b)`)
	// A line that begins a statement, as far as its indentation shows.
	topLevelLine = regexp.MustCompile(`(?m)^[^\s})\]/]`)
)

// headerLines is how many lines the AsyncFunction constructor puts before the body.
const headerLines = 2

// globalHeaderLines is how many lines asGlobalCode puts before it. The engine calls all global code "<eval>", and ours
// is shorter than this, so the number of a line tells whose it is.
const globalHeaderLines = 1000

// normalize removes what editors and chats add to a script, and keeps its line numbers.
func normalize(script string) string {
	script = strings.TrimPrefix(script, "\uFEFF")
	script = strings.ReplaceAll(strings.ReplaceAll(script, "\r\n", "\n"), "\r", "\n")
	if strings.HasPrefix(script, "#!") {
		script = "//" + script[2:]
	}
	if m := leadingImport.FindStringSubmatchIndex(script); m != nil {
		script = script[:m[2]] + strings.Repeat("\n", strings.Count(script[m[2]:m[3]], "\n")) + script[m[3]:]
	}
	return codeFence.ReplaceAllString(strings.TrimRight(script, " \t\n"), "$1$2")
}

// asGlobalCode returns the script as a block. Where the script only declares its main function, that is the block's value.
func asGlobalCode(script string) string {
	entry := entryPoint(script)
	if at := defaultExport.FindStringIndex(script); at != nil && (at[0] == 0 || !strings.Contains(script[:at[0]], "`")) {
		script, entry = script[:at[0]]+"const __default = "+script[at[1]:], "__default"
	}
	return "{" + strings.Repeat("\n", globalHeaderLines) + script + "\n;" + entry + "}"
}

// entryPoint returns the name of a function that nothing calls, if it is called main or is the whole script.
func entryPoint(script string) string {
	whole := len(topLevelLine.FindAllStringIndex(script, 2)) == 1 && strings.HasSuffix(strings.TrimRight(script, ";\n"), "}")
	for _, m := range declaration.FindAllStringSubmatch(script, 100) {
		name := m[1] + m[2]
		if (whole || name == "main" || name == "run") && len(regexp.MustCompile(`[^.\w]`+name+`\s*[(=),;]`).FindAllString(script, 2)) == 1 {
			return name
		}
	}
	return ""
}

// scriptLine returns the innermost line of the script in a stack, or 0.
func scriptLine(stack string) int {
	if m := globalFrame.FindStringSubmatch(stack); m != nil {
		line, _ := strconv.Atoi(m[1])
		return max(line-globalHeaderLines, 0)
	}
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
