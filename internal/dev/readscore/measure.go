package readscore

import (
	"html"
	"regexp"
	"strings"
	"unicode"
)

var (
	image      = regexp.MustCompile(`!\[(?:\\.|[^\]\\])*\]\([^)]*\)`)
	linkTarget = regexp.MustCompile(`\]\([^)]*\)`)
	listNumber = regexp.MustCompile(`(?m)^[ >]*\d+\. `)
	fence      = regexp.MustCompile("(?m)^[ >]*```.*$")
	escape     = regexp.MustCompile(`\\([[:punct:]])`)
)

// Plain strips from markdown what the measures do not count.
func Plain(markdown string) string {
	markdown = linkTarget.ReplaceAllString(image.ReplaceAllString(markdown, ""), "]")
	markdown = fence.ReplaceAllString(listNumber.ReplaceAllString(markdown, ""), "")
	return html.UnescapeString(escape.ReplaceAllString(markdown, "$1"))
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

func lowerWords(text string) []string { return words(strings.ToLower(text)) }

// shingles returns every run of four words.
func shingles(text string) (all []string) {
	w := words(text)
	for i := 0; i < len(w) && (i == 0 || i+4 <= len(w)); i++ {
		all = append(all, strings.Join(w[i:min(i+4, len(w))], " "))
	}
	return all
}

// Set is a folder of the corpus, with its own measure.
type Set struct {
	Name   string
	folder string
	// units splits a text into what is compared. It is nil for a set that marks passages.
	units func(text string) []string
	// perPage takes the mean of each page's F1, instead of the F1 of the means.
	perPage bool
}

// Sets are the sets of the corpus.
var Sets = []Set{{Name: "articles", units: shingles}, {Name: "pages", units: lowerWords, perPage: true}, {Name: "blogs", folder: "pages"}}

// ByPassages reports whether the set is scored on plain text, by passages, and not on markdown.
func (s Set) ByPassages() bool { return s.units == nil }

// Count is how many units or passages an output gave, were wanted, and both.
type Count struct{ Given, Wanted, Shared int }

// Compare counts what the text that was read from a sample shares with its marks.
func (s Set) Compare(text string, sample Sample) Count {
	if s.ByPassages() {
		found := len(Found(text, sample.With))
		return Count{Given: found + len(Found(text, sample.Without)), Wanted: len(sample.With), Shared: found}
	}
	output, truth := s.units(text), s.units(sample.Text)
	c := Count{Given: len(output), Wanted: len(truth)}
	left := map[string]int{}
	for _, unit := range truth {
		left[unit]++
	}
	for _, unit := range output {
		if left[unit] > 0 {
			left[unit]--
			c.Shared++
		}
	}
	return c
}

// Found returns the passages that text has, whatever the white space in either.
func Found(text string, passages []string) (found []string) {
	collapse := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	text = collapse(text)
	for _, passage := range passages {
		if strings.Contains(text, collapse(passage)) {
			found = append(found, passage)
		}
	}
	return found
}

// Score is a set's figures. A page is Missed if none of its content was given.
type Score struct {
	F1, Precision, Recall float64
	Missed                int
}

func scoreOf(precision, recall float64) Score {
	if precision+recall == 0 {
		return Score{}
	}
	return Score{F1: 2 * precision * recall / (precision + recall), Precision: precision, Recall: recall}
}

func (c Count) score() Score {
	return scoreOf(float64(c.Shared)/float64(max(c.Given, 1)), float64(c.Shared)/float64(max(c.Wanted, 1)))
}

// Total sums up the counts of some pages, as the set's authors do.
func (s Set) Total(counts ...Count) Score {
	var all Count
	var sum Score
	var withOutput float64
	for _, c := range counts {
		all = Count{all.Given + c.Given, all.Wanted + c.Wanted, all.Shared + c.Shared}
		one := c.score()
		sum = Score{sum.F1 + one.F1, sum.Precision + one.Precision, sum.Recall + one.Recall, sum.Missed}
		if c.Shared == 0 && c.Wanted > 0 {
			sum.Missed++
		}
		if c.Given > 0 {
			withOutput++
		}
	}
	n := float64(len(counts))
	total := scoreOf(sum.Precision/max(withOutput, 1), sum.Recall/n)
	if s.ByPassages() {
		total = all.score()
	} else if s.perPage {
		total = Score{F1: sum.F1 / n, Precision: sum.Precision / n, Recall: sum.Recall / n}
	}
	total.Missed = sum.Missed
	return total
}
