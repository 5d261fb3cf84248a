package render

import (
	"bytes"
	"context"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/reach/fault"
)

// HTML writes nodes as HTML, each on a line.
func HTML(nodes []*html.Node) (string, error) {
	var b strings.Builder
	for _, n := range nodes {
		if err := html.Render(&b, n); err != nil {
			return "", fault.New(fault.Internal, "writing HTML: %w; ask for the text format instead", err)
		}
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n"), nil
}

// CleanHTML writes a tree from [Clean] as HTML, a block on each line.
func CleanHTML(ctx context.Context, clean *html.Node) (string, error) {
	var out []byte
	for block := range clean.ChildNodes() {
		out = append(appendHTML(ctx, out, block), '\n')
	}
	return string(bytes.TrimSuffix(out, []byte("\n"))), ctx.Err()
}

func appendHTML(ctx context.Context, out []byte, n *html.Node) []byte {
	if n.Type == html.TextNode {
		return append(out, html.EscapeString(n.Data)...)
	}
	if ctx.Err() != nil {
		return out
	}
	out = append(append(out, '<'), n.Data...)
	for _, a := range n.Attr {
		if n.DataAtom != atom.Table {
			out = append(out, " "+a.Key+`="`+html.EscapeString(a.Val)+`"`...)
		}
	}
	switch n.DataAtom {
	case atom.Br, atom.Hr, atom.Img:
		return append(out, "/>"...)
	case atom.Table:
		out = append(out, "><tbody>"...)
		for row := range Rows(n) {
			out = append(out, "<tr>"...)
			for _, cell := range row {
				out = appendHTML(ctx, out, cell)
			}
			out = append(out, "</tr>"...)
		}
		return append(out, "</tbody></table>"...)
	}
	out = append(out, '>')
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		out = appendHTML(ctx, out, c)
	}
	return append(append(append(out, "</"...), n.Data...), '>')
}

// Text writes a tree from [Clean] as words alone: a blank line between blocks,
// a line for each item or row, and a tab between cells.
func Text(ctx context.Context, clean *html.Node) (string, error) {
	return string(bytes.Trim(appendText(ctx, nil, clean), "\n")), ctx.Err()
}

// CellText returns the words of a cell that [Rows] gives, on one line.
func CellText(cell *html.Node) string {
	if only := cell.FirstChild; only != nil && only == cell.LastChild && only.Type == html.TextNode {
		return only.Data
	}
	return dom.OneLine(string(appendText(context.Background(), nil, cell)))
}

func appendText(ctx context.Context, out []byte, parent *html.Node) []byte {
	for n := parent.FirstChild; n != nil && ctx.Err() == nil; n = n.NextSibling {
		switch n.DataAtom {
		case 0:
			out = append(out, n.Data...)
		case atom.Br:
			if isCell(parent) {
				out = append(out, ' ')
			} else {
				out = append(out, '\n')
			}
		case atom.Sup, atom.Sub:
			out = append(out, scriptText(n)...)
		case atom.A, atom.Strong, atom.Em, atom.Del, atom.Code, atom.Img, atom.Span:
			out = appendText(ctx, out, n)
			if dom.Attr(n, "class") == embedClass {
				out = append(out, " ("+dom.Attr(n, "href")+")"...)
			}
		default:
			lines := 2
			if n.DataAtom == atom.Li || parent.DataAtom == atom.Li {
				lines = 1
			}
			inside := appendText
			if n.DataAtom == atom.Table {
				inside = appendRows
			}
			out = endLines(inside(ctx, endLines(out, lines), n), lines)
		}
	}
	return out
}

func appendRows(ctx context.Context, out []byte, table *html.Node) []byte {
	for row := range Rows(table) {
		if ctx.Err() != nil {
			break
		}
		for i, cell := range row {
			if i > 0 {
				out = append(out, '\t')
			}
			out = appendText(ctx, out, cell)
		}
		out = endLines(out, 1)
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
