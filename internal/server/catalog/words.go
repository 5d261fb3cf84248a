package catalog

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// stopWords are the words of a request that say nothing of its subject.
var stopWords = strings.Fields(`a about all an and any are as at be bowmark by can could do does for from get give has have how
	i if in into is it its me much my need of on one or our please s show so some tell than that the their them there these this
	to up us use want was we what when where which who will with would you your`)

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// words returns the words of text in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Terms returns the distinct stems of the words that matter in text. A word in
// camel case counts whole and in parts.
func Terms(text string) []string {
	var terms []string
	for _, word := range append(words(text), words(camelHump.ReplaceAllString(text, "$1 $2"))...) {
		if !slices.Contains(stopWords, word) {
			terms = append(terms, stem(word))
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
		if ok = ok && len(rest) >= keep; ok {
			word = rest
		}
		return ok
	}
	switch {
	case word == "news", strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "tus"):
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
	cut("e", 4)
	return word
}
