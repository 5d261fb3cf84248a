package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"io"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach"
)

// File is a download.
type File struct {
	Path, Name, Type string
	Size             int64
}

// maxMessage is how much is read of an answer that is not the file.
const maxMessage = 64 << 10

// saver streams the outcome to disk if it is the file. What is not goes to notFile.
func (r *run) saver(notFile *[]byte) func(*reach.Response, io.Reader) error {
	return func(res *reach.Response, body io.Reader) (err error) {
		buffered := bufio.NewReader(body)
		start, _ := buffered.Peek(1024) // an error here comes again when the body is read
		if a := response.New(res.URL, res.Status, res.Header, start); r.isFile(a, start) {
			return r.save(a, buffered)
		}
		*notFile, err = io.ReadAll(io.LimitReader(buffered, maxMessage))
		return err
	}
}

func (r *run) isFile(a *response.Answer, start []byte) bool {
	want := &r.recipe.Result
	errorAsJSON := !strings.Contains(want.MediaType, "json") && bytes.HasPrefix(start, []byte(`{"`))
	return a.Kind == recipe.KindFile && a.Status == http.StatusOK && a.MediaType() == want.MediaType &&
		bytes.HasPrefix(start, []byte(want.Magic)) && !errorAsJSON
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN ._()-]+`)

func (r *run) save(a *response.Answer, body io.Reader) error {
	_, attrs, _ := mime.ParseMediaType(a.Header.Get("Content-Disposition"))
	name := path.Base(strings.ReplaceAll(cmp.Or(attrs["filename"], a.URL.Path), `\`, "/"))
	name = cmp.Or(strings.Trim(unsafeInName.ReplaceAllString(name, "_"), ". _"), "download")
	name = strings.ToValidUTF8(name[max(0, len(name)-120):], "")
	// A folder of its own lets the file keep its name and replace none.
	f := &File{Path: filepath.Join(r.req.Dir, "downloads", rand.Text()[:10], name), Name: name, Type: a.MediaType()}
	err := atomicfile.WriteFunc(f.Path, 0o600, func(w io.Writer) (err error) {
		f.Size, err = io.Copy(w, body)
		return err
	})
	if err != nil {
		_ = os.Remove(filepath.Dir(f.Path))
		return err
	}
	r.out.File = f
	return nil
}

// remove deletes a download that nobody asked for. f may be nil.
func (f *File) remove() {
	if f != nil {
		_ = os.RemoveAll(filepath.Dir(f.Path)) // the folder is the file's own
	}
}
