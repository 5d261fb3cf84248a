package stackexchange

import (
	"cmp"
	"context"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/forum"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// api asks about one site of the network.
type api struct {
	call      *bowmark.Call
	site, key string
}

type envelope struct {
	Items     []item
	Backoff   int
	HasMore   bool `json:"has_more"`
	Quota     int  `json:"quota_max"`
	QuotaLeft int  `json:"quota_remaining"`
}

// get calls a method, whose "{id}" stands for id.
func (a api) get(ctx context.Context, method, id string, params url.Values) (*envelope, error) {
	if until := kit.Time(a.call.Kept(method)); until != nil {
		return nil, limited(time.Until(*until), "the site asked for a pause")
	}
	params.Set("site", a.site)
	if a.key != "" {
		params.Set("key", a.key)
	}
	var page envelope
	address := "https://api.stackexchange.com/2.3/" + strings.Replace(method, "{id}", id, 1) + "?" + params.Encode()
	if err := kit.GetJSON(ctx, a.call, reach.Request{URL: address, Judge: judge}, &page); err != nil {
		return nil, err
	}
	if pause := time.Duration(page.Backoff) * time.Second; pause > 0 { // a client that does not keep to it is banned
		a.call.Keep(method, time.Now().Add(pause).Format(time.RFC3339Nano), pause)
	}
	if page.Items == nil {
		return nil, fault.Changed("no list of items")
	}
	if page.Quota > 0 && page.QuotaLeft < 10 {
		a.call.Warn(bowmark.CodeCaveat, "only %d of the day's %d requests are left", page.QuotaLeft, page.Quota)
	}
	return &page, nil
}

// one returns a question or an answer, with its text.
func (a api) one(ctx context.Context, method, id string) (item, error) {
	page, err := a.get(ctx, method, id, url.Values{"filter": {"withbody"}})
	switch {
	case err != nil:
		return item{}, err
	case len(page.Items) == 0:
		return item{}, fault.New(fault.NotFound, "%s has no post %s; it may have been deleted", a.site, id)
	case page.Items[0].QuestionID == "":
		return item{}, fault.Changed("a post lacks its question's id")
	}
	return page.Items[0], nil
}

// judge reads the errors, which come as 400 whatever their kind.
func judge(res *reach.Response) error {
	var e struct {
		Name    string `json:"error_name"`
		Message string `json:"error_message"`
	}
	_ = res.JSON(&e) // without a name, the status decides
	switch e.Name {
	case "":
		return nil
	case "throttle_violation":
		_, seconds, _ := strings.Cut(e.Message, "available in")
		return limited(time.Duration(*cmp.Or(kit.Count(seconds), new(60)))*time.Second, "too many requests (300 a day without a key)")
	case "bad_parameter":
		if strings.Contains(strings.ToLower(e.Message), "site") {
			return fault.Argument("forum", "Stack Exchange has no such site; give a forum's whole address")
		}
		return fault.New(fault.BadArgument, "the site refused a parameter: %.200s", e.Message)
	case "internal_error", "temporarily_unavailable":
		return fault.New(fault.Unreachable, "the site is down (%s); try again later", e.Name)
	}
	return fault.New(fault.Blocked, "the site refused the request (%.60s): %.200s", e.Name, e.Message)
}

func limited(wait time.Duration, why string) error {
	e := fault.New(fault.RateLimited, "%s; try again in %s", why, wait.Round(time.Second))
	e.RetryAfter = wait
	return e
}

// item is a question or an answer. Titles and names are escaped as HTML.
type item struct {
	Title, Link, Body string
	Tags              []string
	Score             *int
	QuestionID        json.Number `json:"question_id"`
	AnswerID          json.Number `json:"answer_id"`
	AcceptedID        json.Number `json:"accepted_answer_id"` // is_answered needs only an upvoted answer
	Accepted          bool        `json:"is_accepted"`
	Answers           int         `json:"answer_count"`
	Views             *int        `json:"view_count"`
	Created           int64       `json:"creation_date"`
	Active            int64       `json:"last_activity_date"`
	Closed            int64       `json:"closed_date"`
	License           string      `json:"content_license"`
	Owner             struct {
		Name string `json:"display_name"`
		Link string
	}
}

func (it item) topic() forum.Topic {
	t := forum.Topic{
		Source: "stackexchange", ID: it.QuestionID.String(), Title: html.UnescapeString(it.Title), URL: it.Link, Tags: it.Tags, Score: it.Score,
		Author: kit.Optional(html.UnescapeString(it.Owner.Name)), CreatedAt: unix(it.Created), LastActiveAt: unix(it.Active),
		Replies: it.Answers, Views: it.Views, Solved: new(it.AcceptedID != ""), Closed: it.Closed > 0, License: kit.Optional(it.License),
	}
	if it.AcceptedID != "" {
		t.AcceptedURL = new(it.answerURL(it.AcceptedID))
	}
	return t
}

func (it item) post(question item) forum.Post {
	p := forum.Post{
		ID: cmp.Or(it.AnswerID, it.QuestionID).String(), URL: question.Link, Score: it.Score, Accepted: it.Accepted, CreatedAt: unix(it.Created),
		Author: kit.Optional(html.UnescapeString(it.Owner.Name)), AuthorURL: kit.Optional(it.Owner.Link), License: kit.Optional(it.License),
	}
	if it.AnswerID != "" {
		p.URL = question.answerURL(it.AnswerID)
	}
	return p
}

// answerURL returns the address of one of a question's answers, which have no link of their own.
func (it item) answerURL(id json.Number) string {
	site, _, _ := strings.Cut(it.Link, "/questions/")
	return site + "/a/" + id.String()
}

func unix(seconds int64) *time.Time {
	if seconds <= 0 {
		return nil
	}
	return new(time.Unix(seconds, 0).UTC())
}
