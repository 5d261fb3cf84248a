package papers_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/arxiv"
	"github.com/bowmark/bowmark/providers/crossref"
	"github.com/bowmark/bowmark/providers/openalex"
	"github.com/bowmark/bowmark/providers/rows/paper"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

var (
	attention = paper.Query{Query: "attention"}
	review    = paper.Ref{ID: "10.1038/nature14539"}
	preprint  = paper.Ref{ID: "1706.03762"}
)

func TestConformance(t *testing.T) {
	none := func(body string) *sitetest.Site { return sitetest.New(sitetest.OK(body)) }
	const emptyFeed = `<feed><totalResults>0</totalResults></feed>`
	missing := sitetest.New(sitetest.Reply{Status: 404})
	sitetest.Conform(t, arxiv.Provider{}.Search, attention, none(emptyFeed), "")
	sitetest.Conform(t, arxiv.Provider{}.Get, preprint, none(emptyFeed), bowmark.CodeNotFound)
	sitetest.Conform(t, crossref.Provider{}.Search, attention, none(`{"message":{"total-results":0,"items":[]}}`), "")
	sitetest.Conform(t, crossref.Provider{}.Get, review, missing, bowmark.CodeNotFound)
	sitetest.Conform(t, openalex.Provider{}.Search, attention, none(`{"meta":{"count":0},"results":[]}`), "")
	sitetest.Conform(t, openalex.Provider{}.Get, review, missing, bowmark.CodeNotFound)
}

func TestRealAnswers(t *testing.T) {
	for _, c := range []struct {
		file            string
		fn              bowmark.Function
		arg, path, want string
	}{
		{"arxiv/search.xml", arxiv.Provider{}.Functions()[0], `"testing"`, "[total,papers.#,papers.0.id,papers.0.title,warnings]",
			`[214881,10,"2202.12139v1","Testing Deep Learning Models: A First Comparative Study of Multiple Testing Techniques",[]]`},
		{"arxiv/empty.xml", arxiv.Provider{}.Functions()[0], `"testing"`, "[total,papers]", `[0,[]]`},
		{"crossref/search.json", crossref.Provider{}.Functions()[0], `"ecology"`, "[total,papers.#,papers.0.[doi,title,type,authors]]",
			`[586628,2,["10.1093/obo/9780199830060-0238","Communicating Ecology","reference-entry",[]]]`},
		{"crossref/work.json", crossref.Provider{}.Functions()[1], `"10.1371/journal.pone.0033693"`,
			"paper.[doi,type,authors.#,authors.0,citations,references,volume,pages]",
			`["10.1371/journal.pone.0033693","journal-article",6,"Shankar Sadasivan",72,70,"7","e33693"]`},
		{"openalex/search.json", openalex.Provider{}.Functions()[0], `"attention"`,
			"[total,papers.#,papers.0.[id,title,year,citations],papers.#(abstract!=~null)#|#]",
			`[4013744,3,["W3146366485","A review on the attention mechanism of deep learning",2021,3087],1]`},
		{"openalex/work.json", openalex.Provider{}.Functions()[1], `"10.1371/journal.pone.0000030"`,
			"paper.[id,title,authors.#,citations,openAccess,pages]", `["W1982728624","Triose Phosphate Isomerase Deficiency Is Caused by Altered ` +
				`Dimerization–Not Catalytic Inactivity–of the Mutant Enzymes",5,85,"gold","e30"]`},
	} {
		ctx, _ := sitetest.Serve(t, sitetest.Real(t, c.file))
		assert.Equal(t, c.want, sitetest.Wire(ctx, t, c.fn, c.arg).Get(c.path).Raw, c.file)
	}
}

func TestRealErrors(t *testing.T) {
	for _, status := range []int{200, 400} {
		ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: status, Body: sitetest.Real(t, "arxiv/error.xml").Body})
		_, err := arxiv.Provider{}.Get(ctx, preprint)
		assert.ErrorContains(t, err, "bad_argument: id: the site refused it: incorrect id format for abc")
	}
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 404, Body: sitetest.Real(t, "crossref/not-found.txt").Body})
	_, err := crossref.Provider{}.Get(ctx, review)
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
}

