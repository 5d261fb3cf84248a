package websearch

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/document/feed"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type item struct {
	Title       string `xml:"title"`
	Link        string `xml:"link"`
	GUID        string `xml:"guid"`
	Description string `xml:"description"`
	PubDate     string `xml:"pubDate"`
	// Bing's own elements are in a namespace that changes with every query, so
	// only their local names are given.
	BingSource string `xml:"Source"`
	BingImage  string `xml:"Image"`
	Source     struct {
		Name string `xml:",chardata"`
		URL  string `xml:"url,attr"`
	} `xml:"source"`
}

// Feed reads an engine's RSS feed. Anything but a whole one is an error.
func Feed(res *reach.Response) ([]hit.Hit, error) {
	var rss struct {
		XMLName xml.Name `xml:"rss"`
		Channel *struct {
			Items []item `xml:"item"`
		} `xml:"channel"`
	}
	if err := feed.NewDecoder(res.Body).Decode(&rss); err != nil || rss.Channel == nil {
		return nil, fault.Changed("the answer is not a whole RSS feed")
	}
	hits := make([]hit.Hit, len(rss.Channel.Items))
	for i, it := range rss.Channel.Items {
		hits[i] = hit.Hit{
			ID: strings.TrimSpace(it.GUID), Title: strings.TrimSpace(it.Title), URL: Target(it.Link),
			Snippet: kit.Optional(it.Description), Published: kit.Time(it.PubDate),
			Publisher: kit.Optional(cmp.Or(it.BingSource, it.Source.Name)), PublisherURL: it.Source.URL, ImageURL: kit.Optional(it.BingImage),
		}
	}
	return hits, nil
}

// Recent drops the hits from before the period. Feeds let old stories through.
func Recent(hits []hit.Hit, within hit.Period, now time.Time) []hit.Hit {
	if within == "" {
		return hits
	}
	since := now.AddDate(0, 0, -within.Days())
	return slices.DeleteFunc(hits, func(h hit.Hit) bool { return h.Published != nil && h.Published.Before(since) })
}
