package searxng_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/providers/searxng"
)

var (
	find    = providers.SearXNG.Search
	example = searxng.Request{Request: hit.Request{Query: "golang context"}, Instance: "https://searx.example.org"}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, find, example, sitetest.New(sitetest.OK(`{"results":[],"unresponsive_engines":[]}`)), "")
}

func TestRealAnswer(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "searxng/search.json"))
	res, err := find(ctx, searxng.Request{Request: hit.Request{Query: "python", Limit: 50}, Instance: "example.org/searx/"})
	require.NoError(t, err)
	require.Len(t, res.Results, 30)
	assert.Equal(t, "Welcome to Python.org", res.Results[0].Title)
	assert.Equal(t, "https://www.python.org/", res.Results[0].URL)
	assert.Equal(t, 116000000, *res.Total)
	assert.Equal(t, "/searx/search", site.Sent[0].URL.Path)
	assert.Equal(t, "2", site.Sent[1].Form.Get("pageno"))
}

func TestRealChallenge(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "searxng/public-instance-challenge.html"))
	_, err := find(ctx, example)
	assert.ErrorContains(t, err, "bot wall")
}

func TestFailures(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 403})
	_, err := find(ctx, example)
	assert.ErrorContains(t, err, "search.formats")

	ctx, _ = sitetest.Serve(t, sitetest.OK(`{"results":[],"unresponsive_engines":[["brave","timeout"]]}`))
	_, err = find(ctx, example)
	assert.ErrorContains(t, err, "brave: timeout")

	_, err = find(ctx, searxng.Request{Request: example.Request})
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), "there is no default instance")
}

func TestFailedEnginesAreWarnings(t *testing.T) {
	ctx, _ := sitetest.Serve(t,
		sitetest.OK(`{"results":[{"url":"https://go.dev/","title":"Go"}],"unresponsive_engines":[["brave","timeout"]]}`))
	res, err := find(ctx, example)
	require.NoError(t, err)
	assert.Equal(t, []string{"searxng incomplete"}, sitetest.Codes(res.Warnings))
}
