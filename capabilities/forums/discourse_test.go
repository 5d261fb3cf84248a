package forums_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/forums"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/discourse"
)

type replies = map[string]sitetest.Reply

var (
	search, thread = forums.Functions()[0], forums.Functions()[1]

	backups = forums.Request{Query: "backup", Forum: "meta.discourse.org"}
	topic   = forums.ThreadRequest{URL: "https://meta.discourse.org/t/22706"}
)

func TestDiscourseConformance(t *testing.T) {
	sitetest.Conform(t, discourse.Provider{}.Search, backups, sitetest.New(sitetest.OK(`{"grouped_search_result":{"error":null}}`)), "")
	sitetest.Conform(t, discourse.Provider{}.Thread, topic, sitetest.New(sitetest.Reply{Status: 404}), bowmark.CodeNotFound)
}

func TestRealDiscourseSearch(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "discourse/search.json"))
	out := sitetest.Wire(ctx, t, search, `"any"`, `{"forum":"community.n8n.io"}`)
	assert.Equal(t, `[2,["69301",9,3],[]]`, out.Get("[topics.#,topics.0.[id,score,replies],warnings]").Raw)
	assert.Regexp(t, `^\["[\w-]+"`, out.Get("topics.#.tags|@flatten").Raw)
}

func TestRealDiscourseTopic(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "discourse/topic.json"))
	out := sitetest.Wire(ctx, t, thread, `"https://community.n8n.io/t/206218"`)
	assert.Equal(t, `["206218",3,[]]`, out.Get("[topic.id,posts.#,warnings]").Raw)
}

func TestPostsAreJoinedToTheirTopics(t *testing.T) {
	out := sitetest.Wire(sitetest.Samples(t, nil), t, search, `"backup"`, `{"forum":"meta.discourse.org"}`)
	assert.JSONEq(t, `[["Sample backup & restore","https://meta.discourse.org/t/sample-backup-restore/22706/4",2,["backups"],true],
		["Sample question on backups","https://meta.discourse.org/t/sample-question-on-backups/500/1",0,["old-style"],null]]`,
		out.Get("topics.#.[title,url,replies,tags,solved]").Raw)
}

func TestDiscourseSearchPages(t *testing.T) {
	page := func(id int, more bool) sitetest.Reply {
		return sitetest.OK(fmt.Sprintf(`{"posts":[{"topic_id":%d}],"topics":[{"id":%[1]d,"title":"T"}],`+
			`"grouped_search_result":{"more_full_page_results":%t}}`, id, more))
	}
	ctx, site := sitetest.Serve(t, page(1, true), page(2, false))
	res, err := forums.Search(ctx, forums.Request{Query: "a&b", Forum: "https://example.com/forum/c/help/5"})
	require.NoError(t, err)
	assert.Len(t, res.Topics, 2)
	assert.Equal(t, "https://example.com/forum/search.json?page=2&q=a%26b", site.Sent[1].URL.String())
}

func TestDiscourseRefusals(t *testing.T) {
	for code, reply := range map[bowmark.Code]sitetest.Reply{
		bowmark.CodeRateLimited: sitetest.OK(`{"posts":[],"grouped_search_result":{"error":"You have performed this action too many times"}}`),
		bowmark.CodeBadArgument: {Status: 400, Body: `{"errors":["You supplied invalid parameters to the request: q"]}`},
		bowmark.CodeBlocked:     {Status: 403, Body: `{"errors":["You need to be logged in to do that."],"error_type":"not_logged_in"}`},
		bowmark.CodeNotFound:    {Status: 404},
	} {
		ctx, site := sitetest.Serve(t, reply)
		_, err := forums.Search(ctx, backups)
		assert.Equal(t, code, bowmark.CodeOf(err))
		assert.Len(t, site.Sent, 1, code)
	}
	ctx, site := sitetest.Serve(t, sitetest.OK(`{}`))
	_, err := forums.Search(ctx, forums.Request{Query: "tea", Forum: "localhost:3000"})
	assert.Equal(t, bowmark.CodeForbiddenAddress, bowmark.CodeOf(err))
	assert.Empty(t, site.Sent)
}

func TestCutThreadWarns(t *testing.T) {
	res, err := forums.Thread(sitetest.Samples(t, nil), forums.ThreadRequest{URL: topic.URL, Limit: 2})
	require.NoError(t, err)
	assert.Contains(t, res.Warnings[0].Message, "first 2 of 3 posts")

	res, err = forums.Thread(sitetest.Samples(t, replies{"meta.discourse.org/t/22706/posts": sitetest.Down()}), topic)
	require.NoError(t, err)
	assert.Len(t, res.Posts, 2)
	assert.Contains(t, res.Warnings[0].Message, "the next page failed")
}

func TestThreadLinks(t *testing.T) {
	for link, want := range map[string]string{
		"example.com/t/12/3":                         "https://example.com/t/12.json",
		"https://example.com/t/2027-plans/12/3?u=me": "https://example.com/t/12.json",
		"https://example.com/community/t/-/12.json":  "https://example.com/community/t/12.json",
		"https://example.com/c/help/12":              "",
		"https://stackoverflow.com/users/1":          "",

		"https://math.stackexchange.com/questions/7/slug#8": "https://api.stackexchange.com/2.3/questions/7?filter=withbody&site=math",
		"https://ru.stackoverflow.com/a/8/1":                "https://api.stackexchange.com/2.3/answers/8?filter=withbody&site=ru.stackoverflow",
	} {
		ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 404})
		_, err := forums.Thread(ctx, forums.ThreadRequest{URL: link})
		if want == "" {
			assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), link)
		} else if assert.NotEmpty(t, site.Sent, link) {
			assert.Equal(t, want, site.Sent[0].URL.String())
		}
	}
}

func FuzzDiscourse(f *testing.F) { sitetest.Fuzz(f, forums.Thread, topic, "discourse/topic.json") }
