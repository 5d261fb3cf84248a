package har

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/reach/fault"
)

// maxUnpacked bounds what a compressed archive may unpack to.
const maxUnpacked = 1 << 30

// ReadFile reads the archive at path: plain, gzipped, or a Playwright zip. If
// there is no such file, errors.Is sees [fs.ErrNotExist].
func ReadFile(path string) (*Log, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.New(fault.BadArgument, "cannot read the HAR: %w", err)
	}
	// A root keeps the names of side files from leading out of the folder.
	var side fs.FS
	if root, err := os.OpenRoot(filepath.Dir(path)); err == nil {
		defer root.Close()
		side = root.FS()
	}
	return (&reader{side: side, left: maxUnpacked}).read(path, data)
}

// Parse reads an archive from memory, as [ReadFile] does from a file.
func Parse(data []byte) (*Log, error) {
	return (&reader{left: maxUnpacked}).read("the recording", data)
}

// Marshal returns the archive as a HAR file.
func (l *Log) Marshal() ([]byte, error) { return marshal(document{l}, "  ") }

// WriteFile writes the archive whole or not at all, readable by its owner only,
// and gzipped if path ends in ".gz".
func (l *Log) WriteFile(path string) error {
	err := atomicfile.WriteFunc(path, 0o600, func(w io.Writer) error {
		data, err := l.Marshal()
		if err != nil {
			return err
		}
		if !strings.HasSuffix(path, ".gz") {
			_, err = w.Write(data)
			return err
		}
		packed := gzip.NewWriter(w)
		_, err = packed.Write(data)
		return errors.Join(err, packed.Close())
	})
	if err != nil {
		return fault.New(fault.BadArgument, "cannot write the HAR %s: %w", path, err)
	}
	return nil
}

type document struct {
	Log *Log `json:"log"`
}

func marshal(v any, indent string) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	err := enc.Encode(v)
	return buf.Bytes(), err
}

type reader struct {
	side fs.FS // where bodies kept in files of their own are, or nil
	left int64 // how much more may be unpacked
}

func (r *reader) read(name string, data []byte) (*Log, error) {
	log, err := r.parse(data)
	if err != nil {
		return nil, fault.New(fault.BadArgument, "%s is not a usable HAR: %w; export it again", name, err)
	}
	return log, nil
}

func (r *reader) parse(data []byte) (*Log, error) {
	data, err := r.unpack(data)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty")
	}
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, err
	}
	if doc.Log == nil || doc.Log.Entries == nil {
		return nil, errors.New("it has no log.entries")
	}
	for i, e := range doc.Log.Entries {
		if err := r.normalize(e); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	slices.SortStableFunc(doc.Log.Entries, func(a, b *Entry) int { return a.Started.Compare(b.Started.Time) })
	return doc.Log, nil
}

func (r *reader) unpack(data []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		packed, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return r.readAll(packed)
	case bytes.HasPrefix(data, []byte("PK")):
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return nil, err
		}
		r.side = archive
		for _, f := range archive.File {
			if strings.HasSuffix(f.Name, ".har") {
				return r.readSide(f.Name)
			}
		}
		return nil, errors.New("the zip holds no .har file")
	}
	return data, nil
}

func (r *reader) readSide(name string) ([]byte, error) {
	if r.side == nil {
		return nil, fmt.Errorf("its body is in the separate file %q", name)
	}
	f, err := r.side.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return r.readAll(f)
}

func (r *reader) readAll(src io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(src, r.left+1))
	r.left -= int64(len(data))
	if r.left < 0 {
		return nil, errors.New("it unpacks to more than 1 GiB")
	}
	return data, err
}

func (r *reader) normalize(e *Entry) error {
	if e == nil || e.Request.URL == "" || e.Request.Method == "" {
		return errors.New("the request has no method or no URL")
	}
	e.Response.Status = max(e.Response.Status, 0) // Playwright writes -1 for a failure
	content := &e.Response.Content
	if name := cmp.Or(content.File, content.SHA1); name != "" && content.Text == "" {
		body, err := r.readSide(name)
		if err != nil {
			return err
		}
		e.Response.SetBody(body)
	}
	content.sideFile = sideFile{}

	post := e.Request.PostData
	if post == nil {
		return nil
	}
	mimeType := cmp.Or(e.Request.Headers.Get("Content-Type"), post.MimeType)
	name := cmp.Or(post.File, post.SHA1)
	post.sideFile = sideFile{}
	switch {
	case post.Text != "":
	case name != "":
		body, err := r.readSide(name)
		e.Request.SetBody(mimeType, body)
		return err
	default:
		e.Request.SetBody(mimeType, formBody(mimeType, post.Params))
	}
	return nil
}

// formBody rebuilds the body of a form of which only the fields were kept.
func formBody(mimeType string, params []Param) []byte {
	if len(params) == 0 {
		return nil
	}
	var buf bytes.Buffer
	w := multipart.NewWriter(&buf)
	if _, attrs, _ := mime.ParseMediaType(mimeType); w.SetBoundary(attrs["boundary"]) == nil {
		for _, p := range params {
			attrs, header := map[string]string{"name": p.Name}, textproto.MIMEHeader{}
			if p.FileName != "" {
				attrs["filename"] = p.FileName
			}
			if p.ContentType != "" {
				header.Set("Content-Type", p.ContentType)
			}
			header.Set("Content-Disposition", mime.FormatMediaType("form-data", attrs))
			part, _ := w.CreatePart(header) // a buffer cannot fail
			_, _ = io.WriteString(part, p.Value)
		}
		_ = w.Close()
		return buf.Bytes()
	}
	fields := make([]string, len(params))
	for i, p := range params {
		fields[i] = escapeOnce(p.Name) + "=" + escapeOnce(p.Value)
	}
	return []byte(strings.Join(fields, "&"))
}

// escapeOnce escapes a field, unless it was left percent-encoded, as Chrome does.
func escapeOnce(s string) string {
	if _, err := url.QueryUnescape(s); err == nil && strings.Contains(s, "%") && !strings.ContainsAny(s, " &=") {
		return s
	}
	return url.QueryEscape(s)
}
