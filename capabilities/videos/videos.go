// Package videos searches YouTube, and reads a video's details from its link. It
// gives neither transcripts nor the videos themselves.
package videos

import (
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/youtube"
)

// The requests and rows. Package youtube documents their fields.
type (
	// Request has a Query and a Limit.
	Request = youtube.SearchRequest
	// Result has the Videos that match.
	Result = youtube.SearchResult
	// Video is one video: its title, channel, length, views and link.
	Video = youtube.Video
	// GetRequest has a video's URL, or its id.
	GetRequest = youtube.Request
	// VideoResult is one Video, with its keywords and the languages of its captions.
	VideoResult = youtube.Result
)

// Search returns the videos that match, the best first.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// Get returns one video's details. YouTube's check for bots, which cloud addresses often meet, is a blocked error.
func Get(ctx context.Context, req GetRequest) (*VideoResult, error) { return get.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{search, get} }

var unit = bowmark.Unit{Title: "Videos", Summary: "Videos on YouTube.", Sites: []string{"youtube"}, Hosted: true}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "videos.search",
	Summary:  "Search for videos, with their channel, length and views.",
	Keywords: searchKeywords,
	Unit:     unit,
	Args:     kit.Args("query", "limit"),
	Example:  func(bowmark.Date) Request { return Request{Query: "sourdough bread", Limit: 5} },
	Check:    (*Request).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req Request) (*Result, error) {
		return youtube.Provider{}.Search(ctx, req)
	},
})

var get = bowmark.Define(bowmark.Def[GetRequest, VideoResult]{
	Path:     "videos.get",
	Summary:  "Get one video's details from its link: title, channel, length, views and description.",
	Keywords: getKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "url", Field: "url"}},
	Example:  func(bowmark.Date) GetRequest { return GetRequest{URL: "https://youtu.be/jNQXAC9IVRw"} },
	Check:    (*GetRequest).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req GetRequest) (*VideoResult, error) {
		return youtube.Provider{}.Get(ctx, req)
	},
})
