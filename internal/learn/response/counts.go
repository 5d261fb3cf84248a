package response

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

var aboutAnswer = regexp.MustCompile(`(?i)^(total\w*|\w*count|(num|nb)_?(found|hits|results)|\w*pages?|page_?size|offset|limit|took|` +
	`\w*time(stamp|_?ms)?|elapsed\w*|duration|ts|now|next\w*|prev\w*|\w*cursor|has_?(more|next\w*)|request_?id|trace_?id|\w*token|nonce)$`)

// IsAboutAnswer reports whether a key names what describes an answer and not its subject.
func IsAboutAnswer(key string) bool { return aboutAnswer.MatchString(key) }

var totalHeader = regexp.MustCompile(`^X-(\w+-)*(Total|Total-(Count|Results|Items|Records))$`)

func (a *Answer) headerTotal() (total int) {
	for name, values := range a.Header {
		if totalHeader.MatchString(name) {
			total, _ = strconv.Atoi(values[0])
		} else if name == "Content-Range" && !strings.HasPrefix(values[0], "bytes") {
			total, _ = strconv.Atoi(values[0][strings.LastIndex(values[0], "/")+1:])
		}
	}
	return total
}

// maxCountLine is the longest text that is taken to count rows.
const maxCountLine = 160

var wholeNumber = regexp.MustCompile(`^\d{1,3}([.,]\d{3})+$|^\d{1,9}$`)

func parseCount(text string) (int, bool) {
	n, _ := strconv.Atoi(strings.NewReplacer(",", "", ".", "").Replace(text))
	return n, wholeNumber.MatchString(text)
}

// Count is a whole number in a line of a page.
type Count struct {
	Line
	// Shape is the line's shape, with [recipe.CountMark] for the number, which is the Nth in it.
	Shape      string
	Nth, Value int
}

// Counts returns the numbers in the page's short lines.
func (a *Answer) Counts(m Mask) (counts []Count) {
	for _, l := range a.Lines() {
		if len(l.Text) > maxCountLine || l.Control || !strings.ContainsAny(l.Text, "0123456789") {
			continue
		}
		text := m.Echoes(l.Text)
		for nth, at := range digits.FindAllStringIndex(text, -1) {
			if value, ok := parseCount(text[at[0]:at[1]]); ok {
				shape := digits.ReplaceAllString(text[:at[0]], "#") + recipe.CountMark + digits.ReplaceAllString(text[at[1]:], "#")
				counts = append(counts, Count{l, shape, nth, value})
			}
		}
	}
	return counts
}

// printedRange matches "1-25 of 112" in any language: two numbers, and a third after a few words.
var printedRange = regexp.MustCompile(`\b(\d+) ?(?:[-–—~]|\pL{1,3}) ?(\d+)[^\d.:]{1,24}:? ?(\d{1,3}(?:[.,]\d{3})+|\d+)\b`)

// Total is the number of rows that an answer says that there are.
type Total struct {
	N int
	// From says where the answer has it. It is empty if the answer has none.
	From string
}

// Total returns the largest count of all rows in an answer that holds the first rows of a list.
func (a *Answer) Total(r *recipe.Result, m Mask, rows int) (total Total) {
	note := func(n int, from string) {
		if total.From == "" || n > total.N {
			total = Total{n, from}
		}
	}
	if n := a.headerTotal(); n > 0 {
		note(n, "a header with the total")
	}
	if r.Layout == "" { // a recipe of version 1 has not learned which numbers count
		if n := a.More().Total; n > 0 {
			note(n, "its total")
		}
	}
	page := a.Markup(r)
	var printed []Count
	for _, where := range r.Counts {
		if strings.HasPrefix(where, "$") {
			text, _ := a.Value(recipe.Source{JSON: where})
			if n, ok := parseCount(text); ok {
				note(n, where)
			}
		} else if printed == nil {
			printed = page.Counts(m)
		}
		for _, c := range printed {
			if c.Shape == where {
				note(c.Value, strconv.Quote(c.Text))
			}
		}
	}
	if r.CSS == "" || rows < 2 {
		return total
	}
	for _, l := range page.Lines() {
		if len(l.Text) > maxCountLine || !strings.ContainsAny(l.Text, "01") {
			continue
		}
		// A range counts only if it is that of the rows on this page.
		if found := printedRange.FindStringSubmatch(l.Text); found != nil {
			first, _ := parseCount(found[1])
			last, _ := parseCount(found[2])
			if n, _ := parseCount(found[3]); first <= 1 && last-first+1 == rows && n >= rows {
				note(n, strconv.Quote(l.Text))
			}
		}
	}
	return total
}
