package main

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

// sample is a page with the text that people marked as its content.
type sample struct {
	ID   string
	URL  string `json:"url"`
	Text string `json:"text"`
	Type string `json:"type"`
	HTML []byte
}

// heldOut reports whether s is in the third of the pages that is not looked at
// while the rules are tuned.
func (s sample) heldOut() bool { return crc32.ChecksumIEEE([]byte(s.ID))%3 == 0 }

// load reads a folder of ID.html.gz files and their truth.json.
func load(dir string) ([]sample, error) {
	data, err := os.ReadFile(filepath.Join(dir, "truth.json"))
	if err != nil {
		return nil, err
	}
	var truth map[string]sample
	if err := json.Unmarshal(data, &truth); err != nil {
		return nil, err
	}
	var samples []sample
	for _, id := range slices.Sorted(maps.Keys(truth)) {
		s := truth[id]
		s.ID = id
		if s.HTML, err = gunzip(filepath.Join(dir, id+".html.gz")); err != nil {
			return nil, err
		}
		samples = append(samples, s)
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
