package read

import (
	"bytes"
	"strings"
)

// originals knows the pages of a crawl that have a text of their own. The zero originals work.
type originals struct {
	byHash, byKey map[string]*original
}

type original struct {
	url         string
	fingerprint []byte
	noIndex     bool
}

// mayStandFor is false where a caller who leaves out noindex pages would lose the text.
func (o *original) mayStandFor(page *CrawledPage) bool {
	return o != nil && (!o.noIndex || page.NoIndex)
}

func (o *originals) add(page *CrawledPage) {
	if o.byKey == nil {
		o.byHash, o.byKey = map[string]*original{}, map[string]*original{}
	}
	kept := &original{page.URL, bytes.Clone(page.Fingerprint), page.NoIndex}
	o.byKey[keyOf(page.URL)] = kept
	if page.RequestedURL != page.URL {
		o.byKey[keyOf(page.RequestedURL)] = kept
	}
	if page.ContentHash != "" {
		o.byHash[page.ContentHash] = kept
	}
}

// of returns the URL of the page that this one repeats, or "". A canonical link is believed only if the texts agree:
// sites put one to their front page on every page, and one to a list's first page on all its others.
func (o *originals) of(page *CrawledPage) string {
	if !page.OK {
		return ""
	}
	if canonical := o.byKey[keyOf(page.CanonicalURL)]; canonical.mayStandFor(page) && alike(canonical.fingerprint, page.Fingerprint) {
		return canonical.url
	}
	if same := o.byHash[page.ContentHash]; same.mayStandFor(page) {
		return same.url
	}
	return ""
}

const fingerprintSize = 64

// fingerprint is a MinHash of a text's pairs of words. Their hashes fall into bins, and each byte stands for the least
// of one bin, or is 0 if that is empty. Callers store it, so the hash (FNV-1a, then a multiplication) must not change.
func fingerprint(text string) []byte {
	var least [fingerprintSize]uint64
	var before uint64
	for word := range strings.FieldsSeq(text) {
		hash := uint64(14695981039346656037)
		for i := range len(word) {
			hash = (hash ^ uint64(word[i])) * 1099511628211
		}
		pair := (hash + 31*before) * 0x9e3779b97f4a7c15
		if bin := &least[(pair>>58)%fingerprintSize]; *bin == 0 || pair < *bin {
			*bin = pair
		}
		before = hash
	}
	sums := make([]byte, fingerprintSize)
	for i, pair := range least {
		if pair != 0 {
			sums[i] = byte(1 + pair%255)
		}
	}
	return sums
}

// alike reports whether two texts have about two thirds or more of their pairs of words in common.
func alike(a, b []byte) bool {
	same, used := 0, 0
	for i := range min(len(a), len(b)) {
		if a[i] != 0 || b[i] != 0 {
			used++
			if a[i] == b[i] {
				same++
			}
		}
	}
	return used > 0 && 3*same >= 2*used
}
