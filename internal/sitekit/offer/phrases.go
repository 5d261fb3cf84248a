package offer

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/bowmark/bowmark/providers/kit"
)

// phrases is a list of wordings, which are compared without case, accents or punctuation.
type phrases func() *phraseIndex

type phraseIndex struct {
	whole map[string]bool
	// byFirst has the phrases by their first word, and unspaced those of scripts that do not part words.
	byFirst  map[string][]string
	unspaced []string
}

// phrasesOf takes a list parted by commas.
func phrasesOf(list string) phrases {
	return sync.OnceValue(func() *phraseIndex {
		x := &phraseIndex{whole: map[string]bool{}, byFirst: map[string][]string{}}
		for phrase := range strings.SplitSeq(list, ",") {
			phrase = fold(phrase)
			x.whole[phrase] = true
			if first, _, _ := strings.Cut(phrase, " "); strings.ContainsFunc(phrase, isUnspaced) {
				x.unspaced = append(x.unspaced, phrase)
			} else {
				x.byFirst[first] = append(x.byFirst[first], phrase)
			}
		}
		return x
	})
}

// are reports whether a folded text is one of the phrases.
func (p phrases) are(text string) bool { return p().whole[text] }

// begin reports whether a phrase may begin with a folded word.
func (p phrases) begin(word string) bool {
	return p().byFirst[word] != nil || strings.ContainsFunc(word, isUnspaced)
}

// in reports whether a folded text has one of the phrases.
func (p phrases) in(text string) bool {
	x := p()
	for rest := text; rest != ""; {
		word, next, _ := strings.Cut(rest, " ")
		for _, phrase := range x.byFirst[word] {
			if after, ok := strings.CutPrefix(rest, phrase); ok && (after == "" || after[0] == ' ') {
				return true
			}
		}
		rest = next
	}
	return strings.ContainsFunc(text, isUnspaced) && slices.ContainsFunc(x.unspaced, func(s string) bool { return strings.Contains(text, s) })
}

// fold is [kit.Fold], and also joins the two i's of Turkish, whose capitals do not tell them apart.
func fold(text string) string { return strings.ReplaceAll(kit.Fold(text), "ı", "i") }

func isUnspaced(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// nameWords returns the words of a class, an id or a key, such as "old price" for "oldPrice".
func nameWords(name string) string {
	var b strings.Builder
	b.Grow(len(name) + 4)
	gap, small := false, false
	for _, c := range []byte(name) {
		capital := 'A' <= c && c <= 'Z'
		if !capital && (c < 'a' || c > 'z') {
			gap, small = true, false
			continue
		}
		if b.Len() > 0 && (gap || (capital && small)) {
			b.WriteByte(' ')
		}
		b.WriteByte(c | 0x20)
		gap, small = false, !capital
	}
	return b.String()
}

// terms returns the words of a name. In scripts that do not part words, pairs of letters stand in.
func terms(name string) (all []string) {
	for _, word := range kit.Words(name[:min(len(name), 400)]) {
		if !strings.ContainsFunc(word, isUnspaced) || utf8.RuneCountInString(word) < 3 {
			all = append(all, word)
			continue
		}
		for letters := []rune(word); len(letters) > 1; letters = letters[1:] {
			all = append(all, string(letters[:2]))
		}
	}
	return all
}

// share returns the part of a's words that b has too.
func share(a, b []string) float64 {
	n := 0
	for _, w := range a {
		if slices.Contains(b, w) {
			n++
		}
	}
	return float64(n) / float64(max(1, len(a)))
}

// alike says from 0 to 1 how far the terms of two names agree. One may add words to
// the other, such as the shop's name, at a small cost.
func alike(a, b []string) float64 {
	ab, ba := share(a, b), share(b, a)
	return 0.7*max(ab, ba) + 0.3*min(ab, ba)
}
