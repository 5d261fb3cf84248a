package lever_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/rows/job"
)

var (
	list    = providers.Lever.ListJobs
	example = job.Query{Board: "matchgroup", Descriptions: true}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, list, example, sitetest.New(sitetest.OK("[]")), "")
}

func TestRealBoard(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "lever/postings.json"))
	res, err := list(ctx, example)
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

func TestRealUnknownBoard(t *testing.T) {
	for _, status := range []int{200, 404} {
		ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: status, Body: sitetest.Real(t, "lever/unknown-site.json").Body})
		_, err := list(ctx, example)
		assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	}
}

func TestEUInstance(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 404}, sitetest.OK("[]"))
	res, err := list(ctx, example)
	require.NoError(t, err)
	assert.Equal(t, "https://api.eu.lever.co/v0/postings/matchgroup?mode=json", site.Sent[1].URL.String())
	assert.Equal(t, "https://jobs.eu.lever.co/matchgroup", res.URL)
}

func TestWholeDescription(t *testing.T) {
	res, err := list(sitetest.Samples(t, nil), example)
	require.NoError(t, err)
	j := res.Jobs[0]
	assert.Regexp(t, `(?s)A sample job.*Requirements.*Kotlin.*Lunch`, j.Description)
	assert.Equal(t, []string{"onsite", "HOURLY", "Dallas, Texas; Austin, Texas"}, []string{*j.Workplace, *j.SalaryPeriod, *j.Location})
}
