// Package crossref reads what publishers have registered with their DOIs at Crossref.
package crossref

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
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

// Provider is Crossref. Use providers.Crossref.
type Provider struct{}

// Search returns records of every kind, the best match first. It is at its best with a known title or citation.
func (Provider) Search(ctx context.Context, req paper.Query) (*paper.List, error) {
	return search.Call(ctx, req)
}

// Get returns the record of a DOI. Those of other agencies, such as arXiv's, are not_found.
func (Provider) Get(ctx context.Context, req paper.Ref) (*paper.Result, error) {
	return get.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, get} }

var unit = bowmark.Unit{
	Title:    "Crossref",
	Summary:  "Publishers' own records of papers, chapters and books.",
	Evidence: "captures of 2026-06; none of no results or a retraction",
	Terms:    "One request at a time. An e-mail address as your contact selects its \"polite\" pool. Abstracts may be under copyright.",
	Rung:     reach.RungHTTP,
	MaxRung:  reach.RungHTTP,
	Pace:     reach.Pace{Every: time.Second, Burst: 1, Concurrent: 1}, // searches are allowed fewer than look-ups' five a second
	Hosted:   true,
}

// fields leaves out each work's list of references, which is most of it.
const fields = "DOI,title,subtitle,author,abstract,issued,container-title,volume,issue,page,type," +
	"is-referenced-by-count,references-count,updated-by"

var search = bowmark.Define(bowmark.Def[paper.Query, paper.List]{
	Path:    "providers.crossref.search",
	Summary: "Search Crossref's records of published papers, by title or citation.",
	Unit:    unit,
	Args:    kit.Args("query", "limit"),
	Example: paper.Example,
	Check:   (*paper.Query).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q paper.Query) (*paper.List, error) {
		rows := strconv.Itoa(kit.Limit(call, q.Limit, paper.DefaultLimit, paper.MaxLimit))
		params := url.Values{"query": {strings.Join(q.Terms(), " ")}, "rows": {rows}, "select": {fields}}
		if q.Since != "" {
			params.Set("filter", "from-pub-date:"+string(q.Since))
		}
		var a struct {
			Message struct {
				Total *int `json:"total-results"`
				Items []work
			}
		}
		if err := kit.GetJSON(ctx, call, request(call, "?"+params.Encode()), &a); err != nil {
			return nil, err
		}
		var papers kit.List[paper.Paper]
		for _, w := range a.Message.Items {
			p := w.row()
			papers.Add(p, p.ID != "")
		}
		return paper.Finish(call, papers, a.Message.Total)
	},
})

var get = bowmark.Define(bowmark.Def[paper.Ref, paper.Result]{
	Path:    "providers.crossref.get",
	Summary: "Get Crossref's record of a DOI.",
	Unit:    unit,
	Args:    []bowmark.Arg{{Name: "id", Field: "id"}},
	Example: func(bowmark.Date) paper.Ref { return paper.Ref{ID: "10.1038/nature14539"} },
	Check: func(r *paper.Ref, _ time.Time) error {
		return r.Require(r.DOI(), `a DOI such as "10.1038/nature14539"`)
	},
	Run: func(ctx context.Context, call *bowmark.Call, r paper.Ref) (*paper.Result, error) {
		var a struct{ Message work }
		err := kit.GetJSON(ctx, call, request(call, "/"+paper.EscapeDOI(r.DOI())), &a)
		if bowmark.CodeOf(err) == bowmark.CodeNotFound {
			return nil, fault.New(fault.NotFound, "Crossref has no DOI %s; it may be mistyped, or another agency's", r.DOI())
		} else if err != nil {
			return nil, err
		}
		return paper.One(call, a.Message.row())
	},
})

func request(call *bowmark.Call, rest string) reach.Request {
	req := reach.Request{URL: "https://api.crossref.org/works" + rest}
	if contact := strings.TrimPrefix(call.Contact(), "mailto:"); strings.Contains(contact, "@") && !strings.Contains(contact, "/") {
		req.Header = http.Header{"User-Agent": {"bowmark (mailto:" + contact + ")"}}
	}
	return req
}

type work struct {
	DOI, Type, Abstract string
	Volume, Issue, Page string
	Title, Subtitle     []string
	Container           []string `json:"container-title"`
	Author              []struct{ Given, Family, Name string }
	Citations           *int                    `json:"is-referenced-by-count"`
	References          *int                    `json:"references-count"`
	Updates             []struct{ Type string } `json:"updated-by"`
	Issued              struct {
		Parts [][]int `json:"date-parts"`
	}
}

var (
	// heading is the word "Abstract" with which many begin.
	heading = regexp.MustCompile(`(?i)^\s*<(?:jats:)?title>\s*(?:abstract|summary)\W*</(?:jats:)?title>`)
	// block matches the tags of JATS's blocks, which have no space between them.
	block = regexp.MustCompile(`</?(?:jats:)?(?:p|title|sec)>`)
)

func (w work) row() paper.Paper {
	p := paper.Paper{
		Source: "crossref", Title: first(w.Title), Venue: kit.Optional(first(w.Container)), Type: kit.Optional(w.Type), Citations: w.Citations,
		Volume: kit.Optional(w.Volume), Issue: kit.Optional(w.Issue), Pages: kit.Optional(w.Page),
	}
	p.Abstract = kit.Optional(kit.Line(block.ReplaceAllString(heading.ReplaceAllString(w.Abstract, ""), " ")))
	p.SetDOI(w.DOI)
	p.ID = kit.Value(p.DOI)
	if subtitle := first(w.Subtitle); subtitle != "" && !strings.Contains(p.Title, subtitle) {
		p.Title = strings.TrimPrefix(strings.TrimSuffix(p.Title, ":")+": "+subtitle, ": ")
	}
	if kit.Value(w.References) > 0 { // zero means that the publisher sent no list
		p.References = w.References
	}
	for _, a := range w.Author {
		if name := cmp.Or(strings.TrimSpace(a.Given+" "+a.Family), a.Name); name != "" {
			p.Authors = append(p.Authors, name)
		}
	}
	if parts := slices.Concat(w.Issued.Parts...); len(parts) > 0 && parts[0] > 0 {
		p.Year = &parts[0]
		if len(parts) == 3 {
			p.Published = kit.Date(fmt.Sprintf("%04d-%02d-%02d", parts[0], parts[1], parts[2]))
		}
	}
	for _, update := range w.Updates {
		if update.Type == "retraction" {
			p.Retracted = new(true)
		}
	}
	return p
}

// first returns the first of a list of texts, which may have markup.
func first(texts []string) string { return kit.Line(cmp.Or(texts...)) }
