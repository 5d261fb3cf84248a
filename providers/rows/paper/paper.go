// Package paper holds the queries and the rows that indexes of scholarly papers share.
package paper

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// The number of papers by default, and at most.
const (
	DefaultLimit = 10
	MaxLimit     = 100
)

// Query is a search.
type Query struct {
	// Query is words of a topic, a title or an author's name. Double quotes make a phrase.
	Query string `json:"query" doc:"a topic, a title or an author; double quotes make a phrase"`
	// Limit is the most papers to return: 10 by default, and at most 100.
	Limit int `json:"limit,omitempty" doc:"10 by default, at most 100"`
	// Since leaves out what was published before that day.
	Since bowmark.Date `json:"since,omitempty" doc:"the earliest day of publication"`
	// OpenAlexKey is a free key that raises OpenAlex's daily allowance. It goes to no other site.
	OpenAlexKey string `json:"-"`
}

// Example returns a small search.
func Example(bowmark.Date) Query { return Query{Query: "attention mechanism", Limit: 5} }

// Check tidies q, and refuses it if it is bad.
func (q *Query) Check(time.Time) error {
	if q.Query = strings.TrimSpace(q.Query); len(q.Terms()) == 0 {
		return fault.Argument("query", "has no words; give a topic, a title or an author")
	}
	if q.Since != "" {
		if err := q.Since.Check("since"); err != nil {
			return err
		}
	}
	return kit.CheckLimit(q.Limit)
}

var termShape = regexp.MustCompile(`"[^"]*"|[^\s"]+`)

// Terms returns the query's words and phrases with nothing that a site would take for an operator: in lower case,
// and without signs. A phrase is in double quotes, and so is a word of several parts, such as GPT-4.
func (q Query) Terms() (terms []string) {
	plain := strings.NewReplacer("“", `"`, "”", `"`, "'s ", " ", "’s ", " ").Replace(strings.ToLower(q.Query) + " ")
	for _, term := range termShape.FindAllString(plain, -1) {
		words := strings.FieldsFunc(term, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
		if len(words) > 1 {
			words = []string{`"` + strings.Join(words, " ") + `"`}
		}
		terms = append(terms, words...)
	}
	return terms
}

// Paper is one work. A nil field is one that the site did not give.
type Paper struct {
	// Source is the site, and ID the site's own, which a [Ref] takes.
	Source string `json:"source"`
	ID     string `json:"id"`
	// DOI is bare and in lower case: "10.1038/nature14539".
	DOI *string `json:"doi"`
	// ArxivID has no version: "1706.03762".
	ArxivID *string `json:"arxivId"`
	// Title is empty for the few records that have none. It and Abstract may hold TeX.
	Title    string   `json:"title"`
	Authors  []string `json:"authors"`
	Abstract *string  `json:"abstract"`
	// Published is nil where only the Year, or its month, is known. On arXiv it is the first version's day.
	Published *bowmark.Date `json:"published"`
	Year      *int          `json:"year"`
	// Venue is the journal, conference or book.
	Venue *string `json:"venue"`
	// Volume, Issue and Pages are its place there, for a citation.
	Volume *string `json:"volume"`
	Issue  *string `json:"issue"`
	Pages  *string `json:"pages"`
	// Type is in the site's own words, such as "journal-article" or "preprint".
	Type *string `json:"type"`
	// Citations counts the works that cite it, and References those that it cites. Sites differ in both.
	Citations  *int `json:"citations"`
	References *int `json:"references"`
	// Retracted is nil unless a site says either way.
	Retracted *bool `json:"retracted"`
	// OpenAccess is "gold", "green", "hybrid", "bronze", "diamond" or "closed".
	OpenAccess *string `json:"openAccess"`
	URL        string  `json:"url"`
	// FreeURL is where it can be read without paying, and PDFURL a free PDF.
	FreeURL *string `json:"freeUrl"`
	PDFURL  *string `json:"pdfUrl"`
	// AlsoIn names the other sites that found it. Only a search of several sets it.
	AlsoIn []string `json:"alsoIn,omitempty"`
}

// List is the papers of a search, the best match first.
type List struct {
	Papers []Paper `json:"papers"`
	// Total is the site's count of all that match.
	Total    *int              `json:"total"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Result is one paper.
type Result struct {
	Paper    Paper             `json:"paper"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Finish returns the papers of an answer that counts total matches. No papers are an
// error unless total is zero. It warns of each that has been retracted.
func Finish(call *bowmark.Call, papers kit.List[Paper], total *int) (*List, error) {
	if total == nil || (*total > 0 && len(papers.Rows) == 0) {
		return nil, fault.Changed("no count of papers, or no papers to go with it")
	}
	for _, p := range papers.Rows {
		p.warnIfRetracted(call)
	}
	return &List{Papers: papers.Rows, Total: total}, papers.Finish(call)
}

// One is [Finish] for an answer of one paper.
func One(call *bowmark.Call, p Paper) (*Result, error) {
	if p.ID == "" {
		return nil, fault.Changed("no paper")
	}
	p.warnIfRetracted(call)
	return &Result{Paper: p}, nil
}

func (p Paper) warnIfRetracted(call *bowmark.Call) {
	if kit.Value(p.Retracted) {
		call.Warn(bowmark.CodeCaveat, "%.100q (%s) has been retracted", p.Title, p.URL)
	}
}
