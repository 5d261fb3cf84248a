// Package charset is the one place where bytes become text. The charset is the
// one that is declared, as golang.org/x/net/html/charset finds it.
package charset

import (
	"bytes"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
)

// window is how much of a page the library looks at.
const window = 1024

var (
	xmlDeclaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w:.-]+)`)
	startsAsData   = regexp.MustCompile(`^\s*(?:[{\[]|<\?xml[^>]*>\s*<(?:rss|feed)\b)`)
)

// Decode returns body as valid UTF-8 without a byte order mark. It returns body
// itself where that needs no change.
//
// A byte order mark counts first, then the charset in contentType, then an XML
// declaration or a meta tag. With none of them, HTML is UTF-8 if its opening
// text shows that, and else windows-1252; anything else is UTF-8.
func Decode(body []byte, contentType string) []byte {
	enc, name := charset.Lookup(declared(body, contentType))
	if enc == nil {
		enc, name = unicode.UTF8, "utf-8"
	}
	if name != "utf-8" || !utf8.Valid(body) {
		body, _ = enc.NewDecoder().Bytes(body) // the decoders replace what is invalid, and never fail
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF"))
}

// Known reports whether label names a charset, as "shift_jis" or "latin1" do.
func Known(label string) bool {
	enc, name := charset.Lookup(label)
	return enc != nil && name != "replacement"
}

// declared returns the name of body's charset, or "" for UTF-8.
func declared(body []byte, contentType string) string {
	if _, name, certain := charset.DetermineEncoding(body, contentType); certain {
		return name
	}
	start := body[:min(len(body), window)]
	if match := xmlDeclaration.FindSubmatch(start); match != nil && !bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf-16")) {
		return string(match[1])
	}
	if contentType == "" {
		contentType = http.DetectContentType(start)
	}
	if !strings.Contains(strings.ToLower(contentType), "text/html") || startsAsData.Match(start) {
		return ""
	}
	_, name, _ := charset.DetermineEncoding(opening(body), "")
	return name
}

// opening returns the first meta tags and text of a page. Scripts, styles and
// other tags are skipped, because they push many a declaration out of the window.
func opening(page []byte) (kept []byte) {
	z := html.NewTokenizer(bytes.NewReader(page))
	for inCode := false; len(kept) < window; {
		switch z.Next() {
		case html.ErrorToken:
			return append(kept, '\n') // the library drops a last character, as one that may be cut
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := z.TagName()
			inCode = string(name) == "script" || string(name) == "style"
			if string(name) == "meta" {
				kept = append(kept, z.Raw()...)
			}
		case html.TextToken:
			if !inCode {
				kept = append(kept, bytes.TrimSpace(z.Raw())...)
			}
		default:
			inCode = false
		}
	}
	return kept
}
