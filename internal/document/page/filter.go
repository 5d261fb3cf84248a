package page

import (
	"context"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/content"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/reach/fault"
)

// filter is the caller's selectors.
type filter struct {
	include, exclude cascadia.SelectorGroup
}

// Check reports what is wrong with the options, if anything is.
func (o Options) Check() error {
	_, err := compile(o)
	return err
}

func compile(opts Options) (f filter, err error) {
	switch opts.Format {
	case "", Markdown, Text, CleanHTML, HTML:
	default:
		return f, fault.Argument("format", "%q is not a format; use markdown, text, cleanHtml or html", opts.Format)
	}
	f.include, err = selectors("include", opts.Include)
	if err != nil {
		return f, err
	}
	f.exclude, err = selectors("exclude", opts.Exclude)
	return f, err
}

func selectors(field string, sources []string) (all cascadia.SelectorGroup, err error) {
	for _, source := range sources {
		group, err := cascadia.ParseGroup(source)
		if err != nil {
			return nil, fault.Argument(field, "%q is not a CSS selector (%w); use one such as \"article .body\"", source, err)
		}
		all = append(all, group...)
	}
	return all, nil
}

func (f filter) active() bool { return f.include != nil || f.exclude != nil }

// remove takes the excluded elements out, and returns how much text they had.
func (f filter) remove(ctx context.Context, doc *dom.Document) int {
	if f.exclude == nil {
		return 0
	}
	return detachAll(outermost(ctx, nil, doc.Body, f.exclude))
}

// pick returns the included elements, without the excluded ones inside them.
func (f filter) pick(ctx context.Context, doc *dom.Document) (roots []*html.Node, a content.Account, err error) {
	a.Page = textSize(doc.Body)
	matches := outermost(ctx, nil, doc.Root, f.include)
	a.Pruned = f.remove(ctx, doc)
	a.OutsideRoot = a.Page - a.Pruned
	for _, root := range matches {
		if attached(root, doc.Root) {
			inner := content.Whole(ctx, root)
			a.OutsideRoot -= inner.Page
			a.Hidden += inner.Hidden
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		return nil, a, fault.Argument("include", "nothing on the page matches %q; read it in the html format to see its markup",
			f.include.String())
	}
	return roots, a, nil
}

func attached(n, root *html.Node) bool {
	for n.Parent != nil {
		n = n.Parent
	}
	return n == root
}

// outermost appends the matches below n that are not inside another.
func outermost(ctx context.Context, found []*html.Node, n *html.Node, m cascadia.Matcher) []*html.Node {
	for c := range n.ChildNodes() {
		if ctx.Err() != nil {
			break
		}
		if c.Type == html.ElementNode && m.Match(c) {
			found = append(found, c)
		} else {
			found = outermost(ctx, found, c, m)
		}
	}
	return found
}

func detachAll(nodes []*html.Node) (chars int) {
	for _, n := range nodes {
		chars += textSize(n)
		dom.Detach(n)
	}
	return chars
}

// textSize counts the characters below n as [content.Account] does.
func textSize(n *html.Node) (chars int) {
	for c := range n.ChildNodes() {
		if c.Type == html.TextNode {
			for _, r := range c.Data {
				if r > ' ' {
					chars++
				}
			}
		} else if !dom.IsMute(c.DataAtom) {
			chars += textSize(c)
		}
	}
	return chars
}
