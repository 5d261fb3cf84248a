// Package xmlwalk reads XML as a stream of elements, under a context and within fixed limits. It forgives unknown entities and
// tags that are not closed, and never expands an entity that the document defines.
package xmlwalk

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

const (
	maxDepth = 256
	// MaxText bounds the text of one element, in bytes.
	MaxText = 8 << 20
	// maxTag bounds a tag without its values, because an attribute takes many times its size.
	maxTag = 8 << 10
)

// ErrLimit is the cause of the error for a document that passes a limit.
var ErrLimit = errors.New("its XML passes a limit")

var (
	errLongText = fmt.Errorf("%w: one text has more than %d MB", ErrLimit, MaxText>>20)
	errLongTag  = fmt.Errorf("%w: one tag has thousands of attributes", ErrLimit)
)

// Document is being read. After an error every element seems to end, and Err has the cause.
type Document struct {
	ctx     context.Context
	source  source
	decoder *xml.Decoder
	depth   int
	err     error
}

// New returns a Document for text that is in UTF-8, whatever its declaration says.
func New(ctx context.Context, text io.Reader) *Document {
	d := &Document{ctx: ctx, source: source{Reader: bufio.NewReader(text)}}
	d.decoder = xml.NewDecoder(&d.source)
	d.decoder.Strict, d.decoder.Entity = false, xml.HTMLEntity
	d.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return d
}

// source stops the decoder within a token that is too long, which it would hold whole.
type source struct {
	*bufio.Reader
	last byte
	progress
}

// progress is what has been taken since the last token ended.
type progress struct {
	size, unquoted int
	isTag          bool
	quote          byte // that opened the value being read
}

func (s *source) ReadByte() (byte, error) {
	c, err := s.Reader.ReadByte()
	switch {
	case s.size < 2 && s.last == '<':
		s.isTag = c != '!' && c != '?'
	case !s.isTag:
	case s.quote == 0 && (c == '"' || c == '\''):
		s.quote = c
	case s.quote == 0:
		s.unquoted++
	case s.quote == c:
		s.quote = 0
	}
	s.size, s.last = s.size+1, c
	switch {
	case s.size > MaxText:
		return 0, errLongText
	case s.unquoted > maxTag:
		return 0, errLongTag
	case c < ' ' && c != '\t' && c != '\n' && c != '\r': // XML forbids these, and writers let them through
		return ' ', err
	}
	return c, err
}

// Root returns the first element, and reports whether there is one.
func (d *Document) Root() (Element, bool) {
	for root := range (Element{document: d}).Children() {
		return root, true
	}
	return Element{}, false
}

// Err returns what ended the reading early, or nil.
func (d *Document) Err() error {
	if errors.Is(d.err, io.EOF) {
		return nil
	}
	return d.err
}

// next returns the next token, or nil at the end.
func (d *Document) next() (token xml.Token) {
	if d.err == nil {
		d.err = d.ctx.Err()
	}
	if d.err != nil {
		return nil
	}
	token, d.err = d.decoder.Token()
	d.source.progress = progress{}
	switch token.(type) {
	case xml.StartElement:
		d.depth++
	case xml.EndElement:
		d.depth--
	}
	if d.depth > maxDepth {
		d.err = fmt.Errorf("%w: elements nest more than %d deep", ErrLimit, maxDepth)
	}
	return token
}

// Element is an open element. Its content can be read once, and what is not read is skipped.
type Element struct {
	// Name has no prefix. Space is the namespace, or the prefix if that was never declared.
	Name, Space string
	Attrs       []xml.Attr

	depth    int
	document *Document
}

// tokens yields what is left of the element's content.
func (e Element) tokens(yield func(xml.Token) bool) {
	for e.document.depth >= e.depth {
		if token := e.document.next(); token == nil || !yield(token) {
			return
		}
	}
}

// Children yields the elements just below e.
func (e Element) Children() iter.Seq[Element] { return e.below(1) }

// Descendants yields the elements below e, but for those that the caller reads as part of another.
func (e Element) Descendants() iter.Seq[Element] { return e.below(maxDepth) }

func (e Element) below(levels int) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		d := e.document
		for token := range e.tokens {
			start, ok := token.(xml.StartElement)
			if ok && d.depth <= e.depth+levels && !yield(Element{start.Name.Local, start.Name.Space, start.Attr, d.depth, d}) {
				return
			}
		}
	}
}

// Find yields the descendants that have one of the names.
func (e Element) Find(names ...string) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for d := range e.Descendants() {
			if slices.Contains(names, d.Name) && !yield(d) {
				return
			}
		}
	}
}

// Skip passes over the element's content.
func (e Element) Skip() {
	for range e.tokens {
		continue
	}
}

// Text returns the characters in the element and below it.
func (e Element) Text() string { return e.Mixed(nil) }

// Mixed is Text that passes each child to read, and leaves out the characters that it reads.
func (e Element) Mixed(read func(Element)) string {
	var text strings.Builder
	d := e.document
	for token := range e.tokens {
		switch t := token.(type) {
		case xml.CharData:
			text.Write(t)
		case xml.StartElement:
			if read != nil && d.depth == e.depth+1 {
				read(Element{t.Name.Local, t.Name.Space, t.Attr, d.depth, d})
			}
		}
		if text.Len() > MaxText {
			d.err = errLongText
		}
	}
	return text.String()
}

// Content is Text that also returns the source of the content, if that has elements. source is all that the Document reads.
func (e Element) Content(source []byte) (text string, markup []byte) {
	start, nested := e.document.decoder.InputOffset(), false
	text = e.Mixed(func(Element) { nested = true })
	if nested {
		markup = source[start:e.document.decoder.InputOffset()]
		markup = markup[:max(0, bytes.LastIndex(markup, []byte("</")))]
	}
	return text, markup
}

// Attr returns an attribute, by its name without a prefix.
func (e Element) Attr(name string) string {
	for _, a := range e.Attrs {
		if a.Name.Local == name && a.Name.Space != "xmlns" {
			return a.Value
		}
	}
	return ""
}

// Int returns an attribute that is a whole number, or 0. It fits in 32 bits.
func (e Element) Int(name string) int {
	value := e.Attr(name)
	if value == "" {
		return 0
	}
	n, _ := strconv.ParseInt(value, 10, 32)
	return int(n)
}

// Bool reports whether an attribute is "1" or "true".
func (e Element) Bool(name string) bool { return e.Attr(name) == "1" || e.Attr(name) == "true" }
