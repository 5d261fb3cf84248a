// Package redact finds and replaces secrets in text, however they are encoded:
// percent, JSON, JavaScript and HTML escapes in any mix, base64 and hex.
package redact

import (
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
)

// shortSecret is the length below which a secret may be part of another word
// by chance, and so matches only as a whole word.
const shortSecret = 8

// maxBase64Depth is how many layers of base64 are opened.
const maxBase64Depth = 2

// Set is a set of secrets, each with its placeholder. The zero Set is empty.
// Once filled, it is safe for concurrent use.
type Set struct {
	plain []needle // longest first, so that a secret inside another cannot split it
	coded []needle // what remains of a secret in hex, or in base64 that cannot be opened
}

type needle struct{ text, placeholder string }

// New returns a set in which every secret has the same placeholder.
func New(placeholder string, secrets ...string) *Set {
	s := &Set{}
	for _, secret := range secrets {
		s.Add(secret, placeholder)
	}
	return s
}

// Add adds a secret, unless it is empty. The placeholder is put in as it is, so
// one made of letters, digits and underscores keeps every format valid.
func (s *Set) Add(secret, placeholder string) {
	if secret == "" {
		return
	}
	at, _ := slices.BinarySearchFunc(s.plain, len(secret), func(n needle, size int) int { return size - len(n.text) })
	s.plain = slices.Insert(s.plain, at, needle{secret, placeholder})
	if len(secret) < shortSecret {
		return
	}
	inHex := hex.EncodeToString([]byte(secret))
	for _, form := range append(base64Cores(secret), inHex, strings.ToUpper(inHex)) {
		s.coded = append(s.coded, needle{form, placeholder})
	}
}

// Contains reports whether text holds a secret.
func (s *Set) Contains(text string) bool { return s.Replace(text) != text }

// Replace returns text with each secret replaced by its placeholder. Base64 that
// holds a secret becomes base64 that holds the placeholder.
func (s *Set) Replace(text string) string {
	if s == nil || len(s.plain) == 0 {
		return text
	}
	return replaceAll(s.replace(text, maxBase64Depth), s.coded)
}

var (
	base64Unescape = strings.NewReplacer("%2B", "+", "%2b", "+", "%2F", "/", "%2f", "/", "%3D", "=", "%3d", "=")
	base64Escape   = strings.NewReplacer("+", "%2B", "/", "%2F", "=", "%3D")
)

func (s *Set) replace(text string, depth int) string {
	text = replaceAll(text, s.plain)
	if depth == 0 {
		return text
	}
	shortest := len(s.plain[len(s.plain)-1].text)
	return replaceBase64(text, max(6, shortest*4/3), func(run string) string {
		bare := base64Unescape.Replace(run)
		for _, enc := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding, base64.URLEncoding, base64.RawStdEncoding} {
			inner, err := enc.DecodeString(bare)
			if err != nil {
				continue
			}
			clean := s.replace(string(inner), depth-1)
			switch {
			case clean == string(inner):
				return run
			case bare != run:
				return base64Escape.Replace(enc.EncodeToString([]byte(clean)))
			}
			return enc.EncodeToString([]byte(clean))
		}
		return run
	})
}

// replaceBase64 passes each run of at least minRun base64 characters, which may be percent-encoded, through change.
func replaceBase64(text string, minRun int, change func(string) string) string {
	var out strings.Builder
	done := 0
	for start := 0; start < len(text); {
		end, count := start, 0
		for size := base64Char(text[end:]); size > 0; size = base64Char(text[end:]) {
			end, count = end+size, count+1
		}
		if count >= minRun {
			end += len(base64Padding.FindString(text[end:min(end+6, len(text))]))
			if clean := change(text[start:end]); clean != text[start:end] {
				out.WriteString(text[done:start])
				out.WriteString(clean)
				done = end
			}
		}
		start = max(end, start+1)
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

var base64Padding = regexp.MustCompile(`^(?:=|%3[Dd]){0,2}`)

// base64Char returns the length of the base64 character that text begins with, or 0.
func base64Char(text string) int {
	switch {
	case text == "":
		return 0
	case isWord(text[0]) || text[0] == '+' || text[0] == '/' || text[0] == '-':
		return 1
	case len(text) >= 3 && text[:2] == "%2" && strings.IndexByte("BFbf", text[2]) >= 0:
		return 3
	}
	return 0
}

// base64Cores returns the characters that secret alone decides in base64, at
// each of the three offsets that it can have in longer data.
func base64Cores(secret string) []string {
	var cores []string
	for offset := range 3 {
		data := append(make([]byte, offset), secret...)
		for _, enc := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			cores = append(cores, enc.EncodeToString(data)[(offset*8+5)/6:len(data)*8/6])
		}
	}
	return slices.Compact(cores)
}

func replaceAll(text string, needles []needle) string {
	var byFirst [256][]needle
	for _, n := range needles {
		byFirst[n.text[0]] = append(byFirst[n.text[0]], n)
	}
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		candidates := byFirst[text[i]]
		if startsEscape(text[i]) {
			firsts := readings(text[i:], maxEscapeDepth)
			candidates = slices.DeleteFunc(slices.Clone(needles), func(n needle) bool {
				return !slices.ContainsFunc(firsts, func(r reading) bool { return strings.HasPrefix(n.text, r.char) })
			})
		}
		for _, n := range candidates {
			size := match(text[i:], n.text)
			if size < 0 || len(n.text) < shortSecret && !wholeWord(text, i, i+size) {
				continue
			}
			out.WriteString(text[done:i])
			out.WriteString(n.placeholder)
			done = i + size
			i = done - 1
			break
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

var endsInEscape = regexp.MustCompile(`(?:%[[:xdigit:]]{2}|\\[nrt]|\\u[[:xdigit:]]{4})$`)

func wholeWord(text string, start, end int) bool {
	if end < len(text) && isWord(text[end]) {
		return false
	}
	return start == 0 || !isWord(text[start-1]) || endsInEscape.MatchString(text[max(0, start-6):start])
}

func isWord(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
