package vault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/base/filelock"
	"github.com/bowmark/bowmark/reach/fault"
)

// folder stores each value in a file.
type folder struct{ dir string }

// path escapes all that a file system could refuse or fold, capitals included.
func (f *folder) path(key, ext string) string {
	var name strings.Builder
	for _, c := range []byte(key) {
		if c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '.' || c == '-' || c == '_' {
			name.WriteByte(c)
		} else {
			fmt.Fprintf(&name, "%%%02X", c)
		}
	}
	return filepath.Join(f.dir, name.String()+ext)
}

func (f *folder) Get(_ context.Context, key string) (data []byte, err error) {
	err = patiently(func() error {
		data, err = os.ReadFile(f.path(key, ".age"))
		return unlessMissing(err)
	})
	return data, err
}

func (f *folder) Put(_ context.Context, key string, value []byte) error {
	return patiently(func() error { return atomicfile.Write(f.path(key, ".age"), value, 0o600) })
}

func (f *folder) Delete(_ context.Context, key string) error {
	return patiently(func() error { return unlessMissing(os.Remove(f.path(key, ".age"))) })
}

func (f *folder) Keys(_ context.Context, prefix string) (keys []string, _ error) {
	entries, err := os.ReadDir(f.dir)
	for _, entry := range entries {
		name, isValue := strings.CutSuffix(entry.Name(), ".age")
		if key, err := url.PathUnescape(name); isValue && err == nil && strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	return keys, diskError(unlessMissing(err))
}

func (f *folder) Lock(ctx context.Context, key string) (func(), error) {
	unlock, err := filelock.Lock(ctx, f.path(key, ".lock"))
	return unlock, diskError(err)
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// patiently tries again on Windows, where a file that another process is reading
// cannot be replaced, nor one that it is replacing be read.
func patiently(do func() error) error {
	err := do()
	for pause := time.Millisecond; err != nil && runtime.GOOS == "windows" && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
		err = do()
	}
	return diskError(err)
}

func diskError(err error) error {
	if err == nil {
		return nil
	}
	if e := fault.From(err); e.Code != fault.Unknown {
		return e
	}
	return fault.New(fault.Unknown, "the vault cannot be used: %w", err)
}
