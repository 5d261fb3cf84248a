// Package forum holds the queries and the rows that forums and sites of questions and answers share.
package forum

import (
	"context"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/render"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Query is a search of one forum.
type Query struct {
	// Query is words, with any operators of the forum's own search, such as "[go]" or "order:latest".
	Query string `json:"query"`
	// Forum is the address of a Discourse forum or of a Stack Exchange site. The default is Stack Overflow.
	Forum string `json:"forum,omitempty" doc:"a Discourse forum's or a Stack Exchange site's address; stackoverflow.com by default"`
	// Limit is the most topics to return: 10 by default, and at most 100.
	Limit int `json:"limit,omitempty" doc:"10 by default, at most 100"`
	// StackExchangeKey is a free key that raises Stack Exchange's daily quota. It goes to no other site.
	StackExchangeKey string `json:"-"`
}

// Check tidies q, and refuses it if it is bad.
func (q *Query) Check(time.Time) error {
	q.Query, q.Forum = strings.TrimSpace(q.Query), strings.TrimSpace(q.Forum)
	switch {
	case q.Query == "":
		return fault.Argument("query", "is empty; give words to search for")
	case q.Forum != "" && kit.WebURL(q.Forum) == nil:
		return fault.Argument("forum", `want an address such as "meta.discourse.org" or "superuser.com", got %.80q`, q.Forum)
	}
	return kit.CheckLimit(q.Limit)
}

// Rows returns how many topics to give, with a warning if more were asked for.
func (q Query) Rows(call *bowmark.Call) int { return kit.Limit(call, q.Limit, 10, 100) }

// Link names one thread.
type Link struct {
	// URL is the address of the thread, or of any post in it.
	URL string `json:"url" doc:"the address of a Discourse topic or a Stack Exchange question"`
	// Limit is the most posts to return, the first included: 20 by default, and at most 500.
	Limit int `json:"limit,omitempty" doc:"the most posts: 20 by default, at most 500"`
	// StackExchangeKey is as in [Query].
	StackExchangeKey string `json:"-"`
}

// Rows returns how many posts to give, with a warning if more were asked for.
func (l Link) Rows(call *bowmark.Call) int { return kit.Limit(call, l.Limit, 20, 500) }

// Topic is a thread or a question. A nil field is one that the forum did not give.
type Topic struct {
	// Source is the kind of forum: "discourse" or "stackexchange".
	Source string `json:"source"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	// URL, Author, Score and Snippet are, in a search of Discourse, those of the post that matched.
	URL    string  `json:"url"`
	Author *string `json:"author"`
	// Score is votes or likes.
	Score        *int       `json:"score"`
	Snippet      *string    `json:"snippet"`
	CreatedAt    *time.Time `json:"createdAt"`
	LastActiveAt *time.Time `json:"lastActiveAt"`
	// Replies counts the posts after the first, or the answers.
	Replies int      `json:"replies"`
	Views   *int     `json:"views"`
	Tags    []string `json:"tags"`
	// Solved reports that an answer was accepted. It is nil on a forum that has no such mark.
	Solved *bool `json:"solved"`
	// AcceptedURL is that answer's address.
	AcceptedURL *string `json:"acceptedUrl"`
	Closed      bool    `json:"closed"`
	// License is the text's, such as "CC BY-SA 4.0".
	License *string `json:"license"`
}

// Post is one message, a question or an answer.
type Post struct {
	ID        string     `json:"id"`
	URL       string     `json:"url"`
	Author    *string    `json:"author"`
	AuthorURL *string    `json:"authorUrl"`
	CreatedAt *time.Time `json:"createdAt"`
	Score     *int       `json:"score"`
	Accepted  bool       `json:"accepted"`
	// Body is Markdown, with its code blocks and links. It is empty for a notice, such as that the topic was closed.
	Body    string  `json:"body"`
	License *string `json:"license"`
}

// Key tells a thread's posts apart, for [kit.Collect].
func (p Post) Key() string { return p.URL }

// SetBody sets Body from the post's HTML. Its links are resolved against URL.
func (p *Post) SetBody(ctx context.Context, fragment string) error {
	doc, err := dom.Parse([]byte(fragment), false)
	if err != nil {
		return fault.Changed("a post's HTML cannot be parsed")
	}
	room := 1<<16 + 16*len(fragment) // far more than a post needs, and still in proportion to it
	tree, err := render.Clean(ctx, render.Options{Base: dom.NewBase(p.URL).Limited(room), MaxBytes: room, MaxNodes: room}, doc.Root)
	if err != nil {
		return err
	}
	p.Body, err = render.Markdown(ctx, tree.Root)
	return err
}

// List is the topics of a search, the best match first.
type List struct {
	Topics   []Topic           `json:"topics"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Thread is a topic with its posts.
type Thread struct {
	Topic Topic `json:"topic"`
	// Posts begin with the first post or the question. Replies follow in order, and answers by their votes.
	Posts    []Post            `json:"posts"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// NewThread returns a thread, with a warning if posts are fewer than the total that it has.
func NewThread(call *bowmark.Call, topic Topic, posts []Post, total int) *Thread {
	if len(posts) < total {
		call.Warn(bowmark.CodeIncomplete, "only the first %d of %d posts are here; limit sets how many, up to 500", len(posts), total)
	}
	return &Thread{Topic: topic, Posts: posts}
}
