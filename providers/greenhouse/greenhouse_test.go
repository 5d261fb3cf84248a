package greenhouse_test

import (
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
	house = providers.Greenhouse
	one   = greenhouse.JobRequest{Board: "stripe", ID: "8023928"}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, house.ListJobs, job.Query{Board: "stripe"}, sitetest.New(sitetest.OK(`{"jobs":[],"meta":{"total":0}}`)), "")
	sitetest.Conform(t, house.GetJob, one, sitetest.New(sitetest.Reply{Status: 404}), bowmark.CodeNotFound)
}

func TestRealBoard(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "greenhouse/jobs.json"))
	res, err := house.ListJobs(ctx, job.Query{Board: "stripe", Descriptions: true})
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

func TestRealJob(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "greenhouse/job.json"))
	res, err := house.GetJob(ctx, greenhouse.JobRequest{Board: "anthropic", ID: "5101832008"})
	require.NoError(t, err)
	assert.Equal(t, []string{"5101832008", "Account Executive, Academic Medical Centers", "New York City, NY; San Francisco, CA"},
		[]string{res.Job.ID, res.Job.Title, *res.Job.Location})
}

func TestPayIsInCents(t *testing.T) {
	res, err := house.GetJob(sitetest.Samples(t, nil), one)
	require.NoError(t, err)
	assert.Equal(t, new("50000 - 75000 GBP"), res.Job.Salary)
	assert.Equal(t, "A sample job in R&D.", res.Job.Description)
}
