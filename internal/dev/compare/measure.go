package main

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

// plain strips from markdown what the measures do not count.
func plain(markdown string) string {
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

// score is how one output compares with the truth.
type score struct {
	precision, recall float64
	empty             bool
}

func compare(output, truth []string) score {
	left := map[string]int{}
	for _, unit := range truth {
		left[unit]++
	}
	var shared float64
	for _, unit := range output {
		if left[unit] > 0 {
			left[unit]--
			shared++
		}
	}
	return score{shared / float64(max(len(output), 1)), shared / float64(max(len(truth), 1)), len(output) == 0}
}

func f1(precision, recall float64) float64 {
	if precision+recall == 0 {
		return 0
	}
	return 2 * precision * recall / (precision + recall)
}

// set is a folder of the corpus, with its own measure.
type set struct {
	name  string
	units func(text string) []string
	// perPage takes the mean of each page's F1, instead of the F1 of the means.
	perPage bool
}

var sets = []set{{"articles", shingles, false}, {"pages", lowerWords, true}}

func (s set) total(scores []score) (f, precision, recall float64, empty int) {
	for _, one := range scores {
		f += f1(one.precision, one.recall)
		precision += one.precision
		recall += one.recall
		if one.empty {
			empty++
		}
	}
	n := float64(len(scores))
	if s.perPage {
		return f / n, precision / n, recall / n, empty
	}
	precision, recall = precision/(n-float64(empty)), recall/n
	return f1(precision, recall), precision, recall, empty
}
