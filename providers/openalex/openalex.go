// Package openalex searches OpenAlex, an open index of scholarly works in every field.
package openalex

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/paper"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is OpenAlex. Use providers.OpenAlex.
type Provider struct{}

// Search returns works, the best match first.
func (Provider) Search(ctx context.Context, req paper.Query) (*paper.List, error) {
	return search.Call(ctx, req)
}

// Get returns one work by its DOI or its OpenAlex id.
func (Provider) Get(ctx context.Context, req paper.Ref) (*paper.Result, error) {
	return get.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, get} }

var unit = bowmark.Unit{
	Title:    "OpenAlex",
	Summary:  "An open index of scholarly works in every field.",
	Evidence: "captures of 2026-03 and 2026-07; none of no results or an error",
	Terms:    "About 100 searches a day without a key; a free key allows more.",
	Rung:     reach.RungHTTP,
	MaxRung:  reach.RungHTTP,
	Pace:     reach.Pace{Every: 200 * time.Millisecond, Burst: 5},
	Hosted:   true,
}

var search = bowmark.Define(bowmark.Def[paper.Query, paper.List]{
	Path:    "providers.openalex.search",
	Summary: "Search OpenAlex's index of papers, with their citation counts.",
	Unit:    unit,
	Args:    kit.Args("query", "limit"),
	Example: paper.Example,
	Check:   (*paper.Query).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q paper.Query) (*paper.List, error) {
		rows := strconv.Itoa(kit.Limit(call, q.Limit, paper.DefaultLimit, paper.MaxLimit))
		params := url.Values{"search": {strings.Join(q.Terms(), " ")}, "per_page": {rows}}
		if q.Since != "" {
			params.Set("filter", "from_publication_date:"+string(q.Since))
		}
		var a struct {
			Meta    struct{ Count *int }
			Results []work
		}
		if err := kit.GetJSON(ctx, call, request(call, "", params, q.OpenAlexKey), &a); err != nil {
			return nil, err
		}
		var papers kit.List[paper.Paper]
		for _, w := range a.Results {
			papers.Add(w.row(), w.ID != "")
		}
		return paper.Finish(call, papers, a.Meta.Count)
	},
})

var get = bowmark.Define(bowmark.Def[paper.Ref, paper.Result]{
	Path:    "providers.openalex.get",
	Summary: "Get OpenAlex's record of a paper, by its DOI or its id.",
	Unit:    unit,
	Args:    []bowmark.Arg{{Name: "id", Field: "id"}},
	Example: func(bowmark.Date) paper.Ref { return paper.Ref{ID: "10.1038/nature14539"} },
	Check: func(r *paper.Ref, _ time.Time) error {
		return r.Require(r.DOI()+r.OpenAlex(), `a DOI, or an OpenAlex id such as "W2741809807"`)
	},
	Run: func(ctx context.Context, call *bowmark.Call, r paper.Ref) (*paper.Result, error) {
		var w work
		id := cmp.Or(r.OpenAlex(), "https://doi.org/"+paper.EscapeDOI(r.DOI()))
		err := kit.GetJSON(ctx, call, request(call, "/"+id, url.Values{}, r.OpenAlexKey), &w)
		if bowmark.CodeOf(err) == bowmark.CodeNotFound {
			return nil, fault.New(fault.NotFound, "OpenAlex has no work %s", id)
		} else if err != nil {
			return nil, err
		}
		return paper.One(call, w.row())
	},
})

func request(call *bowmark.Call, rest string, params url.Values, key string) reach.Request {
	params.Set("select", "id,doi,title,type,publication_date,publication_year,cited_by_count,referenced_works_count,is_retracted,"+
		"authorships,biblio,primary_location,best_oa_location,open_access,abstract_inverted_index")
	if key != "" {
		params.Set("api_key", key)
	}
	return reach.Request{URL: "https://api.openalex.org/works" + rest + "?" + params.Encode(), Judge: func(res *reach.Response) error {
		if res.Status != http.StatusTooManyRequests {
			return nil
		}
		// The allowance starts again at midnight UTC.
		wait := call.Now().Truncate(24 * time.Hour).Add(24 * time.Hour).Sub(call.Now())
		if seconds, err := strconv.Atoi(cmp.Or(res.Header.Get("Retry-After"), res.Header.Get("X-RateLimit-Reset"))); err == nil {
			wait = time.Duration(seconds) * time.Second
		}
		e := fault.New(fault.RateLimited, "the allowance is spent (100 searches a day without a key); try in %s", wait.Round(time.Second))
		e.RetryAfter = wait
		return e
	}}
}

type named struct {
	Name string `json:"display_name"`
}

type work struct {
	ID, DOI, Title, Type string
	Date                 string `json:"publication_date"`
	Year                 *int   `json:"publication_year"`
	Citations            *int   `json:"cited_by_count"`
	References           *int   `json:"referenced_works_count"`
	Retracted            *bool  `json:"is_retracted"`
	Authorships          []struct {
		Author  named
		RawName string `json:"raw_author_name"`
	}
	Biblio struct {
		Volume, Issue string
		First         string `json:"first_page"`
		Last          string `json:"last_page"`
	}
	Primary struct{ Source named } `json:"primary_location"`
	Free    struct {
		PDF string `json:"pdf_url"`
	} `json:"best_oa_location"`
	Access struct {
		Status string `json:"oa_status"`
		URL    string `json:"oa_url"`
	} `json:"open_access"`
	// Abstract has each word's positions.
	Abstract map[string][]int `json:"abstract_inverted_index"`
}

func (w work) row() paper.Paper {
	p := paper.Paper{
		Source: "openalex", ID: strings.TrimPrefix(w.ID, "https://openalex.org/"), URL: w.ID, Title: kit.Line(w.Title),
		Type: kit.Optional(w.Type), Venue: kit.Optional(w.Primary.Source.Name),
		Published: kit.Date(w.Date), Year: w.Year, Citations: w.Citations, References: w.References,
		Retracted: w.Retracted, OpenAccess: kit.Optional(w.Access.Status), FreeURL: kit.Optional(w.Access.URL), PDFURL: kit.Optional(w.Free.PDF),
	}
	p.SetDOI(w.DOI)
	p.Volume, p.Issue = kit.Optional(w.Biblio.Volume), kit.Optional(w.Biblio.Issue)
	p.Pages = kit.Optional(strings.Trim(strings.Join(slices.Compact([]string{w.Biblio.First, w.Biblio.Last}), "-"), "-"))
	if id, _ := (paper.Ref{ID: w.Access.URL}).Arxiv(); id != "" {
		p.ArxivID = &id
	}
	for _, a := range w.Authorships {
		if name := cmp.Or(a.Author.Name, a.RawName); name != "" {
			p.Authors = append(p.Authors, name)
		}
	}
	wordAt := map[int]string{} // not a slice, which a wild position would make huge
	for word, positions := range w.Abstract {
		for _, at := range positions {
			wordAt[at] = max(wordAt[at], word)
		}
	}
	var words []string
	for _, at := range slices.Sorted(maps.Keys(wordAt)) {
		words = append(words, wordAt[at])
	}
	p.Abstract = kit.Optional(strings.Join(words, " "))
	return p
}
