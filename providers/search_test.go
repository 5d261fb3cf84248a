package providers_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/bing"
	"github.com/bowmark/bowmark/providers/bingnews"
	"github.com/bowmark/bowmark/providers/brave"
	"github.com/bowmark/bowmark/providers/duckduckgo"
	"github.com/bowmark/bowmark/providers/googlenews"
	"github.com/bowmark/bowmark/providers/hackernews"
	"github.com/bowmark/bowmark/providers/rows/hit"
	"github.com/bowmark/bowmark/providers/searxng"
	"github.com/bowmark/bowmark/providers/wikipedia"
)

var (
	bingFind    = providers.Bing.Search
	bingExample = bing.Request{Query: "golang context"}
)

func TestBingConformance(t *testing.T) {
	sitetest.Conform(t, bingFind, bingExample,
		sitetest.New(sitetest.OK(`<html><ol id="b_results"><li class="b_no">There are no results</li></ol></html>`)), "")
}

func FuzzBingSearch(f *testing.F) {
	sitetest.Fuzz(f, bingFind, bingExample, "bing/results.html", "bing/results.xml")
}

func TestBingRealPage(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "bing/results.html"))
	res, err := bingFind(ctx, bing.Request{Query: "javascript tutorial", Limit: 20, Within: hit.Day})
	require.NoError(t, err)
	require.Len(t, res.Results, 10)
	assert.Equal(t, "JavaScript Tutorial - W3Schools", res.Results[0].Title)
	assert.Equal(t, "https://www.w3schools.com/Js/", res.Results[0].URL)
	assert.Equal(t, "Tutorial: Learn JavaScript - W3Schools.com", res.Results[9].Title)
	assert.Equal(t, "https://support.w3schools.com/hc/en-gb/articles/4410407881489-Tutorial-Learn-JavaScript", res.Results[9].URL)
	assert.Equal(t, []string{"bing not_applied", "bing not_applied"}, sitetest.Codes(res.Warnings))
	assert.Equal(t, "en-US", site.Sent[0].Form.Get("mkt"))
}

func TestBingRealFeedStandsIn(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK(`<html><ol id="b_results"></ol></html>`), sitetest.Real(t, "bing/rss-results.xml"))
	res, err := bingFind(ctx, bing.Request{Query: "ADNOC"})
	require.NoError(t, err)
	assert.Equal(t, "rss", site.Sent[1].Form.Get("format"))
	require.Len(t, res.Results, 10)
	assert.Equal(t, "Maximum Energy Minimum Emissions - ADNOC", res.Results[0].Title)
	assert.Equal(t, "https://www.adnoc.ae/", res.Results[0].URL)
	assert.Nil(t, res.Results[0].Published)
}

func TestBingRealFailures(t *testing.T) {
	for file, want := range map[string]string{"bing/challenge.html": "bot wall", "bing/rss-unrelated.xml": "unrelated"} {
		ctx, _ := sitetest.Serve(t, sitetest.Real(t, file))
		_, err := bingFind(ctx, bing.Request{Query: "安装 nginx debian 12"})
		assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err), file)
		assert.ErrorContains(t, err, want)
	}
}

func TestBingOneWordOfTheQueryIsWarnedOf(t *testing.T) {
	res, err := bingFind(sitetest.Samples(t, nil), bing.Request{Query: "golang context postgres sharding replica"})
	require.NoError(t, err)
	require.Len(t, res.Results, 2, "the advert is dropped")
	assert.True(t, strings.HasPrefix(*res.Results[0].Snippet, "The context"))
	assert.Equal(t, []string{"bing caveat"}, sitetest.Codes(res.Warnings))
}

var (
	braveFind    = providers.Brave.Search
	braveExample = brave.Request{Query: "golang context"}
)

func TestBraveConformance(t *testing.T) { sitetest.Conform(t, braveFind, braveExample, nil, "") }

func FuzzBraveSearch(f *testing.F) { sitetest.Fuzz(f, braveFind, braveExample, "brave/results.html") }

func TestBraveRealPage(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "brave/results.html"))
	res, err := braveFind(ctx, brave.Request{Query: "javascript tutorial", Limit: 30, Within: hit.Year})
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

func TestBraveAdvertsSitelinksAndDates(t *testing.T) {
	res, err := braveFind(sitetest.Samples(t, nil), braveExample)
	require.NoError(t, err)
	require.Len(t, res.Results, 2)
	assert.Equal(t, "Five small programs that cancel their work.", *res.Results[1].Snippet)
	assert.EqualValues(t, "2026-12-13", bowmark.DateOf(*res.Results[1].Published))
}

