package kit

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/feed"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Feed is an RSS or Atom feed.
type Feed struct {
	// URL is the page that the feed belongs to.
	Title, URL string
	Items      []FeedItem
}

// FeedItem is one entry of a feed. An empty field is one that the feed lacks.
type FeedItem struct {
	ID, Title, Author string
	// URL is the item's page, and EnclosureURL its file, such as an episode.
	URL, EnclosureURL, ImageURL string
	Published                   *time.Time
	// Summary and Body are HTML, which [PlainText] makes into text. Body is the
	// fullest text that the item has, which may be its Summary.
	Summary, Body string
	// Source and SourceURL name the publisher, in a feed that gathers several.
	Source, SourceURL string
}

// GetFeed sends req and reads the RSS or Atom feed that answers it. Anything but a
// whole feed is a site_changed error, so no items means that the feed has none.
func GetFeed(ctx context.Context, call *bowmark.Call, req reach.Request) (*Feed, error) {
	res, err := call.Do(ctx, req)
	if err != nil {
		return nil, err
	}
	f, err := feed.Read(ctx, []byte(res.Text()), res.URL.String())
	if err != nil {
		return nil, cmp.Or(ctx.Err(), error(fault.Changed("the answer is not a whole feed: %w", err)))
	}
	out := &Feed{Title: dom.OneLine(f.Title), URL: f.Link, Items: make([]FeedItem, len(f.Items))}
	for i, it := range f.Items {
		out.Items[i] = FeedItem{
			ID: it.ID, Title: dom.OneLine(it.Title), Author: it.Author, URL: it.Link, EnclosureURL: it.Enclosure, ImageURL: it.Image,
			Published: Time(it.Date), Summary: it.Summary, Body: it.Body, Source: it.Source, SourceURL: it.SourceURL,
		}
	}
	return out, nil
}
