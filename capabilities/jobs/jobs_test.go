package jobs_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/jobs"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/internal/recording/vcr"
)

type replies = map[string]sitetest.Reply

func TestFindingTheBoard(t *testing.T) {
	page := sitetest.OK
	for _, c := range []struct {
		req     jobs.Request
		instead replies
		want    string
	}{
		{jobs.Request{URL: "https://job-boards.greenhouse.io/stripe/jobs/1"}, nil, "greenhouse url [] []"},
		{jobs.Request{URL: "jobs.lever.co/matchgroup"}, nil, "lever url [] []"},
		{jobs.Request{URL: "acme.example"}, replies{
			"acme.example": page(`<script src="https://boards.greenhouse.io/embed/job_board/js?b=1&amp;for=stripe"></script>`),
		}, "greenhouse page [https://acme.example] []"},
		{jobs.Request{URL: "acme.example"}, replies{
			"acme.example":      page(`<a href="https://social.example/jobs">Jobs</a><a href="/about">About</a><a href="/work#top">Careers</a>`),
			"acme.example/work": page(`<script>{"board":"https:\/\/jobs.ashbyhq.com\/ramp"}</script>`),
		}, "ashby page [https://acme.example https://acme.example/work] []"},
		{jobs.Request{URL: "acme.example/jobs"}, replies{
			"acme.example":  {Status: 302, Header: http.Header{"Location": {"https://jobs.lever.co/matchgroup"}}},
			"jobs.lever.co": page("<html>Jobs</html>"),
		}, "lever page [https://acme.example/jobs] []"},
		{jobs.Request{Company: "Match Group, Inc."}, nil, "lever name [] []"},
		{jobs.Request{URL: "www.stripe.com"}, replies{"www.stripe.com": {Status: 403}}, "greenhouse name [https://www.stripe.com] [blocked]"},
		{jobs.Request{URL: "ramp.example"}, replies{"ramp.example": page("<p>Hello</p>")}, "ashby name [https://ramp.example] [caveat]"},
		{jobs.Request{Company: "Stripe"}, replies{"api.lever.co": sitetest.Down()}, "greenhouse name [] [lever unreachable]"},
		{jobs.Request{Company: "Stripe"}, replies{"api.ashbyhq.com": sitetest.Down()}, "greenhouse name [] [ashby unreachable]"},
		{jobs.Request{Company: "Ramp"}, replies{"boards-api": sitetest.Down()}, "ashby name [] [greenhouse unreachable]"},
	} {
		res, err := jobs.AtCompany(sitetest.Samples(t, c.instead), c.req)
		require.NoError(t, err, c.want)
		assert.Equal(t, c.want, fmt.Sprint(res.ATS, " ", res.DetectedBy, " ", res.PagesChecked, sitetest.Codes(res.Warnings)))
		assert.Empty(t, res.Jobs[0].DescriptionHTML)
	}
}

