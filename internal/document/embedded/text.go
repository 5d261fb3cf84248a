package embedded

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Line returns the words of an HTML fragment on one line, as a title or a snippet wants.
func Line(fragment string) string {
	return strings.ReplaceAll(Text(fragment), "\n", " ")
}

// Text returns an HTML fragment as plain text: entities undone, scripts and
// styles left out, single spaces, and a line for each block, row or break.
func Text(fragment string) string {
	if !strings.ContainsAny(fragment, "<&") {
		return strings.Join(strings.Fields(fragment), " ")
	}
	var lines []string
	var line strings.Builder
	endLine := func() {
		if words := strings.Fields(line.String()); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
		line.Reset()
	}
	z := html.NewTokenizer(strings.NewReader(fragment))
	for hidden := false; ; {
		switch kind := z.Next(); kind {
		case html.ErrorToken:
			endLine()
			return strings.Join(lines, "\n")
		case html.TextToken:
			if !hidden {
				line.Write(z.Text())
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := z.TagName()
			switch atom.Lookup(name) {
			case atom.Script, atom.Style, atom.Noscript, atom.Iframe:
				hidden = kind != html.EndTagToken
			case atom.Td, atom.Th:
				line.WriteByte(' ')
			case atom.P, atom.Div, atom.Br, atom.Hr, atom.Li, atom.Ul, atom.Ol, atom.Dt, atom.Dd, atom.Tr, atom.Table,
				atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Pre, atom.Blockquote, atom.Figcaption,
				atom.Section, atom.Article, atom.Header, atom.Footer, atom.Summary:
				endLine()
			}
		}
	}
}
