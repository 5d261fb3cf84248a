// Package music searches SoundCloud, iTunes and Deezer at once, and reads a track
// from a link to any of them.
package music

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/deezer"
	"github.com/bowmark/bowmark/providers/itunes"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/track"
	"github.com/bowmark/bowmark/providers/soundcloud"
	"github.com/bowmark/bowmark/reach/fault"
)

// The parts that the sites share. Package track documents their fields.
type (
	// Track is one recording: its title, artist, link, length and play count.
	Track = track.Track
	// Details is a Track with its genre, label, release date and likes.
	Details = track.Details
	// TrackResult is one Track, in Details, and Warnings.
	TrackResult = track.Result
	// Source is a site of your own.
	Source = bowmark.Source[track.Query, track.List]
)

// Request is a search. Only Query is required.
type Request struct {
	// Query is words of a title, an artist or both.
	Query string `json:"query"`
	// Limit is the most tracks to return: 20 by default, and at most 200.
	Limit int `json:"limit,omitempty" doc:"20 by default, at most 200"`

	// Sites chooses the sites by name: soundcloud, itunes, deezer, or one of Sources.
	Sites []string `json:"sites,omitempty" hosted:"no" doc:"by default soundcloud, itunes, deezer"`
	// Sources are sites of your own, asked along with the others.
	Sources []Source `json:"-"`
	// Timeout is each site's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// Result is the merged answer.
type Result struct {
	// Tracks are the sites' best matches: the most played first, and then those
	// without a count. None means that the sites which answered have none.
	Tracks []Track `json:"tracks"`
	// Warnings name each site that was dropped and each answer known to be thin.
	Warnings []bowmark.Warning `json:"warnings"`
}

// TrackRequest names a track.
type TrackRequest struct {
	// URL is the track's page on soundcloud.com, music.apple.com or deezer.com,
	// such as a Track's own URL.
	URL string `json:"url" doc:"a track's page on SoundCloud, Apple Music or Deezer"`
	// Timeout is the site's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"the site's budget"`
}

// Search asks the sites at once and returns each recording once. A site that
// fails is left out and named in the warnings; only if none answers is that an
// error, all_failed.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// GetTrack returns one track, with a warning that names what its site did not
// say. The link of an account, album or playlist is a bad_argument error.
func GetTrack(ctx context.Context, req TrackRequest) (*TrackResult, error) {
	return getTrack.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{search, getTrack} }

var sites = []fanout.Site[track.Query, track.List]{
	{Name: "soundcloud", Ask: soundcloud.Provider{}.Search},
	{Name: "itunes", Ask: itunes.Provider{}.Search},
	{Name: "deezer", Ask: deezer.Provider{}.Search},
}

var unit = bowmark.Unit{Title: "Music", Summary: "Tracks from several music sites.", Sites: fanout.Names(sites), Hosted: true}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "music.search",
	Summary:  "Search for songs by title or artist on several music sites, most played first.",
	Keywords: searchKeywords,
	Unit:     unit,
	Args:     kit.Args("query", "limit"),
	Example: func(today bowmark.Date) Request {
		q := track.Example(today)
		return Request{Query: q.Query, Limit: q.Limit}
	},
	Check: func(r *Request, now time.Time) error {
		_, badSites := fanout.Choose("search", sites, r.Sites, r.Sources)
		return cmp.Or((&track.Query{Query: r.Query, Limit: r.Limit}).Check(now), badSites, fanout.CheckBudget(r.Timeout))
	},
	Run: func(ctx context.Context, call *bowmark.Call, r Request) (*Result, error) {
		chosen, err := fanout.Choose("search", sites, r.Sites, r.Sources)
		if err != nil {
			return nil, err
		}
		q := track.Query{Query: strings.TrimSpace(r.Query), Limit: kit.Limit(call, r.Limit, track.DefaultLimit, track.MaxLimit)}
		out, err := fanout.All(ctx, chosen, q, r.Timeout)
		if err != nil {
			return nil, err
		}
		return &Result{Tracks: merge(out.Answers, q.Limit), Warnings: out.Warnings}, nil
	},
})

