// Package discourse searches and reads any public forum that runs Discourse.
package discourse

import (
	"cmp"
	"context"
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/forum"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is Discourse. Use providers.Discourse.
type Provider struct{}

// Search returns the topics of the request's Forum that match, each with its best post.
func (Provider) Search(ctx context.Context, req forum.Query) (*forum.List, error) {
	return search.Call(ctx, req)
}

// Thread returns a topic's posts from the first on, whichever of them the link is to.
func (Provider) Thread(ctx context.Context, req forum.Link) (*forum.Thread, error) {
	return thread.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, thread} }

var unit = bowmark.Unit{
	Title:    "Discourse",
	Summary:  "Any public forum that runs Discourse, by its address.",
	Evidence: "cut-down captures of 2026, from one forum; none of no results, a long topic or an error",
	Terms:    "Limits and the licence of posts are each forum's own. Searches are limited more tightly than reading.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: 500 * time.Millisecond, Burst: 2},
	Hosted:   true,
}

var (
	// A forum may be under a path, which ends where one of Discourse's own begins.
	ownPaths = regexp.MustCompile(`/(?:t|c|u|tags?|latest|top|categories|search)(?:[/.].*)?$`)
	// A slug is never all digits: /t/12/3 is the third post of topic 12.
	topicPath = regexp.MustCompile(`/t/(?:[^/]*[^\d/][^/]*/)?(\d+)(?:\.json|/|$)`)
)

func baseOf(u *url.URL) string {
	return u.Scheme + "://" + u.Host + strings.TrimRight(ownPaths.ReplaceAllString(u.EscapedPath(), ""), "/")
}

var search = bowmark.Define(bowmark.Def[forum.Query, forum.List]{
	Path:     "providers.discourse.search",
	Summary:  "Search the topics of a Discourse forum.",
	Unit:     unit,
	Args:     kit.Args("query"),
	Required: []string{"forum"},
	Example: func(bowmark.Date) forum.Query {
		return forum.Query{Query: "backup", Forum: "meta.discourse.org", Limit: 5}
	},
	Check: func(q *forum.Query, now time.Time) error {
		if strings.TrimSpace(q.Forum) == "" {
			return fault.Argument("forum", `is needed: the forum's address, such as "meta.discourse.org"`)
		}
		return q.Check(now)
	},
	Run: func(ctx context.Context, call *bowmark.Call, q forum.Query) (*forum.List, error) {
		base, params, page := baseOf(kit.WebURL(q.Forum)), url.Values{"q": {q.Query}}, 0
		topics, err := kit.Collect(ctx, call, q.Rows(call), func(t forum.Topic) string { return t.ID },
			func(ctx context.Context) ([]forum.Topic, bool, error) {
				if page++; page > 1 {
					params.Set("page", strconv.Itoa(page))
				}
				a, err := get(ctx, call, base+"/search.json?"+params.Encode(), "there is no Discourse forum at "+base)
				if err != nil {
					return nil, false, err
				}
				rows, err := found(call, base, a)
				return rows, a.Get("grouped_search_result.more_full_page_results").Bool(), err
			})
		if err != nil {
			return nil, err
		}
		return &forum.List{Topics: topics}, nil
	},
})

// found joins the posts of a search to their topics.
func found(call *bowmark.Call, base string, a gjson.Result) ([]forum.Topic, error) {
	if !a.Get("posts").IsArray() && !a.Get("grouped_search_result").IsObject() {
		return nil, fault.Changed("no list of posts; %s may not run Discourse", base)
	}
	topics := map[int64]gjson.Result{}
	for _, t := range a.Get("topics").Array() {
		topics[t.Get("id").Int()] = t
	}
	var list kit.List[forum.Topic]
	for _, p := range a.Get("posts").Array() {
		t := topicOf(base, topics[p.Get("topic_id").Int()])
		t.URL += "/" + strconv.FormatInt(max(p.Get("post_number").Int(), 1), 10)
		t.Author, t.Score = kit.Optional(p.Get("username").Str), kit.Count(p.Get("like_count").Raw)
		t.Snippet = kit.Optional(html.UnescapeString(p.Get("blurb").Str))
		list.Add(t, t.Title != "")
	}
	return list.Rows, list.Finish(call)
}

var thread = bowmark.Define(bowmark.Def[forum.Link, forum.Thread]{
	Path:    "providers.discourse.thread",
	Summary: "Read the posts of a Discourse topic.",
	Unit:    unit,
	Args:    kit.Args("url"),
	Example: func(bowmark.Date) forum.Link { return forum.Link{URL: "https://meta.discourse.org/t/22706"} },
	Check: func(l *forum.Link, _ time.Time) error {
		if u := kit.WebURL(l.URL); u == nil || !topicPath.MatchString(u.Path) {
			return fault.Argument("url", `want a Discourse topic's address, such as "https://meta.discourse.org/t/slug/22706"; got %.80q`, l.URL)
		}
		return kit.CheckLimit(l.Limit)
	},
	Run: readThread,
})

