// Package lever reads employers' job boards on Lever.
package lever

import (
	"cmp"
	"context"
	"html"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/job"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request names a board: the first part of the path on jobs.lever.co.
	Request = job.Query
	// Result is the whole board.
	Result = job.Board
)

// Provider is Lever. Use providers.Lever.
type Provider struct{}

// ListJobs returns all of a board's jobs, from Lever's main or its EU instance.
func (Provider) ListJobs(ctx context.Context, req Request) (*Result, error) {
	return listJobs.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{listJobs} }

var listJobs = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.lever.listJobs",
	Summary:  "List the jobs on an employer's Lever board.",
	Keywords: []string{"ats"},
	Unit: bowmark.Unit{
		Title:    "Lever",
		Summary:  "Employers' own job boards.",
		Evidence: "captures of 2026-08; none of the EU instance",
		Terms:    "A public API, with no published limit on reads.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 250 * time.Millisecond, Burst: 8},
		Hosted:   true,
	},
	Args:    kit.Args("board"),
	Example: func(bowmark.Date) Request { return Request{Board: "matchgroup"} },
	Check:   (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		res, err := list(ctx, call, q, "lever.co")
		if bowmark.CodeOf(err) == bowmark.CodeNotFound {
			res, err = list(ctx, call, q, "eu.lever.co")
		}
		return res, q.Missing(err)
	},
})

func list(ctx context.Context, call *bowmark.Call, q Request, domain string) (*Result, error) {
	board := url.PathEscape(q.Board)
	address := "https://api." + domain + "/v0/postings/" + board + "?mode=json"
	res, err := call.Do(ctx, reach.Request{URL: address, Header: http.Header{"Accept": {"application/json"}}})
	if err != nil {
		return nil, err
	}
	var postings []posting
	if err := res.JSON(&postings); err != nil || postings == nil {
		if gjson.GetBytes(res.Body, "error").Str == "Document not found" {
			return nil, fault.New(fault.NotFound, "there is no such board")
		}
		return nil, fault.Changed("the answer is not a whole list of jobs")
	}
	jobs := make([]job.Job, len(postings))
	for i, p := range postings {
		jobs[i] = p.row(q.Descriptions)
	}
	return job.NewBoard("https://jobs."+domain+"/"+board, jobs)
}

type posting struct {
	ID, Text, HostedURL, WorkplaceType, Description, Additional string
	CreatedAt                                                   int64 // milliseconds
	Lists                                                       []struct{ Text, Content string }
	Categories                                                  struct {
		Location, Team, Department, Commitment string
		AllLocations                           []string
	}
	SalaryRange struct {
		Min, Max           *bowmark.Amount
		Currency, Interval string
	}
}

func (p posting) row(describe bool) job.Job {
	c := p.Categories
	j := job.Job{
		Source: "lever", ID: p.ID, Title: strings.TrimSpace(p.Text), URL: p.HostedURL,
		Department: kit.Optional(cmp.Or(c.Department, c.Team)), Team: kit.Optional(c.Team), EmploymentType: kit.Optional(c.Commitment),
	}
	j.SetLocation(append([]string{c.Location}, c.AllLocations...)...)
	if at := time.UnixMilli(p.CreatedAt).UTC(); p.CreatedAt > 0 && at.Year() < 10000 {
		j.PostedAt = &at
	}
	j.SetWorkplace(p.WorkplaceType)
	j.SetPay(p.SalaryRange.Min, p.SalaryRange.Max, p.SalaryRange.Currency, p.SalaryRange.Interval)
	if describe {
		parts := []string{p.Description} // alone, it lacks the requirements
		for _, l := range p.Lists {
			parts = append(parts, "<h3>"+html.EscapeString(l.Text)+"</h3><ul>"+l.Content+"</ul>")
		}
		j.SetDescription(strings.Join(append(parts, p.Additional), "\n"))
	}
	return j
}
