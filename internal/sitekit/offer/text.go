package offer

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// shortText returns the start of n's text, and whether that is all of it. Cents
// that are set apart by their type alone get their decimal point.
func shortText(n *html.Node, limit int) (text string, whole bool) {
	if n.Type == html.TextNode {
		return dom.OneLine(n.Data), len(n.Data) <= limit
	}
	var b strings.Builder
	nodes := 0
	for c := range dom.All(n) {
		nodes++
		if b.Len() > limit || nodes > limit {
			return dom.OneLine(b.String()), false
		}
		if dom.IsBlock(c.DataAtom) || c.DataAtom == atom.Br {
			b.WriteByte(' ')
		}
		if c.Type != html.TextNode {
			continue
		}
		part, before := dom.OneLine(c.Data), strings.TrimRight(b.String(), " ")
		if part != "" && isCents(c, part) && strings.TrimRightFunc(before, unicode.IsDigit) != before {
			b.Reset()
			b.WriteString(before + "." + part)
			continue
		}
		if strings.TrimLeftFunc(c.Data, unicode.IsSpace) != c.Data {
			b.WriteByte(' ')
		}
		b.WriteString(part)
		if part != "" && strings.TrimRightFunc(c.Data, unicode.IsSpace) != c.Data {
			b.WriteByte(' ')
		}
	}
	text = dom.OneLine(b.String())
	return text, len(text) <= limit
}

var centsName = regexp.MustCompile(`(?i)cent|decimal|fraction`)

func isCents(text *html.Node, part string) bool {
	e := text.Parent
	return len(part) == 2 && strings.Trim(part, "0123456789") == "" && (e.DataAtom == atom.Sup || centsName.MatchString(dom.Attr(e, "class")))
}
