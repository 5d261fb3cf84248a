package papers_test

import (
	"context"
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/papers"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/rows/paper"
)

type replies = map[string]sitetest.Reply

func TestMergedRowHasWhatEachSiteKnows(t *testing.T) {
	own := papers.Source{Name: "own", Ask: func(context.Context, paper.Query) (*paper.List, error) {
		return &paper.List{Papers: []papers.Paper{{DOI: new("10.1038/Nature14539"), Retracted: new(true), Abstract: new("Withdrawn.")}}}, nil
	}}
	res, err := papers.Search(sitetest.Samples(t, nil), papers.Request{Query: "attention", Limit: 2, Sources: []papers.Source{own}})
	require.NoError(t, err)
	require.Len(t, res.Papers, 2)
	review, preprint := res.Papers[0], res.Papers[1]
	assert.Equal(t, []any{100, true, "Withdrawn.", []string{"crossref", "own"}},
		[]any{*review.Citations, *review.Retracted, *review.Abstract, review.AlsoIn})
	assert.Equal(t, []any{50, "10.48550/arxiv.1706.03762", "https://arxiv.org/pdf/1706.03762v7"},
		[]any{*preprint.Citations, *preprint.DOI, *preprint.PDFURL})
}

func TestSpentAllowanceLeavesTheOthers(t *testing.T) {
	spent := replies{"api.openalex.org": {Status: 429, Header: http.Header{"X-Ratelimit-Reset": {"7200"}}}}
	res, err := papers.Search(sitetest.Samples(t, spent), papers.Request{Query: "attention"})
	require.NoError(t, err)
	assert.Len(t, res.Papers, 3)
	assert.Equal(t, []string{"openalex rate_limited"}, sitetest.Codes(res.Warnings))

	one, err := papers.Get(sitetest.Samples(t, spent), papers.GetRequest{ID: "10.1038/nature14539"})
	require.NoError(t, err)
	assert.Equal(t, "crossref", one.Paper.Source)
	assert.Equal(t, []string{"openalex rate_limited"}, sitetest.Codes(one.Warnings))

	spent["api.crossref.org"] = sitetest.Reply{Status: 404}
	_, err = papers.Get(sitetest.Samples(t, spent), papers.GetRequest{ID: "10.5281/zenodo.1"})
	assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err), "Crossref alone cannot say that a DOI does not exist")
}

func TestWhereEachIDIsAsked(t *testing.T) {
	const openAlex, arxiv = "https://api.openalex.org/works/", "https://export.arxiv.org/api/query?id_list="
	for id, want := range map[string]string{
		"doi:10.1038/Nature14539":                      openAlex + "https://doi.org/10.1038/nature14539?",
		"https://dx.doi.org/10.1000/a%23b?from=mail":   openAlex + "https://doi.org/10.1000/a%23b?",
		"10.1002/(SICI)1(19)1:1<1::AID>3.0.CO;2-#":     openAlex + "https://doi.org/10.1002/%28sici%291%2819%291:1%3C1::aid%3E3.0.co%3B2-%23?",
		"https://dl.acm.org/doi/10.1145/3065386":       openAlex + "https://doi.org/10.1145/3065386?",
		"https://openalex.org/W1982728624":             openAlex + "W1982728624?",
		"arXiv:1706.03762v2":                           arxiv + "1706.03762v2",
		"https://arxiv.org/pdf/1706.03762.pdf":         arxiv + "1706.03762",
		"https://doi.org/10.48550/arXiv.1706.03762":    arxiv + "1706.03762",
		"http://arxiv.org/abs/astro-ph/0601001v1?x=ab": arxiv + "astro-ph%2F0601001v1",
		"math.GT/0309136":                              arxiv + "math%2F0309136",
	} {
		ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 404})
		_, err := papers.Get(ctx, papers.GetRequest{ID: id})
		require.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err), id)
		assert.Contains(t, site.Sent[0].URL.String(), want)
	}
	for _, id := range []string{"", "attention is all you need", "10.1000/../../members", "https://example.com/paper"} {
		_, err := papers.Get(sitetest.Samples(t, nil), papers.GetRequest{ID: id})
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), strconv.Quote(id))
	}
}

func TestQueryStaysText(t *testing.T) {
	for name, want := range map[string][2]string{
		"arxiv":    {"search_query", `all:"gpt 4" AND all:"deep nets" AND all:gödel AND submittedDate:[202601020000 TO 202812312359]`},
		"openalex": {"search", `is "gpt 4" not "deep nets" gödel`},
		"crossref": {"filter", "from-pub-date:2026-01-02"},
	} {
		ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 404})
		_, err := papers.Search(ctx, papers.Request{
			Query: `Is GPT-4 NOT "deep nets"? (Gödel's "`, Since: " 2026-01-02", Sites: []string{name}, OpenAlexKey: "secret",
		})
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "secret")
		assert.Equal(t, want[1], site.Sent[0].Form.Get(want[0]))
		assert.Equal(t, name == "openalex", site.Sent[0].Form.Has("api_key"))
	}
}
