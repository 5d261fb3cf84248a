package har

import (
	"encoding/json"
	"html"
	"iter"
	"net/url"
	"regexp"
	"strings"
)

var (
	formField  = regexp.MustCompile(`(?:^|[?&#]|&amp;)([\w.%\[\]-]+)=([^&#;\s"'<>\\]+)`)
	jsonField  = regexp.MustCompile(`"([\w.-]+)"\s*:\s*"((?:[^"\\]|\\.)*)"`)
	jsonNumber = regexp.MustCompile(`"([\w.-]+)"\s*:\s*(\d{4,})\b`)
	innerField = regexp.MustCompile(`\\"([\w.-]+)\\"\s*:\s*\\"([^"\\]*)\\"`)
	scriptVar  = regexp.MustCompile(`([\w$]+)'?\s*[:=]\s*["']([\w+/=.:~-]{16,})["']`)
	partField  = regexp.MustCompile(`(?i)form-data; name="?([^"\r\n;]+)"?\r\n(?:[^\r\n]+\r\n)*\r\n([^\r]*)`)
	namedTag   = regexp.MustCompile(`(?i)<(?:input|meta)\b[^>]*>`)
	tagName    = regexp.MustCompile(`(?i)\sname=["']?([^"'\s>]+)`)
	tagValue   = regexp.MustCompile(`(?i)\s(?:value|content)=["']?([^"'\s>]+)`)
)

// How far before and after a secret's name its field may reach.
const (
	fieldBefore = 2 << 10
	fieldAfter  = 32 << 10
)

// text replaces the secrets in text. The patterns of fields are slow, so they are run only around the words that could
// name a secret. A word that has a credential's shape is noted on the way, to be replaced everywhere.
func (s *scrubber) text(text string) string {
	var out strings.Builder
	done, from, to := 0, 0, 0
	flush := func() {
		out.WriteString(text[done:from])
		out.WriteString(s.fields(text[from:to]))
		done = to
	}
	for start, end := range wordsIn(text) {
		word := text[start:end]
		if len(word) >= 20 {
			if credential := credentialShape.FindString(word); credential != "" {
				s.shaped = append(s.shaped, credential)
			}
		}
		if !s.mayName(word) {
			continue
		}
		if start-fieldBefore > to {
			flush()
			from = start - fieldBefore
			for from > done && isNameByte(text[from-1]) {
				from--
			}
		}
		to = min(end+fieldAfter, len(text))
	}
	if to == 0 {
		return text
	}
	flush()
	return out.String() + text[done:]
}

// wordsIn yields the start and end of each run of the characters of a field's name. Escapes part words.
func wordsIn(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < len(text); start++ {
			if text[start] == '%' && start+2 < len(text) && text[start+1] >= '0' && text[start+1] <= '9' {
				start += 2
				continue
			}
			end := start
			for end < len(text) && isNameByte(text[end]) {
				end++
			}
			if end > start+1 && !yield(start, end) {
				return
			}
			start = max(start, end-1)
		}
	}
}

func isNameByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c == '.'
}

// mayName reports whether a rule could apply to a field that is called word.
func (s *scrubber) mayName(word string) bool {
	if len(word) > 80 || word[len(word)-1] <= '9' && word[0] <= '9' {
		return hasName(s.rules.Names, word)
	}
	may, known := s.names[word]
	if !known {
		may = IsSecretName(word) || word == "key" || hasName(s.rules.Names, word) || hasName(s.rules.Keep, word)
		s.names[word] = may
	}
	return may
}

// fields replaces the values that stand under a secret's name, in any format:
// bodies are often not of the type that they claim.
func (s *scrubber) fields(text string) string {
	text = replaceLast(formField, text, func(m []string) string {
		name, _ := url.QueryUnescape(m[1])
		value, err := url.QueryUnescape(m[2])
		switch {
		case err != nil:
			value = m[2]
		case strings.HasPrefix(value, "{"):
			if clean := s.fields(value); clean != value {
				return url.QueryEscape(clean)
			}
		case name == "key" && len(value) >= 16 && !hasName(s.rules.Keep, name):
			return s.token(value)
		}
		return s.field(name, m[2], value)
	})
	text = replaceLast(jsonField, text, func(m []string) string {
		value := m[2]
		_ = json.Unmarshal([]byte(`"`+m[2]+`"`), &value) // what is not JSON stays as written
		return s.field(m[1], m[2], value)
	})
	for _, re := range []*regexp.Regexp{jsonNumber, innerField, scriptVar, partField} {
		text = replaceLast(re, text, func(m []string) string { return s.field(m[1], m[2], m[2]) })
	}
	return namedTag.ReplaceAllStringFunc(text, func(tag string) string {
		name := tagName.FindStringSubmatch(tag)
		if name == nil {
			return tag
		}
		return replaceLast(tagValue, tag, func(m []string) string { return s.field(name[1], m[1], html.UnescapeString(m[1])) })
	})
}

// replaceLast replaces the last group of each match by what f makes of the groups.
func replaceLast(re *regexp.Regexp, text string, f func(groups []string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range re.FindAllStringSubmatchIndex(text, -1) {
		groups := make([]string, len(at)/2)
		for i := range groups {
			groups[i] = text[at[2*i]:at[2*i+1]]
		}
		out.WriteString(text[done:at[len(at)-2]])
		out.WriteString(f(groups))
		done = at[len(at)-1]
	}
	return out.String() + text[done:]
}