func TestNoBoard(t *testing.T) {
	missing := sitetest.Reply{Status: 404}
	for _, c := range []struct {
		page, boards sitetest.Reply
		code         bowmark.Code
		says         string
	}{
		{sitetest.OK("<p>Hello</p>"), missing, bowmark.CodeNotFound,
			"https://acme.example, greenhouse/acme, lever/acme, ashby/acme, workable/acme, smartrecruiters/acme)"},
		{sitetest.OK("<p>Hello</p>"), sitetest.Down(), bowmark.CodeAllFailed, "greenhouse"},
		{sitetest.Down(), missing, bowmark.CodeAllFailed, "could not be read"},
		{sitetest.OK(`<a href="https://acme.bamboohr.com/x">Apply</a>`), missing, bowmark.CodeUnsupported, "bamboohr.com"},
		{sitetest.OK(`<a href="https://job-boards.greenhouse.io/own">Apply</a>`), sitetest.Down(), bowmark.CodeAllFailed, "greenhouse/own)"},
	} {
		_, err := jobs.AtCompany(sitetest.Samples(t, replies{"acme.example": c.page, "boards-api": c.boards, "api.": missing, "apply.": missing}),
			jobs.Request{URL: "acme.example"})
		assert.Equal(t, c.code, bowmark.CodeOf(err), c.says)
		assert.ErrorContains(t, err, c.says)
	}
	_, err := jobs.AtCompany(sitetest.Samples(t, nil), jobs.Request{})
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestWire(t *testing.T) {
	ctx := sitetest.Samples(t, replies{"api.lever.co": sitetest.OK(`[{"text":"Other","hostedUrl":"https://jobs.lever.co/stripe/1"}]`)})
	for filter, want := range map[string]string{
		`"query":"PAYMENTS engineer"`: `[2,["8023929"],0]`, `"location":"london"`: `[2,["8023928"],0]`,
		`"location":"remote"`: `[2,["8023929"],0]`,
		`"query":"c++"`:       `[2,[],0]`, `"maxJobs":1`: `[2,["8023928"],1]`,
	} {
		out := sitetest.Wire(ctx, t, jobs.Functions()[0], `{"company":"stripe",`+filter+`}`, `{"timeoutMs":9000}`)
		assert.Equal(t, want, out.Get("[total,jobs.#.id,warnings.#]").Raw, filter)
		assert.Equal(t, `["Stripe","stripe",null,[{"ats":"lever","boardToken":"stripe","boardUrl":"https://jobs.lever.co/stripe","total":1}]]`,
			out.Get("[company,boardToken,detectedOn,alsoFound]").Raw)
	}
}

func FuzzCareersPage(f *testing.F) {
	sitetest.Fuzz(f, jobs.AtCompany, jobs.Request{URL: "acme.example"}, "ashby/board.json", "duckduckgo/results.html")
}

// The first release asked three boards, so its recordings have nothing of the others.
func TestOlderRecordingsGiveTheSameAnswers(t *testing.T) {
	var entries []*har.Entry
	for address, body := range map[string]string{
		"https://boards-api.greenhouse.io/v1/boards/tea/jobs?content=true":           `{"jobs":[{"id":1,"title":"Taster","absolute_url":"u"}]}`,
		"https://boards-api.greenhouse.io/v1/boards/none/jobs?content=true":          "",
		"https://api.ashbyhq.com/posting-api/job-board/tea?includeCompensation=true": "", "https://api.lever.co/v0/postings/tea?mode=json": "",
		"https://api.ashbyhq.com/posting-api/job-board/none?includeCompensation=true": "", "https://api.lever.co/v0/postings/none?mode=json": "",
		"https://api.eu.lever.co/v0/postings/tea?mode=json": "", "https://api.eu.lever.co/v0/postings/none?mode=json": "",
		"https://tea.example/":                      `<a href="https://tea.wd1.myworkdayjobs.com/Careers">Apply</a>`,
		"https://tea.wd1.myworkdayjobs.com/Careers": "<p>Jobs</p>",
	} {
		res := &http.Response{StatusCode: http.StatusOK}
		if body == "" {
			res.StatusCode = http.StatusNotFound
		}
		entries = append(entries, har.NewEntry(httptest.NewRequest(http.MethodGet, address, nil), nil, res, []byte(body), time.Now(), 0))
	}
	log, path := har.New(entries...), filepath.Join(t.TempDir(), "old.har")
	log.Creator.Version = "1"
	require.NoError(t, log.WriteFile(path))
	var cfg bowmark.Config
	player, err := vcr.Replay(&cfg, path)
	require.NoError(t, err)
	client, err := bowmark.New(cfg)
	require.NoError(t, err)
	defer client.Close()

	res, err := jobs.AtCompany(client.Bind(t.Context()), jobs.Request{Company: "tea"})
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	res, err = jobs.AtCompany(client.Bind(t.Context()), jobs.Request{URL: "https://tea.example/"})
	require.NoError(t, err)
	assert.Equal(t, "greenhouse", res.ATS)
	_, err = jobs.AtCompany(client.Bind(t.Context()), jobs.Request{Company: "none"})
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	assert.Empty(t, player.Misses())
}
