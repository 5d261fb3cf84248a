package read

import (
	"crypto/sha256"
	"strings"
)

// originals knows the pages of a crawl that have a text of their own. The zero originals work.
type originals struct {
	byKey    map[string]*original
	byDigest map[[digestSize]byte]*original
}

type original struct {
	url         string
	fingerprint [fingerprintSize]byte
	noIndex     bool
}

// mayStandFor is false where a caller who leaves out noindex pages would lose the text.
func (o *original) mayStandFor(page *CrawledPage) bool {
	return o != nil && (!o.noIndex || page.NoIndex)
}

func (o *originals) add(page *CrawledPage) {
	if len(page.Fingerprint) != fingerprintSize {
		return
	}
	if o.byKey == nil {
		o.byKey, o.byDigest = map[string]*original{}, map[[digestSize]byte]*original{}
	}
	kept := &original{page.URL, [fingerprintSize]byte(page.Fingerprint), page.NoIndex}
	o.byKey[keyOf(page.URL)], o.byDigest[[digestSize]byte(page.Fingerprint)] = kept, kept
	if page.RequestedURL != page.URL {
		o.byKey[keyOf(page.RequestedURL)] = kept
	}
}

// of returns the URL of the page that this one repeats, or "". A canonical link is believed only if the texts agree:
// sites put one to their front page on every page, and one to a list's first page on all its others.
func (o *originals) of(page *CrawledPage) string {
	if !page.OK || len(page.Fingerprint) != fingerprintSize {
		return ""
	}
	if canonical := o.byKey[keyOf(page.CanonicalURL)]; canonical.mayStandFor(page) && alike(canonical.fingerprint[:], page.Fingerprint) {
		return canonical.url
	}
	if same := o.byDigest[[digestSize]byte(page.Fingerprint)]; same.mayStandFor(page) {
		return same.url
	}
	return ""
}

const (
	digestSize      = 16
	bins            = 64
	fingerprintSize = digestSize + bins
)

// fingerprint is a digest of a page's content, and then a MinHash of its pairs of words: their hashes fall into bins,
// and each byte stands for the least of one bin, or is 0 if that is empty. Callers store it, so it must not change.
func fingerprint(r *Result) []byte {
	// Links within the page spell out its address, which is all that differs between copies.
	here, _, _ := strings.Cut(r.URL, "#")
	text := strings.ReplaceAll(r.Content, here+"#", "#")

	var least [bins]uint64
	var before uint64
	for word := range strings.FieldsSeq(text) {
		hash := uint64(14695981039346656037) // FNV-1a
		for i := range len(word) {
			hash = (hash ^ uint64(word[i])) * 1099511628211
		}
		pair := (hash + 31*before) * 0x9e3779b97f4a7c15
		if bin := &least[pair>>58]; *bin == 0 || pair < *bin {
			*bin = pair
		}
		before = hash
	}
	digest, sums := sha256.Sum256([]byte(text)), make([]byte, fingerprintSize)
	copy(sums, digest[:digestSize])
	for i, pair := range least {
		if pair != 0 {
			sums[digestSize+i] = byte(1 + pair%255)
		}
	}
	return sums
}

// alike reports whether two texts have about two thirds or more of their pairs of words in common.
func alike(a, b []byte) bool {
	same, used := 0, 0
	for i := digestSize; i < fingerprintSize; i++ {
		if a[i] != 0 || b[i] != 0 {
			used++
			if a[i] == b[i] {
				same++
			}
		}
	}
	return used > 0 && 3*same >= 2*used
}
