package bingnews_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/bingnews"
	"github.com/bowmark/bowmark/providers/rows/hit"
)

var (
	find    = providers.BingNews.Search
	example = bingnews.Request{Query: "solar power"}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, find, example, sitetest.New(sitetest.OK(`<rss><channel><title>None</title></channel></rss>`)), "")
}

func FuzzSearch(f *testing.F) { sitetest.Fuzz(f, find, example, "bing_news/search.xml") }

func TestRealFeed(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "bing-news/search.xml"))
	res, err := find(ctx, bingnews.Request{Query: "CSR skill development India"})
	require.NoError(t, err)
	assert.Equal(t, "en-US", site.Sent[0].Form.Get("mkt"))
	require.Len(t, res.Results, 3)
	first := res.Results[0]
	assert.Equal(t, "GCC CSR spending rises 6.4-fold to Rs 3,661 crore in FY25: Sattva", first.Title)
	assert.Regexp(t, `^https://timesofindia.indiatimes.com/business/.*/134872463.cms$`, first.URL)
	assert.Equal(t, "2026-10-11T07:53:00Z", first.Published.Format(time.RFC3339))
	assert.Equal(t, "The Times of India", *first.Publisher)
	assert.NotNil(t, first.ImageURL)
	assert.Contains(t, res.Results[1].URL, "%E2%82%B9")
	assert.Nil(t, res.Results[2].ImageURL)
}

func TestRealDirectLinks(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "bing-news/direct-links.xml"))
	res, err := find(ctx, bingnews.Request{Query: "ADNOC"})
	require.NoError(t, err)
	require.Len(t, res.Results, 2)
	assert.Equal(t, "https://www.ft.com/content/d784a372-1582-4734-a97b-577174e41447?sharetype=gift", res.Results[0].URL)
	assert.Equal(t, "The Financial Times", *res.Results[0].Publisher)
	assert.Contains(t, res.Results[1].URL, "https://gulfbusiness.com/adnoc-deals")
}

func TestRepeatsAndOldStories(t *testing.T) {
	for within, want := range map[hit.Period]int{"": 2, hit.Week: 1} {
		res, err := find(sitetest.Samples(t, nil), bingnews.Request{Query: "solar power", Within: within})
		require.NoError(t, err)
		assert.Len(t, res.Results, want)
	}
}
