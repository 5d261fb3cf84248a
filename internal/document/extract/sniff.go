package extract

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/bowmark/bowmark/internal/document/charset"
)

const sniffWindow = 2 << 10

var (
	// rootElement finds the name of the first element, after any prolog.
	rootElement = regexp.MustCompile(`(?s)^(?:\s|<\?.*?\?>|<!--.*?-->|<![^>]*>)*<([A-Za-z][\w:.-]*)`)
	commonTag   = regexp.MustCompile(`(?i)<(?:!doctype html|html|head|body|div|p|a|br|h[1-6]|table|script|meta|title|article|main|ul)[\s>/]`)
)

func head(body []byte) []byte { return body[:min(len(body), sniffWindow)] }

func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func isPDF(body []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head(body), "\ufeff \t\r\n\x00"), []byte("%PDF-"))
}

// binaryType names the type of body if it is not text, and else returns "".
func binaryType(body []byte, contentType string) string {
	if charset.UTF16(body) != "" {
		return ""
	}
	start := head(body)
	controls := 0
	for _, c := range start {
		if c < '\t' || (c > '\r' && c < ' ' && c != 0x1B) {
			controls++
		}
	}
	// A stray control character does not make a page binary.
	if controls == 0 || commonTag.Match(start) && bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
		return ""
	}
	sniffed, declared := mediaType(http.DetectContentType(start)), mediaType(contentType)
	known := sniffed != "application/octet-stream" && !strings.HasPrefix(sniffed, "text/")
	switch {
	case !known && controls*50 < len(start):
		return ""
	case strings.HasPrefix(declared, "application/vnd."): // more telling than "a zip file"
		return declared
	case known:
		return sniffed
	case strings.HasPrefix(declared, "text/"):
		return "binary data"
	}
	return cmp.Or(declared, "binary data")
}

// kindOf tells the kinds of text apart. The content type only settles doubt.
func kindOf(text []byte, contentType string) Kind {
	text = bytes.TrimSpace(text)
	declared := mediaType(contentType)
	declaredHTML := strings.Contains(declared, "html")
	if len(text) > 0 && (text[0] == '{' || text[0] == '[' || strings.Contains(declared, "json")) && json.Valid(text) {
		return JSON
	}
	start := head(text)
	root := ""
	if match := rootElement.FindSubmatch(start); match != nil {
		root = strings.ToLower(string(match[1]))
	}
	switch {
	case root == "rss", root == "feed", root == "atom:feed", root == "rdf:rdf" && bytes.Contains(start, []byte("/rss/")):
		return Feed
	case root == "html", root == "head", root == "body", len(start) > 14 && bytes.EqualFold(start[:14], []byte("<!doctype html")):
		return HTML
	case declaredHTML && (len(text) == 0 || bytes.Contains(text, []byte("<"))):
		return HTML
	case declared == "text/plain", declared == "text/markdown", strings.Contains(declared, "xml"):
		return Text
	case bytes.HasPrefix(start, []byte("<")) && commonTag.Match(start):
		return HTML
	}
	return Text
}
