// Package deezer searches and reads tracks on Deezer, through its API.
package deezer

import (
	"context"
	"encoding/json"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/track"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is a search. It may use artist:"..." and track:"...".
	Request = track.Query
	// Result holds tracks, without play counts.
	Result = track.List
	// Link is the address of a track's page.
	Link = track.Link
)

// Provider is Deezer. Use providers.Deezer.
type Provider struct{}

// Search returns tracks, the most relevant first.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// GetTrack returns one track.
func (Provider) GetTrack(ctx context.Context, link Link) (*track.Result, error) {
	return getTrack.Call(ctx, link)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, getTrack} }

const api = "https://api.deezer.com/"

var unit = bowmark.Unit{
	Title:    "Deezer",
	Summary:  "A music streaming catalogue.",
	Evidence: "captures of 2025-02 (track) and of about 2019 to 2022 (search, errors); none of no results",
	Terms:    "50 requests in 5 seconds. Its API terms allow only non-commercial use.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: 125 * time.Millisecond, Burst: 10},
	Hosted:   true,
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.deezer.search",
	Summary:  "Search tracks on Deezer.",
	Keywords: []string{"deezer", "streaming"},
	Unit:     unit,
	Args:     kit.Args("query", "limit"),
	Example:  track.Example,
	Check:    (*Request).Check,
	Run:      runSearch,
})

var trackPath = regexp.MustCompile(`^(?:/[a-zA-Z-]{2,5})?/track/(-?\d+)/?$`)

var getTrack = bowmark.Define(bowmark.Def[Link, track.Result]{
	Path:     "providers.deezer.getTrack",
	Summary:  "Get a Deezer track by its link.",
	Keywords: []string{"isrc"},
	Unit:     unit,
	Args:     kit.Args("url"),
	Example:  func(bowmark.Date) Link { return Link{URL: "https://www.deezer.com/track/2947516331"} },
	Run: func(ctx context.Context, call *bowmark.Call, link Link) (*track.Result, error) {
		u := kit.WebURL(link.URL)
		if !kit.OnHost(u, "deezer.com") || !trackPath.MatchString(u.Path) {
			return nil, fault.Argument("url", `want a link such as "https://www.deezer.com/track/123", got %.80q`, link.URL)
		}
		var r row
		if err := get(ctx, call, api+"track/"+trackPath.FindStringSubmatch(u.Path)[1], &r); err != nil {
			return nil, err
		}
		t, err := r.track()
		if err != nil {
			return nil, err
		}
		return &track.Result{Track: track.Details{Track: t, ReleaseDate: kit.Date(r.Released), ISRC: kit.Optional(r.ISRC)}}, nil
	},
})

func runSearch(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	limit := kit.Limit(call, q.Limit, track.DefaultLimit, track.MaxLimit)
	next := api + "search?" + url.Values{"q": {q.Query}, "limit": {strconv.Itoa(min(limit, 100))}}.Encode()
	var total *int
	nextPage := func(ctx context.Context) (rows []track.Track, more bool, err error) {
		var page struct {
			Data  []row
			Total *int
			Next  string
		}
		if err := get(ctx, call, next, &page); err != nil {
			return nil, false, err
		}
		if page.Data == nil {
			return nil, false, fault.Changed("no list of tracks")
		}
		rows = make([]track.Track, len(page.Data))
		for i, r := range page.Data {
			rows[i], err = r.track()
			if err != nil {
				return nil, false, err
			}
		}
		total, next = page.Total, page.Next
		return rows, strings.HasPrefix(next, api), nil
	}
	tracks, err := kit.Collect(ctx, call, limit, func(t track.Track) string { return t.ID }, nextPage)
	if err != nil {
		return nil, err
	}
	return &Result{Tracks: tracks, Total: total}, nil
}

func get(ctx context.Context, call *bowmark.Call, address string, v any) error {
	return kit.GetJSON(ctx, call, reach.Request{URL: address, Judge: judge}, v)
}

// judge reads the errors, which come as 200.
func judge(res *reach.Response) error {
	failure := gjson.GetBytes(res.Body, "error")
	if !failure.IsObject() {
		return nil
	}
	switch code := failure.Get("code").Int(); code {
	case 4:
		e := fault.New(fault.RateLimited, "the quota of 50 requests in 5 seconds is spent; try again shortly")
		e.RetryAfter = 5 * time.Second
		return e
	case 700:
		return fault.New(fault.Unreachable, "the service is busy; try again shortly")
	case 800:
		return fault.New(fault.NotFound, "there is no such track; check the link")
	default:
		return fault.Changed("the request was refused (code %d): %.200s", code, failure.Get("message").String())
	}
}

// row is a track. Its rank is a score and no count of plays, so it is not read.
type row struct {
	ID                         json.Number
	Title, Link, Preview, ISRC string
	Duration                   int64 // seconds
	Readable                   *bool
	Released                   string `json:"release_date"`
	Artist                     struct{ Name string }
	Album                      struct {
		Title string
		Cover string `json:"cover_big"`
	}
}

func (r row) track() (track.Track, error) {
	if r.ID == "" || r.Link == "" {
		return track.Track{}, fault.Changed("a track lacks its id or its address")
	}
	return track.Track{
		Source: "deezer", ID: r.ID.String(), Title: r.Title, Artist: r.Artist.Name, URL: r.Link, DurationMs: r.Duration * 1000,
		Album: kit.Optional(r.Album.Title), ArtworkURL: kit.Optional(r.Album.Cover), PreviewURL: kit.Optional(r.Preview),
		Restricted: r.Readable != nil && !*r.Readable,
	}, nil
}
