package googlenews_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/googlenews"
	"github.com/bowmark/bowmark/providers/rows/hit"
)

var (
	find    = providers.GoogleNews.Search
	example = googlenews.Request{Query: "solar power"}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, find, example, sitetest.New(sitetest.OK(`<rss><channel><title>None</title></channel></rss>`)), "")
}

func FuzzSearch(f *testing.F) { sitetest.Fuzz(f, find, example, "google_news/search.xml") }

func TestRealFeed(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "google-news/search.xml"))
	res, err := find(ctx, googlenews.Request{Query: `"Bears Ears" monument`, Limit: 100})
	require.NoError(t, err)
	assert.Equal(t, "US:en", site.Sent[0].Form.Get("ceid"))
	require.Len(t, res.Results, 92)
	first := res.Results[0]
	assert.Equal(t, "Trump again shrinks two national monuments in Utah", first.Title)
	assert.Equal(t, "The Washington Post", *first.Publisher)
	assert.Equal(t, "2026-07-14T03:33:16Z", first.Published.Format(time.RFC3339))
	assert.Contains(t, first.URL, "https://news.google.com/rss/articles/")
	assert.Nil(t, first.Snippet)
}

func TestDashesInTitleAndPublisher(t *testing.T) {
	res, err := find(sitetest.Samples(t, nil), googlenews.Request{Query: "solar power", Within: hit.Day})
	require.NoError(t, err)
	assert.Equal(t, "Solar power - at last - passes coal", res.Results[0].Title)
	assert.Equal(t, "https://courier.example", res.Results[0].PublisherURL)
}
