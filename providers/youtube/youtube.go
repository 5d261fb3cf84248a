// Package youtube searches YouTube and reads a video's details, through the calls
// that the site's own apps make. It gives neither transcripts nor streams.
package youtube

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
)

// Video is one video. A nil field is one that the site did not give.
type Video struct {
	Source string `json:"source"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	// Channel is the name of the account that uploaded it.
	Channel   *string `json:"channel"`
	ChannelID *string `json:"channelId"`
	// DurationSeconds is nil for a stream that is live or yet to start.
	DurationSeconds *int   `json:"durationSeconds"`
	Views           *int64 `json:"views"`
	// PublishedRelative is such as "9 months ago". Only a search gives it, and nothing gives a date.
	PublishedRelative *string `json:"publishedRelative"`
	// Description is, in a search, only an excerpt.
	Description  *string `json:"description"`
	ThumbnailURL *string `json:"thumbnailUrl"`
}

// Provider is YouTube. Use providers.YouTube.
type Provider struct{}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, get} }

const origin = "https://www.youtube.com"

var unit = bowmark.Unit{
	Title:    "YouTube",
	Summary:  "Videos.",
	Evidence: "captures of 2025-06 and 2026-01; none of no results or a second page",
	Terms:    "Not an official API: YouTube's terms forbid automated access. It often asks cloud addresses to sign in.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: time.Second, Burst: 5},
	Hosted:   true,
}

// body is what either call is sent.
type body struct {
	Context struct {
		Client client `json:"client"`
	} `json:"context"`
	Query        string `json:"query,omitempty"`
	Params       string `json:"params,omitempty"`
	Continuation string `json:"continuation,omitempty"`
	VideoID      string `json:"videoId,omitempty"`
}

type client struct {
	Name     string `json:"clientName"`
	Version  string `json:"clientVersion"`
	Language string `json:"hl"`
}

// post makes one call as the named app. It asks for English, in which counts and refusals are read.
func post(ctx context.Context, call *bowmark.Call, method, app, version string, b body) (gjson.Result, error) {
	b.Context.Client = client{app, version, "en"}
	text, _ := json.Marshal(b) // it is strings
	// The cookie declines the consent form that visitors from Europe are sent to.
	header := http.Header{"Content-Type": {"application/json"}, "Origin": {origin}, "Referer": {origin + "/"}, "Cookie": {"SOCS=CAE="}}
	req := reach.Request{URL: origin + "/youtubei/v1/" + method + "?prettyPrint=false", Header: header, Body: text}
	var answer json.RawMessage
	err := kit.GetJSON(ctx, call, req, &answer)
	return gjson.ParseBytes(answer), err
}

// newVideo returns what a search's row and a video's details have alike.
func newVideo(r gjson.Result) Video {
	id := r.Get("videoId").Str
	return Video{
		Source: "youtube", ID: id, URL: origin + "/watch?v=" + id, Title: strings.TrimSpace(text(r.Get("title"))),
		ThumbnailURL: kit.Optional(r.Get("thumbnail.thumbnails|@reverse|0.url").Str), // the largest
	}
}

// text reads a string, or the site's two forms of rich text.
func text(r gjson.Result) string {
	all := r.Str + r.Get("simpleText").Str
	for _, run := range r.Get("runs.#.text").Array() {
		all += run.Str
	}
	return all
}
