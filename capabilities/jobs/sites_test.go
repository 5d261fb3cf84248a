package jobs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/jobs"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/smartrecruiters"
	"github.com/bowmark/bowmark/providers/workable"
	"github.com/bowmark/bowmark/providers/workday"
)

const nvidia = "nvidia.wd5.myworkdayjobs.com/NVIDIAExternalCareerSite"

var (
	workdayJob = workday.JobRequest{URL: "https://workday.wd5.myworkdayjobs.com/en-US/Workday/job/USAVAReston/Engineer_JR-0105486/apply"}
	visaJob    = smartrecruiters.JobRequest{Board: "Visa", ID: "744000133907678"}
)

func TestBoardsConformance(t *testing.T) {
	none, missing := func(body string) *sitetest.Site { return sitetest.New(sitetest.OK(body)) }, sitetest.New(sitetest.Reply{Status: 404})
	sitetest.Conform(t, workday.Provider{}.ListJobs, workday.Request{Board: nvidia}, none(`{"total":0,"jobPostings":[]}`), "")
	sitetest.Conform(t, workday.Provider{}.GetJob, workdayJob, missing, bowmark.CodeNotFound)
	sitetest.Conform(t, smartrecruiters.Provider{}.ListJobs, smartrecruiters.Request{Board: "Visa"}, none(`{"totalFound":0,"content":[]}`), "")
	sitetest.Conform(t, smartrecruiters.Provider{}.GetJob, visaJob, missing, bowmark.CodeNotFound)
	sitetest.Conform(t, workable.Provider{}.ListJobs, workable.Request{Board: "netguru"}, none(`{"name":"N","jobs":[]}`), "")
}

func TestRealBoards(t *testing.T) {
	atCompany := jobs.Functions()[0]
	for _, c := range []struct {
		file            string
		fn              bowmark.Function
		arg, path, want string
	}{
		{"workday/jobs.json", atCompany, `{"url":"` + nvidia + `"}`, "[total,jobs.#,warnings.#,jobs.0.[title,location,postedRelative,id]]",
			`[2613,10,1,["Verification Engineer - New College Grad 2026","3 Locations","Posted Today","JR2021016"]]`},
		{"workday/job.json", workday.Provider{}.Functions()[1], `"` + workdayJob.URL + `"`, "job.[id,postedAt,employmentType,workplace]",
			`["JR-0105486","2026-07-25T00:00:00Z","Full Time","onsite"]`},
		{"smartrecruiters/postings.json", atCompany, `{"url":"jobs.smartrecruiters.com/WesternDigital"}`,
			"[total,jobs.#,warnings.#,jobs.0.[url,title,location,department]]",
			`[359,10,1,["https://jobs.smartrecruiters.com/WesternDigital/744000143761249","Technician 2, Failure Analysis Engineering",` +
				`"Bayan Lepas, Penang, Malaysia","Engineering"]]`},
		{"smartrecruiters/posting.json", smartrecruiters.Provider{}.Functions()[1], `{"board":"Visa","id":"744000133907678"}`,
			"job.[title,url,location]",
			`["Sr. Manager","https://jobs.smartrecruiters.com/Visa/744000133907678-sr-manager","Austin, TX, United States"]`},
		{"workable/widget.json", atCompany, `{"url":"apply.workable.com/careers"}`, "[company,jobs.#.[title,id,location,postedAt,department]]",
			`["Workable",[["Implementation Manager","401786A940","Boston, Massachusetts, United States","2026-06-22T00:00:00Z","Operations"]]]`},
		{"workable/widget-remote.json", atCompany, `{"url":"apply.workable.com/netguru"}`, "[company,jobs.#.[id,remote],jobs.1.location]",
			`["Netguru",[["C99A238797",true],["3796520067",true],["9B8C3783A5",true]],null]`},
	} {
		ctx, _ := sitetest.Serve(t, sitetest.Real(t, c.file))
		assert.Equal(t, c.want, sitetest.Wire(ctx, t, c.fn, c.arg).Get(c.path).Raw, c.file)
	}
}

func TestLinksToTheseBoards(t *testing.T) {
	for link, want := range map[string]string{
		"https://nvidia.wd5.myworkdayjobs.com/en-US/NVIDIAExternalCareerSite/job/US-CA/Engineer_JR1": "workday " + nvidia,
		"https://" + nvidia + "/jobs?q=a": "workday " + nvidia,
		"https://nvidia.wd5.myworkdayjobs.com/wday/cxs/nvidia/NVIDIAExternalCareerSite/jobs": "workday " + nvidia,
		"https://careers.smartrecruiters.com/Visa":                                           "smartrecruiters Visa",
		"https://apply.workable.com/netguru/j/1234567890/":                                   "workable netguru",
	} {
		page := sitetest.OK(`<a href="https://apply.workable.com/j/ABC">A job</a> <a href="` + link + `">Jobs</a>`)
		for _, start := range []string{link, "acme.example"} {
			res, err := jobs.AtCompany(sitetest.Samples(t, replies{"acme.example": page}), jobs.Request{URL: start})
			require.NoError(t, err, link)
			assert.Equal(t, want, res.ATS+" "+res.BoardToken)
		}
	}
	for address, want := range map[string]string{
		"https://wd3.myworkdaysite.com/de-CH/recruiting/acme/Careers/job/Bern/Cook_R1": "wd3.myworkdaysite.com/recruiting/acme/Careers",
		"acme.wd1.myworkdayjobs.com/en-US/jobs":                                        "acme.wd1.myworkdayjobs.com/jobs",
		"acme.wd1.myworkdayjobs.com/recruiting/job/Cook_R1":                            "acme.wd1.myworkdayjobs.com/recruiting",

		"acme.wd1.myworkdayjobs.com/en-US": "", "acme.wd1.myworkdayjobs.com.example/Careers": "", "acme": "",
	} {
		assert.Equal(t, want, workday.BoardAt(address))
	}
}

