package reach

import "github.com/bowmark/bowmark/internal/document/charset"

// Text returns the body as valid UTF-8, decoded from the charset that a byte
// order mark, the Content-Type header or the markup declares. HTML that declares
// none is UTF-8 if its opening text shows that, and else windows-1252. JSON, XML
// and plain text that declare none are UTF-8. Each call decodes anew.
func (r *Response) Text() string {
	if r.Rendered {
		return string(r.Body)
	}
	return string(charset.Decode(r.Body, r.Header.Get("Content-Type")))
}
