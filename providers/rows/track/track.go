// Package track holds the queries and the rows that music sites share.
package track

import (
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// The number of tracks by default, and at most.
const (
	DefaultLimit = 20
	MaxLimit     = 200
)

// Query is a search.
type Query struct {
	// Query is words of a title, an artist or both.
	Query string `json:"query"`
	// Limit is the most tracks to return: 20 by default, and at most 200.
	Limit int `json:"limit,omitempty" doc:"20 by default, at most 200"`
}

// Example returns a small search.
func Example(bowmark.Date) Query { return Query{Query: "clair de lune", Limit: 5} }

// Check tidies q, and refuses it if it is bad.
func (q *Query) Check(time.Time) error {
	q.Query = strings.TrimSpace(q.Query)
	if q.Query == "" {
		return fault.Argument("query", "is empty; give a title or an artist")
	}
	return kit.CheckLimit(q.Limit)
}

// Link names a track, album or playlist.
type Link struct {
	// URL is the address of its page.
	URL string `json:"url"`
}

// Track is one recording on one site.
type Track struct {
	// Source is the site, and ID the site's own.
	Source string `json:"source"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	// Artist is, on SoundCloud, the account that uploaded it.
	Artist string `json:"artist"`
	URL    string `json:"url"`
	// DurationMs is the whole track's length, never a preview's.
	DurationMs int64 `json:"durationMs"`
	// PlayCount is nil where the site counts none, as only SoundCloud does.
	PlayCount  *int64  `json:"playCount"`
	Album      *string `json:"album"`
	ArtworkURL *string `json:"artworkUrl"`
	// PreviewURL is a short excerpt. Deezer's expires within minutes.
	PreviewURL *string `json:"previewUrl"`
	// Restricted marks a track that the site will not play whole where the caller is.
	Restricted bool `json:"restricted"`
	// AlsoAt has the same recording's addresses on other sites. Only a search of
	// several sites sets it.
	AlsoAt []string `json:"alsoAt,omitempty"`
}

// Details is a track with all that its site says of it.
type Details struct {
	Track
	Description *string `json:"description"`
	Genre       *string `json:"genre"`
	LikeCount   *int64  `json:"likeCount"`
	// ReleaseDate is not the day of the upload.
	ReleaseDate     *bowmark.Date `json:"releaseDate"`
	PublisherArtist *string       `json:"publisherArtist"`
	LabelName       *string       `json:"labelName"`
	ISRC            *string       `json:"isrc"`
}

// List is the tracks of a search, album or playlist, in the site's order.
type List struct {
	Tracks []Track `json:"tracks"`
	// Title is an album's or a playlist's.
	Title string `json:"title,omitempty"`
	// Total is the site's count of all the tracks.
	Total    *int              `json:"total"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Result is one track.
type Result struct {
	Track    Details           `json:"track"`
	Warnings []bowmark.Warning `json:"warnings"`
}
