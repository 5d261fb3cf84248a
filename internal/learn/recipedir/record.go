package recipedir

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach/fault"
)

// Progress tells what came of one more recording of a task.
type Progress struct {
	Task      string `json:"task"`
	Recording string `json:"recording"`
	// Recordings counts those that the task has now.
	Recordings int `json:"recordings"`
	// Learned is nil until there are two.
	Learned *Kept `json:"learned,omitempty"`
}

// HostOf returns the host of the URL at which a task begins, as a browser would write it.
func HostOf(address string) (string, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", fault.Argument("url", "want an address such as https://example.com/search, not %.100q", address)
	}
	return strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme]), nil
}

// CheckTask refuses the name of a task if it is already that of one on another host.
func (s *Dir) CheckTask(name, host string) error {
	folder, err := s.Folder()
	if err != nil {
		return err
	}
	recordings, err := folder.Recordings(name)
	if err != nil {
		return err
	}
	taken := host
	if len(recordings) > 0 {
		taken = recordings[0].Host()
	} else if site, err := folder.Load(name); err == nil {
		taken = site.Host()
	}
	if !strings.EqualFold(taken, host) {
		return fault.Argument("name", "%q is a task on %s, and this one is on %s; choose another name", name, taken, host)
	}
	return nil
}

// AddRecording keeps a recording of the task that opts names and, once there are
// two, learns from them all. If only the learning failed, the Progress comes with the error.
func (s *Dir) AddRecording(ctx context.Context, opts learned.Options, r *learned.Recording) (*Progress, error) {
	folder, err := s.Folder()
	if err != nil {
		return nil, err
	}
	progress := &Progress{Task: opts.Name}
	progress.Recording, err = folder.AddRecording(opts.Name, r)
	if err != nil {
		return nil, err
	}
	all, err := folder.Recordings(opts.Name)
	all = slices.DeleteFunc(all, func(other *learned.Recording) bool { return other.Host() != r.Host() })
	progress.Recordings = len(all)
	if len(all) < 2 {
		return progress, err
	}
	site, err := learned.Learn(ctx, opts, all...)
	var notes []string
	// One early mistake must not spoil the task for good.
	if err != nil && len(all) > 2 {
		notes = []string{"only the last two recordings were used, since all of them together failed: " + fault.From(err).Message}
		site, err = learned.Learn(ctx, opts, all[len(all)-2:]...)
	}
	if err != nil {
		return progress, err
	}
	progress.Learned, err = s.Keep(ctx, site)
	if err == nil {
		progress.Learned.Notes = append(progress.Learned.Notes, notes...)
	}
	return progress, err
}