var (
	duckduckgoFind    = providers.DuckDuckGo.Search
	duckduckgoExample = duckduckgo.Request{Query: "golang context"}
)

func TestDuckDuckGoConformance(t *testing.T) {
	sitetest.Conform(t, duckduckgoFind, duckduckgoExample, sitetest.New(sitetest.OK(
		`<html><div id="links"><div class="result web-result result--no-result"><span class="no-results">No results.</span></div>`+
			`</div></html>`)), "")
}

func FuzzDuckDuckGoSearch(f *testing.F) {
	sitetest.Fuzz(f, duckduckgoFind, duckduckgoExample, "duckduckgo/results.html")
}

func TestDuckDuckGoRealPageAndPaging(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "duckduckgo/html-results.html"), sitetest.Reply{Status: 202})
	res, err := duckduckgoFind(ctx, duckduckgo.Request{Query: "golang programming language", Limit: 20})
	require.NoError(t, err)
	require.Len(t, res.Results, 10)
	assert.Equal(t, "The Go Programming Language", res.Results[0].Title)
	assert.Equal(t, "https://go.dev/", res.Results[0].URL)
	assert.Contains(t, *res.Results[0].Snippet, "open source programming language")
	assert.Equal(t, "https://www.codecademy.com/resources/blog/what-is-go", res.Results[9].URL)
	assert.Equal(t, []string{"duckduckgo incomplete"}, sitetest.Codes(res.Warnings))

	next := site.Sent[1].PostForm
	assert.Equal(t, []string{"10", "11", "4-REDACTED"}, []string{next.Get("s"), next.Get("dc"), next.Get("vqd")})
	assert.False(t, next.Has("b"))
	assert.Equal(t, site.Sent[0].UserAgent(), site.Sent[1].UserAgent())
}

func TestDuckDuckGoRealLitePageStandsIn(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK("<html>A new look</html>"), sitetest.Real(t, "duckduckgo/lite-results.html"))
	res, err := duckduckgoFind(ctx, duckduckgo.Request{Query: "godot 4.5 release date", Limit: 3})
	require.NoError(t, err)
	assert.Equal(t, "lite.duckduckgo.com", site.Sent[1].URL.Host)
	require.Len(t, res.Results, 3)
	assert.Equal(t, "https://godotengine.org/releases/4.5/", res.Results[0].URL)
	assert.Nil(t, res.Results[0].Published)
	assert.NotNil(t, res.Results[1].Published)
	assert.NotNil(t, res.Results[2].Published)
	assert.Equal(t, "https://www.linuxcompatible.org/story/released-9a/", res.Results[2].URL)
}

func TestDuckDuckGoRealChallenge(t *testing.T) {
	for _, status := range []int{200, 202, 403} {
		ctx, site := sitetest.Serve(t, sitetest.Reply{Status: status, Body: sitetest.Real(t, "duckduckgo/html-anomaly.html").Body})
		_, err := duckduckgoFind(ctx, duckduckgoExample)
		assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err), status)
		assert.Len(t, site.Sent, 1)
	}
}

func TestDuckDuckGoRequest(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 202})
	_, err := duckduckgoFind(ctx, duckduckgo.Request{Query: "!important css", Market: "en-gb", Within: hit.Week})
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	assert.Equal(t, url.Values{"q": {`"!important" css`}, "b": {""}, "kl": {"uk-en"}, "df": {"w"}}, site.Sent[0].PostForm)

	_, err = duckduckgoFind(ctx, duckduckgo.Request{Query: strings.Repeat("é", 500)})
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestDuckDuckGoNoLaterPageWithoutVQD(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK(`<html><div class="web-result"><a class="result__a" href="https://go.dev/">Golang</a></div>
		<div class="nav-link"><form><input type="hidden" name="s" value="10"></form></div></html>`))
	_, err := duckduckgoFind(ctx, duckduckgoExample)
	require.NoError(t, err)
	assert.Len(t, site.Sent, 1)
}

var (
	searxngFind    = providers.SearXNG.Search
	searxngExample = searxng.Request{Request: hit.Request{Query: "golang context"}, Instance: "https://searx.example.org"}
)

func TestSearXNGConformance(t *testing.T) {
	sitetest.Conform(t, searxngFind, searxngExample, sitetest.New(sitetest.OK(`{"results":[],"unresponsive_engines":[]}`)), "")
}

