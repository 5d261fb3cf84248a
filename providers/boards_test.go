package providers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/greenhouse"
	"github.com/bowmark/bowmark/providers/rows/job"
)

var (
	ashbyList    = providers.Ashby.ListJobs
	ashbyExample = job.Query{Board: "ramp"}
	ashbyNone    = sitetest.OK(`{"jobs":[]}`)
)

func TestAshbyConformance(t *testing.T) {
	sitetest.Conform(t, ashbyList, ashbyExample, sitetest.New(ashbyNone), "")
}

func TestAshbyRealBoard(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "ashby/board.json"))
	res, err := ashbyList(ctx, ashbyExample)
	require.NoError(t, err)
	require.Len(t, res.Jobs, 13)
	first := res.Jobs[0]
	assert.Equal(t, []string{"Security Engineer, Cloud", "211400", "290600", "USD", "YEARLY"},
		[]string{first.Title, first.SalaryMin.String(), first.SalaryMax.String(), *first.SalaryCurrency, *first.SalaryPeriod})
	assert.True(t, strings.HasPrefix(*first.Location, "New York, NY (HQ); "))
	counts := map[string]int{}
	for _, j := range res.Jobs {
		counts[fmt.Sprint(*j.Workplace, " ", *j.Remote)]++
	}
	assert.Equal(t, map[string]int{"hybrid false": 11, "remote true": 1, "onsite false": 1}, counts)
}

func TestAshbyUnlistedJobsAndEquity(t *testing.T) {
	res, err := ashbyList(sitetest.Samples(t, nil), ashbyExample)
	require.NoError(t, err)
	require.Len(t, res.Jobs, 1)
	assert.Equal(t, "150000", res.Jobs[0].SalaryMin.String())
}

func TestAshbyEmptyBoardMayNotExist(t *testing.T) {
	ctx, site := sitetest.Serve(t, ashbyNone)
	res, err := ashbyList(ctx, job.Query{Board: "Acme Labs"})
	require.NoError(t, err)
	assert.Equal(t, "/posting-api/job-board/Acme%20Labs", site.Sent[0].URL.EscapedPath())
	assert.Equal(t, []string{"ashby caveat"}, sitetest.Codes(res.Warnings))
}

var (
	greenhouseHouse = providers.Greenhouse
	greenhouseOne   = greenhouse.JobRequest{Board: "stripe", ID: "8023928"}
)

func TestGreenhouseConformance(t *testing.T) {
	sitetest.Conform(t, greenhouseHouse.ListJobs, job.Query{Board: "stripe"}, sitetest.New(sitetest.OK(`{"jobs":[],"meta":{"total":0}}`)), "")
	sitetest.Conform(t, greenhouseHouse.GetJob, greenhouseOne, sitetest.New(sitetest.Reply{Status: 404}), bowmark.CodeNotFound)
}

func TestGreenhouseRealBoard(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "greenhouse/jobs.json"))
	res, err := greenhouseHouse.ListJobs(ctx, job.Query{Board: "stripe", Descriptions: true})
	require.NoError(t, err)
	require.Len(t, res.Jobs, 25)
	first := res.Jobs[0]
	assert.Equal(t, []string{"Stripe", "8023928", "Account Executive, Bridge", "London", "https://stripe.com/jobs/search?gh_jid=8023928"},
		[]string{*res.Company, first.ID, first.Title, *first.Location, first.URL})
	assert.Nil(t, first.Remote)
	assert.True(t, strings.HasPrefix(first.DescriptionHTML, "<h2><"))
	assert.True(t, strings.HasPrefix(first.Description, "Who we are"))
	assert.Contains(t, res.Warnings[0].Message, "547")
}

func TestGreenhouseRealJob(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "greenhouse/job.json"))
	res, err := greenhouseHouse.GetJob(ctx, greenhouse.JobRequest{Board: "anthropic", ID: "5101832008"})
	require.NoError(t, err)
	assert.Equal(t, []string{"5101832008", "Account Executive, Academic Medical Centers", "New York City, NY; San Francisco, CA"},
		[]string{res.Job.ID, res.Job.Title, *res.Job.Location})
}

func TestGreenhousePayIsInCents(t *testing.T) {
	res, err := greenhouseHouse.GetJob(sitetest.Samples(t, nil), greenhouseOne)
	require.NoError(t, err)
	assert.Equal(t, new("50000 - 75000 GBP"), res.Job.Salary)
	assert.Equal(t, "A sample job in R&D.", res.Job.Description)
}

var (
	leverList    = providers.Lever.ListJobs
	leverExample = job.Query{Board: "matchgroup", Descriptions: true}
)

func TestLeverConformance(t *testing.T) {
	sitetest.Conform(t, leverList, leverExample, sitetest.New(sitetest.OK("[]")), "")
}

func TestLeverRealBoard(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "lever/postings.json"))
	res, err := leverList(ctx, leverExample)
	require.NoError(t, err)
	require.Len(t, res.Jobs, 11)
	first := res.Jobs[0]
	assert.Equal(t, []string{"Android Engineer III", "New York, New York", "150000 - 180000 USD per year", "YEARLY"},
		[]string{first.Title, *first.Location, *first.Salary, *first.SalaryPeriod})
	assert.EqualValues(t, 1779223091267, first.PostedAt.UnixMilli())
	counts := map[string]int{}
	for _, j := range res.Jobs {
		counts[*j.Workplace]++
		if j.Salary != nil {
			counts["paid"]++
		}
	}
	assert.Equal(t, map[string]int{"hybrid": 10, "onsite": 1, "paid": 1}, counts)
}

func TestLeverRealUnknownBoard(t *testing.T) {
	for _, status := range []int{200, 404} {
		ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: status, Body: sitetest.Real(t, "lever/unknown-site.json").Body})
		_, err := leverList(ctx, leverExample)
		assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	}
}

func TestLeverEUInstance(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 404}, sitetest.OK("[]"))
	res, err := leverList(ctx, leverExample)
	require.NoError(t, err)
	assert.Equal(t, "https://api.eu.lever.co/v0/postings/matchgroup?mode=json", site.Sent[1].URL.String())
	assert.Equal(t, "https://jobs.eu.lever.co/matchgroup", res.URL)
}

func TestLeverWholeDescription(t *testing.T) {
	res, err := leverList(sitetest.Samples(t, nil), leverExample)
	require.NoError(t, err)
	j := res.Jobs[0]
	assert.Regexp(t, `(?s)A sample job.*Requirements.*Kotlin.*Lunch`, j.Description)
	assert.Equal(t, []string{"onsite", "HOURLY", "Dallas, Texas; Austin, Texas"}, []string{*j.Workplace, *j.SalaryPeriod, *j.Location})
}
