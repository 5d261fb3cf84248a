// Package decompress decompresses HTTP bodies: gzip, brotli, zstd and deflate.
package decompress

import (
	"bufio"
	"compress/flate"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/bowmark/bowmark/reach/fault"
)

// Decode undoes the Content-Encoding of body, and takes it out of h. Call
// closeAll when done, also after an error.
func Decode(body io.Reader, h http.Header) (_ io.Reader, closeAll func(), err error) {
	var zstdReaders []*zstd.Decoder
	closeAll = func() {
		for _, z := range zstdReaders {
			z.Close()
		}
	}
	codings := strings.FieldsFunc(strings.ToLower(strings.Join(h.Values("Content-Encoding"), ",")), func(r rune) bool {
		return r == ',' || r == ' '
	})
	if len(codings) > 3 {
		return nil, closeAll, fault.New(fault.TooLarge, "the answer is compressed %d times over", len(codings))
	}
	for _, coding := range slices.Backward(codings) {
		src := bufio.NewReader(body)
		body = src
		first, err := src.Peek(1)
		if errors.Is(err, io.EOF) { // a 204 or a 304 names a coding and has no body
			break
		} else if err != nil {
			return nil, closeAll, err
		}
		switch coding {
		case "gzip", "x-gzip":
			body, err = gzip.NewReader(src)
		case "br":
			body = brotli.NewReader(src)
		case "zstd":
			var z *zstd.Decoder
			// RFC 9659 sets the window of HTTP's zstd at 8 MiB.
			if z, err = zstd.NewReader(src, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20)); err == nil {
				body, zstdReaders = z, append(zstdReaders, z)
			}
		case "deflate": // servers send it both with and without zlib's header
			body = flate.NewReader(src)
			if first[0]&0x0f == 8 {
				body, err = zlib.NewReader(src)
			}
		default: // "identity", or a server's mistake such as "utf-8"
			continue
		}
		if err != nil {
			return nil, closeAll, err
		}
		h.Del("Content-Encoding")
		h.Del("Content-Length")
	}
	return body, closeAll, nil
}
