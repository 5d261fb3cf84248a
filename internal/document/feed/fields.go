package feed

import (
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/xmlwalk"
)

// field is an element of a feed or an item, once it has been read.
type field struct {
	xmlwalk.Element
	base   *url.URL
	text   string
	markup []byte // its source, if it has elements in it
}

// fields are keyed by name in lower case: "title", "media:title", "author/name".
type fields map[string][]field

// nameOf gives an element of an extension that extension's usual prefix, whichever the feed has chosen.
func nameOf(e, parent xmlwalk.Element) string {
	name := strings.ToLower(e.Name)
	for _, known := range [][2]string{{"media", "/mrss"}, {"itunes", "itunes.com/"}, {"dc", "purl.org/dc/"}, {"content", "/modules/content"}} {
		if e.Space == known[0] || len(e.Space) < 100 && strings.Contains(e.Space, known[1]) {
			return known[0] + ":" + name
		}
	}
	if e.Space == "" || e.Space == parent.Space || e.Space == "atom" || strings.HasSuffix(e.Space, "/Atom") {
		return name
	}
	return "other:" + name
}

func (p *parser) readField(f fields, name string, e xmlwalk.Element, base *url.URL) {
	const maxNames, maxRepeats = 256, 32
	if len(f) >= maxNames || len(f[name]) >= maxRepeats {
		return
	}
	read := field{Element: e, base: p.baseOf(e, base)}
	switch name {
	case "media:group", "media:content":
		for child := range e.Children() {
			p.readField(f, nameOf(child, xmlwalk.Element{}), child, read.base)
		}
	case "author", "source": // text in RSS, and elements in Atom
		read.text = e.Mixed(func(child xmlwalk.Element) { p.readField(f, name+"/"+child.Name, child, read.base) })
	default:
		read.text, read.markup = e.Content(p.source)
	}
	read.text = strings.TrimSpace(read.text)
	f[name] = append(f[name], read)
}

// plain returns the text of the first of the named fields that has any.
func (f fields) plain(names ...string) string {
	for _, name := range names {
		for _, e := range f[name] {
			text := e.text
			switch kind := e.Attr("type"); {
			case e.markup != nil, kind == "text":
			case strings.HasSuffix(kind, "html"), closedTag.MatchString(text):
				text = withoutTags(text)
			default: // writers escape twice
				text = html.UnescapeString(text)
			}
			text = strings.TrimSpace(text)
			if text != "" {
				return text
			}
		}
	}
	return ""
}

// closedTag tells HTML from text that only has an angle bracket in it.
var closedTag = regexp.MustCompile(`</[a-zA-Z]\w*>|<br ?/?>|<img `)

// markup returns the first of the named fields that has content, as HTML, with the base of its links.
func (f fields) markup(format string, names ...string) (string, *url.URL) {
	for _, name := range names {
		for _, e := range f[name] {
			kind := e.Attr("type")
			// Only RSS's own elements hold HTML without saying so, but many writers of the others forget to.
			usual := format != "atom" && name == "description" || name == "content:encoded"
			switch {
			case e.markup != nil:
				return string(e.markup), e.base
			case e.text == "", strings.Contains(kind, "/") && !strings.HasPrefix(kind, "text/") && !strings.HasSuffix(kind, "xml"):
			case strings.Contains(kind, "html"), kind == "" && (usual || closedTag.MatchString(e.text)):
				return e.text, e.base
			default:
				return strings.ReplaceAll(html.EscapeString(e.text), "\n\n", "<p>"), e.base
			}
		}
	}
	return "", nil
}

func withoutTags(markup string) string {
	var text strings.Builder
	for z := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch z.Next() {
		case html.ErrorToken:
			return text.String()
		case html.TextToken:
			text.Write(z.Text())
		}
	}
}
