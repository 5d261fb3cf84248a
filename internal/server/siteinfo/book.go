package siteinfo

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/fetch/custody"
)

// Wall is a kind of wall that a site has shown.
type Wall struct {
	Wall string    `json:"wall" doc:"login, or a bot wall's vendor and kind"`
	Last time.Time `json:"last"`
}

type entry struct {
	Origin string `json:"origin"`
	Wall
}

const (
	bookVersion = 1
	maxEntries  = 500
	// again is how soon the same wall is worth another write.
	again = 10 * time.Minute
)

type bookFile struct {
	Version int     `json:"version"`
	Walls   []entry `json:"walls"`
}

// Book notes the walls that calls meet. It holds nothing secret, and nothing that
// a call depends on, so a note that cannot be read or written is let go.
type Book struct {
	path string

	mu      sync.Mutex
	entries []entry // oldest first
}

// NewBook returns the book in the folder home, or one in memory if that is empty.
func NewBook(home string) *Book {
	if home == "" {
		return new(Book)
	}
	return &Book{path: filepath.Join(home, "walls.json")}
}

// Attendant returns one that notes walls in b.
func (b *Book) Attendant() *custody.Attendant { return &custody.Attendant{Met: b.met} }

// load takes in what other processes wrote, and reports whether b may write.
func (b *Book) load() (writable bool) {
	var file bookFile
	if data, err := os.ReadFile(b.path); err == nil && json.Unmarshal(data, &file) == nil {
		b.entries = file.Walls
	}
	return b.path != "" && file.Version <= bookVersion
}

func (b *Book) met(origin, wall string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	is := func(e entry) bool { return e.Origin == origin && e.Wall.Wall == wall }
	if i := slices.IndexFunc(b.entries, is); i >= 0 && time.Since(b.entries[i].Last) < again {
		return
	}
	writable := b.load()
	b.entries = append(slices.DeleteFunc(b.entries, is), entry{origin, Wall{wall, time.Now().UTC().Truncate(time.Second)}})
	b.entries = b.entries[max(0, len(b.entries)-maxEntries):]
	if data, err := json.Marshal(bookFile{bookVersion, b.entries}); err == nil && writable {
		_ = atomicfile.Write(b.path, data, 0o600)
	}
}

func (b *Book) all() []entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.load()
	return slices.Clone(b.entries)
}
