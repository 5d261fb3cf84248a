package extract

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"mime"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark/internal/document/charset"
	"github.com/bowmark/bowmark/internal/document/xmlwalk"
)

const (
	sniffWindow = 2 << 10
	// maxProlog is how far into a document its first element is looked for.
	maxProlog = 256 << 10
)

func head(body []byte) []byte { return body[:min(len(body), sniffWindow)] }

func mediaType(contentType string) string {
	name, _, _ := mime.ParseMediaType(contentType)
	return name
}

func sniff(body []byte) string { return mediaType(http.DetectContentType(body)) }

// isPDF allows for a server's message before the file, as viewers do, where the file is served as a PDF or ends as one.
func isPDF(body []byte, contentType string) bool {
	if sniff(bytes.TrimLeft(head(body), "\ufeff \t\r\n\x00")) == "application/pdf" {
		return true
	}
	ends := bytes.HasSuffix(bytes.TrimSpace(body), []byte("%%EOF")) && !strings.HasPrefix(contentType, "text/plain")
	return bytes.Contains(head(body), []byte("%PDF-")) && (ends || mediaType(contentType) == "application/pdf")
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
	const doctype = "<!doctype html"
	if strings.Contains(declared, "html") && bytes.EqualFold(text[:min(len(text), len(doctype))], []byte(doctype)) {
		return HTML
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
	root, _ := xmlwalk.New(context.Background(), bytes.NewReader(markup[:min(len(markup), maxProlog)])).Root()
	return strings.ToLower(root.Name)
}