func TestSearXNGRealAnswer(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "searxng/search.json"))
	res, err := searxngFind(ctx, searxng.Request{Request: hit.Request{Query: "python", Limit: 50}, Instance: "example.org/searx/"})
	require.NoError(t, err)
	require.Len(t, res.Results, 30)
	assert.Equal(t, "Welcome to Python.org", res.Results[0].Title)
	assert.Equal(t, "https://www.python.org/", res.Results[0].URL)
	assert.Equal(t, 116000000, *res.Total)
	assert.Equal(t, "/searx/search", site.Sent[0].URL.Path)
	assert.Equal(t, "2", site.Sent[1].Form.Get("pageno"))
}

func TestSearXNGRealChallenge(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "searxng/public-instance-challenge.html"))
	_, err := searxngFind(ctx, searxngExample)
	assert.ErrorContains(t, err, "bot wall")
}

func TestSearXNGFailures(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 403})
	_, err := searxngFind(ctx, searxngExample)
	assert.ErrorContains(t, err, "search.formats")

	ctx, _ = sitetest.Serve(t, sitetest.OK(`{"results":[],"unresponsive_engines":[["brave","timeout"]]}`))
	_, err = searxngFind(ctx, searxngExample)
	assert.ErrorContains(t, err, "brave: timeout")

	_, err = searxngFind(ctx, searxng.Request{Request: searxngExample.Request})
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), "there is no default instance")
}

func TestSearXNGFailedEnginesAreWarnings(t *testing.T) {
	ctx, _ := sitetest.Serve(t,
		sitetest.OK(`{"results":[{"url":"https://go.dev/","title":"Go"}],"unresponsive_engines":[["brave","timeout"]]}`))
	res, err := searxngFind(ctx, searxngExample)
	require.NoError(t, err)
	assert.Equal(t, []string{"searxng incomplete"}, sitetest.Codes(res.Warnings))
}

var wikipediaFind = providers.Wikipedia.Search

func TestWikipediaConformance(t *testing.T) {
	sitetest.Conform(t, wikipediaFind, wikipedia.Request{Query: "golang context"}, sitetest.New(sitetest.OK(`{"query":{"search":[]}}`)), "")
}

func TestWikipediaRealPages(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "wikipedia/search.json"))
	res, err := wikipediaFind(ctx, wikipedia.Request{Query: "Python programming"})
	require.NoError(t, err)
	require.Len(t, res.Results, 10)
	first := res.Results[0]
	assert.Equal(t, []string{"23862", "Python (programming language)", "https://en.wikipedia.org/wiki/Python_(programming_language)"},
		[]string{first.ID, first.Title, first.URL})
	assert.True(t, strings.HasPrefix(*first.Snippet, "Python is a high-level"))
	assert.Equal(t, 6045, *res.Total)

	ctx, site := sitetest.Serve(t, sitetest.Real(t, "wikipedia/search.json"), sitetest.Real(t, "wikipedia/search-last-page.json"))
	res, err = wikipediaFind(ctx, wikipedia.Request{Query: "Python programming", Limit: 50})
	require.NoError(t, err)
	require.Len(t, site.Sent, 2)
	assert.Equal(t, []string{"10", "-||"}, []string{site.Sent[1].Form.Get("sroffset"), site.Sent[1].Form.Get("continue")})
	assert.Equal(t, "12383858", res.Results[len(res.Results)-1].ID)
	assert.Contains(t, site.Sent[0].UserAgent(), "bowmark/1 (+http")
}

func TestWikipediaRealErrorSentAs200(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "wikipedia/error.json"))
	_, err := wikipediaFind(ctx, wikipedia.Request{Query: "Python programming"})
	assert.ErrorContains(t, err, "search-title-disabled")
}

func TestWikipediaTitleIsEscaped(t *testing.T) {
	ctx, _ := sitetest.Serve(t,
		sitetest.OK(`{"query":{"searchinfo":{"suggestion":"wer"},"search":[{"title":"Wer? 100% AC/DC","pageid":1,"snippet":"&lt;b&gt;"}]}}`))
	res, err := wikipediaFind(ctx, wikipedia.Request{Query: "wre", Market: "de-DE"})
	require.NoError(t, err)
	assert.Equal(t, "https://de.wikipedia.org/wiki/Wer%3F_100%25_AC/DC", res.Results[0].URL)
	assert.Equal(t, "<b>", *res.Results[0].Snippet)
	assert.Equal(t, "wer", res.Suggestion)
}

var (
	bingnewsFind    = providers.BingNews.Search
	bingnewsExample = bingnews.Request{Query: "solar power"}
)

func TestBingNewsConformance(t *testing.T) {
	sitetest.Conform(t, bingnewsFind, bingnewsExample, sitetest.New(sitetest.OK(`<rss><channel><title>None</title></channel></rss>`)), "")
}

