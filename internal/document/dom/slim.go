package dom

import (
	"bytes"
	"context"

	"golang.org/x/net/html/atom"
)

// slimmer copies HTML without what reading never looks at: scripts, styles,
// drawings, comments and most attributes. They are most of a page's bytes, and
// skipping them here costs a fraction of what the parser would spend on them.
// The parser has no limits of its own, so this is also where they are kept.
type slimmer struct {
	maxNodes      int
	src           []byte
	pos           int
	out           []byte
	doc           *Document
	allAttributes bool
	sawTemplate   bool
	sawMath       bool
	inPre         int // how many pre elements are open
	nextEnd       map[string]int
	name          [16]byte
	load
	packer
}

// run stops early if the page is past its limit of nodes, or if ctx ends.
func (s *slimmer) run(ctx context.Context) []byte {
	s.out = make([]byte, 0, len(s.src)/3)
	s.nextEnd = map[string]int{}
	limit := s.maxNodes
	for step := 1; ; step++ {
		if s.nodes+s.clones > limit || (step%1024 == 0 && ctx.Err() != nil) {
			s.doc.Cut = true
			return s.out
		}
		rest := s.src[s.pos:]
		i := bytes.IndexByte(rest, '<')
		if i < 0 || i+1 == len(rest) {
			return append(s.out, rest...)
		}
		if i > 0 && !s.isIndent(i) {
			s.text(rest[:i])
		}
		s.pos += i
		switch c := rest[i+1]; {
		case isLetter(c):
			s.startTag()
		case c == '/' && i+2 < len(rest) && isLetter(rest[i+2]):
			name, _ := s.tagName(s.pos + 2)
			if string(name) == "pre" {
				s.inPre = max(s.inPre-1, 0)
			}
			s.countEnd(atom.Lookup(name))
			s.copyTo(s.past(s.pos, ">"))
		case bytes.HasPrefix(rest[i:], []byte("<!--")):
			s.comment()
		case c == '/' || c == '!' || c == '?':
			s.nodes++
			s.copyTo(s.past(s.pos, ">"))
		default:
			s.out, s.afterBlock = append(s.out, "&lt;"...), false
			s.pos++
		}
	}
}

// isIndent reports whether the next bytes only lay out the source beside a
// block's tag. Such white space would be a third of the tree's nodes.
func (s *slimmer) isIndent(length int) bool {
	end := s.pos + length
	if s.allAttributes || s.inPre > 0 || (s.src[s.pos] != '\n' && s.src[s.pos] != '\r') || skipSpace(s.src, s.pos) != end {
		return false
	}
	if s.afterBlock {
		return true
	}
	if s.src[end+1] == '/' {
		end++
	}
	name, _ := s.tagName(end + 1)
	switch string(name) {
	case "div", "li", "ul", "p", "section", "article", "h2", "h3", "h4", "tr":
		return true
	}
	return false
}

// tagName returns the name that starts at a position, in lower case, and its
// end. The name is good until the next call.
func (s *slimmer) tagName(start int) (name []byte, end int) {
	for end = start; end < len(s.src) && !endsName(s.src[end]); {
		end++
	}
	return lower(s.name[:], s.src[start:end]), end
}

func (s *slimmer) copyTo(end int) {
	s.out = append(s.out, s.src[s.pos:end]...)
	s.pos = end
}

// past returns the position after the next mark, or the end of the source.
func (s *slimmer) past(from int, mark string) int {
	if i := bytes.Index(s.src[from:], []byte(mark)); i >= 0 {
		return from + i + len(mark)
	}
	return len(s.src)
}

func (s *slimmer) comment() {
	end := s.pos + len("<!--")
	for end < len(s.src) {
		end = s.past(end, ">")
		if seen := s.src[s.pos:end]; bytes.HasSuffix(seen, []byte("-->")) || bytes.HasSuffix(seen, []byte("--!>")) {
			break
		}
	}
	switch string(s.src[s.pos:end]) {
	case "<!--$-->", "<!--$?-->", "<!--$!-->", "<!--/$-->": // the bounds of streamed content
		s.nodes++
		s.copyTo(end)
	}
	s.pos = end
}

