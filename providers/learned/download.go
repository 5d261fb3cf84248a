package learned

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/reach/fault"
)

var downloadID = regexp.MustCompile(`^[A-Z2-7]{10}$`)

func newDownload(f *replay.File) *Download {
	if f == nil {
		return nil
	}
	return &Download{ID: filepath.Base(filepath.Dir(f.Path)), Path: f.Path, Name: f.Name, Type: f.Type, Size: f.Size}
}

// Download returns the path of the file that a call of s saved under a
// [Download.ID], or a not_found error. Whatever id is, it leads to no other file.
func (s *Site) Download(id string) (string, error) {
	if downloadID.MatchString(id) {
		dir := filepath.Join(s.workDir(), "downloads", id)
		entries, _ := os.ReadDir(dir) // without the folder, there is no such download
		if len(entries) == 1 && entries[0].Type().IsRegular() && entries[0].Name()[0] != '.' {
			return filepath.Join(dir, entries[0].Name()), nil
		}
	}
	return "", fault.New(fault.NotFound, "there is no download %.40q; give the file.id of a result", id)
}
