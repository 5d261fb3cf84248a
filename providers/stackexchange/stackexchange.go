// Package stackexchange searches and reads the questions of Stack Overflow and the other Stack Exchange sites.
package stackexchange

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/forum"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is Stack Exchange. Use providers.StackExchange.
type Provider struct{}

// Search returns the questions that match, the best first.
func (Provider) Search(ctx context.Context, req forum.Query) (*forum.List, error) {
	return search.Call(ctx, req)
}

// Thread returns a question, and its answers by their votes.
func (Provider) Thread(ctx context.Context, req forum.Link) (*forum.Thread, error) {
	return thread.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, thread} }

var domains = []string{
	"stackoverflow.com", "stackexchange.com", "superuser.com", "serverfault.com", "askubuntu.com", "mathoverflow.net", "stackapps.com",
}

// Site returns the API's name for the site at address, or "" if that is none of the network's. A bare
// word, such as "superuser" or "math", is taken for such a name, and nothing for Stack Overflow.
func Site(address string) string {
	u := kit.WebURL(cmp.Or(address, "stackoverflow"))
	if u == nil || (strings.ContainsAny(address, ".:/") && !slices.ContainsFunc(domains, func(d string) bool { return kit.OnHost(u, d) })) {
		return ""
	}
	name := strings.TrimSuffix(strings.TrimPrefix(u.Hostname(), "www."), ".com")
	return strings.TrimSuffix(name, ".stackexchange")
}

var unit = bowmark.Unit{
	Title:    "Stack Exchange",
	Summary:  "Stack Overflow and its sister sites of questions and answers.",
	Evidence: "two cut-down captures of 2026; none of no results or an error",
	Terms:    "300 requests a day for each address, or 10,000 with a free key. Posts are CC BY-SA: show the link, the author and the licence.",
	Rung:     reach.RungHTTP,
	MaxRung:  reach.RungHTTP,
	Pace:     reach.Pace{Every: 200 * time.Millisecond, Burst: 5},
	Hosted:   true,
}

var names = []string{"Stack Overflow", "Super User", "Server Fault", "Ask Ubuntu", "MathOverflow"}

var search = bowmark.Define(bowmark.Def[forum.Query, forum.List]{
	Path:     "providers.stackexchange.search",
	Summary:  "Search the questions of Stack Overflow or another Stack Exchange site.",
	Keywords: names,
	Unit:     unit,
	Args:     kit.Args("query"),
	Example:  func(bowmark.Date) forum.Query { return forum.Query{Query: "python yield", Limit: 5} },
	Check: func(q *forum.Query, now time.Time) error {
		if err := q.Check(now); err != nil || Site(q.Forum) != "" {
			return err
		}
		return fault.Argument("forum", `want a Stack Exchange site such as "superuser.com", got %.80q`, q.Forum)
	},
	Run: func(ctx context.Context, call *bowmark.Call, q forum.Query) (*forum.List, error) {
		params := url.Values{"q": {q.Query}, "sort": {"relevance"}, "order": {"desc"}, "pagesize": {strconv.Itoa(q.Rows(call))}}
		page, err := api{call, Site(q.Forum), q.StackExchangeKey}.get(ctx, "search/advanced", "", params)
		if err != nil {
			return nil, err
		}
		var list kit.List[forum.Topic]
		for _, it := range page.Items {
			list.Add(it.topic(), it.Title != "" && it.Link != "")
		}
		return &forum.List{Topics: list.Rows}, list.Finish(call)
	},
})

var postPath = regexp.MustCompile(`^/(q|questions|a|answers)/(\d+)(?:/|$)`)

var thread = bowmark.Define(bowmark.Def[forum.Link, forum.Thread]{
	Path:     "providers.stackexchange.thread",
	Summary:  "Read a Stack Exchange question with its answers, and which is accepted.",
	Keywords: append([]string{"accepted answer", "top answer"}, names...),
	Unit:     unit,
	Args:     kit.Args("url"),
	Example:  func(bowmark.Date) forum.Link { return forum.Link{URL: "https://stackoverflow.com/q/231767"} },
	Check: func(l *forum.Link, _ time.Time) error {
		if u := kit.WebURL(l.URL); u == nil || Site(l.URL) == "" || !postPath.MatchString(u.Path) {
			return fault.Argument("url", `want a question's or an answer's address, such as "https://stackoverflow.com/q/231767"; got %.80q`, l.URL)
		}
		return kit.CheckLimit(l.Limit)
	},
	Run: readThread,
})

func readThread(ctx context.Context, call *bowmark.Call, l forum.Link) (*forum.Thread, error) {
	site, m := api{call, Site(l.URL), l.StackExchangeKey}, postPath.FindStringSubmatch(kit.WebURL(l.URL).Path)
	id, limit := m[2], l.Rows(call)
	if m[1][0] == 'a' {
		answer, err := site.one(ctx, "answers/{id}", id)
		if err != nil {
			return nil, err
		}
		id = answer.QuestionID.String()
	}
	question, err := site.one(ctx, "questions/{id}", id)
	if err != nil {
		return nil, err
	}
	// The question is the first page, so that it is kept if its answers cannot be had.
	n := -1
	posts, err := kit.Collect(ctx, call, limit, forum.Post.Key, func(ctx context.Context) ([]forum.Post, bool, error) {
		page := &envelope{Items: []item{question}, HasMore: question.Answers > 0}
		if n++; n > 0 {
			params := url.Values{
				"sort": {"votes"}, "order": {"desc"}, "filter": {"withbody"}, "page": {strconv.Itoa(n)}, "pagesize": {strconv.Itoa(min(limit, 100))},
			}
			if page, err = site.get(ctx, "questions/{id}/answers", id, params); err != nil {
				return nil, false, err
			}
		}
		rows := make([]forum.Post, len(page.Items))
		for i, it := range page.Items {
			rows[i] = it.post(question)
			if err := rows[i].SetBody(ctx, it.Body); err != nil {
				return nil, false, err
			}
		}
		return rows, page.HasMore, nil
	})
	if err != nil {
		return nil, err
	}
	return forum.NewThread(call, question.topic(), posts, question.Answers+1), nil
}
