package charset

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const western = "windows-1252"

// guesses are the charsets that can be told by their text alone.
var guesses = [...]string{western, "windows-1251", "shift_jis", "gbk", "euc-kr", "euc-jp", "big5", "koi8-r"}

// Characters that make up much of any text in their language.
const (
	commonCyrillic = "оеаинтсрвлкмдпуяыьі"
	commonHan      = "的一是不了在人有我他这這个個们們中来來上大为為和国國地到以说說时時要就出会會可也你对對生能而子那得于於着下自之年过過发發后後作里用道行所然家种事成方多经經么去法学學如都同现現当没动動面起看定天分还进好小部其些主样理心本前开開但因只从想实日月文新网網页頁，。、：！？「」"
	commonHangul   = "이다는의에을를하고가은지한로기서사리도자어니대인시수일들정나아그있것으해적부전보상요습합입국"
)

// choose picks the charset in which text reads best. A declared one is kept
// unless the text is gibberish in it and plainly a language in another.
func choose(text []byte, declared ...string) string {
	best, bestScore := western, 0.0
	for _, name := range guesses {
		if score := plausibility(decode(text, name)); score > bestScore {
			best, bestScore = name, score
		}
	}
	var kept string
	var keptScore float64
	for _, name := range declared {
		if name == "" {
			continue
		}
		if score := plausibility(decode(text, name)); kept == "" || score > keptScore+0.2 {
			kept, keptScore = name, score
		}
	}
	if kept == "" || (keptScore < 0.05 && bestScore > 0.2) {
		return best
	}
	return kept
}

// sample returns the first stretches of body that are not ASCII, each with
// the bytes beside it, which may be part of a character.
func sample(body []byte) []byte {
	const limit = 4 << 10
	high := func(i int) bool { return i >= 0 && i < len(body) && body[i] >= utf8.RuneSelf }
	var out []byte
	for i := 0; i < len(body) && len(out) < limit; i++ {
		if high(i-2) || high(i-1) || high(i) || high(i+1) {
			out = append(out, body[i])
		}
	}
	return out
}

// plausibility is the mean likelihood, about -1 to 1, of text's characters
// beyond ASCII.
func plausibility(text []byte) float64 {
	var sum, count float64
	runes := []rune(" " + string(text) + " ")
	for i := 1; i < len(runes)-1; i++ {
		if runes[i] >= utf8.RuneSelf {
			sum += likelihood(runes[i-1], runes[i], runes[i+1])
			count++
		}
	}
	return sum / max(count, 1)
}

func likelihood(before, r, after rune) float64 {
	asciiLetter := func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }
	inLatinWord := asciiLetter(before) || asciiLetter(after)
	switch {
	case r == utf8.RuneError, r < 0xA0, unicode.Is(unicode.Co, r):
		return -3
	case r >= 0x3041 && r <= 0x30FC, strings.ContainsRune(commonHan, r), strings.ContainsRune(commonHangul, r):
		return 1
	case r >= 0xFF61 && r <= 0xFF9F: // half-width kana: what other charsets look like as Shift_JIS
		return -0.5
	case r >= 0x2E80:
		return 0
	case unicode.IsUpper(r) && unicode.IsLower(before):
		return -1
	case unicode.Is(unicode.Latin, r):
		if inLatinWord {
			return 0.8
		}
		return -0.2
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return alphabetLikelihood(r, inLatinWord)
	case strings.ContainsRune("‘’“”–—…«»€£©®°\u00a0", r):
		return 0.5
	}
	return -0.3
}

func alphabetLikelihood(r rune, inLatinWord bool) float64 {
	switch {
	case inLatinWord:
		return -1
	case strings.ContainsRune(commonCyrillic, r):
		return 0.7
	case unicode.Is(unicode.Cyrillic, r):
		return 0
	}
	return 0.4
}
