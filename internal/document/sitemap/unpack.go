package sitemap

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"

	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// maxSize is the protocol's limit on a file once it is unpacked.
	maxSize = 50 << 20
	// maxWrappings allows for a server that compresses a compressed file.
	maxWrappings = 2
)

// unpacked is a file's content. It keeps the error that ended it, unless that is the end of the file.
type unpacked struct {
	ctx     context.Context
	content io.Reader
	size    int
	err     error
}

func unpack(ctx context.Context, body []byte) *unpacked {
	file := &unpacked{ctx: ctx, content: bytes.NewReader(body)}
	for range maxWrappings {
		packed := bufio.NewReader(file)
		if !startsMember(packed) {
			return &unpacked{ctx: ctx, content: packed}
		}
		file = &unpacked{ctx: ctx, content: &members{ctx: ctx, packed: packed}}
	}
	return file
}

func (u *unpacked) Read(p []byte) (n int, err error) {
	if u.size > maxSize {
		u.err = fault.New(fault.TooLarge, "it unpacks to more than the %d MB that a sitemap may have", maxSize>>20)
	}
	if err := cmp.Or(u.err, u.ctx.Err()); err != nil {
		return 0, err
	}
	n, err = u.content.Read(p)
	u.size += n
	if _, ours := errors.AsType[*fault.Error](err); ours {
		u.err = err
	} else if err != nil && !errors.Is(err, io.EOF) {
		u.err = fault.New(fault.SiteChanged, "it cannot be unpacked to its end: %w", err)
	}
	return n, err
}

// startsMember reports whether gzip data comes next, and passes over any white space before it.
func startsMember(packed *bufio.Reader) bool {
	next, _ := packed.Peek(16) // an error comes again with the next read
	data := bytes.TrimLeft(next, "\ufeff \r\n")
	if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return false
	}
	_, err := packed.Discard(len(next) - len(data))
	return err == nil
}

// members reads each member of a gzip file, and ignores what follows the last, such as a cache's comment.
type members struct {
	ctx    context.Context
	packed *bufio.Reader
	member gzip.Reader
	open   bool
}

func (m *members) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 {
		if !m.open {
			if !startsMember(m.packed) {
				_, err := m.packed.Peek(1)
				return 0, cmp.Or(err, io.EOF)
			}
			if err := m.member.Reset(m.packed); err != nil {
				return 0, err
			}
			m.member.Multistream(false)
		}
		n, err = m.member.Read(p)
		m.open = !errors.Is(err, io.EOF)
		if !m.open {
			err = m.ctx.Err()
		}
	}
	return n, err
}
