// Package itunes searches and reads songs in Apple's catalogue, through the
// iTunes Search API.
package itunes

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/track"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is a search, of the United States' store.
	Request = track.Query
	// Result holds songs, without play counts.
	Result = track.List
	// Link is the address of a song's or an album's page on Apple Music.
	Link = track.Link
)

// Provider is Apple's catalogue. Use providers.ITunes.
type Provider struct{}

// Search returns songs, the most relevant first.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// GetTrack returns one song, from the store of the link's country.
func (Provider) GetTrack(ctx context.Context, link Link) (*track.Result, error) {
	return getTrack.Call(ctx, link)
}

// GetAlbum returns the songs of an album.
func (Provider) GetAlbum(ctx context.Context, link Link) (*Result, error) {
	return getAlbum.Call(ctx, link)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, getTrack, getAlbum} }

var unit = bowmark.Unit{
	Title:    "iTunes",
	Summary:  "The catalogue of Apple Music.",
	Evidence: "captures of 2025-12 (lookup) and 2011-05 (search); none of no results",
	Terms:    "About 20 calls a minute. Previews and artwork may be used only to promote the store's content.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: 4 * time.Second, Burst: 5},
	Hosted:   true,
}

const exampleAlbum = "https://music.apple.com/us/album/inside-outside-intro/1728639278"

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.itunes.search",
	Summary:  "Search songs on iTunes and Apple Music.",
	Keywords: []string{"Apple Music"},
	Unit:     unit,
	Args:     kit.Args("query", "limit"),
	Example:  track.Example,
	Check:    (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		limit := kit.Limit(call, q.Limit, track.DefaultLimit, track.MaxLimit)
		songs, err := get(ctx, call, "search",
			url.Values{"term": {q.Query}, "media": {"music"}, "country": {"us"}, "limit": {strconv.Itoa(limit)}})
		if err != nil {
			return nil, err
		}
		return list(songs[:min(len(songs), limit)]), nil
	},
})

var getTrack = bowmark.Define(bowmark.Def[Link, track.Result]{
	Path:     "providers.itunes.getTrack",
	Summary:  "Get an Apple Music song by its link.",
	Keywords: []string{"apple music"},
	Unit:     unit,
	Args:     kit.Args("url"),
	Example:  func(bowmark.Date) Link { return Link{URL: exampleAlbum + "?i=1728639279"} },
	Run: func(ctx context.Context, call *bowmark.Call, link Link) (*track.Result, error) {
		country, _, id := parseLink(link.URL)
		if id == "" {
			return nil, fault.Argument("url", "want the link of a song on music.apple.com, with /song/ or ?i= in it; got %.100q", link.URL)
		}
		songs, err := get(ctx, call, "lookup", url.Values{"id": {id}, "country": {country}})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(songs, func(s track.Details) bool { return s.ID == id }); i >= 0 {
			return &track.Result{Track: songs[i]}, nil
		}
		return nil, fault.New(fault.NotFound, "the store of %q has no song %s; check the link", country, id)
	},
})

var getAlbum = bowmark.Define(bowmark.Def[Link, Result]{
	Path:     "providers.itunes.getAlbum",
	Summary:  "List the songs of an Apple Music album.",
	Keywords: []string{"tracklist"},
	Unit:     unit,
	Args:     kit.Args("url"),
	Example:  func(bowmark.Date) Link { return Link{URL: exampleAlbum} },
	Run: func(ctx context.Context, call *bowmark.Call, link Link) (*Result, error) {
		country, id, _ := parseLink(link.URL)
		if id == "" {
			return nil, fault.Argument("url", "want the link of an album on music.apple.com, got %.100q", link.URL)
		}
		songs, err := get(ctx, call, "lookup", url.Values{"id": {id}, "country": {country}, "limit": {"200"}})
		if err != nil {
			return nil, err
		}
		if len(songs) == 0 {
			return nil, fault.New(fault.NotFound, "the store of %q has no songs of album %s; check the link", country, id)
		}
		res := list(songs)
		res.Title = kit.Value(songs[0].Album)
		return res, nil
	},
})

var linkShape = regexp.MustCompile(`^(?:/([a-z]{2}))?/(album|song)/(?:[^/]+/)?(?:id)?(\d+)/?$`)

// parseLink returns the ids that a link has; they are empty if it is not Apple's.
func parseLink(address string) (country, album, song string) {
	u := kit.WebURL(address)
	if !kit.OnHost(u, "apple.com") {
		return "", "", ""
	}
	switch m := linkShape.FindStringSubmatch(u.Path); {
	case m == nil:
		return "", "", ""
	case m[2] == "song":
		return cmp.Or(m[1], "us"), "", m[3]
	default:
		return cmp.Or(m[1], "us"), m[3], u.Query().Get("i")
	}
}

func list(songs []track.Details) *Result {
	res := new(Result)
	for _, s := range songs {
		res.Tracks = append(res.Tracks, s.Track)
	}
	return res
}

// get returns the songs among an answer's rows.
func get(ctx context.Context, call *bowmark.Call, path string, params url.Values) (songs []track.Details, err error) {
	params.Set("entity", "song")
	res, err := call.Do(ctx, reach.Request{URL: "https://itunes.apple.com/" + path + "?" + params.Encode(), Judge: judge})
	if err != nil {
		return nil, err
	}
	var a struct {
		Results []struct {
			TrackID                                                  json.Number
			TrackTimeMillis                                          int64
			WrapperType, Kind, TrackName, ArtistName, CollectionName string
			TrackViewURL, ArtworkURL100, PreviewURL                  string
			PrimaryGenreName, ReleaseDate                            string
		}
	}
	if err := res.JSON(&a); err != nil || a.Results == nil {
		return nil, fault.Changed("the answer is not a whole list of results")
	}
	for _, r := range a.Results {
		isSong := r.WrapperType == "track" && r.Kind == "song"
		if r.WrapperType == "" || (isSong && (r.TrackID == "" || r.TrackName == "")) {
			return nil, fault.Changed("a result lacks its type, id or name")
		} else if !isSong {
			continue
		}
		songs = append(songs, track.Details{
			Track: track.Track{
				Source: "itunes", ID: r.TrackID.String(), Title: r.TrackName, Artist: r.ArtistName, URL: r.TrackViewURL, DurationMs: r.TrackTimeMillis,
				Album: kit.Optional(r.CollectionName), ArtworkURL: kit.Optional(r.ArtworkURL100), PreviewURL: kit.Optional(r.PreviewURL),
			},
			Genre: kit.Optional(r.PrimaryGenreName), ReleaseDate: kit.Date(r.ReleaseDate),
		})
	}
	return songs, nil
}

// judge knows that 403, even with an empty list, is the rate limit.
func judge(res *reach.Response) error {
	if res.Status != http.StatusForbidden {
		return nil
	}
	e := fault.New(fault.RateLimited, "the limit of about 20 calls a minute is spent (HTTP 403); try again in a minute")
	e.RetryAfter = time.Minute
	return e
}
