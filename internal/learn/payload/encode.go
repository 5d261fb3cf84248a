package payload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"regexp"
	"strings"
)

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$`)

// IsNumber reports whether text is a number as JSON writes them.
func IsNumber(text string) bool { return jsonNumber.MatchString(text) }

// Encode returns n as it is sent. For a multipart body it also returns the
// content type, which names a new boundary.
func (n *Node) Encode() (text, contentType string) {
	if n.Kind == Multipart {
		return n.multipart()
	}
	return n.String(), ""
}

// String returns n as it is sent, or "" for nil.
func (n *Node) String() string {
	switch {
	case n == nil:
		return ""
	case n.Kind == JSON:
		return string(n.Kids[0].appendJSON(nil))
	case n.Kind == Object || n.Kind == Array:
		return string(n.appendJSON(nil))
	case n.Kind == Percent:
		return escape(n.Kids[0].String())
	case n.Kind.base64() != nil:
		return n.Kind.base64().EncodeToString([]byte(n.Kids[0].String()))
	case n.Kind == Form || n.Kind == Semicolons:
		fields := make([]string, len(n.Kids))
		for i, kid := range n.Kids {
			fields[i] = escape(kid.Name)
			if kid.Kind != Literal || kid.Text != "null" {
				fields[i] += "=" + escape(kid.String())
			}
		}
		if n.Kind == Semicolons {
			return strings.Join(fields, ";")
		}
		return strings.Join(fields, "&")
	}
	return n.Text
}

// escape writes a space as %20, which every decoder reads, while only some read "+".
func escape(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

func (n *Node) appendJSON(out []byte) []byte {
	switch {
	case n.Kind == Literal, n.Kind == Number && IsNumber(n.Text):
		return append(out, n.Text...)
	case n.Kind != Object && n.Kind != Array:
		return appendString(out, n.String())
	}
	brackets := "[]"
	if n.Kind == Object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, kid := range n.Kids {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == Object {
			out = append(appendString(out, kid.Name), ':')
		}
		out = kid.appendJSON(out)
	}
	return append(out, brackets[1])
}

func appendString(out []byte, s string) []byte {
	buf := bytes.NewBuffer(out)
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // a string always encodes
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// partName escapes a name as browsers do.
var partName = strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", `\`, `\\`)

func (n *Node) multipart() (body, contentType string) {
	var buf strings.Builder
	w := multipart.NewWriter(&buf)
	for _, kid := range n.Kids {
		header, content := textproto.MIMEHeader{}, kid
		disposition := fmt.Sprintf(`form-data; name="%s"`, partName.Replace(kid.Name))
		if kid.Kind == File {
			disposition += fmt.Sprintf(`; filename="%s"`, partName.Replace(kid.Get("name").String()))
			if media := kid.Get("type").String(); media != "" {
				header.Set("Content-Type", partName.Replace(media))
			}
			content = kid.Get("content")
		}
		header.Set("Content-Disposition", disposition)
		part, _ := w.CreatePart(header) // a builder cannot fail
		_, _ = io.WriteString(part, content.String())
	}
	_ = w.Close()
	return buf.String(), w.FormDataContentType()
}
