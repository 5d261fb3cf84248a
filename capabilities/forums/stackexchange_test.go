package forums_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/forums"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/stackexchange"
	"github.com/bowmark/bowmark/reach/fault"
)

var (
	yield    = forums.Request{Query: "python yield"}
	question = forums.ThreadRequest{URL: "https://stackoverflow.com/q/231767"}
)

func TestStackExchangeConformance(t *testing.T) {
	none := sitetest.New(sitetest.OK(`{"items":[],"has_more":false}`))
	sitetest.Conform(t, stackexchange.Provider{}.Search, yield, none, "")
	sitetest.Conform(t, stackexchange.Provider{}.Thread, question, none, bowmark.CodeNotFound)
}

func TestRealQuestions(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "stackexchange/search.json"))
	out := sitetest.Wire(ctx, t, search, `"yield"`, `{"limit":1}`)
	assert.Equal(t, `[["231767",13135,true,"https://stackoverflow.com/a/231855"]]`, out.Get("topics.#.[id,score,solved,acceptedUrl]").Raw)
	assert.Contains(t, out.Get("topics.0.title").Str, `"yield"`)
}

func TestRealAnswers(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "stackexchange/search.json"), sitetest.Real(t, "stackexchange/answers.json"))
	out := sitetest.Wire(ctx, t, thread, `"https://stackoverflow.com/q/231767"`)
	assert.Equal(t, `["231855",true,18318,"https://stackoverflow.com/a/231855",null]`, out.Get("posts.1.[id,accepted,score,url,author]").Raw)
	assert.NotEmpty(t, out.Get("posts.1.body").Str)
}

func TestAnswerKeepsItsCodeAndCredit(t *testing.T) {
	ctx := sitetest.Samples(t, replies{"api.stackexchange.com/2.3/answers/231855": sitetest.OK(`{"items":[{"question_id":231767}]}`)})
	out := sitetest.Wire(ctx, t, thread, `"https://stackoverflow.com/a/231855"`)
	assert.Equal(t, "It makes a generator:\n\n```\ndef one():\n    yield 1 < 2\n```", out.Get("posts.1.body").Str)
	assert.Equal(t, `[["user1","CC BY-SA 4.0"],["user2","CC BY-SA 4.0"]]`, out.Get("posts.#.[author,license]").Raw)
	assert.Empty(t, out.Get("warnings").Array())
}

func TestBackoffIsKept(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK(`{"items":[{"question_id":1,"title":"T","link":"L","is_answered":true}],
		"backoff":600,"quota_max":300,"quota_remaining":2}`))
	res, err := forums.Search(ctx, forums.Request{Query: "tea", Forum: "superuser", StackExchangeKey: "secret"})
	require.NoError(t, err)
	assert.Equal(t, new(false), res.Topics[0].Solved, "answered is not accepted")
	assert.Contains(t, res.Warnings[0].Message, "only 2 of the day's 300")
	assert.Equal(t, []string{"superuser", "secret"}, []string{site.Sent[0].Form.Get("site"), site.Sent[0].Form.Get("key")})

	_, err = forums.Search(ctx, yield)
	assert.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err))
	assert.Len(t, site.Sent, 1)
}

func TestErrorsComeAs400(t *testing.T) {
	ctx, site := sitetest.Serve(t,
		sitetest.Reply{Status: 400, Body: `{"error_id":400,"error_name":"bad_parameter","error_message":"No site found for name tea"}`},
		sitetest.Reply{Status: 400, Body: `{"error_id":502,"error_name":"throttle_violation",` +
			`"error_message":"too many requests from this IP, more requests available in 7200 seconds"}`})
	_, err := forums.Search(ctx, forums.Request{Query: "tea", Forum: "tea"})
	assert.Equal(t, "forum", fault.From(err).Field)
	_, err = forums.Search(ctx, yield)
	assert.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err))
	assert.Equal(t, 2*time.Hour, fault.From(err).RetryAfter)
	assert.Len(t, site.Sent, 2)
}

func FuzzStackExchange(f *testing.F) {
	sitetest.Fuzz(f, forums.Thread, question, "stackexchange/question.json")
}
