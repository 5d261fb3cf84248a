package brave_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/brave"
	"github.com/bowmark/bowmark/providers/rows/hit"
)

var (
	find    = providers.Brave.Search
	example = brave.Request{Query: "golang context"}
)

func TestConformance(t *testing.T) { sitetest.Conform(t, find, example, nil, "") }

func FuzzSearch(f *testing.F) { sitetest.Fuzz(f, find, example, "brave/results.html") }

func TestRealPage(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "brave/results.html"))
	res, err := find(ctx, brave.Request{Query: "javascript tutorial", Limit: 30, Within: hit.Year})
	require.NoError(t, err)
	require.Len(t, res.Results, 20)
	assert.Equal(t, "JavaScript Tutorial", res.Results[0].Title)
	assert.Equal(t, "https://www.w3schools.com/js/", res.Results[0].URL)
	assert.Equal(t, "https://www.simplilearn.com/tutorials/javascript-tutorial", res.Results[19].URL)
	for _, h := range res.Results {
		assert.NotNil(t, h.Snippet, h.URL)
	}
	assert.True(t, slices.ContainsFunc(res.Results, func(h hit.Hit) bool { return h.Published != nil }))
	assert.Empty(t, res.Warnings)

	assert.Equal(t, "py", site.Sent[0].Form.Get("tf"))
	assert.Contains(t, site.Sent[0].Header.Get("Cookie"), "country=us; ui_lang=en-us")
	assert.Equal(t, "1", site.Sent[1].Form.Get("offset"))
}

func TestAdvertsSitelinksAndDates(t *testing.T) {
	res, err := find(sitetest.Samples(t, nil), example)
	require.NoError(t, err)
	require.Len(t, res.Results, 2)
	assert.Equal(t, "Five small programs that cancel their work.", *res.Results[1].Snippet)
	assert.EqualValues(t, "2026-12-13", bowmark.DateOf(*res.Results[1].Published))
}
