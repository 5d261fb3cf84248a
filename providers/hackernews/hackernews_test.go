package hackernews_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/hackernews"
	"github.com/bowmark/bowmark/providers/rows/hit"
)

var (
	find    = providers.HackerNews.Search
	example = hackernews.Request{Request: hit.Request{Query: "solar power"}}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, find, example, sitetest.New(sitetest.OK(`{"hits":[],"nbHits":0}`)), "")
}

func TestRealAnswer(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "hackernews/search.json"))
	res, err := find(ctx, example)
	require.NoError(t, err)
	require.Len(t, res.Results, 4)
	first := res.Results[0]
	assert.Equal(t, "Stephen Hawking has died", first.Title)
	assert.Equal(t, "16582136", first.ID)
	assert.Equal(t, []int{6015, 436}, []int{*first.Points, *first.Comments})
}

func TestTextPost(t *testing.T) {
	res, err := find(sitetest.Samples(t, nil), example)
	require.NoError(t, err)
	post := res.Results[1]
	assert.Equal(t, "https://news.ycombinator.com/item?id=1002", post.URL)
	assert.Equal(t, "My roof faces north & is small.", *post.Snippet)
	assert.Nil(t, post.Points)
}

func TestPointsAreFilteredHere(t *testing.T) {
	ctx, site := sitetest.Serve(t,
		sitetest.OK(`{"nbPages":2,"hits":[{"objectID":"1","title":"Low","points":3}]}`),
		sitetest.OK(`{"nbPages":2,"hits":[{"objectID":"2","title":"High","points":300}]}`))
	res, err := find(ctx, hackernews.Request{Request: hit.Request{Query: "go", Within: hit.Day}, MinPoints: 100, Newest: true})
	require.NoError(t, err)
	require.Len(t, res.Results, 1)
	assert.Equal(t, "High", res.Results[0].Title)
	assert.Equal(t, "/api/v1/search_by_date", site.Sent[1].URL.Path)
	assert.Regexp(t, `^created_at_i>\d+$`, site.Sent[1].Form.Get("numericFilters"))
}