func TestEmptyBoardIsNoMatchForAName(t *testing.T) {
	ctx := sitetest.Samples(t, replies{
		"boards-api": {Status: 404}, "api.": {Status: 404}, "apply.workable.com": sitetest.OK(`{"name":"Acme","jobs":[]}`),
		"api.smartrecruiters.com": sitetest.OK(`{"totalFound":0,"content":[]}`),
	})
	_, err := jobs.AtCompany(ctx, jobs.Request{Company: "acme"})
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))

	res, err := jobs.AtCompany(ctx, jobs.Request{URL: "jobs.smartrecruiters.com/acme"})
	require.NoError(t, err)
	assert.Equal(t, []string{"smartrecruiters caveat"}, sitetest.Codes(res.Warnings))
}

// workdayPage has 20 jobs, numbered from first.
func workdayPage(first, total int) sitetest.Reply {
	var rows []string
	for n := range 20 {
		rows = append(rows, fmt.Sprintf(`{"title":"Cook","externalPath":"/job/Cook_R%d"}`, first+n))
	}
	return sitetest.OK(fmt.Sprintf(`{"total":%d,"jobPostings":[%s]}`, total, strings.Join(rows, ",")))
}

func TestWorkdayPages(t *testing.T) {
	for _, c := range []struct {
		req     jobs.Request
		replies []sitetest.Reply
		want    string
	}{
		{jobs.Request{}, []sitetest.Reply{workdayPage(0, 60), workdayPage(20, 0), workdayPage(40, 0)}, "60 of 60 in 3 requests, 0 warnings"},
		{jobs.Request{}, []sitetest.Reply{workdayPage(0, 2000), workdayPage(20, 0), workdayPage(0, 0)}, "40 of 2000 in 3 requests, 2 warnings"},
		{jobs.Request{MaxJobs: 5}, []sitetest.Reply{workdayPage(0, 60)}, "5 of 60 in 1 requests, 1 warnings"},
		{jobs.Request{Query: "cook"}, []sitetest.Reply{workdayPage(0, 20), workdayPage(0, 900)}, "20 of 900 in 2 requests, 0 warnings"},
	} {
		ctx, site := sitetest.Serve(t, c.replies...)
		c.req.URL = nvidia
		res, err := jobs.AtCompany(ctx, c.req)
		require.NoError(t, err)
		assert.Equal(t, c.want, fmt.Sprintf("%d of %d in %d requests, %d warnings", len(res.Jobs), res.Total, len(site.Sent), len(res.Warnings)))
		assert.JSONEq(t, `{"appliedFacets":{},"limit":20,"offset":0,"searchText":"`+c.req.Query+`"}`, site.Bodies[0])
	}
}

func TestWorkdayJobsWithUnnamedPlacesAreKept(t *testing.T) {
	out := sitetest.Wire(sitetest.Samples(t, nil), t, jobs.Functions()[0], `{"url":"`+nvidia+`","location":"munich","descriptions":true}`)
	assert.Equal(t, `[["JR101","JR100"],2]`, out.Get("[jobs.#.id,warnings.#]").Raw)

	out = sitetest.Wire(sitetest.Samples(t, nil), t, jobs.Functions()[0], `{"url":"`+nvidia+`","location":"Santa Clara"}`)
	assert.Equal(t, `[["JR100"],0]`, out.Get("[jobs.#.id,warnings.#]").Raw, "its address names one place")

	res, err := workday.Provider{}.GetJob(sitetest.Samples(t, nil), workdayJob)
	require.NoError(t, err)
	assert.Equal(t, "USA, VA, Reston; USA, CO, Boulder", *res.Job.Location)
}

func TestWorkdayMaintenanceIsNoMissingBoard(t *testing.T) {
	for _, reply := range []sitetest.Reply{{Status: 401}, {Status: 403}, {Status: 422}, sitetest.OK(`<a href="/maintenance-page">Down</a>`)} {
		ctx, _ := sitetest.Serve(t, reply)
		_, err := workday.Provider{}.ListJobs(ctx, workday.Request{Board: nvidia})
		assert.Equal(t, bowmark.CodeUnreachable, bowmark.CodeOf(err), reply)
	}
}

func TestSmartRecruitersRows(t *testing.T) {
	out := sitetest.Wire(sitetest.Samples(t, nil), t, jobs.Functions()[0], `{"url":"jobs.smartrecruiters.com/Visa"}`)
	assert.Equal(t, `[["Sample Manager","Remote, United States","Finance",true]]`, out.Get("jobs.#.[title,location,department,remote]").Raw)

	res, err := smartrecruiters.Provider{}.GetJob(sitetest.Samples(t, nil), visaJob)
	require.NoError(t, err)
	assert.Equal(t, []string{"Austin, TX, US", "hybrid", "Job Description\nA sample job."},
		[]string{*res.Job.Location, *res.Job.Workplace, res.Job.Description})
}

func TestWorkableJobComesOnce(t *testing.T) {
	out := sitetest.Wire(sitetest.Samples(t, nil), t, jobs.Functions()[0], `{"url":"apply.workable.com/netguru"}`)
	assert.Equal(t, `[["1234567890","Warsaw, Poland; Spain",true,"remote"],["ABCDEF0123",null,false,null]]`,
		out.Get("jobs.#.[id,location,remote,workplace]").Raw)
}

func FuzzWorkday(f *testing.F) {
	sitetest.Fuzz(f, jobs.AtCompany, jobs.Request{URL: nvidia}, "workday/jobs.json")
}
