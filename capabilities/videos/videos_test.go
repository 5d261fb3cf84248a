package videos_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/videos"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/youtube"
)

var (
	bread = videos.Request{Query: "sourdough"}
	zoo   = videos.GetRequest{URL: "jNQXAC9IVRw"}
)

func firstPage(items string) sitetest.Reply {
	return sitetest.OK(`{"contents":{"twoColumnSearchResultsRenderer":{"primaryContents":{"sectionListRenderer":{"contents":[` +
		`{"itemSectionRenderer":{"contents":[` + items + `]}}]}}}}}`)
}

func TestConformance(t *testing.T) {
	sitetest.Conform(t, youtube.Provider{}.Search, bread, sitetest.New(firstPage(`{"backgroundPromoRenderer":{}}`)), "")
	missing := sitetest.OK(`{"playabilityStatus":{"status":"ERROR"}}`)
	sitetest.Conform(t, youtube.Provider{}.Get, zoo, sitetest.New(missing), bowmark.CodeNotFound)
}

func TestRealSearch(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "youtube/search.json.gz"), sitetest.OK(`{"onResponseReceivedCommands":[
		{"appendContinuationItemsAction":{"continuationItems":[{"itemSectionRenderer":{"contents":[{"messageRenderer":{}}]}}]}}]}`))
	out := sitetest.Wire(ctx, t, videos.Functions()[0], `"test"`, "30")
	assert.JSONEq(t, `[20,["Z8KYabgkMbw","Blind Test TOUT GENRE | 140 extraits",2840,390201,"Blind Test & Chill"],[]]`,
		out.Get("[videos.#,videos.0.[id,title,durationSeconds,views,channel],warnings]").Raw)
	require.Len(t, site.Bodies, 2)
	assert.Equal(t, "SOCS=CAE=", site.Sent[0].Header.Get("Cookie"))
	assert.Contains(t, site.Bodies[0], `"hl":"en"}},"query":"test","params":"EgIQAfABAQ%3D%3D"}`)
	assert.Regexp(t, `}},"continuation":"\S+"}`, site.Bodies[1])
}

func TestRealVideo(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "youtube/player.json"))
	out := sitetest.Wire(ctx, t, videos.Functions()[1], `"GJLlxj_dtq8"`)
	assert.Equal(t, `["Dave2D",316,1856109,9,"zh",[false,true]]`,
		out.Get(`video.[channel,durationSeconds,views,captions.#,captions.0.language,captions.#(language=="en")#.automatic]`).Raw)
}

func TestRealCheckForBots(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "youtube/player-blocked.json"))
	_, err := videos.Get(ctx, zoo)
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
}

func TestSearchRows(t *testing.T) {
	out := sitetest.Wire(sitetest.Samples(t, nil), t, videos.Functions()[0], `"sourdough"`)
	assert.Equal(t, `[[3723,3000000001],[null,null]]`, out.Get("videos.#.[durationSeconds,views]").Raw, "watchers are not views")

	ctx, _ := sitetest.Serve(t, firstPage(`{"showingResultsForRenderer":{"correctedQuery":{"runs":[{"text":"bread"}]}}},
		{"videoRenderer":{"videoId":"a","title":{"simpleText":"New"},"viewCountText":{"simpleText":"No views"}}},{"videoRenderer":{}}`))
	res, err := videos.Search(ctx, bread)
	require.NoError(t, err)
	assert.Equal(t, new(int64(0)), res.Videos[0].Views)
	assert.Equal(t, []string{"youtube caveat", "youtube incomplete"}, sitetest.Codes(res.Warnings))

	ctx, _ = sitetest.Serve(t, firstPage(`{"newKindOfRow":{}}`))
	_, err = videos.Search(ctx, bread)
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
}

func TestRefusalsInTheBody(t *testing.T) {
	const aged = `{"playabilityStatus":{"status":"LOGIN_REQUIRED","reason":"Sign in to confirm your age"}`
	for body, code := range map[string]bowmark.Code{
		aged + `}`: bowmark.CodeUnsupported,
		`{"playabilityStatus":{"status":"OK"},"videoDetails":{"videoId":"another0000","title":"Update the app"}}`: bowmark.CodeSiteChanged,
	} {
		ctx, _ := sitetest.Serve(t, sitetest.OK(body))
		_, err := videos.Get(ctx, zoo)
		assert.Equal(t, code, bowmark.CodeOf(err), body)
	}
	ctx, _ := sitetest.Serve(t, sitetest.OK(aged+`,"videoDetails":{"videoId":"jNQXAC9IVRw","title":"Zoo","lengthSeconds":"0"}}`))
	res, err := videos.Get(ctx, zoo)
	require.NoError(t, err)
	assert.Nil(t, res.Video.DurationSeconds)
	assert.Contains(t, res.Warnings[0].Message, "your age")
}

func TestLinks(t *testing.T) {
	for link, ok := range map[string]bool{
		"https://m.youtube.com/watch?app=desktop&v=jNQXAC9IVRw&t=4s": true, "youtu.be/jNQXAC9IVRw?si=a": true,
		"https://www.youtube.com/shorts/jNQXAC9IVRw": true, "https://www.youtube-nocookie.com/embed/jNQXAC9IVRw": true,
		"https://www.youtube.com/@channel123": false, "https://www.youtube.com/playlist?list=PL1": false, "": false,
		"https://www.youtube.com/embed/videoseries?list=PL1": false, "https://example.com/watch?v=jNQXAC9IVRw": false,
	} {
		_, err := videos.Get(sitetest.Samples(t, nil), videos.GetRequest{URL: link})
		assert.Equal(t, map[bool]bowmark.Code{false: bowmark.CodeBadArgument}[ok], bowmark.CodeOf(err), link)
	}
}

func FuzzSearch(f *testing.F) { sitetest.Fuzz(f, videos.Search, bread, "youtube/search.json") }
