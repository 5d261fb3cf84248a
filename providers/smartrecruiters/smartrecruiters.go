// Package smartrecruiters reads employers' job boards on SmartRecruiters.
package smartrecruiters

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/url"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/job"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request names a board.
type Request struct {
	// Board is the first part of the path on jobs.smartrecruiters.com.
	Board string `json:"board" doc:"the employer's name in the board's address"`
	// Limit is the most jobs to read, at 100 a request: by default and at most 10,000.
	Limit int `json:"limit,omitempty" doc:"by default and at most 10000"`
}

// JobRequest names one job.
type JobRequest struct {
	Board string `json:"board"`
	ID    string `json:"id"`
}

// Provider is SmartRecruiters. Use providers.SmartRecruiters.
type Provider struct{}

// ListJobs returns a board's jobs, without pay or descriptions. None comes with a
// warning, since the site says the same of a board that does not exist.
func (Provider) ListJobs(ctx context.Context, req Request) (*job.Board, error) {
	return listJobs.Call(ctx, req)
}

// GetJob returns one job, with its description.
func (Provider) GetJob(ctx context.Context, req JobRequest) (*job.Result, error) {
	return getJob.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{listJobs, getJob} }

const (
	api      = "https://api.smartrecruiters.com/v1/companies/"
	site     = "https://jobs.smartrecruiters.com/"
	pageSize = 100
	maxJobs  = 10_000
)

var unit = bowmark.Unit{
	Title:    "SmartRecruiters",
	Summary:  "Employers' own job boards.",
	Evidence: "captures of 2026-07 and 2026-08; none of an unknown board",
	Terms:    "A public API, with no published limit on reads without a key.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: 250 * time.Millisecond, Burst: 8},
	Hosted:   true,
}

var listJobs = bowmark.Define(bowmark.Def[Request, job.Board]{
	Path:     "providers.smartrecruiters.listJobs",
	Summary:  "List the jobs on an employer's SmartRecruiters board.",
	Keywords: []string{"ats", "openings on"},
	Unit:     unit,
	Args:     kit.Args("board"),
	Example:  func(bowmark.Date) Request { return Request{Board: "Visa", Limit: pageSize} },
	Check: func(r *Request, now time.Time) error {
		return cmp.Or(checkBoard(&r.Board, now), kit.CheckLimit(r.Limit))
	},
	Run: func(ctx context.Context, call *bowmark.Call, r Request) (*job.Board, error) {
		board := url.PathEscape(r.Board)
		res := &job.Board{URL: site + board}
		get := func(ctx context.Context, offset int) (page job.Page, err error) {
			var a struct {
				TotalFound int
				Content    []posting
			}
			req := reach.Request{URL: fmt.Sprintf("%s%s/postings?limit=%d&offset=%d", api, board, pageSize, offset)}
			if err := kit.GetJSON(ctx, call, req, &a); err != nil {
				return page, job.Query{Board: r.Board}.Missing(err)
			}
			if a.Content == nil {
				return page, fault.Changed("no list of jobs")
			}
			for _, p := range a.Content {
				res.Company = cmp.Or(res.Company, kit.Optional(p.Company.Name))
				page.Jobs.Add(p.row(r.Board), p.ID != "" && p.Name != "")
			}
			page.Total = a.TotalFound
			return page, nil
		}
		jobs, total, err := job.Collect(ctx, call, kit.Limit(call, r.Limit, maxJobs, maxJobs), pageSize, get)
		if err != nil {
			return nil, err
		}
		if res.Jobs, res.Total = jobs, &total; total == 0 {
			call.Warn(bowmark.CodeCaveat, "the board %q has no jobs or does not exist", r.Board)
		}
		return res, nil
	},
})

var getJob = bowmark.Define(bowmark.Def[JobRequest, job.Result]{
	Path:     "providers.smartrecruiters.getJob",
	Summary:  "Get one SmartRecruiters job with its description.",
	Keywords: []string{"posting"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "board", Field: "board"}, {Name: "id", Field: "id"}},
	Example:  func(bowmark.Date) JobRequest { return JobRequest{Board: "Visa", ID: "744000133907678"} },
	Check: func(r *JobRequest, now time.Time) error {
		if r.ID == "" || strings.Trim(r.ID, "0123456789") != "" {
			return fault.Argument("id", "want a job's number, got %.40q", r.ID)
		}
		return checkBoard(&r.Board, now)
	},
	Run: func(ctx context.Context, call *bowmark.Call, r JobRequest) (*job.Result, error) {
		var p posting
		if err := kit.GetJSON(ctx, call, reach.Request{URL: api + url.PathEscape(r.Board) + "/postings/" + r.ID}, &p); err != nil {
			return nil, err
		}
		if p.ID == "" || p.Name == "" {
			return nil, fault.Changed("no job")
		}
		j, description := p.row(r.Board), ""
		for _, name := range []string{"companyDescription", "jobDescription", "qualifications", "additionalInformation"} {
			if s := p.JobAd.Sections[name]; s.Text != "" {
				description += "<h2>" + html.EscapeString(s.Title) + "</h2>" + s.Text
			}
		}
		j.SetDescription(description)
		return &job.Result{Job: j, Company: kit.Optional(p.Company.Name)}, nil
	},
})

func checkBoard(board *string, now time.Time) error {
	q := job.Query{Board: *board}
	err := q.Check(now)
	*board = q.Board
	return err
}

// posting leaves out ref and applyUrl, which are no pages to link to, and creator, who is a person.
type posting struct {
	ID, Name, ReleasedDate, PostingURL     string
	Company                                struct{ Name, Identifier string }
	Department, Function, TypeOfEmployment struct{ Label string }
	Location                               struct {
		FullLocation, City, Region, Country string
		Remote, Hybrid                      *bool
	}
	JobAd struct {
		Sections map[string]struct{ Title, Text string }
	}
}

func (p posting) row(board string) job.Job {
	at := p.Location
	j := job.Job{
		Source: "smartrecruiters", ID: p.ID, Title: strings.TrimSpace(p.Name), PostedAt: kit.Time(p.ReleasedDate), Remote: at.Remote,
		URL:        cmp.Or(p.PostingURL, site+url.PathEscape(cmp.Or(p.Company.Identifier, board))+"/"+url.PathEscape(p.ID)),
		Department: kit.Optional(cmp.Or(p.Department.Label, p.Function.Label)), EmploymentType: kit.Optional(p.TypeOfEmployment.Label),
	}
	j.SetLocation(job.Place(strings.Split(cmp.Or(at.FullLocation, at.City+","+at.Region+","+strings.ToUpper(at.Country)), ",")...))
	switch {
	case kit.Value(at.Hybrid):
		j.SetWorkplace("hybrid")
	case kit.Value(at.Remote):
		j.SetWorkplace("remote")
	case at.Remote != nil && at.Hybrid != nil:
		j.SetWorkplace("onsite")
	}
	return j
}
