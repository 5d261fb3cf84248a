package reach

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark/internal/fetch/decompress"
	"github.com/bowmark/bowmark/reach/fault"
)

// readBody fills res.Body from in, or streams it to req.Save.
func (c *Client) readBody(in *http.Response, req Request, res *Response) (saved bool, err error) {
	if headerSize(in.Header) > c.cfg.MaxHeaderBytes {
		return false, fault.New(fault.TooLarge,
			"the headers from %s pass the limit of %d bytes (MaxHeaderBytes)", res.URL.Host, c.cfg.MaxHeaderBytes)
	}
	if redirects(in.StatusCode, in.Header) && !req.NoRedirect {
		_, _ = io.CopyN(io.Discard, in.Body, 16<<10) // lets the connection be reused
		return false, nil
	}
	if req.Method == http.MethodHead {
		return false, nil
	}
	compressed := res.Header.Get("Content-Encoding") != ""
	body, closeDecoders, err := decompress.Decode(in.Body, res.Header)
	defer closeDecoders()
	if err != nil {
		return false, err
	}
	if req.Save != nil && in.StatusCode/100 == 2 {
		buffered := bufio.NewReader(body)
		body = buffered
		if !isHTML(res.Header, buffered) {
			return true, req.Save(res, body)
		}
	}

	limit := c.cfg.MaxBodyBytes
	var data []byte
	if in.ContentLength <= limit {
		length := in.ContentLength
		if compressed {
			length = 0
		}
		if data, err = readAll(io.LimitReader(body, limit+1), length); err != nil {
			return false, err
		}
	}
	if in.ContentLength > limit || int64(len(data)) > limit {
		return false, fault.New(fault.TooLarge, "the answer from %s passes the limit of %d bytes (MaxBodyBytes)", display(res.URL), limit)
	}
	res.Body = data
	return false, nil
}

// readAll allocates once if the length is known. That is the site's word, so it reserves only so much.
func readAll(r io.Reader, length int64) ([]byte, error) {
	if length <= 0 || length > 4<<20 {
		return io.ReadAll(r) // which wastes less than a buffer that doubles
	}
	buf := bytes.NewBuffer(make([]byte, 0, length+bytes.MinRead))
	_, err := buf.ReadFrom(r)
	return buf.Bytes(), err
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
