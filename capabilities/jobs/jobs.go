// Package jobs lists the openings at one company, from its own board on Greenhouse,
// Lever, Ashby, Workable, SmartRecruiters or Workday. On the wire it is job_search.
package jobs

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rows/job"
	"github.com/bowmark/bowmark/reach/fault"
)

// Job is one opening: its title, place, department, pay and link. Package job
// documents its fields.
type Job = job.Job

// Request names a company by URL, by Company, or by both.
type Request struct {
	// URL is the company's site, its careers page, or its board.
	URL string `json:"url,omitempty" doc:"the company's site, careers page or job board"`
	// Company is its name, which is tried on each board if URL leads to none.
	Company string `json:"company,omitempty"`
	// Query keeps the jobs that have each of its words in their title, department or team.
	Query string `json:"query,omitempty" doc:"words that the title, department or team must all have"`
	// Location keeps the jobs whose location has this text. "remote" also keeps
	// those that the board calls remote. Workday's jobs whose places it does not name
	// are kept too: last, and with a warning.
	Location string `json:"location,omitempty" doc:"text that the location must have"`
	// MaxJobs is the most jobs to return, with a warning if more match. By
	// default there is no limit.
	MaxJobs int `json:"maxJobs,omitempty"`
	// Descriptions asks for each job's full text, which is long. The lists of Workday
	// and SmartRecruiters have none; their providers' GetJob gives it.
	Descriptions bool `json:"descriptions,omitempty" hosted:"no"`
	// Timeout is the budget of each page and board that is asked: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// Result is a company's jobs, and how its board was found.
type Result struct {
	Company *string `json:"company"`
	// ATS is the board's site: greenhouse, lever, ashby, workable, smartrecruiters or workday.
	ATS        string `json:"ats"`
	BoardToken string `json:"boardToken"`
	BoardURL   string `json:"boardUrl"`
	// DetectedBy is "url" if the URL is the board's, "page" if the page DetectedOn
	// links to it, and "name" if it only has the company's name.
	DetectedBy string  `json:"detectedBy" enum:"url,page,name"`
	DetectedOn *string `json:"detectedOn"`
	// Total counts the board's jobs before Query and Location.
	Total int   `json:"total"`
	Jobs  []Job `json:"jobs"`
	// AlsoFound are other boards with jobs that were found in the same way.
	AlsoFound    []Board           `json:"alsoFound"`
	PagesChecked []string          `json:"pagesChecked"`
	Warnings     []bowmark.Warning `json:"warnings"`
}

// Board is another board that may be the company's.
type Board struct {
	ATS        string `json:"ats"`
	BoardToken string `json:"boardToken"`
	BoardURL   string `json:"boardUrl"`
	Total      int    `json:"total"`
}

// AtCompany finds a company's board and returns its jobs. It looks in the URL,
// then in that page and its careers links, and then tries the name on each board.
// Finding none is a not_found error that lists what was checked.
func AtCompany(ctx context.Context, req Request) (*Result, error) { return atCompany.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{atCompany} }

var atCompany = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "job_search.atCompany",
	Summary:  "List the open jobs at a company, from its site, careers page or name.",
	Keywords: atCompanyKeywords,
	Unit:     bowmark.Unit{Title: "Jobs", Summary: "Openings on companies' own job boards.", Sites: fanout.Names(sites), Hosted: true},
	Args:     []bowmark.Arg{{Name: "query"}, {Name: "opts", Fields: []string{"timeoutMs"}}},
	Example:  func(bowmark.Date) Request { return Request{Company: "Stripe", Query: "engineer"} },
	Check: func(r *Request, _ time.Time) error {
		r.URL, r.Company = strings.TrimSpace(r.URL), strings.TrimSpace(r.Company)
		switch {
		case r.URL == "" && kit.Fold(r.Company) == "":
			return fault.Argument("url", "or company is needed: give the company's site or its name")
		case r.URL != "" && kit.WebURL(r.URL) == nil:
			return fault.Argument("url", `want a web address such as "https://example.com/careers", got %.80q`, r.URL)
		case r.MaxJobs < 0:
			return fault.Argument("maxJobs", "cannot be negative; leave it out for all the jobs")
		}
		return fanout.CheckBudget(r.Timeout)
	},
	Run: run,
})

func run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	f := &finder{call: call, req: req}
	boards, err := f.find(ctx)
	if err != nil {
		return nil, err
	}
	best := boards[0]
	res := &Result{
		Company: cmp.Or(best.Company, kit.Optional(req.Company)), ATS: best.site, BoardToken: best.token, BoardURL: best.URL,
		DetectedBy: f.by, DetectedOn: kit.Optional(f.on), Total: best.total(), PagesChecked: f.pages,
		Warnings: slices.Concat(f.warnings, best.Warnings),
	}
	for _, b := range boards[1:] {
		if len(b.Jobs) > 0 {
			res.AlsoFound = append(res.AlsoFound, Board{b.site, b.token, b.URL, b.total()})
		}
	}
	var unplaced []Job
	for _, j := range best.Jobs {
		switch {
		case !req.matchesQuery(j):
		case req.matchesLocation(j):
			res.Jobs = append(res.Jobs, j)
		case unnamed(j):
			unplaced = append(unplaced, j)
		}
	}
	if res.Jobs = append(res.Jobs, unplaced...); len(unplaced) > 0 {
		call.Warn(bowmark.CodeNotApplied, "location was not applied to %d jobs whose places the list does not name; "+
			"they come last, and providers.workday.getJob has their places", len(unplaced))
	}
	if req.Descriptions && (best.site == "workday" || best.site == "smartrecruiters") {
		call.Warn(bowmark.CodeNotApplied, "descriptions was not applied: the list has none; providers.%s.getJob gives one job's", best.site)
	}
	if req.MaxJobs > 0 && len(res.Jobs) > req.MaxJobs {
		call.Warn(bowmark.CodeIncomplete, "only %d of %d matching jobs are listed; raise maxJobs for the rest", req.MaxJobs, len(res.Jobs))
		res.Jobs = res.Jobs[:req.MaxJobs]
	}
	if !req.Descriptions { // they may have been read to check whose board it is
		for i := range res.Jobs {
			res.Jobs[i].Description, res.Jobs[i].DescriptionHTML = "", ""
		}
	}
	return res, nil
}

var placeCount = regexp.MustCompile(`^(?:\d+ Locations)?$`)

// unnamed reports whether Workday's list has only a count of a job's places, or nothing.
func unnamed(j Job) bool {
	return j.Source == "workday" && placeCount.MatchString(kit.Value(j.Location))
}

func (r Request) matchesQuery(j Job) bool {
	about := strings.ToLower(j.Title + " " + kit.Value(j.Department) + " " + kit.Value(j.Team))
	for word := range strings.FieldsSeq(strings.ToLower(r.Query)) {
		// Signs count, so that "C++" is not any word with a c in it.
		if !strings.Contains(about, strings.Trim(word, `,"`)) {
			return false
		}
	}
	return true
}

func (r Request) matchesLocation(j Job) bool {
	place, where := kit.Fold(r.Location), kit.Value(j.Location)
	if _, rest, ok := strings.Cut(j.URL, "/job/"); ok && unnamed(j) {
		where = path.Dir(rest) // the address has the first of its places
	}
	return strings.Contains(kit.Fold(where), place) || (place == "remote" && kit.Value(j.Remote))
}
