// Package forums searches a forum and reads its threads: any public forum that runs
// Discourse, or Stack Overflow and the other Stack Exchange sites.
package forums

import (
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/discourse"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/forum"
	"github.com/bowmark/bowmark/providers/stackexchange"
	"github.com/bowmark/bowmark/reach/fault"
)

// The requests and rows. Package forum documents their fields.
type (
	// Request has a Query, the Forum's address and a Limit.
	Request = forum.Query
	// Result has the Topics that match.
	Result = forum.List
	// Topic is a thread or a question: its title, link, replies and whether it is solved.
	Topic = forum.Topic
	// ThreadRequest has a thread's URL, and a Limit on its posts.
	ThreadRequest = forum.Link
	// ThreadResult is a Topic with its Posts.
	ThreadResult = forum.Thread
	// Post is one message, in Markdown.
	Post = forum.Post
)

// Search returns the topics of one forum that match, the best first. Without a Forum, it searches Stack Overflow.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// Thread returns a topic and its posts, with a warning if it has more than Limit.
func Thread(ctx context.Context, req ThreadRequest) (*ThreadResult, error) {
	return thread.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{search, thread} }

type site interface {
	Search(context.Context, Request) (*Result, error)
	Thread(context.Context, ThreadRequest) (*ThreadResult, error)
}

// siteAt takes a forum for Discourse unless it is Stack Exchange's.
func siteAt(address string) site {
	if stackexchange.Site(address) != "" {
		return stackexchange.Provider{}
	}
	return discourse.Provider{}
}

var unit = bowmark.Unit{
	Title: "Forums", Summary: "Discussions, questions and answers.", Sites: []string{"discourse", "stackexchange"}, Hosted: true,
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "forums.search",
	Summary:  "Search the threads of a forum: Stack Overflow, another Stack Exchange site, or any Discourse forum by its address.",
	Keywords: searchKeywords,
	Unit:     unit,
	Args:     kit.Args("query"),
	Example:  func(bowmark.Date) Request { return Request{Query: "backup", Forum: "meta.discourse.org", Limit: 5} },
	Check:    (*Request).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req Request) (*Result, error) {
		return siteAt(req.Forum).Search(ctx, req)
	},
})

var thread = bowmark.Define(bowmark.Def[ThreadRequest, ThreadResult]{
	Path:     "forums.thread",
	Summary:  "Get a whole forum thread, or a question with its answers, from its link.",
	Keywords: threadKeywords,
	Unit:     unit,
	Args:     kit.Args("url"),
	Example:  func(bowmark.Date) ThreadRequest { return ThreadRequest{URL: "https://stackoverflow.com/q/231767"} },
	Check: func(r *ThreadRequest, _ time.Time) error {
		if kit.WebURL(r.URL) == nil {
			return fault.Argument("url", "want the address of a Discourse topic or a Stack Exchange question, got %.80q", r.URL)
		}
		return kit.CheckLimit(r.Limit)
	},
	Run: func(ctx context.Context, _ *bowmark.Call, req ThreadRequest) (*ThreadResult, error) {
		return siteAt(req.URL).Thread(ctx, req)
	},
})