func (s *slimmer) startTag() {
	name, end := s.tagName(s.pos + 1)
	tag := atom.Lookup(name)
	if tag == atom.Tr && s.packRows() {
		return
	}
	wanted := s.countStart(tag)
	start, mark := s.pos, len(s.out)
	s.copyTo(end)
	selfClosing := s.attributes(s.allAttributes || needsAllAttributes(name), maxAttributes(tag, s.allAttributes))
	if !wanted {
		s.out = s.out[:mark]
	}
	s.noteTable(tag, s.out[mark:])

	switch string(name) {
	case "script":
		if selfClosing && bytes.HasPrefix(s.src, []byte("<?xml")) {
			s.out = s.out[:mark]
			return
		}
		s.out = s.out[:mark]
		s.script(s.src[start:s.pos])
	case "style":
		s.pos = s.past(s.endTag(s.pos, "style"), ">")
		s.out = s.out[:mark]
	case "svg":
		if !selfClosing && s.skipDrawing() {
			s.out = s.out[:mark]
			s.iconLabel(s.src[start:s.pos])
		}
	case "title", "textarea", "xmp", "iframe", "noembed", "noframes":
		if tag == atom.Iframe && bytes.Contains(bytes.ToLower(s.out[mark:]), []byte("srcdoc")) {
			s.doc.mayHaveInlineFrames = true
		}
		if end, ok := s.closing(string(name)); ok {
			s.copyTo(end)
		} else if tag == atom.Iframe { // left open, it would swallow the rest of the page
			s.out = append(s.out, "</iframe>"...)
		} else {
			s.out = s.out[:mark]
		}
	case "link":
		if !s.allAttributes && !bytes.Contains(s.out[mark:], []byte("anonical")) && !bytes.Contains(s.out[mark:], []byte("CANONICAL")) {
			s.out = s.out[:mark]
		}
	case "select":
		if end, ok := s.closing("select"); ok && !s.allAttributes {
			s.pos = end
		}
	case "pre":
		s.inPre++
	case "template":
		s.sawTemplate = true
	case "math", "mml:math", "m:math":
		s.sawMath = true
	}
}

// script skips a script's text. It keeps it aside if it is data, and in its
// place if it is a formula.
func (s *slimmer) script(tag []byte) {
	if bytes.Contains(tag, []byte("math/mml")) {
		return // its text is a math element
	}
	end := s.endTag(s.pos, "script")
	// After "<!--<script", an end tag closes only that inner script.
	if opensInnerScript(s.src[s.pos:end]) {
		end = s.endTag(s.past(end, "-->"), "script")
	}
	text := s.src[s.pos:end]
	switch {
	case bytes.Contains(tag, []byte("ld+json")), bytes.Contains(tag, []byte("LD+JSON")):
		s.doc.JSONLD = append(s.doc.JSONLD, text)
	case bytes.Contains(tag, []byte("__NEXT_DATA__")):
		s.doc.NextData = text
	case bytes.Contains(tag, []byte("math/tex")):
		s.formula(tag, text)
	case !s.doc.HasTeX:
		s.doc.HasTeX = namesTypesetter(tag) || namesTypesetter(text[:min(len(text), 200)])
	}
	s.pos = s.past(end, ">")
}

func opensInnerScript(text []byte) bool {
	_, rest, ok := bytes.Cut(text, []byte("<!--"))
	return ok && !bytes.Contains(rest, []byte("-->")) && bytes.Contains(rest, []byte("<script"))
}

// skipDrawing moves past the end of an svg element. One that has another
// inside it, or is left open, is the parser's to sort out.
func (s *slimmer) skipDrawing() bool {
	end, ok := s.closing("svg")
	if !ok || bytes.Contains(s.src[s.pos:end], []byte("<svg")) {
		return false
	}
	s.pos = s.past(end, ">")
	return true
}

// iconLabel writes the label of a drawing in a table, where a tick may be all that a cell says.
func (s *slimmer) iconLabel(drawing []byte) {
	if s.tables == 0 || s.allAttributes {
		return
	}
	tag, _, _ := bytes.Cut(drawing, []byte(">"))
	_, label, _ := bytes.Cut(tag, []byte(` aria-label="`))
	if label, _, ok := bytes.Cut(label, []byte(`"`)); ok && !bytes.Contains(label, []byte("<")) {
		s.text(label)
	}
}

// closing finds the next end tag called name. It remembers the answer, so that
// many unclosed tags do not each search the rest of the page.
func (s *slimmer) closing(name string) (end int, ok bool) {
	end = s.nextEnd[name]
	if end < s.pos {
		end = s.endTag(s.pos, name)
		s.nextEnd[name] = end
	}
	return end, end < len(s.src)
}

// endTag returns the position of the next end tag called name, or the end of
// the source.
func (s *slimmer) endTag(from int, name string) int {
	for i := from; ; {
		i = s.past(i, "</")
		end := i + len(name)
		if end >= len(s.src) {
			return len(s.src)
		}
		if endsName(s.src[end]) && bytes.EqualFold(s.src[i:end], []byte(name)) {
			return i - len("</")
		}
	}
}

// lower writes name into buf in lower case. It returns nil if name is longer.
func lower(buf, name []byte) []byte {
	if len(name) > len(buf) {
		return nil
	}
	for i, c := range name {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		buf[i] = c
	}
	return buf[:len(name)]
}

func skipSpace(src []byte, i int) int {
	for i < len(src) && isSpace(src[i]) {
		i++
	}
	return i
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}
func endsName(c byte) bool { return c <= '>' && (c == '>' || c == '/' || isSpace(c)) }
