package dom

import (
	"context"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// flatten rewrites source so that the parser's depth limit is not reached.
// Below depth, plain wrappers are dropped and the elements that mean something
// are kept; below twice that, only the text and its line breaks are.
func flatten(ctx context.Context, source []byte, depth int) []byte {
	f := flattener{depth: depth, open: map[string]int{}}
	z := html.NewTokenizer(cancellable(ctx, source))
	for {
		kind := z.Next()
		if kind == html.ErrorToken {
			return f.out
		}
		mark := len(f.out)
		f.out = append(f.out, z.Raw()...)
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken && kind != html.EndTagToken {
			continue
		}
		name, _ := z.TagName()
		tag := atom.Lookup(name)
		keep := f.start
		if kind == html.EndTagToken {
			keep = f.end
		}
		if isLeaf(tag) && depth > 0 || keep(string(name), tag) {
			continue
		}
		f.out = f.out[:mark]
		if IsBlock(tag) || tag == atom.Br {
			f.out = append(f.out, "<p>"...)
		}
	}
}

type flattener struct {
	out   []byte
	depth int
	stack []openTag
	open  map[string]int // how many of each name are on the stack
	kept  int            // how many on the stack were written
}

type openTag struct {
	name string
	kept bool
}

func (f *flattener) start(name string, tag atom.Atom) bool {
	limit := 2 * f.depth
	switch tag {
	case 0, atom.Div, atom.Span, atom.Font, atom.Section, atom.Center, atom.B, atom.I:
		limit = f.depth
	}
	keep := f.kept < limit
	if keep {
		f.kept++
	}
	f.stack = append(f.stack, openTag{name, keep})
	f.open[name]++
	return keep
}

func (f *flattener) end(name string, _ atom.Atom) bool {
	for f.open[name] > 0 {
		top := f.stack[len(f.stack)-1]
		f.stack = f.stack[:len(f.stack)-1]
		f.open[top.name]--
		if top.kept {
			f.kept--
		}
		if top.name == name {
			return top.kept
		}
	}
	return false
}

// isLeaf reports whether tag adds no depth by itself: it is empty, holds only
// text, or is closed by the next of its kind.
func isLeaf(tag atom.Atom) bool {
	switch tag {
	case atom.Br, atom.Hr, atom.Img, atom.Input, atom.Meta, atom.Link, atom.Base, atom.Source, atom.Wbr,
		atom.Col, atom.Area, atom.Title, atom.Textarea, atom.P, atom.Li, atom.Dd, atom.Dt, atom.Option,
		atom.Tr, atom.Td, atom.Th:
		return true
	}
	return false
}
