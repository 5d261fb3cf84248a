// Package dom parses HTML for reading: quickly, at any depth, and with
// streamed and shadow content put where a browser would show it.
package dom

import (
	"bytes"
	"context"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/reach/fault"
)

// Document is a parsed page. Its tree has no scripts, styles or drawings.
type Document struct {
	Root *html.Node
	Body *html.Node
	// JSONLD and NextData are the texts of the page's data scripts, unchecked.
	// They share memory with the source.
	JSONLD   [][]byte
	NextData []byte
	// HasTeX reports that the page loads a script that typesets the TeX in its text.
	HasTeX bool
	// Cut reports that the page has more than [MaxNodes], so that the tree is only its start.
	Cut bool

	// nodes is an upper bound on the size of the tree.
	nodes int
	// mayHaveInlineFrames reports that the page has an iframe with srcdoc in its tag.
	mayHaveInlineFrames bool
}

// Parse reads UTF-8 HTML whole, or refuses it as too large. Unless allAttributes
// is set, it keeps only the attributes that reading looks at.
func Parse(source []byte, allAttributes bool) (*Document, error) {
	doc, err := ParseStart(context.Background(), source, MaxNodes(len(source)), allAttributes)
	if err == nil && doc.Cut {
		return nil, fault.New(fault.TooLarge, "the HTML has more than %d elements and texts", MaxNodes(len(source)))
	}
	return doc, err
}

// ParseStart is [Parse] for as much of source as has maxNodes elements and texts. It stops when ctx ends.
func ParseStart(ctx context.Context, source []byte, maxNodes int, allAttributes bool) (*Document, error) {
	doc, err := parseOne(ctx, source, maxNodes, allAttributes)
	if err == nil && !allAttributes {
		err = placeInlineFrames(ctx, doc, maxNodes)
	}
	if err != nil {
		return nil, err
	}
	return doc, nil
}

// parseOne parses a document without those that its frames hold.
func parseOne(ctx context.Context, source []byte, maxNodes int, allAttributes bool) (*Document, error) {
	s := slimmer{src: source, maxNodes: maxNodes, doc: &Document{}, allAttributes: allAttributes}
	slim := s.run(ctx)
	if s.doc.Cut && s.clones > 0 {
		s = slimmer{src: source, maxNodes: maxNodes, doc: &Document{}, allAttributes: allAttributes, load: load{closeEarly: true}}
		slim = s.run(ctx)
	}
	doc := s.doc
	doc.nodes = s.nodes + s.clones
	root, err := parse(ctx, slim)
	// The parser's only complaint is depth. It opens some elements of its own,
	// so the first cap may not be enough.
	for _, depth := range [...]int{200, 40, 0} {
		if err != nil && ctx.Err() == nil {
			root, err = parse(ctx, flatten(ctx, slim, depth))
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fault.New(fault.Unsupported, "the HTML cannot be parsed (%w); ask for the html format to get it as it is", err)
	}
	doc.Root, doc.Body = root, root
	if body := Find(root, atom.Body); body != nil {
		doc.Body = body
	}
	if s.sawTemplate {
		placeStreamed(root)
		composeShadows(root)
	}
	if s.sawMath {
		settleFormulas(doc.Body)
	}
	return doc, nil
}

func parse(ctx context.Context, source []byte) (*html.Node, error) {
	return html.ParseWithOptions(cancellable(ctx, source), html.ParseOptionEnableScripting(false))
}

// cancellable returns a reader that gives source in small pieces until ctx ends, which
// is the only way to stop the parser.
func cancellable(ctx context.Context, source []byte) io.Reader {
	r := bytes.NewReader(source)
	return readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return r.Read(p[:min(len(p), 4096)])
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// Attr returns the value of n's attribute key, or "".
func Attr(n *html.Node, key string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return n.Attr[i].Val
		}
	}
	return ""
}

// HasAttr reports whether n has the attribute key, even with no value.
func HasAttr(n *html.Node, key string) bool {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return true
		}
	}
	return false
}

// All yields the nodes below root in document order. Unlike
// [html.Node.Descendants], its cost does not grow with their depth.
func All(root *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for n := root.FirstChild; n != nil && yield(n); {
			if n.FirstChild != nil {
				n = n.FirstChild
				continue
			}
			for n.NextSibling == nil {
				n = n.Parent
				if n == root {
					return
				}
			}
			n = n.NextSibling
		}
	}
}

// Find returns the first element with the tag below root, or nil.
func Find(root *html.Node, tag atom.Atom) *html.Node {
	for n := range All(root) {
		if n.DataAtom == tag {
			return n
		}
	}
	return nil
}

// Text returns the text below n on one line.
func Text(n *html.Node) string {
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode {
		return OneLine(only.Data)
	}
	var b strings.Builder
	for c := range All(n) {
		if c.Type == html.TextNode {
			b.WriteString(c.Data)
		} else if c.DataAtom == atom.Br || IsBlock(c.DataAtom) {
			b.WriteByte(' ')
		}
	}
	return OneLine(b.String())
}

// ShortText is [Text] at a cost that does not grow with n. It reports false if
// there is more than about limit bytes of text, or of markup.
func ShortText(n *html.Node, limit int) (string, bool) {
	for c := range All(n) {
		limit -= 1 + len(c.Data)
		if limit < 0 {
			return "", false
		}
	}
	return Text(n), true
}

// HasClass reports whether n has one of the class names.
func HasClass(n *html.Node, names ...string) bool {
	for class := range strings.FieldsSeq(Attr(n, "class")) {
		if slices.Contains(names, class) {
			return true
		}
	}
	return false
}

// OneLine trims s and turns each run of white space in it into one space.
func OneLine(s string) string {
	s = strings.TrimSpace(s)
	for i := range len(s) {
		if s[i] < ' ' || s[i] == 0xC2 || (s[i] == ' ' && s[i+1] == ' ') {
			return strings.Join(strings.Fields(s), " ")
		}
	}
	return s
}

// Detach takes n out of its tree.
func Detach(n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
}

// Element returns a new element with attributes given as key, value pairs.
func Element(tag atom.Atom, attrs ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for i := 0; i+1 < len(attrs); i += 2 {
		n.Attr = append(n.Attr, html.Attribute{Key: attrs[i], Val: attrs[i+1]})
	}
	return n
}

// TextNode returns a new text node.
func TextNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// IsHeading reports whether tag is h1 to h6.
func IsHeading(tag atom.Atom) bool {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return false
}

// IsBlock reports whether tag starts a new line by default.
func IsBlock(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption,
		atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol,
		atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Tbody, atom.Td, atom.Tfoot,
		atom.Th, atom.Thead, atom.Tr, atom.Ul:
		return true
	}
	return false
}

// IsMute reports whether what is inside tag is never part of a page's text.
func IsMute(tag atom.Atom) bool {
	switch tag {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Svg, atom.Iframe,
		atom.Select, atom.Datalist, atom.Textarea, atom.Video, atom.Audio, atom.Canvas,
		atom.Noembed, atom.Noframes, atom.Rp, atom.Annotation:
		return true
	}
	return false
}
