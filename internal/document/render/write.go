package render

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/reach/fault"
)

// HTML writes a tree from [Clean] as HTML, a block on each line.
func HTML(clean *html.Node) (string, error) {
	var b strings.Builder
	for block := range clean.ChildNodes() {
		if err := html.Render(&b, block); err != nil {
			return "", fault.New(fault.Internal, "writing HTML: %w; ask for the text format instead", err)
		}
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n"), nil
}

// Text writes a tree from [Clean] as words alone: a blank line between blocks,
// a line for each item or row, and a tab between cells.
func Text(clean *html.Node) string {
	return string(bytes.Trim(appendText(nil, clean), "\n"))
}

func appendText(out []byte, parent *html.Node) []byte {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch n.DataAtom {
		case 0:
			out = append(out, n.Data...)
		case atom.Br:
			if isCell(parent) {
				out = append(out, ' ')
			} else {
				out = append(out, '\n')
			}
		case atom.Td, atom.Th:
			if n.PrevSibling != nil {
				out = append(out, '\t')
			}
			out = appendText(out, n)
		case atom.A, atom.Strong, atom.Em, atom.Del, atom.Code, atom.Img, atom.Tbody:
			out = appendText(out, n)
		default:
			lines := 2
			if n.DataAtom == atom.Li || n.DataAtom == atom.Tr || parent.DataAtom == atom.Li {
				lines = 1
			}
			out = endLines(appendText(endLines(out, lines), n), lines)
		}
	}
	return out
}

// endLines makes out end in at least count newlines, which is 1 or 2.
func endLines(out []byte, count int) []byte {
	out = bytes.TrimRight(out, " ")
	for !bytes.HasSuffix(out, []byte("\n\n"[:count])) {
		out = append(out, '\n')
	}
	return out
}
