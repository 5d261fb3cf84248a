// Package ashby reads employers' job boards on Ashby.
package ashby

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/job"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request names a board: the first part of the path on jobs.ashbyhq.com, in
	// its own case.
	Request = job.Query
	// Result is the whole board.
	Result = job.Board
)

// Provider is Ashby. Use providers.Ashby.
type Provider struct{}

// ListJobs returns all of a board's listed jobs. None comes with a warning, since
// Ashby may say the same of a board that does not exist.
func (Provider) ListJobs(ctx context.Context, req Request) (*Result, error) {
	return listJobs.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{listJobs} }

var listJobs = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.ashby.listJobs",
	Summary:  "List the jobs on an employer's Ashby board.",
	Keywords: []string{"ats", "ashbyhq"},
	Unit: bowmark.Unit{
		Title:    "Ashby",
		Summary:  "Employers' own job boards.",
		Evidence: "a capture of 2026-08; none of an unknown board",
		Terms:    "A public API, with no published limit.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 250 * time.Millisecond, Burst: 8},
		Hosted:   true,
	},
	Args:    kit.Args("board"),
	Example: func(bowmark.Date) Request { return Request{Board: "ramp"} },
	Check:   (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		var a struct{ Jobs []posting }
		board := url.PathEscape(q.Board)
		req := reach.Request{URL: "https://api.ashbyhq.com/posting-api/job-board/" + board + "?includeCompensation=true"}
		if err := kit.GetJSON(ctx, call, req, &a); err != nil {
			return nil, q.Missing(err)
		}
		if a.Jobs == nil {
			return nil, fault.Changed("no list of jobs")
		} else if len(a.Jobs) == 0 {
			call.Warn(bowmark.CodeCaveat, "the board %q has no jobs or does not exist; its name is case-sensitive", q.Board)
		}
		var jobs []job.Job
		for _, p := range a.Jobs {
			if p.IsListed == nil || *p.IsListed {
				jobs = append(jobs, p.row(q.Descriptions))
			}
		}
		return job.NewBoard("https://jobs.ashbyhq.com/"+board, jobs)
	},
})

// posting leaves out isRemote, which is true of hybrid jobs too.
type posting struct {
	ID, Title, Department, Team, Location, EmploymentType string
	WorkplaceType, PublishedAt, JobURL, DescriptionHTML   string
	IsListed                                              *bool
	SecondaryLocations                                    []struct{ Location string }
	Compensation                                          struct {
		CompensationTierSummary string
		SummaryComponents       []struct {
			CompensationType, CurrencyCode, Interval string
			MinValue, MaxValue                       *bowmark.Amount
		}
	}
}

func (p posting) row(describe bool) job.Job {
	places := []string{p.Location}
	for _, other := range p.SecondaryLocations {
		places = append(places, other.Location)
	}
	j := job.Job{
		Source: "ashby", ID: p.ID, Title: strings.TrimSpace(p.Title), URL: p.JobURL, PostedAt: kit.Time(p.PublishedAt),
		Department: kit.Optional(p.Department), Team: kit.Optional(p.Team), EmploymentType: kit.Optional(p.EmploymentType),
	}
	j.SetLocation(places...)
	j.SetWorkplace(p.WorkplaceType)
	for _, c := range p.Compensation.SummaryComponents {
		if c.CompensationType == "Salary" && j.Salary == nil {
			j.SetPay(c.MinValue, c.MaxValue, c.CurrencyCode, c.Interval)
		}
	}
	j.Salary = cmp.Or(kit.Optional(p.Compensation.CompensationTierSummary), j.Salary)
	if describe {
		j.SetDescription(p.DescriptionHTML)
	}
	return j
}
