// Package papers searches scholarly papers on OpenAlex, arXiv and Crossref at once,
// and reads one by its DOI or its arXiv id.
package papers

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/arxiv"
	"github.com/bowmark/bowmark/providers/crossref"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/openalex"
	"github.com/bowmark/bowmark/providers/rows/paper"
)

// The parts that the sites share. Package paper documents their fields.
type (
	// Paper is one work: its title, authors, abstract, DOI, citations and links.
	Paper = paper.Paper
	// PaperResult is one Paper, and Warnings.
	PaperResult = paper.Result
	// Source is a site of your own.
	Source = bowmark.Source[paper.Query, paper.List]
)

// Request is a search. Only Query is required.
type Request struct {
	// Query is words of a topic, a title or an author's name. Double quotes make a phrase.
	Query string `json:"query" doc:"a topic, a title or an author; double quotes make a phrase"`
	// Limit is the most papers to return: 10 by default, and at most 100.
	Limit int `json:"limit,omitempty" doc:"10 by default, at most 100"`
	// Since leaves out what was published before that day.
	Since bowmark.Date `json:"since,omitempty" doc:"the earliest day of publication"`
	// OpenAlexKey is a free key that raises OpenAlex's daily allowance.
	OpenAlexKey string `json:"-"`

	// Sites chooses the sites by name: openalex, arxiv, crossref, or one of Sources.
	Sites []string `json:"sites,omitempty" doc:"by default openalex, arxiv, crossref"`
	// Sources are sites of your own, asked along with the others.
	Sources []Source `json:"-"`
	// Timeout is each site's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// Result is the merged answer.
type Result struct {
	// Papers are the sites' best matches in turn, one for each DOI. None means that the sites which answered have none.
	Papers []Paper `json:"papers"`
	// Warnings name each site that was dropped, and each paper that has been retracted.
	Warnings []bowmark.Warning `json:"warnings"`
}

// GetRequest names one paper.
type GetRequest struct {
	// ID is a DOI, an arXiv id or an OpenAlex id, or a link that holds one.
	ID string `json:"id" doc:"a DOI, an arXiv id or an OpenAlex id, or a link that holds one"`
	// OpenAlexKey and Timeout are as in [Request].
	OpenAlexKey string        `json:"-"`
	Timeout     time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// Search asks the sites at once and returns each paper once. A site that fails is left
// out and named in the warnings; only if none answers is that an error, all_failed.
func Search(ctx context.Context, req Request) (*Result, error) { return search.Call(ctx, req) }

// Get returns one paper: from arXiv if it is named by an id of arXiv's, and else from OpenAlex or, failing that, Crossref.
func Get(ctx context.Context, req GetRequest) (*PaperResult, error) { return get.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{search, get} }

var sites = []fanout.Site[paper.Query, paper.List]{
	{Name: "openalex", Ask: openalex.Provider{}.Search},
	{Name: "arxiv", Ask: arxiv.Provider{}.Search},
	{Name: "crossref", Ask: crossref.Provider{}.Search},
}

var unit = bowmark.Unit{Title: "Papers", Summary: "Scholarly papers and preprints.", Sites: fanout.Names(sites), Hosted: true}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "papers.search",
	Summary:  "Search for academic papers and preprints by topic, title or author.",
	Keywords: searchKeywords,
	Unit:     unit,
	Args:     kit.Args("query", "limit"),
	Example: func(today bowmark.Date) Request {
		q := paper.Example(today)
		return Request{Query: q.Query, Limit: q.Limit}
	},
	Check: func(r *Request, now time.Time) error {
		_, badSites := fanout.Choose("search", sites, r.Sites, r.Sources)
		return cmp.Or((&paper.Query{Query: r.Query, Limit: r.Limit, Since: r.Since}).Check(now), badSites, fanout.CheckBudget(r.Timeout))
	},
	Run: func(ctx context.Context, call *bowmark.Call, r Request) (*Result, error) {
		chosen, err := fanout.Choose("search", sites, r.Sites, r.Sources)
		if err != nil {
			return nil, err
		}
		limit := kit.Limit(call, r.Limit, paper.DefaultLimit, paper.MaxLimit)
		out, err := fanout.All(ctx, chosen, paper.Query{Query: r.Query, Limit: limit, Since: r.Since, OpenAlexKey: r.OpenAlexKey}, r.Timeout)
		if err != nil {
			return nil, err
		}
		return &Result{Papers: merge(out.Answers, limit), Warnings: out.Warnings}, nil
	},
})

