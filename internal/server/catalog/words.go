package catalog

import (
	_ "embed" // the lexicon
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed english.txt
var englishText string

// class is the part that a word plays in a query. english.txt describes each.
type class int

const (
	unlisted class = iota
	determiner
	preposition
	conjunction
	grammar
	modifier
	reading
	action
	generic
)

// structural reports whether words of the class only hold a sentence together.
func (c class) structural() bool { return c >= determiner && c <= grammar }

// lexicon is english.txt, parsed.
type lexicon struct {
	classes  map[string]class
	generic  map[string]bool     // by stem
	synonyms map[string][]string // of each action, by stem
	subjects map[string][]string // the stems of each subject, joined by spaces, by the first of them
}

var english = sync.OnceValue(func() *lexicon {
	l := &lexicon{classes: map[string]class{}, generic: map[string]bool{}, synonyms: map[string][]string{}, subjects: map[string][]string{}}
	sections := map[string]class{
		"[determiners]": determiner, "[prepositions]": preposition, "[conjunctions]": conjunction, "[grammar]": grammar,
		"[modifiers]": modifier, "[reading]": reading, "[actions]": action, "[generic]": generic,
	}
	var section class
	for line := range strings.Lines(englishText) {
		switch line[0] {
		case '#':
		case '[':
			section = sections[strings.TrimSpace(line)]
		default:
			l.add(section, line)
		}
	}
	return l
})

func (l *lexicon) add(section class, line string) {
	if section == unlisted {
		for subject := range strings.SplitSeq(line, ",") {
			if parts := stems(subject); len(parts) > 0 {
				l.subjects[parts[0]] = append(l.subjects[parts[0]], strings.Join(parts, " "))
			}
		}
		return
	}
	all := strings.Fields(line)
	for _, text := range all {
		switch section {
		case generic:
			l.generic[stem(text)] = true
			continue
		case action:
			l.synonyms[stem(text)] = all
		}
		if l.classes[text] == unlisted {
			l.classes[text] = section
		}
	}
}

// word is one word of a query or of a definition.
type word struct {
	text, stem string // in lower case
	class      class
	// shape is set for what is evidently a value: see shapes.
	shape string
	// capital marks a word that has a capital letter and does not begin its sentence.
	capital bool
	quoted  bool
	// afterBreak marks the first word after a comma or the end of a sentence.
	afterBreak bool
}

// specific reports whether the word could name a subject by itself.
func (w word) specific() bool { return w.class == unlisted }

const (
	shapeURL  = "url"
	shapeHost = "host"
	shapeCode = "code"
)

// shapes are the kinds of value that can be told by their spelling. The first that fits is a word's.
var shapes = []struct {
	name    string
	pattern *regexp.Regexp
}{
	{shapeURL, regexp.MustCompile(`(?i)^(https?://|[\w-]+(\.[\w-]+)*\.[a-z]{2,}/)`)},
	{"email", regexp.MustCompile(`.@.+\.`)},
	{shapeHost, regexp.MustCompile(`(?i)^[\w-]+(\.[\w-]+)*\.[a-z]{2,}$`)},
	{"path", regexp.MustCompile(`^[\pL][\w.-]+/[\pL][\w.-]+$`)},
	{"designator", regexp.MustCompile(`^([A-Z]{2}|[A-Z]\d|[a-z]{2}) ?\d{2,4}$`)},
	{"asn", regexp.MustCompile(`^AS\d{5,}$`)},
	{"ip", regexp.MustCompile(`^\d{1,3}(\.\d{1,3}){3}$`)},
	{"number", regexp.MustCompile(`^\d`)},
	{shapeCode, regexp.MustCompile(`^[A-Z]{3}$`)},
}

var (
	token = regexp.MustCompile(`(?i:https?://)\S*[^\s.,;:!?)"'”]|[\w.-]+@[\w.-]+|[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}\b(/\S*)?|` +
		`\pL[\w.-]+/\pL[\w.-]*\w|\b[A-Z]{2} \d{2,4}\b|\d+([.,:/-]\d+)+|[\pL\pN]+(&\pL+)?|[.,;:!?"“”]`)
	codePair  = regexp.MustCompile(`\b([A-Z]{3})/([A-Z]{3})\b`)
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// split returns the words of text.
func split(text string) (words []word) {
	quoted, afterBreak, sentenceStart := false, false, true
	for _, raw := range token.FindAllString(codePair.ReplaceAllString(text, "$1 $2"), -1) {
		switch raw {
		case `"`, "“", "”":
			quoted = !quoted
		case ".", ",", ";", ":", "!", "?":
			afterBreak, sentenceStart = true, raw != ","
		default:
			w := newWord(raw)
			w.capital = strings.ContainsFunc(raw[1:], unicode.IsUpper) || (!sentenceStart && raw != "I" && w.text != raw)
			w.quoted, w.afterBreak = quoted, afterBreak
			words, afterBreak, sentenceStart = append(words, w), false, false
		}
	}
	return words
}

func newWord(raw string) word {
	w := word{text: strings.ToLower(raw)}
	w.stem, w.class = stem(w.text), english().classes[w.text]
	if w.class == unlisted && english().generic[w.stem] {
		w.class = generic
	}
	for _, s := range shapes {
		if s.pattern.MatchString(raw) {
			w.shape = s.name
			break
		}
	}
	return w
}

// splitName returns the words of an identifier such as "getFlightStatus" or "job_search".
func splitName(name string) []word {
	return split(strings.Join(pieces(camelHump.ReplaceAllString(name, "$1 $2")), " "))
}

// pieces returns the runs of letters and digits in text, in lower case.
func pieces(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func stems(text string) []string {
	all := pieces(text)
	for i, piece := range all {
		all[i] = stem(piece)
	}
	return all
}

// Terms returns the distinct stems of the words that matter in text.
func Terms(text string) []string {
	var terms []string
	for _, w := range splitName(text) {
		if !w.class.structural() && !english().classes[w.stem].structural() {
			terms = append(terms, w.stem)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// stem strips the commonest English endings, so that "prices", "priced" and
// "pricing" are one term. The result need not be a word.
func stem(word string) string {
	cut := func(suffix string, keep int) bool {
		rest, ok := strings.CutSuffix(word, suffix)
		if !ok || len(rest) < keep {
			return false
		}
		word = rest
		return true
	}
	switch {
	case word == "news", strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "us"):
	case cut("ies", 2):
		word += "y"
	default:
		cut("s", 2)
	}
	if cut("ing", 3) || cut("ed", 4) || cut("est", 5) {
		if n := len(word); word[n-1] == word[n-2] && !strings.ContainsRune("ls", rune(word[n-1])) {
			word = word[:n-1] // shopping, shop
		}
	}
	cut("e", 3)
	return word
}
