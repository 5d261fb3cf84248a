package reach

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark/internal/coding"
	"github.com/bowmark/bowmark/reach/fault"
)

// readBody fills res.Body from in, or streams it to req.Save.
func (c *Client) readBody(in *http.Response, req Request, res *Response) (saved bool, err error) {
	if headerSize(in.Header) > c.cfg.MaxHeaderBytes {
		return false, fault.New(fault.TooLarge, "the headers from %s pass the limit of %d bytes (MaxHeaderBytes)", res.URL.Host, c.cfg.MaxHeaderBytes)
	}
	if redirects(in.StatusCode, in.Header) && !req.NoRedirect {
		_, _ = io.CopyN(io.Discard, in.Body, 16<<10) // lets the connection be reused
		return false, nil
	}
	if req.Method == http.MethodHead {
		return false, nil
	}
	body, closeDecoders, err := coding.Decode(in.Body, res.Header)
	defer closeDecoders()
	if err != nil {
		return false, err
	}
	if req.Save != nil && in.StatusCode/100 == 2 {
		buffered := bufio.NewReader(body)
		if body = buffered; !isHTML(res.Header, buffered) {
			return true, req.Save(res, body)
		}
	}

	limit := c.cfg.MaxBodyBytes
	var buf bytes.Buffer
	if in.ContentLength <= limit {
		// The length is the site's word, so it reserves only so much.
		buf.Grow(int(min(max(in.ContentLength, 0), 4<<20)) + bytes.MinRead)
		if _, err := buf.ReadFrom(io.LimitReader(body, limit+1)); err != nil {
			return false, err
		}
	}
	if in.ContentLength > limit || int64(buf.Len()) > limit {
		return false, fault.New(fault.TooLarge, "the answer from %s passes the limit of %d bytes (MaxBodyBytes)", display(res.URL), limit)
	}
	res.Body = buf.Bytes()
	return false, nil
}

func headerSize(h http.Header) (n int64) {
	for name, values := range h {
		for _, v := range values {
			n += int64(len(name) + len(v))
		}
	}
	return n
}

func isHTML(h http.Header, body *bufio.Reader) bool {
	start, _ := body.Peek(512) // an error here comes again when the body is read
	return strings.Contains(h.Get("Content-Type"), "html") || strings.HasPrefix(http.DetectContentType(start), "text/html")
}
