// Package workday reads employers' career sites on Workday, through the calls that their pages make.
package workday

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/job"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request names a board.
type Request struct {
	// Board is the address of the career site or of any job on it. It cannot be guessed from the employer's name.
	Board string `json:"board" doc:"the career site's address, such as nvidia.wd5.myworkdayjobs.com/NVIDIAExternalCareerSite"`
	// Query is words for the site's own search, which covers the descriptions too.
	Query string `json:"query,omitempty"`
	// Limit is the most jobs to read, at 20 a request. The default is the most that the site lists, 2,000.
	Limit int `json:"limit,omitempty" doc:"by default and at most 2000"`
}

// JobRequest names one job.
type JobRequest struct {
	URL string `json:"url" doc:"the job's page"`
}

// Provider is Workday. Use providers.Workday.
type Provider struct{}

// ListJobs returns a board's jobs, with a warning if it has more. They have no department, pay
// or description, and one with several places has only their count, as in "3 Locations".
func (Provider) ListJobs(ctx context.Context, req Request) (*job.Board, error) {
	return listJobs.Call(ctx, req)
}

// GetJob returns one job, with its places, date and description.
func (Provider) GetJob(ctx context.Context, req JobRequest) (*job.Result, error) {
	return getJob.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{listJobs, getJob} }

const (
	pageSize = 20   // more is refused
	maxJobs  = 2000 // the total stops here, and from this offset the first page comes again
	example  = "https://nvidia.wd5.myworkdayjobs.com/NVIDIAExternalCareerSite"

	exampleJob = "https://workday.wd5.myworkdayjobs.com/Workday/job/USAVAReston/Sr-Site-Reliability-Engineer--US-Federal-_JR-0105486"
)

var unit = bowmark.Unit{
	Title:    "Workday",
	Summary:  "Employers' own job boards.",
	Evidence: "captures of 2026-07 and 2026-08; none of no results, or of a board on myworkdaysite.com",
	Terms:    "Not an official API, and with no published limit.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: 250 * time.Millisecond, Burst: 8},
	Hosted:   true,
}

var listJobs = bowmark.Define(bowmark.Def[Request, job.Board]{
	Path:     "providers.workday.listJobs",
	Summary:  "List or search the jobs on an employer's Workday career site.",
	Keywords: []string{"ats", "myworkdayjobs"},
	Unit:     unit,
	Args:     kit.Args("board"),
	Example:  func(bowmark.Date) Request { return Request{Board: example, Limit: pageSize} },
	Check: func(r *Request, _ time.Time) error {
		if r.Query = strings.TrimSpace(r.Query); BoardAt(r.Board) == "" {
			return fault.Argument("board", "want a career site's address, such as %q; got %.80q", example, r.Board)
		}
		return kit.CheckLimit(r.Limit)
	},
	Run: func(ctx context.Context, call *bowmark.Call, r Request) (*job.Board, error) {
		b := parse(r.Board)
		get := func(ctx context.Context, offset int) (job.Page, error) { return b.list(ctx, call, r.Query, offset) }
		jobs, total, err := job.Collect(ctx, call, kit.Limit(call, r.Limit, maxJobs, maxJobs), pageSize, get)
		if err != nil {
			return nil, err
		}
		res := &job.Board{Jobs: jobs, URL: b.page, Total: &total}
		if r.Query != "" {
			whole, err := b.list(ctx, call, "", 0)
			if res.Total = &whole.Total; err != nil {
				res.Total = nil
				call.Warn(bowmark.CodeIncomplete, "the size of the whole board is unknown: %s", fault.From(err).Message)
			}
		}
		return res, nil
	},
})

func (b board) list(ctx context.Context, call *bowmark.Call, query string, offset int) (page job.Page, err error) {
	var a struct {
		Total       int
		JobPostings []struct {
			Title, ExternalPath, LocationsText, PostedOn, RemoteType, TimeType string
			BulletFields                                                       []string
		}
		Facets json.RawMessage
	}
	text, _ := json.Marshal(query) // it is a string
	body := fmt.Appendf(nil, `{"appliedFacets":{},"limit":%d,"offset":%d,"searchText":%s}`, pageSize, offset, text)
	if err := b.get(ctx, call, "/jobs", body, &a); err != nil {
		return page, err
	}
	if a.JobPostings == nil {
		return page, fault.Changed("no list of jobs")
	}
	if page.Total = a.Total; a.Total == maxJobs { // each job is in one family, and those are counted in full
		sum := 0
		for _, count := range gjson.GetBytes(a.Facets, `#(facetParameter=="jobFamilyGroup").values.#.count`).Array() {
			sum += int(count.Int())
		}
		page.Total = max(sum, maxJobs)
		if sum == 0 && offset == 0 {
			call.Warn(bowmark.CodeIncomplete, "the site counts and lists no more than %d jobs, and may have more", maxJobs)
		}
	}
	for _, p := range a.JobPostings {
		j := job.Job{
			Source: "workday", ID: p.ExternalPath[strings.LastIndex(p.ExternalPath, "_")+1:], Title: strings.TrimSpace(p.Title),
			URL: b.page + p.ExternalPath, PostedRelative: kit.Optional(p.PostedOn), EmploymentType: kit.Optional(p.TimeType),
		}
		// The path ends in the requisition's id, and perhaps a counter. An employer may have other bullets than that id.
		if i := slices.IndexFunc(p.BulletFields, func(id string) bool { return id != "" && strings.Contains(p.ExternalPath, "_"+id) }); i >= 0 {
			j.ID = p.BulletFields[i]
		}
		j.SetLocation(p.LocationsText)
		j.SetWorkplace(p.RemoteType)
		page.Jobs.Add(j, j.Title != "" && strings.HasPrefix(p.ExternalPath, "/"))
	}
	return page, nil
}

var getJob = bowmark.Define(bowmark.Def[JobRequest, job.Result]{
	Path:     "providers.workday.getJob",
	Summary:  "Get one Workday job with its description.",
	Keywords: []string{"posting"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "url", Field: "url"}},
	Example: func(bowmark.Date) JobRequest {
		return JobRequest{URL: exampleJob}
	},
	Check: func(r *JobRequest, _ time.Time) error {
		if parse(r.URL).job == "" {
			return fault.Argument("url", `want a job's page on a Workday career site, which has "/job/" in it; got %.80q`, r.URL)
		}
		return nil
	},
	Run: func(ctx context.Context, call *bowmark.Call, r JobRequest) (*job.Result, error) {
		var a struct {
			JobPostingInfo struct {
				Title, JobDescription, Location, StartDate, PostedOn, TimeType, JobReqID, RemoteType, ExternalURL string
				AdditionalLocations                                                                               []string
			}
			HiringOrganization struct{ Name string }
		}
		b, p := parse(r.URL), &a.JobPostingInfo
		if err := b.get(ctx, call, b.job, nil, &a); err != nil {
			return nil, err
		}
		if p.Title == "" {
			return nil, fault.Changed("no job")
		}
		j := job.Job{
			Source: "workday", ID: p.JobReqID, Title: strings.TrimSpace(p.Title), URL: cmp.Or(p.ExternalURL, b.page+b.job),
			PostedAt: kit.Time(p.StartDate), PostedRelative: kit.Optional(p.PostedOn), EmploymentType: kit.Optional(p.TimeType),
		}
		j.SetLocation(append([]string{p.Location}, p.AdditionalLocations...)...)
		j.SetWorkplace(p.RemoteType)
		j.SetDescription(p.JobDescription)
		return &job.Result{Job: j, Company: kit.Optional(a.HiringOrganization.Name)}, nil
	},
})
