// Package hit holds the query and the rows that web and news search engines share.
package hit

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// The number of hits by default, and at most.
const (
	DefaultLimit = 10
	MaxLimit     = 100
)

// Period limits a search to recent pages.
type Period string

// The periods. The empty one is any time.
const (
	Day   Period = "day"
	Week  Period = "week"
	Month Period = "month"
	Year  Period = "year"
)

// Days returns the period's length, or zero for any time.
func (p Period) Days() int { return map[Period]int{Day: 1, Week: 7, Month: 31, Year: 366}[p] }

// Request is a search. Only Query is required.
type Request struct {
	Query string `json:"query"`
	// Limit is the most hits to return: 10 by default, and at most 100.
	Limit int `json:"limit,omitempty" doc:"10 by default, at most 100"`
	// Market is a language and a country: "en-US" by default.
	Market string `json:"market,omitempty" hosted:"no" doc:"language and country, en-US by default"`
	// Within keeps to pages of the last day, week, month or year.
	Within Period `json:"within,omitempty" hosted:"no" enum:"day,week,month,year"`
}

// Example returns the web search that the library shows and the samples answer.
func Example(bowmark.Date) Request { return Request{Query: "golang context"} }

// NewsExample is [Example] for a search of the news.
func NewsExample(bowmark.Date) Request { return Request{Query: "solar power"} }

var marketShape = regexp.MustCompile(`^([A-Za-z]{2,3})[-_]([A-Za-z]{2})$`)

// Check tidies q, and refuses it if it is bad.
func (q *Request) Check(time.Time) error {
	q.Query = strings.TrimSpace(q.Query)
	if q.Query == "" {
		return fault.Argument("query", "is empty; give the words to search for")
	}
	if q.Market != "" {
		m := marketShape.FindStringSubmatch(strings.TrimSpace(q.Market))
		if m == nil {
			return fault.Argument("market", `want a language and a country such as "en-US", got %.40q`, q.Market)
		}
		q.Market = strings.ToLower(m[1]) + "-" + strings.ToUpper(m[2])
	}
	if q.Within != "" && q.Within.Days() == 0 {
		return fault.Argument("within", "want day, week, month or year, got %.40q", q.Within)
	}
	return kit.CheckLimit(q.Limit)
}

// Locale returns the parts of a checked query's market, as "en" and "US".
func (q Request) Locale() (language, country string) {
	language, country, _ = strings.Cut(cmp.Or(q.Market, "en-US"), "-")
	return language, country
}

// Hit is one page or story.
type Hit struct {
	// Source is the engine, and Rank the place in its answer, from 1.
	Source string `json:"source"`
	Rank   int    `json:"rank"`
	Title  string `json:"title"`
	// URL is without the engine's click tracker. Google News's cannot be removed.
	URL     string  `json:"url"`
	Snippet *string `json:"snippet"`
	// Published is, for a web page, often when it was crawled or last edited.
	Published *time.Time `json:"published"`

	// Publisher, PublisherURL and ImageURL are for news.
	Publisher    *string `json:"publisher"`
	PublisherURL string  `json:"publisherUrl,omitempty"`
	ImageURL     *string `json:"imageUrl"`

	// ID is the engine's own, where it has one.
	ID string `json:"id,omitempty"`
	// Points, Comments and DiscussionURL are Hacker News's.
	Points        *int   `json:"points,omitempty"`
	Comments      *int   `json:"comments,omitempty"`
	DiscussionURL string `json:"discussionUrl,omitempty"`
}

// Result is one engine's answer.
type Result struct {
	// Results are in the engine's order. None means that it said it has none.
	Results []Hit `json:"results"`
	// Total is the engine's count of all matches.
	Total *int `json:"total"`
	// Suggestion is another spelling of the query, if the engine offers one.
	Suggestion string            `json:"suggestion,omitempty"`
	Warnings   []bowmark.Warning `json:"warnings"`
}
