// Package reports keeps what agents say that the library lacked, and ranks it.
package reports

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	version  = 1
	maxText  = 8 << 10
	maxRunID = 100
	maxFile  = 16 << 20
)

// Report is one miss.
type Report struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	Text    string    `json:"report"`
	RunID   string    `json:"runId,omitempty"`
	// Run says how the run went, if the server still knew.
	Run string `json:"run,omitempty"`
}

// Store is a file of reports, one JSON object a line. Several processes may add
// to it at once.
type Store struct{ path string }

// In returns the store in the folder home, which is made on the first report.
func In(home string) *Store { return &Store{filepath.Join(home, "reports.jsonl")} }

// Add stores a report and returns its id.
func (s *Store) Add(r Report) (string, error) {
	r.Text = strings.TrimSpace(r.Text)
	switch {
	case r.Text == "":
		return "", fault.Argument("report", "say in a sentence what was wanted and what happened")
	case len(r.Text) > maxText:
		return "", fault.Argument("report", "is %d bytes; keep it under %d", len(r.Text), maxText)
	case len(r.RunID) > maxRunID:
		return "", fault.Argument("runId", "is too long; give the runId of a run's answer")
	}
	if info, err := os.Stat(s.path); err == nil && info.Size() > maxFile {
		return "", fault.New(fault.TooLarge, "the file of reports is full; read it with `bowmark reports`, then delete reports.jsonl")
	}
	r.Version, r.ID, r.At = version, uuid.NewString(), time.Now().UTC().Truncate(time.Second)
	if err := s.append(r); err != nil {
		return "", fault.New(fault.Internal, "cannot store the report: %w; set BOWMARK_HOME to a folder that can be written", err)
	}
	return r.ID, nil
}

func (s *Store) append(r Report) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// One write, which begins its own line: a torn record spoils no later one.
	_, err = f.Write(append([]byte{'\n'}, line...))
	return errors.Join(err, f.Close())
}

// Miss is a group of reports that say much the same.
type Miss struct {
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
	// Text is the first report's.
	Text    string   `json:"report"`
	Reports []Report `json:"reports"`
	terms   []string
}

// Ranked returns the misses, the most reported first, and the number of lines
// that could not be read.
func (s *Store) Ranked() (misses []Miss, unreadable int, err error) {
	data, err := os.ReadFile(s.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, 0, fault.New(fault.Internal, "cannot read the reports: %w", err)
	}
	misses = []Miss{}
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		var r Report
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case json.Unmarshal(line, &r) != nil:
			unreadable++
		case r.Version > version:
			return nil, 0, fault.New(fault.Unsupported, "%s has format version %d, and this program reads up to %d; upgrade bowmark", s.path,
				r.Version, version)
		default:
			misses = group(misses, r)
		}
	}
	slices.SortStableFunc(misses, func(a, b Miss) int { return cmp.Or(b.Count-a.Count, b.Last.Compare(a.Last)) })
	return misses, unreadable, nil
}

func group(misses []Miss, r Report) []Miss {
	terms := catalog.Terms(r.Text)
	i := slices.IndexFunc(misses, func(m Miss) bool { return m.Text == r.Text || alike(m.terms, terms) })
	if i < 0 {
		i, misses = len(misses), append(misses, Miss{Text: r.Text, terms: terms})
	}
	m := &misses[i]
	m.Count, m.Last, m.Reports = m.Count+1, r.At, append(m.Reports, r)
	return misses
}

// alike reports whether two sorted sets share more than half of all their terms.
func alike(a, b []string) bool {
	shared := 0
	for _, term := range a {
		if _, ok := slices.BinarySearch(b, term); ok {
			shared++
		}
	}
	return 2*shared > len(a)+len(b)-shared
}
