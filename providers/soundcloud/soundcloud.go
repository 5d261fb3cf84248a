// Package soundcloud searches and reads tracks on SoundCloud, through the API of
// its web player.
package soundcloud

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/track"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is a search.
	Request = track.Query
	// Result holds tracks.
	Result = track.List
	// Link is the address of a track's or a playlist's page, or a short link to it.
	Link = track.Link
)

// Provider is SoundCloud. Use providers.SoundCloud.
type Provider struct{}

// Search returns tracks, the most relevant first.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// GetTrack returns one track. One that is gone or private is a not_found error.
func (Provider) GetTrack(ctx context.Context, link Link) (*track.Result, error) {
	return getTrack.Call(ctx, link)
}

// GetPlaylist returns the tracks of a playlist or album, in its order.
func (Provider) GetPlaylist(ctx context.Context, link Link) (*Result, error) {
	return getPlaylist.Call(ctx, link)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function {
	return []bowmark.Function{search, getTrack, getPlaylist}
}

var unit = bowmark.Unit{
	Title:    "SoundCloud",
	Summary:  "Music and podcasts that their makers upload.",
	Evidence: "captures of 2026-02; finding the player's key rests on a page of 2021 and on other clients",
	Terms:    "Unofficial: the web player's own API. It answers 429 at about 600 requests in 10 minutes.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: 1100 * time.Millisecond, Burst: 30},
	Hosted:   true,
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.soundcloud.search",
	Summary:  "Search tracks on SoundCloud.",
	Keywords: []string{"soundcloud", "remix", "dj set"},
	Unit:     unit,
	Args:     kit.Args("query", "limit"),
	Example:  track.Example,
	Check:    (*Request).Check,
	Run:      runSearch,
})

var getTrack = bowmark.Define(bowmark.Def[Link, track.Result]{
	Path:     "providers.soundcloud.getTrack",
	Summary:  "Get a SoundCloud track by its link.",
	Keywords: []string{"plays", "likes"},
	Unit:     unit,
	Args:     kit.Args("url"),
	Example:  func(bowmark.Date) Link { return Link{URL: "https://soundcloud.com/martinsolveig/places"} },
	Check:    checkLink,
	Run: func(ctx context.Context, call *bowmark.Call, link Link) (*track.Result, error) {
		o, err := resolve(ctx, call, link.URL, "track")
		if err != nil {
			return nil, err
		}
		return &track.Result{Track: o.details()}, nil
	},
})

var getPlaylist = bowmark.Define(bowmark.Def[Link, Result]{
	Path:     "providers.soundcloud.getPlaylist",
	Summary:  "List the tracks of a SoundCloud playlist or album.",
	Keywords: []string{"set", "tracklist"},
	Unit:     unit,
	Args:     kit.Args("url"),
	Example: func(bowmark.Date) Link {
		return Link{URL: "https://soundcloud.com/liluzivert/sets/the-perfect-luv-tape-r"}
	},
	Check: checkLink,
	Run:   runPlaylist,
})

func checkLink(link *Link, _ time.Time) error {
	u := kit.WebURL(link.URL)
	if !kit.OnHost(u, "soundcloud.com") {
		return fault.Argument("url", "want an address on soundcloud.com, got %.80q", link.URL)
	}
	link.URL = u.String()
	return nil
}

