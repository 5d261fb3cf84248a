package ashby_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/rows/job"
)

var (
	list    = providers.Ashby.ListJobs
	example = job.Query{Board: "ramp"}
	none    = sitetest.OK(`{"jobs":[]}`)
)

func TestConformance(t *testing.T) { sitetest.Conform(t, list, example, sitetest.New(none), "") }

func TestRealBoard(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "ashby/board.json"))
	res, err := list(ctx, example)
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

func TestUnlistedJobsAndEquity(t *testing.T) {
	res, err := list(sitetest.Samples(t, nil), example)
	require.NoError(t, err)
	require.Len(t, res.Jobs, 1)
	assert.Equal(t, "150000", res.Jobs[0].SalaryMin.String())
}

func TestEmptyBoardMayNotExist(t *testing.T) {
	ctx, site := sitetest.Serve(t, none)
	res, err := list(ctx, job.Query{Board: "Acme Labs"})
	require.NoError(t, err)
	assert.Equal(t, "/posting-api/job-board/Acme%20Labs", site.Sent[0].URL.EscapedPath())
	assert.Equal(t, []string{"ashby caveat"}, sitetest.Codes(res.Warnings))
}
