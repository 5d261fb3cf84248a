package wikipedia_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/wikipedia"
)

var find = providers.Wikipedia.Search

func TestConformance(t *testing.T) {
	sitetest.Conform(t, find, wikipedia.Request{Query: "golang context"}, sitetest.New(sitetest.OK(`{"query":{"search":[]}}`)), "")
}

func TestRealPages(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "wikipedia/search.json"))
	res, err := find(ctx, wikipedia.Request{Query: "Python programming"})
	require.NoError(t, err)
	require.Len(t, res.Results, 10)
	first := res.Results[0]
	assert.Equal(t, []string{"23862", "Python (programming language)", "https://en.wikipedia.org/wiki/Python_(programming_language)"},
		[]string{first.ID, first.Title, first.URL})
	assert.True(t, strings.HasPrefix(*first.Snippet, "Python is a high-level"))
	assert.Equal(t, 6045, *res.Total)

	ctx, site := sitetest.Serve(t, sitetest.Real(t, "wikipedia/search.json"), sitetest.Real(t, "wikipedia/search-last-page.json"))
	res, err = find(ctx, wikipedia.Request{Query: "Python programming", Limit: 50})
	require.NoError(t, err)
	require.Len(t, site.Sent, 2)
	assert.Equal(t, []string{"10", "-||"}, []string{site.Sent[1].Form.Get("sroffset"), site.Sent[1].Form.Get("continue")})
	assert.Equal(t, "12383858", res.Results[len(res.Results)-1].ID)
	assert.Contains(t, site.Sent[0].UserAgent(), "bowmark/1 (+http")
}

func TestRealErrorSentAs200(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "wikipedia/error.json"))
	_, err := find(ctx, wikipedia.Request{Query: "Python programming"})
	assert.ErrorContains(t, err, "search-title-disabled")
}

func TestTitleIsEscaped(t *testing.T) {
	ctx, _ := sitetest.Serve(t,
		sitetest.OK(`{"query":{"searchinfo":{"suggestion":"wer"},"search":[{"title":"Wer? 100% AC/DC","pageid":1,"snippet":"&lt;b&gt;"}]}}`))
	res, err := find(ctx, wikipedia.Request{Query: "wre", Market: "de-DE"})
	require.NoError(t, err)
	assert.Equal(t, "https://de.wikipedia.org/wiki/Wer%3F_100%25_AC/DC", res.Results[0].URL)
	assert.Equal(t, "<b>", *res.Results[0].Snippet)
	assert.Equal(t, "wer", res.Suggestion)
}