func runSearch(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	limit := kit.Limit(call, q.Limit, track.DefaultLimit, track.MaxLimit)
	next := api + "search/tracks?" + url.Values{"q": {q.Query}, "limit": {strconv.Itoa(limit)}, "offset": {"0"}}.Encode()
	var total *int
	nextPage := func(ctx context.Context) (rows []track.Track, more bool, err error) {
		var page struct {
			Collection []object
			Total      *int   `json:"total_results"`
			Next       string `json:"next_href"`
		}
		if err := get(ctx, call, next, &page); err != nil {
			return nil, false, err
		}
		if page.Collection == nil {
			return nil, false, fault.Changed("no list of tracks")
		}
		for _, o := range page.Collection {
			if o.Kind == "" || (o.Kind == "track" && !o.whole()) {
				return nil, false, fault.Changed("a track lacks its kind, title or address")
			} else if o.Kind == "track" {
				rows = append(rows, o.details().Track)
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

// resolve returns the object that a page shows, which must be of kind.
func resolve(ctx context.Context, call *bowmark.Call, address, kind string) (o object, err error) {
	u := kit.WebURL(address)
	if u.Host == "on.soundcloud.com" {
		res, err := call.Do(ctx, reach.Request{URL: address})
		if err != nil {
			return o, err
		}
		u = res.URL
	}
	err = get(ctx, call, api+"resolve?url="+url.QueryEscape("https://soundcloud.com"+strings.TrimSuffix(u.EscapedPath(), "/")), &o)
	switch {
	case bowmark.CodeOf(err) == bowmark.CodeNotFound:
		return o, fault.New(fault.NotFound, "there is no such %s: it is gone or private, or the link is wrong", kind)
	case err != nil:
		return o, err
	case o.Kind != "" && o.Kind != kind:
		return o, fault.Argument("url", "is the link of a %.20s, not of a %s", o.Kind, kind)
	case o.Kind == "" || !o.whole():
		return o, fault.Changed("the answer is not a %s", kind)
	}
	return o, nil
}

func runPlaylist(ctx context.Context, call *bowmark.Call, link Link) (*Result, error) {
	list, err := resolve(ctx, call, link.URL, "playlist")
	if err != nil {
		return nil, err
	}
	// Only the first few tracks come whole. The rest come by id, in any order.
	var stubs []string
	byID := map[json.Number]object{}
	for _, o := range list.Tracks {
		byID[o.ID] = o
		if !o.whole() {
			stubs = append(stubs, o.ID.String())
		}
	}
	for ids := range slices.Chunk(stubs, 50) {
		var more []object
		if err := get(ctx, call, api+"tracks?ids="+strings.Join(ids, ","), &more); err != nil {
			return nil, err
		}
		for _, o := range more {
			byID[o.ID] = o
		}
	}
	res := &Result{Title: list.Title, Total: list.TrackCount}
	for _, o := range list.Tracks {
		o = byID[o.ID]
		if o.whole() {
			res.Tracks = append(res.Tracks, o.details().Track)
		}
	}
	if missing := max(kit.Value(res.Total), len(list.Tracks)) - len(res.Tracks); missing > 0 {
		call.Warn(bowmark.CodeIncomplete, "%d of the playlist's tracks are private or gone", missing)
	}
	return res, nil
}

// object is a track, a playlist or an account.
type object struct {
	ID                              json.Number
	Kind, Title, Description, Genre string
	Policy                          string
	User                            struct{ Username string }
	Duration                        int64
	FullDuration                    int64                         `json:"full_duration"`
	URL                             string                        `json:"permalink_url"`
	Plays                           *int64                        `json:"playback_count"`
	Likes                           *int64                        `json:"likes_count"`
	Artwork                         string                        `json:"artwork_url"`
	Label                           string                        `json:"label_name"`
	Released                        string                        `json:"release_date"`
	Publisher                       struct{ Artist, ISRC string } `json:"publisher_metadata"`
	TrackCount                      *int                          `json:"track_count"`
	Tracks                          []object
}

func (o object) whole() bool { return o.ID != "" && o.URL != "" }

func (o object) details() track.Details {
	return track.Details{
		Track: track.Track{
			Source: "soundcloud", ID: o.ID.String(), Title: o.Title, Artist: o.User.Username, URL: o.URL,
			DurationMs: cmp.Or(o.FullDuration, o.Duration), // duration may be that of a preview
			PlayCount:  o.Plays, ArtworkURL: kit.Optional(o.Artwork), Restricted: o.Policy == "SNIP" || o.Policy == "BLOCK",
		},
		Description: kit.Optional(o.Description), Genre: kit.Optional(o.Genre), LikeCount: o.Likes, ReleaseDate: kit.Date(o.Released),
		PublisherArtist: kit.Optional(o.Publisher.Artist), LabelName: kit.Optional(o.Label), ISRC: kit.Optional(o.Publisher.ISRC),
	}
}
