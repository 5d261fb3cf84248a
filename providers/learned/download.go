package learned

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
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
// The files of a tenant that has an ID are kept apart: see [Site.DownloadOf].
func (s *Site) Download(id string) (string, error) { return findDownload(s.workDir(), id) }

// DownloadOf is [Site.Download] for the calls of one client. If that has a
// [bowmark.Tenant.ID], it finds no other tenant's file.
func (s *Site) DownloadOf(client *bowmark.Client, id string) (string, error) {
	return findDownload(s.workDirOf(client), id)
}

// workDirOf returns the place for a client's downloads and waiting runs.
func (s *Site) workDirOf(client *bowmark.Client) string {
	if tenant := access.Of(client).Tenant; tenant.Named() {
		return filepath.Join(s.workDir(), "tenants", fmt.Sprintf("%.16x", sha256.Sum256([]byte(tenant))))
	}
	return s.workDir()
}

func findDownload(workDir, id string) (string, error) {
	if downloadID.MatchString(id) {
		dir := filepath.Join(workDir, "downloads", id)
		entries, _ := os.ReadDir(dir) // without the folder, there is no such download
		if len(entries) == 1 && entries[0].Type().IsRegular() && entries[0].Name()[0] != '.' {
			return filepath.Join(dir, entries[0].Name()), nil
		}
	}
	return "", fault.New(fault.NotFound, "there is no download %.40q; give the file.id of a result", id)
}
