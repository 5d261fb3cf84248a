package render

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// plainBlock returns a paragraph or a heading as markdown if it is only words,
// links and pictures with nothing to escape, as most are. It gives what the
// library would, in a tenth of the time.
func plainBlock(block *html.Node) (string, bool) {
	var out []byte
	if dom.IsHeading(block.DataAtom) {
		out = append(out, "######"[:block.Data[1]-'0']+" "...)
	} else if block.DataAtom != atom.P {
		return "", false
	}
	for n := block.FirstChild; n != nil; n = n.NextSibling {
		switch text := n.FirstChild; {
		case n.Type == html.TextNode && isPlain(n.Data, n.PrevSibling == nil):
			out = append(out, n.Data...)
		case n.DataAtom == atom.A && text != nil && text == n.LastChild && text.Type == html.TextNode && isPlain(text.Data, true):
			out = appendTarget(append(append(out, '['), text.Data...), dom.Attr(n, "href"))
		case n.DataAtom == atom.Img && n == block.LastChild && n == block.FirstChild && isPlain(dom.Attr(n, "alt"), false):
			out = appendTarget(append(append(out, "!["...), dom.Attr(n, "alt")...), dom.Attr(n, "src"))
		default:
			return "", false
		}
		if out == nil {
			return "", false
		}
	}
	return string(out), block.FirstChild != nil && out[len(out)-1] > ' ' && out[len(out)-1] != '#'
}

// appendTarget ends a link. It returns nil if the address may need escapes.
func appendTarget(out []byte, address string) []byte {
	for _, c := range []byte(address) {
		if (c|0x20 < 'a' || c|0x20 > 'z') && (c < '-' || c > ':') && c != '_' {
			return nil
		}
	}
	if !dom.IsWeb(address) {
		return nil
	}
	return append(append(append(out, "]("...), address...), ')')
}

func isPlain(text string, startsLine bool) bool {
	if startsLine && (text == "" || strings.IndexByte(" #+-=0123456789", text[0]) >= 0) {
		return false
	}
	return needsNoEscape(text) && !strings.HasSuffix(text, "!")
}

// needsNoEscape reports whether text means itself anywhere but at the start of a line.
func needsNoEscape(text string) bool { return !strings.ContainsAny(text, "\\*_`~[]<>&|") }