// merge takes each site's next best track in turn, so that every site's best
// matches are within the limit, and then sorts by plays.
func merge(answers []fanout.Answer[track.List], limit int) (rows []Track) {
	type key struct{ artist, title string }
	places := map[key][]int{}
	for rank := range limit {
		for _, a := range answers {
			if rank >= len(a.Res.Tracks) {
				continue
			}
			t := a.Res.Tracks[rank]
			t.Source = a.Site
			k := key{kit.Fold(t.Artist), kit.Fold(t.Title)}
			if i := slices.IndexFunc(places[k], func(place int) bool { return sameRecording(rows[place], t) }); i >= 0 {
				join(&rows[places[k][i]], t)
			} else if len(rows) < limit {
				places[k], rows = append(places[k], len(rows)), append(rows, t)
			}
		}
	}
	plays := func(t Track) int64 { return *cmp.Or(t.PlayCount, new(int64(-1))) }
	slices.SortStableFunc(rows, func(a, b Track) int { return cmp.Compare(plays(b), plays(a)) })
	return rows
}

// sameRecording reports whether two sites' tracks of one artist and title are
// also of one length, which a live or an extended version is not.
func sameRecording(a, b Track) bool {
	apart := a.DurationMs - b.DurationMs
	return a.Source != b.Source && a.DurationMs > 0 && max(apart, -apart) <= 2000
}

// join makes row stand for other too. The one with a play count leads.
func join(row *Track, other Track) {
	if row.PlayCount == nil && other.PlayCount != nil {
		*row, other = other, *row
	}
	row.AlsoAt = slices.Concat(row.AlsoAt, []string{other.URL}, other.AlsoAt)
	row.Album = cmp.Or(row.Album, other.Album)
	row.ArtworkURL, row.PreviewURL = cmp.Or(row.ArtworkURL, other.ArtworkURL), cmp.Or(row.PreviewURL, other.PreviewURL)
}

var getTrack = bowmark.Define(bowmark.Def[TrackRequest, TrackResult]{
	Path:     "music.getTrack",
	Summary:  "Get one song's details from its link: length, plays, likes, genre, label, artwork and release date.",
	Keywords: trackKeywords,
	Unit:     unit,
	Args:     kit.Args("url"),
	Example: func(bowmark.Date) TrackRequest {
		return TrackRequest{URL: "https://soundcloud.com/martinsolveig/places"}
	},
	Check: func(r *TrackRequest, _ time.Time) error {
		if readerOf(r.URL) == nil {
			return fault.Argument("url", "want a track's page on soundcloud.com, music.apple.com or deezer.com, got %.80q", r.URL)
		}
		return fanout.CheckBudget(r.Timeout)
	},
	Run: func(ctx context.Context, call *bowmark.Call, r TrackRequest) (*TrackResult, error) {
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(r.Timeout, fanout.DefaultBudget))
		defer cancel()
		res, err := readerOf(r.URL)(ctx, track.Link{URL: r.URL})
		if err != nil {
			return nil, err
		}
		if fields := unreported(res.Track); len(fields) > 0 {
			call.Warn(bowmark.CodeCaveat, "%s does not report: %s", res.Track.Source, strings.Join(fields, ", "))
		}
		return res, nil
	},
})

// readerOf returns the function that reads a link, or nil.
func readerOf(address string) func(context.Context, track.Link) (*track.Result, error) {
	switch u := kit.WebURL(address); {
	case kit.OnHost(u, "soundcloud.com"):
		return soundcloud.Provider{}.GetTrack
	case kit.OnHost(u, "apple.com"):
		return itunes.Provider{}.GetTrack
	case kit.OnHost(u, "deezer.com"):
		return deezer.Provider{}.GetTrack
	}
	return nil
}

func unreported(d Details) (fields []string) {
	for name, missing := range map[string]bool{
		"playCount": d.PlayCount == nil, "artworkUrl": d.ArtworkURL == nil, "description": d.Description == nil, "genre": d.Genre == nil,
		"likeCount": d.LikeCount == nil, "releaseDate": d.ReleaseDate == nil, "publisherArtist": d.PublisherArtist == nil,
		"labelName": d.LabelName == nil,
	} {
		if missing {
			fields = append(fields, name)
		}
	}
	slices.Sort(fields)
	return fields
}
