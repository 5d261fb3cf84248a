// Package readscore scores the main content that a reader finds against pages
// whose content has been marked.
package readscore

import (
	"compress/gzip"
	"encoding/json"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Sample is a page and what its set marks as the content: either all of its
// Text, or passages that it must be With and Without.
type Sample struct {
	ID      string
	URL     string   `json:"url"`
	Type    string   `json:"type"`
	Text    string   `json:"text"`
	With    []string `json:"with"`
	Without []string `json:"without"`
	HTML    []byte
}

// SetAside reports whether s is in the third of its set that is not looked at
// while the rules are tuned.
func (s Sample) SetAside() bool { return crc32.ChecksumIEEE([]byte(s.ID))%3 == 0 }

// Load reads the set's pages and their truth.json from the corpus folder.
func (s Set) Load(corpus string) ([]Sample, error) {
	data, err := os.ReadFile(filepath.Join(corpus, s.Name, "truth.json"))
	if err != nil {
		return nil, err
	}
	var truth map[string]Sample
	if err := json.Unmarshal(data, &truth); err != nil {
		return nil, err
	}
	var samples []Sample
	for _, id := range slices.Sorted(maps.Keys(truth)) {
		one := truth[id]
		one.ID = id
		one.HTML, err = gunzip(filepath.Join(corpus, s.Name, s.folder, id+".html.gz"))
		if err != nil {
			return nil, err
		}
		samples = append(samples, one)
	}
	return samples, nil
}

func gunzip(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
