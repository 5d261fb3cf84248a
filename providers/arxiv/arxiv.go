// Package arxiv searches arXiv's preprints, through its API.
package arxiv

import (
	"context"
	"encoding/xml"
	"fmt"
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

// Provider is arXiv. Use providers.Arxiv.
type Provider struct{}

// Search returns the preprints that have all of the query's words, the best match first.
func (Provider) Search(ctx context.Context, req paper.Query) (*paper.List, error) {
	return search.Call(ctx, req)
}

// Get returns one preprint by its arXiv id: the latest version, unless the id names another.
func (Provider) Get(ctx context.Context, req paper.Ref) (*paper.Result, error) {
	return get.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, get} }

var unit = bowmark.Unit{
	Title:    "arXiv",
	Summary:  "Preprints in physics, mathematics, computer science and related fields.",
	Evidence: "captures of 2026-04; none of a search of several words or by date",
	Terms:    "One request every three seconds, and one at a time.",
	Rung:     reach.RungHTTP,
	MaxRung:  reach.RungHTTP,
	Pace:     reach.Pace{Every: 3 * time.Second, Burst: 1, Concurrent: 1},
	Hosted:   true,
}

// stopWords are too common to be required of a paper.
var stopWords = strings.Fields("a an and are as at be but by for if in into is it no not of on or that the this to was with")

var search = bowmark.Define(bowmark.Def[paper.Query, paper.List]{
	Path:    "providers.arxiv.search",
	Summary: "Search arXiv's preprints and papers.",
	Unit:    unit,
	Args:    kit.Args("query", "limit"),
	Example: paper.Example,
	Check:   (*paper.Query).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q paper.Query) (*paper.List, error) {
		terms := slices.DeleteFunc(q.Terms(), func(term string) bool { return slices.Contains(stopWords, term) })
		if len(terms) == 0 {
			terms = q.Terms()
		}
		text := "all:" + strings.Join(terms, " AND all:")
		if q.Since != "" {
			text += fmt.Sprintf(" AND submittedDate:[%s0000 TO %d12312359]", q.Since.Time().Format("20060102"), call.Now().Year()+1)
		}
		limit := strconv.Itoa(kit.Limit(call, q.Limit, paper.DefaultLimit, paper.MaxLimit))
		return ask(ctx, call, "query", url.Values{
			"search_query": {text}, "start": {"0"}, "max_results": {limit}, "sortBy": {"relevance"}, "sortOrder": {"descending"},
		})
	},
})

var get = bowmark.Define(bowmark.Def[paper.Ref, paper.Result]{
	Path:    "providers.arxiv.get",
	Summary: "Get one arXiv preprint's abstract, authors and PDF link by its id.",
	Unit:    unit,
	Args:    []bowmark.Arg{{Name: "id", Field: "id"}},
	Example: func(bowmark.Date) paper.Ref { return paper.Ref{ID: "1706.03762"} },
	Check: func(r *paper.Ref, _ time.Time) error {
		id, _ := r.Arxiv()
		return r.Require(id, `an arXiv id such as "1706.03762"`)
	},
	Run: func(ctx context.Context, call *bowmark.Call, r paper.Ref) (*paper.Result, error) {
		id, version := r.Arxiv()
		list, err := ask(ctx, call, "id", url.Values{"id_list": {id + version}})
		if err != nil {
			return nil, err
		}
		if len(list.Papers) == 0 {
			return nil, fault.New(fault.NotFound, "arXiv has no paper %s", id+version)
		}
		return paper.One(call, list.Papers[0])
	},
})

// feed has fields that kit.Feed lacks: the total, every author, and arXiv's own.
type feed struct {
	Total   *int    `xml:"totalResults"`
	Entries []entry `xml:"entry"`
}

type entry struct {
	ID        string   `xml:"id"`
	Title     string   `xml:"title"`
	Summary   string   `xml:"summary"`
	Published string   `xml:"published"`
	Authors   []string `xml:"author>name"`
	DOI       string   `xml:"doi"`
	Journal   string   `xml:"journal_ref"`
	Links     []struct {
		Title string `xml:"title,attr"`
		URL   string `xml:"href,attr"`
	} `xml:"link"`
}

// ask returns the papers of one request. field is the one to blame if the site refuses it.
func ask(ctx context.Context, call *bowmark.Call, field string, params url.Values) (*paper.List, error) {
	var f feed
	var malformed error
	judge := func(res *reach.Response) error {
		f = feed{}
		malformed = xml.Unmarshal(res.Body, &f)
		switch {
		case malformed != nil || res.Status >= 429: // the status decides
		case len(f.Entries) == 1 && strings.Contains(f.Entries[0].ID, "/api/errors"):
			return fault.Argument(field, "the site refused it: %.200s", oneLine(f.Entries[0].Summary))
		case len(f.Entries) == 0 && kit.Value(f.Total) > 0:
			return fault.New(fault.Unreachable, "the site counts %d papers and sent none; try again", *f.Total)
		}
		return nil
	}
	if _, err := call.Do(ctx, reach.Request{URL: "https://export.arxiv.org/api/query?" + params.Encode(), Judge: judge}); err != nil {
		return nil, err
	}
	if malformed != nil {
		return nil, fault.Changed("not a whole feed: %w", malformed)
	}
	var papers kit.List[paper.Paper]
	for _, e := range f.Entries {
		p := e.row()
		papers.Add(p, *p.ArxivID != "" && p.Title != "")
	}
	return paper.Finish(call, papers, f.Total)
}

func (e entry) row() paper.Paper {
	id, version := paper.Ref{ID: e.ID}.Arxiv()
	p := paper.Paper{
		Source: "arxiv", ID: id + version, Title: oneLine(e.Title), Abstract: kit.Optional(oneLine(e.Summary)),
		Published: kit.Date(e.Published), Venue: kit.Optional(oneLine(e.Journal)), Type: new("preprint"),
	}
	doi, _, _ := strings.Cut(oneLine(e.DOI), " ") // an erratum's may follow
	p.SetDOI(strings.TrimRight(doi, ",;"))
	page := "https://arxiv.org/abs/" + p.ID
	p.ArxivID, p.URL, p.FreeURL = &id, page, &page
	if p.Published != nil {
		p.Year = new(p.Published.Time().Year())
	}
	for _, name := range e.Authors {
		p.Authors = append(p.Authors, oneLine(name))
	}
	for _, link := range e.Links {
		if link.Title == "pdf" {
			p.PDFURL = kit.Optional(link.URL)
		}
	}
	return p
}

// oneLine is not kit.Line, which would take "a<b" in TeX for a tag.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
