package airports

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// plainLetters spells the letters that Unicode does not split into a base and
// an accent.
var plainLetters = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ı': "i"}

var abbreviations = map[string]string{"st": "saint", "ste": "sainte", "ft": "fort", "mt": "mount", "intl": "international"}

// fold returns the words of text without case, accents and punctuation.
func fold(text string) []string {
	var plain strings.Builder
	for _, r := range norm.NFD.String(strings.ToLower(text)) {
		switch {
		case plainLetters[r] != "":
			plain.WriteString(plainLetters[r])
		case unicode.Is(unicode.Mn, r) || strings.ContainsRune("'’‘ʻʼ`.", r):
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			plain.WriteRune(r)
		default:
			plain.WriteByte(' ')
		}
	}
	return strings.Fields(plain.String())
}

// key returns what is equal for two spellings of a name.
func key(text string) string {
	words := fold(text)
	for i, word := range words {
		if whole, ok := abbreviations[word]; ok {
			words[i] = whole
		}
	}
	return strings.Join(words, " ")
}

// generic are the words that many airports' names have.
var generic = []string{"airport", "international", "regional", "municipal", "apt", "aeropuerto", "aeroporto", "aeroport", "flughafen"}

// tellingWords returns the words of a key that can tell one airport from another.
func tellingWords(key string) []string {
	return slices.DeleteFunc(strings.Fields(key), func(word string) bool { return slices.Contains(generic, word) })
}

// entry is an airport with the keys of its names.
type entry struct {
	Airport
	// towns are the places that it serves, and names its own.
	towns, names []string
	// words has every word of them and its code, each between spaces.
	words string
}

var entries = sync.OnceValue(func() []*entry {
	extra := readPairs(extraNames)
	all := make([]*entry, len(lines()))
	for i, line := range lines() {
		a := parse(line)
		e := &entry{Airport: a, towns: keys(a.City, a.towns, extra[a.Code]), names: keys(a.Name, a.otherNames)}
		e.words = " " + strings.Join(slices.Concat(e.towns, e.names), " ") + " " + strings.ToLower(a.Code) + " "
		all[i] = e
	}
	return all
})

// byTown maps a town's key to its airports.
var byTown = sync.OnceValue(func() map[string][]*entry {
	index := map[string][]*entry{}
	for _, e := range entries() {
		for _, town := range slices.Compact(slices.Sorted(slices.Values(e.towns))) {
			index[town] = append(index[town], e)
		}
	}
	return index
})

// keys returns the keys of the names in lists, each of which is joined by "|".
func keys(lists ...string) (all []string) {
	for _, list := range lists {
		for name := range strings.SplitSeq(list, "|") {
			if name != "" {
				all = append(all, key(name))
			}
		}
	}
	return all
}

// areas maps the key of a country's or region's name or code to its ISO 3166
// codes. "georgia" and "ca" have two.
var areas = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{}
	for code, name := range regionNames() {
		short := strings.ToLower(code[strings.IndexByte(code, '-')+1:])
		all[key(name)], all[short] = append(all[key(name)], code), append(all[short], code)
	}
	for alias, code := range readPairs(strings.TrimSpace(countryAliases)) {
		all[alias] = append(all[alias], code)
	}
	return all
})

func (a Airport) within(areaCodes []string) bool {
	return slices.Contains(areaCodes, a.Country) || slices.Contains(areaCodes, a.Region)
}
