// Package pick takes values from a page by CSS selectors: those in the tags of a Go struct, or those of a script's map.
package pick

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// maxDepth bounds how deeply fields nest, and maxValues the values of one page.
	maxDepth, maxValues = 16, 1_000_000
	// maxText bounds the text of those values together, since elements within one another repeat it.
	maxText = 64 << 20
)

// Plan is the fields to take from an element.
type Plan []field

type field struct {
	name, selector string
	// match is nil for the element itself. With child, only its children are tried.
	match          goquery.Matcher
	child          bool
	attr           string
	list, optional bool
	// One of these is set: presence makes the value whether anything matches.
	presence bool
	convert  converter
	fields   Plan
	// index is the field's place in a Go struct.
	index []int
}

var attrSuffix = regexp.MustCompile(`@([\w:.-]+)$`)

// locate reads a selector such as "h2 a", "h2 a@href", "> li", "@id" or ".".
func (f *field) locate(selector string) (err error) {
	f.selector = strings.TrimSpace(selector)
	css := f.selector
	if m := attrSuffix.FindStringSubmatch(css); m != nil {
		css, f.attr = strings.TrimSpace(strings.TrimSuffix(css, m[0])), strings.ToLower(m[1])
	}
	switch {
	case f.selector == "":
		return errors.New(`the selector is empty; give one such as "h1", or "." for the element itself`)
	case f.fields != nil && f.attr != "":
		return errors.New("an attribute has no fields")
	case css == "" || css == ".":
		return nil
	}
	css, f.child = strings.CutPrefix(css, ">")
	if f.match, err = cascadia.Compile(css); err != nil {
		return fmt.Errorf("%.80q is not a CSS selector: %w", f.selector, err)
	}
	return nil
}

func (f *field) find(in *goquery.Selection) *goquery.Selection {
	found := in
	if f.child {
		found = in.ChildrenMatcher(f.match)
	} else if f.match != nil {
		found = in.FindMatcher(f.match)
	}
	return found.FilterFunction(func(_ int, s *goquery.Selection) bool { return f.attr == "" || dom.HasAttr(s.Nodes[0], f.attr) })
}

// page is what the values of one page are read with.
type page struct {
	base     *url.URL
	language string
	// done is asked whether to stop.
	done         func() error
	values, size int
}

// Read returns the fields' values by name: nil for an optional one that is missing, []any for a list, and map[string]any for fields.
// It stops once done returns an error.
func (p Plan) Read(root *html.Node, base *url.URL, done func() error) (map[string]any, error) {
	doc := goquery.NewDocumentFromNode(root)
	return (&page{base: base, language: doc.Find("html").AttrOr("lang", ""), done: done}).object(p, doc.Selection, "")
}

func (p *page) object(plan Plan, in *goquery.Selection, prefix string) (map[string]any, error) {
	values := make(map[string]any, len(plan))
	for i := range plan {
		f := &plan[i]
		v, err := p.field(f, in, prefix+f.name)
		if err != nil {
			return nil, err
		}
		values[f.name] = v
	}
	return values, nil
}

func (p *page) field(f *field, in *goquery.Selection, path string) (any, error) {
	found := f.find(in)
	switch {
	case f.presence:
		return found.Length() > 0, nil
	case found.Length() == 0 && !f.optional:
		return nil, changed(path, "nothing matches %q", f.selector)
	case found.Length() == 0 && !f.list:
		return nil, nil
	case !f.list:
		return p.value(f, found.First(), path)
	}
	items := []any{}
	for i, s := range found.EachIter() {
		v, err := p.value(f, s, fmt.Sprintf("%s[%d]", path, i))
		if err != nil {
			return nil, err
		}
		if v != nil {
			items = append(items, v)
		}
	}
	return items, nil
}

func (p *page) value(f *field, s *goquery.Selection, path string) (any, error) {
	if p.values++; p.values > maxValues || p.size > maxText {
		return nil, fault.New(fault.TooLarge, "the selectors match more than %d values or 64 MB of text; use narrower ones", maxValues)
	}
	if err := p.done(); err != nil {
		return nil, fault.From(err)
	}
	if f.fields != nil {
		return p.object(f.fields, s, path+".")
	}
	src := source{page: p, node: s.Nodes[0], attr: f.attr}
	src.text = src.read(s)
	p.size += len(src.text)
	v, err := f.convert(src)
	switch {
	case errors.Is(err, errBlank) && f.optional:
		return nil, nil
	case err != nil && src.text == "":
		return nil, changed(path, "what %q matches is empty", f.selector)
	case err != nil:
		return nil, changed(path, "%.80q, at %q, %w", src.text, f.selector, err)
	}
	return v, nil
}

func changed(path, format string, args ...any) error {
	e := fault.New(fault.SiteChanged, "%s: "+format, append([]any{path}, args...)...)
	e.Field = path
	return e
}

// source is the text of one value, and where it stands.
type source struct {
	*page
	node       *html.Node
	attr, text string
}

func (src source) read(s *goquery.Selection) string {
	attr := cmp.Or(src.attr, map[string]string{"meta": "content", "input": "value"}[src.node.Data])
	if attr == "" {
		return kit.Text(s)
	}
	return strings.TrimSpace(dom.Attr(src.node, attr))
}
