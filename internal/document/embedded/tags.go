package embedded

import (
	"bytes"
	"iter"
	"strings"

	"golang.org/x/net/html"
)

// tag is a start tag's attributes, with the content of its element if that is a script.
type tag struct {
	attrs   map[string]string
	content []byte
}

// tags yields the start tags of one element. Markup inside comments and scripts is only text.
func tags(page []byte, element string) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		z := html.NewTokenizer(bytes.NewReader(page))
		for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
			if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
				continue
			}
			name, more := z.TagName()
			if string(name) == "noscript" || string(name) == "title" {
				z.NextIsNotRawText() // noscript holds real tags, and an SVG's title may have no end tag
			}
			if strings.EqualFold(string(name), element) && !yield(readTag(z, more, string(name) == "script")) {
				return
			}
		}
	}
}

func readTag(z *html.Tokenizer, more, isScript bool) tag {
	t := tag{attrs: map[string]string{}}
	for more {
		var key, value []byte
		key, value, more = z.TagAttr()
		if _, seen := t.attrs[string(key)]; !seen {
			t.attrs[string(key)] = string(value)
		}
	}
	if isScript && z.Next() == html.TextToken {
		t.content = bytes.Clone(z.Raw())
	}
	return t
}
