// Package workable reads employers' job boards on Workable, from the feed of its careers widget.
package workable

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
	// Request names a board: the first part of the path on apply.workable.com, unless that is "j".
	Request = job.Query
	// Result is the whole board.
	Result = job.Board
)

// Provider is Workable. Use providers.Workable.
type Provider struct{}

// ListJobs returns all of a board's jobs, each once. They have no pay, and no place that the employer hides.
func (Provider) ListJobs(ctx context.Context, req Request) (*Result, error) {
	return listJobs.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{listJobs} }

var listJobs = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.workable.listJobs",
	Summary:  "List the jobs on an employer's Workable board.",
	Keywords: []string{"ats"},
	Unit: bowmark.Unit{
		Title:    "Workable",
		Summary:  "Employers' own job boards.",
		Evidence: "cut-down captures of 2026-07 and 2026-08; none of an unknown board or a job with several places",
		Terms:    "A public feed, with no published limit.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 500 * time.Millisecond, Burst: 4},
		Hosted:   true,
	},
	Args:    kit.Args("board"),
	Example: func(bowmark.Date) Request { return Request{Board: "netguru"} },
	Check:   (*Request).Check,
	Run:     run,
})

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	var a struct {
		Name string
		Jobs []posting
	}
	req := reach.Request{URL: "https://apply.workable.com/api/v1/widget/accounts/" + url.PathEscape(q.Board)}
	if q.Descriptions {
		req.URL += "?details=true"
	}
	if err := kit.GetJSON(ctx, call, req, &a); err != nil {
		return nil, q.Missing(err)
	}
	if a.Jobs == nil {
		return nil, fault.Changed("no list of jobs")
	}
	// A job comes once for each of its places.
	var jobs []job.Job
	copies := map[string][]posting{}
	for _, p := range a.Jobs {
		key := cmp.Or(p.Shortcode, p.URL)
		copies[key] = append(copies[key], p)
	}
	for _, p := range a.Jobs {
		if key := cmp.Or(p.Shortcode, p.URL); copies[key] != nil {
			jobs, copies[key] = append(jobs, row(copies[key], q.Descriptions)), nil
		}
	}
	res, err := job.NewBoard("https://apply.workable.com/"+url.PathEscape(q.Board), jobs)
	if err == nil {
		res.Company = kit.Optional(a.Name)
	}
	return res, err
}

type posting struct {
	Title, Shortcode, URL, Department, Description, City, State, Country string

	PublishedOn    string `json:"published_on"` // created_at is the draft's
	EmploymentType string `json:"employment_type"`
	Telecommuting  *bool
	Locations      []struct {
		City, Region, Country string
		Hidden                bool
	}
}

func row(copies []posting, describe bool) job.Job {
	p := copies[0]
	j := job.Job{
		Source: "workable", ID: p.Shortcode, Title: strings.TrimSpace(p.Title), URL: p.URL, PostedAt: kit.Time(p.PublishedOn),
		Department: kit.Optional(p.Department), EmploymentType: kit.Optional(p.EmploymentType),
		Remote: p.Telecommuting, // false may be hybrid or on site
	}
	var places []string
	for _, c := range copies {
		if kit.Value(c.Telecommuting) {
			j.SetWorkplace("remote")
		}
		if len(c.Locations) == 0 {
			places = append(places, job.Place(c.City, c.State, c.Country))
		}
		for _, at := range c.Locations {
			if !at.Hidden {
				places = append(places, job.Place(at.City, at.Region, at.Country))
			}
		}
	}
	j.SetLocation(places...)
	if describe {
		j.SetDescription(p.Description)
	}
	return j
}
