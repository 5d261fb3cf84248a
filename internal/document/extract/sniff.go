package extract

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"mime"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark/internal/document/charset"
	"github.com/bowmark/bowmark/internal/document/feed"
)

const sniffWindow = 2 << 10

func head(body []byte) []byte { return body[:min(len(body), sniffWindow)] }

func mediaType(contentType string) string {
	name, _, _ := mime.ParseMediaType(contentType)
	return name
}

func sniff(body []byte) string { return mediaType(http.DetectContentType(body)) }

func isPDF(body []byte) bool {
	return sniff(bytes.TrimLeft(head(body), "\ufeff \t\r\n\x00")) == "application/pdf"
}

// binaryType names the type of body if it is not text, and else returns "".
func binaryType(body []byte, contentType string) string {
	sniffed, declared := sniff(body), mediaType(contentType)
	switch {
	// Without a NUL, a signature is chance: "BM" starts a bitmap and "BMW" a sentence.
	case strings.HasPrefix(sniffed, "text/"), !bytes.Contains(charset.Decode(head(body), contentType), []byte{0}):
		return ""
	case strings.HasPrefix(declared, "application/vnd."): // more telling than "a zip file"
		return declared
	case sniffed != "application/octet-stream":
		return sniffed
	case strings.HasPrefix(declared, "text/"):
		return "binary data"
	}
	return cmp.Or(declared, "binary data")
}

// kindOf tells the kinds of text apart.
func kindOf(text []byte, contentType string) Kind {
	text = bytes.TrimSpace(text)
	declared := mediaType(contentType)
	if len(text) > 0 && (text[0] == '{' || text[0] == '[' || strings.Contains(declared, "json")) && json.Valid(text) {
		return JSON
	}
	switch root := rootElement(text); {
	case root == "rss", root == "feed", root == "rdf" && bytes.Contains(head(text), []byte("/rss/")):
		return Feed
	case root == "html", strings.Contains(declared, "html") && (len(text) == 0 || bytes.Contains(text, []byte("<"))):
		return HTML
	case declared != "text/plain" && declared != "text/markdown" && !strings.Contains(declared, "xml") && sniff(text) == "text/html":
		return HTML
	}
	return Text
}

// rootElement returns the name of the element that markup starts with, or "".
func rootElement(markup []byte) string {
	if !bytes.HasPrefix(markup, []byte("<")) {
		return ""
	}
	for d := feed.NewDecoder(markup); ; {
		token, err := d.RawToken()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return strings.ToLower(start.Name.Local)
		}
	}
}