// merge takes each site's next best paper in turn. One that is there already, by its DOI or its arXiv id, adds what that row lacks.
func merge(answers []fanout.Answer[paper.List], limit int) (rows []Paper) {
	for rank := range limit {
		for _, a := range answers {
			if rank >= len(a.Res.Papers) {
				continue
			}
			p := a.Res.Papers[rank]
			p.Source = a.Site
			i := slices.IndexFunc(rows, func(row Paper) bool { return same(row.DOI, p.DOI) })
			if i < 0 {
				i = slices.IndexFunc(rows, func(row Paper) bool { return same(row.ArxivID, p.ArxivID) })
			}
			if i >= 0 {
				join(&rows[i], p)
			} else if len(rows) < limit {
				rows = append(rows, p)
			}
		}
	}
	return rows
}

func same(a, b *string) bool { return a != nil && b != nil && strings.EqualFold(*a, *b) }

func join(row *Paper, p Paper) {
	if p.Source != row.Source && !slices.Contains(row.AlsoIn, p.Source) {
		row.AlsoIn = append(row.AlsoIn, p.Source)
	}
	if len(row.Authors) == 0 {
		row.Authors = p.Authors
	}
	if row.Retracted == nil || kit.Value(p.Retracted) {
		row.Retracted = p.Retracted
	}
	if row.Year == nil {
		row.Year, row.Published = p.Year, p.Published
	}
	if row.Volume == nil && p.Volume != nil { // a volume is one venue's
		row.Venue, row.Volume, row.Issue, row.Pages = p.Venue, p.Volume, p.Issue, p.Pages
	}
	row.DOI, row.ArxivID, row.Type = cmp.Or(row.DOI, p.DOI), cmp.Or(row.ArxivID, p.ArxivID), cmp.Or(row.Type, p.Type)
	row.Title, row.Abstract, row.Venue = cmp.Or(row.Title, p.Title), cmp.Or(row.Abstract, p.Abstract), cmp.Or(row.Venue, p.Venue)
	row.Citations, row.References = cmp.Or(row.Citations, p.Citations), cmp.Or(row.References, p.References)
	row.OpenAccess, row.FreeURL = cmp.Or(row.OpenAccess, p.OpenAccess), cmp.Or(row.FreeURL, p.FreeURL)
	row.PDFURL = cmp.Or(row.PDFURL, p.PDFURL)
}

var get = bowmark.Define(bowmark.Def[GetRequest, PaperResult]{
	Path:     "papers.get",
	Summary:  "Get one paper by its DOI or arXiv id: authors, abstract, citation count, a free PDF, and whether it was retracted.",
	Keywords: getKeywords,
	Unit:     unit,
	Args:     kit.Args("id"),
	Example:  func(bowmark.Date) GetRequest { return GetRequest{ID: "10.1038/nature14539"} },
	Check: func(r *GetRequest, _ time.Time) error {
		ref := paper.Ref{ID: r.ID}
		id, _ := ref.Arxiv()
		return cmp.Or(ref.Require(id+ref.DOI()+ref.OpenAlex(), `a DOI such as "10.1038/nature14539", or an arXiv id such as "1706.03762"`),
			fanout.CheckBudget(r.Timeout))
	},
	Run: func(ctx context.Context, _ *bowmark.Call, r GetRequest) (*PaperResult, error) {
		ref := paper.Ref{ID: r.ID, OpenAlexKey: r.OpenAlexKey}
		readers := []fanout.Site[paper.Ref, paper.Result]{
			{Name: "openalex", Ask: openalex.Provider{}.Get}, {Name: "crossref", Ask: crossref.Provider{}.Get},
		}
		if id, _ := ref.Arxiv(); id != "" {
			readers = []fanout.Site[paper.Ref, paper.Result]{{Name: "arxiv", Ask: arxiv.Provider{}.Get}}
		} else if ref.DOI() == "" {
			readers = readers[:1]
		}
		out, err := fanout.First(ctx, readers, ref, r.Timeout)
		if err != nil {
			return nil, err
		}
		return &PaperResult{Paper: out.Answers[0].Res.Paper, Warnings: out.Warnings}, nil
	},
})
