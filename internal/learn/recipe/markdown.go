package recipe

import (
	"fmt"
	"strings"
	"unicode"
)

// visible returns text on one line, with its control characters written as JSON's escapes.
func visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "`", "\\`", "<", `\<`, "[", `\[`, "*", `\*`, "#", `\#`, "~", `\~`)

// prose returns a site's text as Markdown that shows it as it is.
func prose(text string) string { return visible(markdownEscapes.Replace(text)) }

// codeSpan returns a site's name for something as a Markdown code span, which it cannot close.
func codeSpan(name string) string {
	return "`" + strings.ReplaceAll(visible(name), "`", `\u0060`) + "`"
}