func readThread(ctx context.Context, call *bowmark.Call, l forum.Link) (*forum.Thread, error) {
	const missing = "there is no such topic, or it is private"
	u := kit.WebURL(l.URL)
	base, limit := baseOf(u), l.Rows(call)
	address := base + "/t/" + topicPath.FindStringSubmatch(u.Path)[1]
	a, err := get(ctx, call, address+".json", missing)
	if err != nil {
		return nil, err
	}
	topic, page := topicOf(base, a), a.Get("post_stream.posts").Array()
	if topic.Title == "" || len(page) == 0 {
		return nil, fault.Changed("no topic with posts; %s may not run Discourse", base)
	}
	// Only the first posts come with the topic. The stream has the ids of all.
	rest := a.Get("post_stream.stream").Array()
	total := cmp.Or(len(rest), topic.Replies+1) // the count leaves out notices, and a huge topic has no stream
	rest = rest[min(len(page), len(rest)):]
	posts, err := kit.Collect(ctx, call, limit, forum.Post.Key, func(ctx context.Context) ([]forum.Post, bool, error) {
		if page == nil {
			params := url.Values{}
			for ; len(rest) > 0 && len(params["post_ids[]"]) < 20; rest = rest[1:] {
				params.Add("post_ids[]", rest[0].String())
			}
			more, err := get(ctx, call, address+"/posts.json?"+params.Encode(), missing)
			if page = more.Get("post_stream.posts").Array(); err != nil || len(page) == 0 {
				return nil, false, cmp.Or(err, error(fault.Changed("no posts")))
			}
		}
		rows, err := postsOf(ctx, base, topic.URL, page)
		page = nil
		return rows, len(rest) > 0, err
	})
	if err != nil {
		return nil, err
	}
	topic.Author, topic.Score = posts[0].Author, posts[0].Score
	if i := slices.IndexFunc(posts, func(p forum.Post) bool { return p.Accepted }); i >= 0 {
		topic.Solved, topic.AcceptedURL = new(true), new(posts[i].URL)
	}
	return forum.NewThread(call, topic, posts, total), nil
}

// get asks for JSON. missing says what a 404 means.
func get(ctx context.Context, call *bowmark.Call, address, missing string) (gjson.Result, error) {
	judge := func(res *reach.Response) error {
		refusal := gjson.GetBytes(res.Body, "errors.0").Str
		// A forum that is busy, or asked too often, says so in a search that has no results.
		switch busy := gjson.GetBytes(res.Body, "grouped_search_result.error").Str; {
		case busy != "":
			e := fault.New(fault.RateLimited, "the forum did not search: %.200s", busy)
			e.RetryAfter = time.Minute
			return e
		case res.Status == http.StatusNotFound:
			return fault.New(fault.NotFound, "%s", missing)
		case res.Status == http.StatusBadRequest && refusal != "":
			return fault.Argument("query", "the forum refused it, perhaps as too short: %.200s", refusal)
		case res.Status == http.StatusForbidden && refusal != "":
			return fault.New(fault.Blocked, "the forum shows this only to members: %.200s", refusal)
		}
		return nil
	}
	var answer json.RawMessage
	err := kit.GetJSON(ctx, call, reach.Request{URL: address, Judge: judge, MaxRung: reach.RungCookies}, &answer)
	return gjson.ParseBytes(answer), err
}

func topicOf(base string, r gjson.Result) forum.Topic {
	id := r.Get("id").String()
	t := forum.Topic{
		Source: "discourse", ID: id, Title: r.Get("title").Str, URL: base + "/t/" + cmp.Or(r.Get("slug").Str, "topic") + "/" + id,
		CreatedAt: kit.Time(r.Get("created_at").Str), LastActiveAt: kit.Time(r.Get("last_posted_at").Str),
		Replies: int(max(r.Get("posts_count").Int()-1, 0)), // reply_count has only the replies to a given post
		Views:   kit.Count(r.Get("views").Raw), Closed: r.Get("closed").Bool(),
	}
	if solved := r.Get("has_accepted_answer"); solved.IsBool() {
		t.Solved = new(solved.Bool())
	}
	if number := r.Get("accepted_answer.post_number"); number.Exists() {
		t.Solved, t.AcceptedURL = new(true), new(t.URL+"/"+number.String())
	}
	for _, tag := range r.Get("tags").Array() {
		t.Tags = append(t.Tags, cmp.Or(tag.Str, tag.Get("name").Str))
	}
	return t
}

func postsOf(ctx context.Context, base, topicURL string, page []gjson.Result) (posts []forum.Post, err error) {
	for _, r := range page {
		number := r.Get("post_number").String()
		if number == "" || !r.Get("cooked").Exists() {
			return nil, fault.Changed("a post lacks its number or its text")
		}
		p := forum.Post{
			ID: cmp.Or(r.Get("id").String(), number), URL: topicURL + "/" + number, Author: kit.Optional(r.Get("username").Str),
			CreatedAt: kit.Time(r.Get("created_at").Str), Accepted: r.Get("accepted_answer").Bool(),
			Score: kit.Count(r.Get("actions_summary.#(id==2).count").Raw), // action 2 is a like
		}
		if p.Author != nil {
			p.AuthorURL = new(base + "/u/" + url.PathEscape(*p.Author))
		}
		if err := p.SetBody(ctx, r.Get("cooked").Str); err != nil {
			return nil, err
		}
		posts = append(posts, p)
	}
	return posts, nil
}