func FuzzBingNewsSearch(f *testing.F) {
	sitetest.Fuzz(f, bingnewsFind, bingnewsExample, "bing_news/search.xml")
}

func TestBingNewsRealFeed(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "bing-news/search.xml"))
	res, err := bingnewsFind(ctx, bingnews.Request{Query: "CSR skill development India"})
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

func TestBingNewsRealDirectLinks(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "bing-news/direct-links.xml"))
	res, err := bingnewsFind(ctx, bingnews.Request{Query: "ADNOC"})
	require.NoError(t, err)
	require.Len(t, res.Results, 2)
	assert.Equal(t, "https://www.ft.com/content/d784a372-1582-4734-a97b-577174e41447?sharetype=gift", res.Results[0].URL)
	assert.Equal(t, "The Financial Times", *res.Results[0].Publisher)
	assert.Contains(t, res.Results[1].URL, "https://gulfbusiness.com/adnoc-deals")
}

func TestBingNewsRepeatsAndOldStories(t *testing.T) {
	for within, want := range map[hit.Period]int{"": 2, hit.Week: 1} {
		res, err := bingnewsFind(sitetest.Samples(t, nil), bingnews.Request{Query: "solar power", Within: within})
		require.NoError(t, err)
		assert.Len(t, res.Results, want)
	}
}

var (
	googlenewsFind    = providers.GoogleNews.Search
	googlenewsExample = googlenews.Request{Query: "solar power"}
)

func TestGoogleNewsConformance(t *testing.T) {
	sitetest.Conform(t, googlenewsFind, googlenewsExample, sitetest.New(sitetest.OK(`<rss><channel><title>None</title></channel></rss>`)), "")
}

func FuzzGoogleNewsSearch(f *testing.F) {
	sitetest.Fuzz(f, googlenewsFind, googlenewsExample, "google_news/search.xml")
}

func TestGoogleNewsRealFeed(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "google-news/search.xml"))
	res, err := googlenewsFind(ctx, googlenews.Request{Query: `"Bears Ears" monument`, Limit: 100})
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

func TestGoogleNewsDashesInTitleAndPublisher(t *testing.T) {
	res, err := googlenewsFind(sitetest.Samples(t, nil), googlenews.Request{Query: "solar power", Within: hit.Day})
	require.NoError(t, err)
	assert.Equal(t, "Solar power - at last - passes coal", res.Results[0].Title)
	assert.Equal(t, "https://courier.example", res.Results[0].PublisherURL)
}

var (
	hackernewsFind    = providers.HackerNews.Search
	hackernewsExample = hackernews.Request{Request: hit.Request{Query: "solar power"}}
)

func TestHackerNewsConformance(t *testing.T) {
	sitetest.Conform(t, hackernewsFind, hackernewsExample, sitetest.New(sitetest.OK(`{"hits":[],"nbHits":0}`)), "")
}

func TestHackerNewsRealAnswer(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "hackernews/search.json"))
	res, err := hackernewsFind(ctx, hackernewsExample)
	require.NoError(t, err)
	require.Len(t, res.Results, 4)
	first := res.Results[0]
	assert.Equal(t, "Stephen Hawking has died", first.Title)
	assert.Equal(t, "16582136", first.ID)
	assert.Equal(t, []int{6015, 436}, []int{*first.Points, *first.Comments})
}

func TestHackerNewsTextPost(t *testing.T) {
	res, err := hackernewsFind(sitetest.Samples(t, nil), hackernewsExample)
	require.NoError(t, err)
	post := res.Results[1]
	assert.Equal(t, "https://news.ycombinator.com/item?id=1002", post.URL)
	assert.Equal(t, "My roof faces north & is small.", *post.Snippet)
	assert.Nil(t, post.Points)
}

func TestHackerNewsPointsAreFilteredHere(t *testing.T) {
	ctx, site := sitetest.Serve(t,
		sitetest.OK(`{"nbPages":2,"hits":[{"objectID":"1","title":"Low","points":3}]}`),
		sitetest.OK(`{"nbPages":2,"hits":[{"objectID":"2","title":"High","points":300}]}`))
	res, err := hackernewsFind(ctx, hackernews.Request{Request: hit.Request{Query: "go", Within: hit.Day}, MinPoints: 100, Newest: true})
	require.NoError(t, err)
	require.Len(t, res.Results, 1)
	assert.Equal(t, "High", res.Results[0].Title)
	assert.Equal(t, "/api/v1/search_by_date", site.Sent[1].URL.Path)
	assert.Regexp(t, `^created_at_i>\d+$`, site.Sent[1].Form.Get("numericFilters"))
}
