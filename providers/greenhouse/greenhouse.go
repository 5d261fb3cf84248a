// Package greenhouse reads employers' job boards on Greenhouse.
package greenhouse

import (
	"cmp"
	"context"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/job"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request names a board: the first part of the path on job-boards.greenhouse.io.
	Request = job.Query
	// Result is the whole board.
	Result = job.Board
)

// JobRequest names one job.
type JobRequest struct {
	Board string `json:"board"`
	// ID is the job's own, which an employer's site calls gh_jid.
	ID string `json:"id"`
}

// JobResult is one job, with its description.
type JobResult struct {
	Job     job.Job `json:"job"`
	Company *string `json:"company"`
}

// Provider is Greenhouse. Use providers.Greenhouse.
type Provider struct{}

// ListJobs returns all of a board's jobs. They are called remote or hybrid only where
// their location says so, and have their first range of pay if they state any.
func (Provider) ListJobs(ctx context.Context, req Request) (*Result, error) {
	return listJobs.Call(ctx, req)
}

// GetJob returns one job, with its first range of pay if it states any.
func (Provider) GetJob(ctx context.Context, req JobRequest) (*JobResult, error) {
	return getJob.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{listJobs, getJob} }

const api = "https://boards-api.greenhouse.io/v1/boards/"

var unit = bowmark.Unit{
	Title:    "Greenhouse",
	Summary:  "Employers' own job boards.",
	Evidence: "captures of 2026-04 and 2026-08; pay is experimental: no capture",
	Terms:    "A public API, with no published limit on reads.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: 250 * time.Millisecond, Burst: 8},
	Hosted:   true,
}

var listJobs = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.greenhouse.listJobs",
	Summary:  "List the jobs on an employer's Greenhouse board.",
	Keywords: []string{"greenhouse", "ats"},
	Unit:     unit,
	Args:     kit.Args("board"),
	Example:  func(bowmark.Date) Request { return Request{Board: "stripe"} },
	Check:    (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		var a struct {
			Jobs []posting
			Meta struct{ Total int }
		}
		// Departments come only along with the descriptions.
		req := reach.Request{URL: api + url.PathEscape(q.Board) + "/jobs?content=true&pay_transparency=true"}
		if err := kit.GetJSON(ctx, call, req, &a); err != nil {
			return nil, q.Missing(err)
		}
		if a.Jobs == nil {
			return nil, fault.Changed("no list of jobs")
		}
		if a.Meta.Total > len(a.Jobs) {
			call.Warn(bowmark.CodeIncomplete, "the board counts %d jobs and sent %d", a.Meta.Total, len(a.Jobs))
		}
		jobs := make([]job.Job, len(a.Jobs))
		for i, p := range a.Jobs {
			jobs[i] = p.row(q.Descriptions)
		}
		res, err := job.NewBoard("https://job-boards.greenhouse.io/"+url.PathEscape(q.Board), jobs)
		if err == nil && len(jobs) > 0 {
			res.Company = kit.Optional(a.Jobs[0].Company)
		}
		return res, err
	},
})

var getJob = bowmark.Define(bowmark.Def[JobRequest, JobResult]{
	Path:     "providers.greenhouse.getJob",
	Summary:  "Get one Greenhouse job with its description and pay.",
	Keywords: []string{"gh_jid", "posting"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "board", Field: "board"}, {Name: "id", Field: "id"}},
	Example:  func(bowmark.Date) JobRequest { return JobRequest{Board: "stripe", ID: "8023928"} },
	Check: func(r *JobRequest, now time.Time) error {
		if _, err := strconv.ParseUint(r.ID, 10, 64); err != nil {
			return fault.Argument("id", "want a job's number, got %.40q", r.ID)
		}
		q := Request{Board: r.Board}
		err := q.Check(now)
		r.Board = q.Board
		return err
	},
	Run: func(ctx context.Context, call *bowmark.Call, r JobRequest) (*JobResult, error) {
		var p posting
		req := reach.Request{URL: api + url.PathEscape(r.Board) + "/jobs/" + r.ID + "?pay_transparency=true"}
		if err := kit.GetJSON(ctx, call, req, &p); err != nil {
			return nil, err
		}
		if p.Title == "" || p.URL == "" {
			return nil, fault.Changed("the answer is not a job")
		}
		return &JobResult{Job: p.row(true), Company: kit.Optional(p.Company)}, nil
	},
})

type posting struct {
	ID             json.Number
	Title, Content string
	Location       struct{ Name string }
	Departments    []struct{ Name string }
	Offices        []struct{ Name, Location string }
	Company        string `json:"company_name"`
	URL            string `json:"absolute_url"`
	Published      string `json:"first_published"`
	Pay            []struct {
		Min      int64  `json:"min_cents"`
		Max      int64  `json:"max_cents"`
		Currency string `json:"currency_type"`
	} `json:"pay_input_ranges"`
}

func (p posting) row(describe bool) job.Job {
	j := job.Job{
		Source: "greenhouse", ID: p.ID.String(), Title: strings.TrimSpace(p.Title), URL: p.URL,
		PostedAt: kit.Time(p.Published),
	}
	if len(p.Departments) > 0 {
		j.Department = kit.Optional(p.Departments[0].Name)
	}
	j.SetLocation(p.places()...)
	switch {
	case slices.Contains(kit.Words(p.Location.Name), "remote"):
		j.SetWorkplace("remote")
	case slices.Contains(kit.Words(p.Location.Name), "hybrid"):
		j.SetWorkplace("hybrid")
	default:
		j.SetWorkplace(p.Location.Name)
	}
	if len(p.Pay) > 0 {
		j.SetPay(new(bowmark.NewAmount(p.Pay[0].Min, 2)), new(bowmark.NewAmount(p.Pay[0].Max, 2)), p.Pay[0].Currency, "")
	}
	if describe {
		j.SetDescription(html.UnescapeString(p.Content)) // it is HTML, escaped once more
	}
	return j
}

// placeless are the words of a location that names no place.
var placeless = strings.Fields(
	"hybrid on site onsite in office offices person based remote distributed flexible multiple various location locations or and n a tbd")

// places returns the job's location and, where that names no place, its offices. Otherwise
// those are left out, as they are for a remote job: they may be only units of the company.
func (p posting) places() []string {
	places := []string{p.Location.Name}
	words := kit.Words(p.Location.Name)
	if kit.Fold(p.Location.Name) == "remote" || slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(placeless, w) }) {
		return places
	}
	for _, office := range p.Offices {
		if office.Name != "No Office" {
			places = append(places, cmp.Or(office.Location, office.Name))
		}
	}
	return places
}