func TestArxivEntries(t *testing.T) {
	res, err := arxiv.Provider{}.Get(sitetest.Samples(t, nil), preprint)
	require.NoError(t, err)
	assert.Equal(t, "A sample abstract, for $a<b$ and $c>d$.", *res.Paper.Abstract)

	ctx, _ := sitetest.Serve(t, sitetest.OK(`<feed><totalResults>9</totalResults></feed>`), sitetest.OK(`<feed><totalResults>9</totalResults>
		<entry><id>http://arxiv.org/abs/astro-ph/0601001v2</id><title>Old</title><doi>10.1086/A 10.1086/B</doi></entry></feed>`))
	out := sitetest.Wire(ctx, t, arxiv.Provider{}.Functions()[0], `"stars"`)
	assert.Equal(t, `[["astro-ph/0601001","10.1086/a"]]`, out.Get("papers.#.[arxivId,doi]").Raw, "an empty page is asked again")
}

func TestCrossrefWorks(t *testing.T) {
	out := sitetest.Wire(sitetest.Samples(t, nil), t, crossref.Provider{}.Functions()[1], `"10.1038/nature14539"`)
	assert.Equal(t, `[["First Author","Sample Consortium"],"A sample of H2O. More.","2015-05-27"]`,
		out.Get("paper.[authors,abstract,published]").Raw)

	ctx, _ := sitetest.Serve(t, sitetest.OK(`{"message":{"total-results":2,"items":[{"DOI":"10.1000/a","issued":{"date-parts":[[null]]}},
		{"DOI":"10.1000/b","title":["On <i>Mus</i>"],"subtitle":["a note"],
		"issued":{"date-parts":[[2001,5]]},"updated-by":[{"type":"retraction"}]}]}}`))
	out = sitetest.Wire(ctx, t, crossref.Provider{}.Functions()[0], `"mice"`)
	assert.Equal(t, `[["",null,null,null],["On Mus: a note",2001,null,true]]`, out.Get("papers.#.[title,year,published,retracted]").Raw)
	assert.Contains(t, out.Get("warnings.0").String(), "retracted")
}

func TestCrossrefIsToldTheContact(t *testing.T) {
	site := sitetest.New(sitetest.Reply{Status: 404})
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: site, NoWait: true, Contact: "me@example.com"}})
	require.NoError(t, err)
	defer client.Close()
	_, err = crossref.Provider{}.Get(client.Bind(t.Context()), review)
	require.Error(t, err)
	assert.Contains(t, site.Sent[0].UserAgent(), "mailto:me@example.com")
}

func TestOpenAlexWorks(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK(`{"id":"https://openalex.org/W1","doi":null,"title":null,"is_retracted":true,
		"primary_location":{"source":null},"authorships":[{"author":null}],"abstract_inverted_index":{"end":[9000000000],"to":[0,2],"be":[1]}}`),
		sitetest.Reply{Status: 429})
	out := sitetest.Wire(ctx, t, openalex.Provider{}.Functions()[1], `"W1"`)
	assert.Equal(t, `["https://openalex.org/W1",null,"to be to end",true]`, out.Get("paper.[url,doi,abstract,retracted]").Raw)
	assert.Contains(t, out.Get("warnings.0").String(), "retracted")

	_, err := openalex.Provider{}.Search(ctx, attention)
	assert.Equal(t, 12*time.Hour, fault.From(err).RetryAfter)
	assert.Len(t, site.Sent, 2, "a spent allowance is not asked again")
}

func FuzzArxiv(f *testing.F) { sitetest.Fuzz(f, arxiv.Provider{}.Get, preprint, "arxiv/feed.xml") }
func FuzzCrossref(f *testing.F) {
	sitetest.Fuzz(f, crossref.Provider{}.Get, review, "crossref/work.json")
}
func FuzzOpenAlex(f *testing.F) {
	sitetest.Fuzz(f, openalex.Provider{}.Get, review, "openalex/work.json")
}
