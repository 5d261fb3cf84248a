package wall

import (
	"bytes"
	"sync"
)

// What is kept of a page, in bytes. Walls show their markers early in a tag or
// a script, so big bundles and inline images are passed over unread.
const (
	maxCode      = 96 << 10
	maxTagPart   = 512
	maxScript    = 4 << 10
	maxIDs       = 8 << 10
	maxTitle     = 256
	maxNotice    = 400  // characters in a <noscript> that only asks for JavaScript
	maxPageItems = 4000 // tags; neither a wall nor a shell has more
)

// page is the digest of an HTML page. It is complete only if the page is not long.
type page struct {
	code   []byte // the start of each tag and inline script
	text   []byte // what a reader sees, in lower case
	title  []byte // in lower case
	idList []byte // each id, between newlines

	long    bool // too much on it for a wall or a shell
	chars   int  // visible characters
	content int  // those outside navigation, footers and requests for JavaScript
	fields  int  // inputs that a person types in

	scripts bool // it runs a script
	media   bool // it shows an image, a video or a frame
	form    bool
	slot    bool // it has an empty container that a script could fill
	mount   bool // and one that is named as frameworks name theirs
	notice  bool // a <noscript> asks for JavaScript

	furniture int     // open elements whose text is not content
	noscript  counted // the state at the last <noscript>
	root      counted // the state at the last mount point, while that is open
	rootDepth int
}

type counted struct{ text, content int }

var pages = sync.Pool{New: func() any { return new(page) }}

func (p *page) free() {
	*p = page{code: p.code[:0], text: p.text[:0], title: p.title[:0], idList: p.idList[:0]}
	pages.Put(p)
}

// scan digests body in one pass, and stops as soon as it proves long.
func scan(body []byte) *page {
	p := pages.Get().(*page)
	p.idList = append(p.idList, '\n')
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	for tags := 0; len(body) > 0 && !p.long; tags++ {
		i := bytes.IndexByte(body, '<')
		if i < 0 {
			p.addText(body)
			break
		}
		p.addText(body[:i])
		body = p.markup(body[i:])
		p.long = p.long || tags > maxPageItems
	}
	return p
}

// markup takes in what starts at the "<" that s begins with, and returns the rest.
func (p *page) markup(s []byte) []byte {
	if bytes.HasPrefix(s, []byte("<!--")) {
		_, rest, _ := bytes.Cut(s[2:], []byte("-->"))
		return rest
	}
	if len(s) < 2 || !isLetter(s[1]) && s[1] != '/' && s[1] != '!' && s[1] != '?' {
		p.addText(s[:1])
		return s[1:]
	}
	end := tagEnd(s)
	tag, rest := s[:end], s[end:]
	var buf [16]byte
	if s[1] == '/' {
		p.closed(tagName(buf[:0], tag[2:]))
		return rest
	}
	return p.opened(tagName(buf[:0], tag[1:]), tag, rest)
}

func (p *page) opened(name, tag, rest []byte) []byte {
	if string(name) != "link" || has(tag, "cf.errors") { // a page may preload hundreds of files
		p.addCode(tag, maxTagPart)
	}
	id := attribute(tag, "id")
	if len(id) > 0 && len(p.idList)+len(id) < maxIDs {
		p.idList = append(append(p.idList, id...), '\n')
	}
	var inner []byte
	switch string(name) {
	case "script":
		inner, rest = rawText(rest, "</script")
		if kind := attribute(tag, "type"); !has(kind, "json") && !has(kind, "template") {
			p.scripts = true
			p.addCode(inner, maxScript)
		}
	case "style":
		_, rest = rawText(rest, "</style")
	case "svg":
		if !bytes.HasSuffix(tag, []byte("/>")) {
			_, rest = rawText(rest, "</svg")
		}
	case "title":
		inner, rest = rawText(rest, "</title")
		if len(p.title) == 0 {
			p.title, _ = fold(p.title, inner, maxTitle)
		}
	case "noscript":
		p.noscript = counted{len(p.text), p.content}
	case "nav", "footer", "header":
		p.furniture++
	case "img", "video", "audio", "iframe", "embed", "object", "frame":
		p.media = p.media || !has(tag, "none") && !has(tag, "hidden")
	case "form":
		p.form = true
	case "input", "textarea":
		switch string(attribute(tag, "type")) {
		case "password", "email":
			p.fields += 2 // no wall asks for these
		case "", "text", "tel":
			if !has(tag, "captcha") {
				p.fields++
			}
		}
	default:
		p.container(name, id, tag, rest)
	}
	return rest
}

// container notes an element that scripts may be meant to fill.
func (p *page) container(name, id, tag, rest []byte) {
	if !isContainer(name) {
		return
	}
	if p.rootDepth > 0 {
		p.rootDepth++
	} else if isMount(name, id) {
		p.root, p.rootDepth = counted{len(p.text), p.content}, 1
	}
	if !p.slot && len(tag) > len(name)+2 {
		p.slot = bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r\n"), []byte("</"))
	}
}

func (p *page) closed(name []byte) {
	switch string(name) {
	case "nav", "footer", "header":
		p.furniture = max(p.furniture-1, 0)
	case "noscript":
		if p.content-p.noscript.content <= maxNotice && has(p.text[p.noscript.text:], "javascript") {
			p.content, p.notice = p.noscript.content, true
		}
		p.noscript = counted{len(p.text), p.content}
	default:
		if p.rootDepth > 0 && isContainer(name) {
			p.rootDepth--
			p.mount = p.mount || p.rootDepth == 0 && p.content <= p.root.content
		}
	}
}

func isContainer(name []byte) bool {
	return string(name) == "div" || string(name) == "main" || string(name) == "section" || has(name, "-")
}

func isMount(name, id []byte) bool {
	switch string(id) {
	case "root", "app", "__next", "__nuxt", "___gatsby", "react-root", "app-root", "react-app", "q-app", "svelte":
		return true
	}
	return string(name) == "app-root"
}

func (p *page) addCode(s []byte, limit int) {
	if len(p.code) < maxCode {
		p.code = append(append(p.code, s[:min(len(s), limit)]...), '\n')
	}
}

func (p *page) addText(s []byte) {
	var n int
	p.text, n = fold(p.text, s, maxWallText+1-p.chars)
	p.chars += n
	if p.furniture == 0 {
		p.content += n
	}
	p.long = p.chars > maxWallText
}

func (p *page) marked(markers ...string) bool { return hasAny(p.code, markers) }

func (p *page) says(phrases ...string) bool {
	return hasAny(p.text, phrases) || hasAny(p.title, phrases)
}

func (p *page) titled(phrases ...string) bool { return hasAny(p.title, phrases) }

func (p *page) ids(ids ...string) bool {
	for _, id := range ids {
		if has(p.idList, "\n"+id+"\n") {
			return true
		}
	}
	return false
}
