package hit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// fillers are words that say nothing of a query's subject.
const fillers = " a an and are as at be best by can do does for from how i in is it me my near of on or the to vs was what when " +
	"where which who why with "

// CheckRelated guards against an engine that answers with well-formed results for
// some other query. It is an error if no hit has any of the query's subject
// words, and a warning if the hits together have under half of them.
func (q Request) CheckRelated(call *bowmark.Call, hits []Hit) error {
	subjects := subjectsOf(q.Query)
	if len(hits) == 0 || len(subjects) == 0 {
		return nil
	}
	var all strings.Builder
	for _, h := range hits {
		all.WriteString(h.Title + " " + kit.Value(h.Snippet) + " " + h.URL + " ")
	}
	words := kit.Words(all.String())
	missing := slices.DeleteFunc(slices.Clone(subjects), func(subject string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return alike(subject, word) })
	})
	switch {
	case len(missing) == len(subjects):
		return fault.New(fault.Blocked, "the results are unrelated to the query: none has any of its words; try another engine, or other words")
	case 2*len(missing) > len(subjects):
		call.Warn(bowmark.CodeCaveat, "the results may answer only part of the query: none mentions %s", strings.Join(missing, ", "))
	}
	return nil
}

// subjectsOf returns the words of query that its results should have. Small
// numbers occur on any page, and operators on none.
func subjectsOf(query string) []string {
	var subjects []string
	for field := range strings.FieldsSeq(query) {
		if name, value, ok := strings.Cut(field, ":"); field[0] == '-' || (ok && value != "" && name == strings.ToLower(name)) {
			continue
		}
		for _, word := range kit.Words(field) {
			letters := []rune(word)
			switch {
			case slices.ContainsFunc(letters, unspaced):
				for i := range max(len(letters)-1, 1) {
					subjects = append(subjects, string(letters[i:min(i+2, len(letters))]))
				}
			case len(letters) == 1, len(word) < 3 && unicode.IsDigit(letters[0]), strings.Contains(fillers, " "+word+" "):
			default:
				subjects = append(subjects, word)
			}
		}
	}
	return subjects
}

// unspaced reports whether r is of a script that puts no spaces between words.
func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// alike reports whether word stands for subject. Engines inflect words and mend
// their spelling.
func alike(subject, word string) bool {
	if len(subject) < 4 && subject[0] < utf8.RuneSelf {
		return word == subject || word == subject+"s"
	}
	stem := subject
	if len(stem) > 5 && stem[0] < utf8.RuneSelf {
		stem = stem[:max(5, len(stem)-3)]
	}
	return strings.Contains(word, stem) || word+"s" == subject || (len(subject) > 4 && oneSlip(subject, word))
}

// oneSlip reports whether a and b differ by one letter, or by a swap of two.
func oneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return (len(a) <= 1 && len(b) <= 1) || (len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0])
}
