package embedded

import (
	"bytes"
	"iter"

	"golang.org/x/net/html"
)

const space = " \t\r\n\f"

// tag is a start tag, with the content of its element if that is raw text.
type tag struct {
	source, content []byte
}

// tags yields the start tags of one element. It looks inside neither comments
// nor scripts, where markup is only text.
func tags(page []byte, element string) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		for s := page; ; {
			i := bytes.IndexByte(s, '<')
			if i < 0 || i == len(s)-1 {
				return
			}
			if s = s[i:]; bytes.HasPrefix(s, []byte("<!--")) {
				_, s, _ = bytes.Cut(s[2:], []byte("-->"))
				continue
			}
			if c := s[1] | 0x20; c < 'a' || c > 'z' {
				s = s[1:]
				continue
			}
			t := tag{source: s[:tagEnd(s)]}
			s = s[len(t.source):]
			for _, raw := range [...]string{"script", "style", "textarea"} {
				if named(t.source[1:], raw) {
					t.content = s[:contentEnd(s, raw)]
				}
			}
			s = s[len(t.content):]
			if named(t.source[1:], element) && !yield(t) {
				return
			}
		}
	}
}

// named reports whether s begins with the whole tag name, in any case.
func named(s []byte, name string) bool {
	n := len(name)
	return len(s) > n && (s[n] <= ' ' || s[n] == '>' || s[n] == '/') && bytes.EqualFold(s[:n], []byte(name))
}

// tagEnd returns the length of the tag that s begins with.
func tagEnd(s []byte) int {
	var last byte // the last that was not a space
	for i := 1; i < len(s); i++ {
		c := s[i]
		if c == '>' {
			return i + 1
		}
		if last == '=' && (c == '"' || c == '\'') {
			n := bytes.IndexByte(s[i+1:], c)
			if n < 0 {
				break
			}
			i += n + 1
		}
		if c > ' ' {
			last = c
		}
	}
	return len(s)
}

// contentEnd returns where the end tag of a raw text element starts.
func contentEnd(s []byte, name string) int {
	for i := 0; ; i += 2 {
		n := bytes.Index(s[i:], []byte("</"))
		if n < 0 {
			return len(s)
		}
		if i += n; named(s[i+2:], name) {
			return i
		}
	}
}

// attr returns the value of an attribute, or "". The name is in lower case.
func (t tag) attr(name string) string {
	if !bytes.Contains(t.source, []byte(name)) && !bytes.Contains(bytes.ToLower(t.source), []byte(name)) {
		return "" // without the cost of a tokenizer
	}
	z := html.NewTokenizer(bytes.NewReader(t.source))
	z.Next()
	for _, more := z.TagName(); more; {
		var key, value []byte
		if key, value, more = z.TagAttr(); string(key) == name {
			return string(value)
		}
	}
	return ""
}
