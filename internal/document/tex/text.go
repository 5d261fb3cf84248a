package tex

import (
	"regexp"
	"strings"
)

// maxInText is the longest formula that is looked for in running text.
const maxInText = 2000

var (
	comment = regexp.MustCompile(`(^|[^\\])%[^\n]*\n`)
	// tagStart is what a reader of markdown that knows no TeX would take for HTML.
	tagStart = regexp.MustCompile(`<([A-Za-z/!?])`)
)

// Tidy puts TeX on one line, without the wrapper that MediaWiki adds to every formula.
func Tidy(source string) string {
	if strings.Contains(source, "%") {
		source = comment.ReplaceAllString(source, "$1 ")
	}
	source = strings.Join(strings.FieldsFunc(source, func(r rune) bool { return r <= ' ' }), " ")
	if inner, ok := strings.CutPrefix(source, `{\displaystyle `); ok && strings.HasSuffix(inner, "}") && balanced(inner[:len(inner)-1]) {
		source = strings.TrimSpace(inner[:len(inner)-1])
	}
	if strings.Contains(source, "<") {
		source = tagStart.ReplaceAllString(source, "< $1")
	}
	return source
}

func balanced(source string) bool {
	depth := 0
	for i := 0; i < len(source) && depth >= 0; i++ {
		switch source[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
		}
	}
	return depth == 0
}

func looksLikeTeX(s string) bool { return strings.ContainsAny(s, `\^_`) }

// Match is a formula in running text. Start and End take in its delimiters.
type Match struct {
	Start, End int
	Source     string
	Display    bool
}

// Find returns the first formula in text that a typesetter would pick up:
// between \( and \), \[ and \], $$ and $$, or as an environment. Between single
// dollars it must look like TeX, because prices stand between them too.
func Find(text string) (Match, bool) {
	misses := 0
	for i := 0; i+1 < len(text) && misses < 64; i++ {
		if text[i] != '\\' && text[i] != '$' {
			continue
		}
		opening, closing := delimiters(text[i:])
		if closing == "" {
			continue
		}
		from := i + len(opening)
		source, _, ok := strings.Cut(text[from:min(from+maxInText, len(text))], closing)
		end := from + len(source) + len(closing)
		if opening == "" {
			source += closing
		}
		if ok && strings.TrimSpace(source) != "" && (opening != "$" || (looksLikeTeX(source) && source == strings.TrimSpace(source))) {
			return Match{Start: i, End: end, Source: Tidy(source), Display: opening != "$" && opening != `\(`}, true
		}
		misses++
	}
	return Match{}, false
}

// delimiters returns those of the formula that text may start with. An environment's are part of the formula.
func delimiters(text string) (opening, closing string) {
	switch {
	case strings.HasPrefix(text, `\(`):
		return `\(`, `\)`
	case strings.HasPrefix(text, `\[`):
		return `\[`, `\]`
	case strings.HasPrefix(text, "$$"):
		return "$$", "$$"
	case text[0] == '$':
		return "$", "$"
	case strings.HasPrefix(text, `\begin{`):
		if environment, _, ok := strings.Cut(text[len(`\begin{`):min(len(text), 32)], "}"); ok {
			return "", `\end{` + environment + "}"
		}
	}
	return "", ""
}
