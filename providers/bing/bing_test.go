package bing_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/bing"
	"github.com/bowmark/bowmark/providers/rows/hit"
)

var (
	find    = providers.Bing.Search
	example = bing.Request{Query: "golang context"}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, find, example,
		sitetest.New(sitetest.OK(`<html><ol id="b_results"><li class="b_no">There are no results</li></ol></html>`)), "")
}

func FuzzSearch(f *testing.F) {
	sitetest.Fuzz(f, find, example, "bing/results.html", "bing/results.xml")
}

func TestRealPage(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "bing/results.html"))
	res, err := find(ctx, bing.Request{Query: "javascript tutorial", Limit: 20, Within: hit.Day})
	require.NoError(t, err)
	require.Len(t, res.Results, 10)
	assert.Equal(t, "JavaScript Tutorial - W3Schools", res.Results[0].Title)
	assert.Equal(t, "https://www.w3schools.com/Js/", res.Results[0].URL)
	assert.Equal(t, "Tutorial: Learn JavaScript - W3Schools.com", res.Results[9].Title)
	assert.Equal(t, "https://support.w3schools.com/hc/en-gb/articles/4410407881489-Tutorial-Learn-JavaScript", res.Results[9].URL)
	assert.Equal(t, []string{"bing not_applied", "bing not_applied"}, sitetest.Codes(res.Warnings))
	assert.Equal(t, "en-US", site.Sent[0].Form.Get("mkt"))
}

func TestRealFeedStandsIn(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK(`<html><ol id="b_results"></ol></html>`), sitetest.Real(t, "bing/rss-results.xml"))
	res, err := find(ctx, bing.Request{Query: "ADNOC"})
	require.NoError(t, err)
	assert.Equal(t, "rss", site.Sent[1].Form.Get("format"))
	require.Len(t, res.Results, 10)
	assert.Equal(t, "Maximum Energy Minimum Emissions - ADNOC", res.Results[0].Title)
	assert.Equal(t, "https://www.adnoc.ae/", res.Results[0].URL)
	assert.Nil(t, res.Results[0].Published)
}

func TestRealFailures(t *testing.T) {
	for file, want := range map[string]string{"bing/challenge.html": "bot wall", "bing/rss-unrelated.xml": "unrelated"} {
		ctx, _ := sitetest.Serve(t, sitetest.Real(t, file))
		_, err := find(ctx, bing.Request{Query: "安装 nginx debian 12"})
		assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err), file)
		assert.ErrorContains(t, err, want)
	}
}

func TestOneWordOfTheQueryIsWarnedOf(t *testing.T) {
	res, err := find(sitetest.Samples(t, nil), bing.Request{Query: "golang context postgres sharding replica"})
	require.NoError(t, err)
	require.Len(t, res.Results, 2, "the advert is dropped")
	assert.True(t, strings.HasPrefix(*res.Results[0].Snippet, "The context"))
	assert.Equal(t, []string{"bing caveat"}, sitetest.Codes(res.Warnings))
}
