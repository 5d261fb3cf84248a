// Package charset turns a document's bytes into UTF-8. It believes the bytes
// before it believes what the document says about them.
package charset

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

const (
	utf8Name = "utf-8"
	// declarationWindow is how far into a document a declaration is looked for.
	declarationWindow = 16 << 10
)

var (
	inHeader   = regexp.MustCompile(`(?i)charset\s*=\s*["']?([\w:.-]+)`)
	inDocument = regexp.MustCompile(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w:.-]+)`)
)

// Decode returns body as valid UTF-8 without a byte order mark. It returns
// body itself where that needs no change.
func Decode(body []byte, contentType string) []byte {
	name := detect(body, contentType)
	if name != utf8Name {
		body = decode(body, name)
	}
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	if !utf8.Valid(body) {
		body = bytes.ToValidUTF8(body, []byte("\uFFFD"))
	}
	return body
}

func detect(body []byte, contentType string) string {
	if name := UTF16(body); name != "" {
		return name
	}
	if bytes.HasPrefix(body, []byte("\uFEFF")) {
		return utf8Name
	}
	// Text in a legacy charset is next to never valid UTF-8, but for
	// ISO-2022-JP, which is ASCII with escapes.
	if utf8.Valid(body) {
		if bytes.Contains(body, []byte("\x1b$B")) {
			return "iso-2022-jp"
		}
		return utf8Name
	}
	if mostlyUTF8(body) {
		return utf8Name
	}
	head := body[:min(len(body), declarationWindow)]
	return choose(sample(body), declared(inHeader, []byte(contentType)), declared(inDocument, head))
}

// UTF16 returns "utf-16le" or "utf-16be" if body starts with that byte order
// mark or with ASCII in that form, and otherwise "".
func UTF16(body []byte) string {
	switch {
	case bytes.HasPrefix(body, []byte{0xFF, 0xFE}):
		return "utf-16le"
	case bytes.HasPrefix(body, []byte{0xFE, 0xFF}):
		return "utf-16be"
	}
	const units = 6
	if len(body) < 2*units {
		return ""
	}
	ascii := func(low, high byte) bool { return high == 0 && low >= '\t' && low < 0x7F }
	little, big := true, true
	for i := 0; i < 2*units; i += 2 {
		little = little && ascii(body[i], body[i+1])
		big = big && ascii(body[i+1], body[i])
	}
	switch {
	case little:
		return "utf-16le"
	case big:
		return "utf-16be"
	}
	return ""
}

// mostlyUTF8 reports whether body is UTF-8 with a few stray bytes in it.
func mostlyUTF8(body []byte) bool {
	var good, bad int
	for len(body) > 0 {
		r, size := utf8.DecodeRune(body)
		if size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
		body = body[size:]
	}
	return good >= 3*bad
}

// declared returns the standard name of the legacy charset that pattern finds
// in text, or "". The Unicode forms have been ruled out by then.
func declared(pattern *regexp.Regexp, text []byte) string {
	match := pattern.FindSubmatch(text)
	if match == nil {
		return ""
	}
	enc, err := htmlindex.Get(string(match[1]))
	if err != nil || enc == encoding.Replacement {
		return ""
	}
	name, err := htmlindex.Name(enc)
	if err != nil || name == utf8Name || name == "utf-16le" || name == "utf-16be" {
		return ""
	}
	return name
}

func decode(body []byte, name string) []byte {
	enc, err := htmlindex.Get(name)
	if err != nil {
		return body
	}
	out, err := enc.NewDecoder().Bytes(body)
	if err != nil {
		return body
	}
	return out
}
