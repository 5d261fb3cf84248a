package kit

import (
	"strings"
	"unicode"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/text/unicode/norm"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/embedded"
)

// directionMarks are invisible, and stand around values on some shops' pages.
var directionMarks = strings.NewReplacer("\u200e", "", "\u200f", "")

// Text returns the words of the selection's first element on one line, or "".
func Text(s *goquery.Selection) string {
	if s.Length() == 0 {
		return ""
	}
	return dom.OneLine(directionMarks.Replace(dom.Text(s.Nodes[0])))
}

// PlainText returns an HTML fragment as text: entities undone, scripts and styles
// left out, single spaces, and a line for each block, row or break.
func PlainText(fragment string) string { return embedded.Text(fragment) }

// Line is [PlainText] on one line, for a title or a snippet.
func Line(fragment string) string { return embedded.Line(fragment) }

// Words splits text into words in lower case and without accents, for comparing.
func Words(text string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// Fold returns the [Words] of text with one space between them, so that two
// spellings of a name compare equal.
func Fold(text string) string { return strings.Join(Words(text), " ") }
