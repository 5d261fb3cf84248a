// Package osv asks OSV, the database of open-source vulnerabilities, for the known flaws of a package.
package osv

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Result is the known flaws of a package.
type Result struct {
	// Vulnerabilities has each flaw once, however many databases list it. None
	// means that none is known, as is so for a misspelt name too.
	Vulnerabilities []Vulnerability   `json:"vulnerabilities"`
	Warnings        []bowmark.Warning `json:"warnings"`
}

// BatchRequest names up to 1,000 packages, such as those of a lock file.
type BatchRequest struct {
	Packages []Package `json:"packages"`
}

// BatchResult has one entry for each package, in the same order.
type BatchResult struct {
	Results  []Match           `json:"results"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Match is a package and the ids of its records. One flaw may have several.
type Match struct {
	Package Package  `json:"package"`
	IDs     []string `json:"ids"`
}

// Provider is OSV. Use providers.OSV.
type Provider struct{}

// Query returns a package's known flaws, and the versions that fix them.
func (Provider) Query(ctx context.Context, req Package) (*Result, error) { return query.Call(ctx, req) }

// QueryBatch tells, in one request, which of many packages have known flaws.
func (Provider) QueryBatch(ctx context.Context, req BatchRequest) (*BatchResult, error) {
	return queryBatch.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{query, queryBatch} }

const (
	maxPages = 20
	maxBatch = 1000
)

var unit = bowmark.Unit{
	Title:    "OSV",
	Summary:  "Known vulnerabilities of open-source packages.",
	Evidence: "captures of 2026-08; none of a severity in words, a second page or an error",
	Terms:    "No limit on requests. Each source database has its own licence.",
	Rung:     reach.RungHTTP,
	MaxRung:  reach.RungHTTP,
	Hosted:   true,
}

var example = Package{Ecosystem: "npm", Name: "lodash", Version: "4.17.20"}

var query = bowmark.Define(bowmark.Def[Package, Result]{
	Path:    "providers.osv.query",
	Summary: "List the vulnerabilities that OSV knows in one version of a package.",
	Unit:    unit,
	Example: func(bowmark.Date) Package { return example },
	Check:   (*Package).Check,
	Run: func(ctx context.Context, call *bowmark.Call, p Package) (*Result, error) {
		var list kit.List[Vulnerability]
		// kit.Collect would stop at a page without rows, which here may have more behind it.
		for q, n := p.query(), 1; ; n++ {
			page, err := post(ctx, call, "query", q)
			if err != nil {
				return nil, err
			}
			if !isPage(page) {
				return nil, fault.Changed("no list of vulnerabilities")
			}
			for _, record := range page.Get("vulns").Array() {
				v := p.parse(record)
				list.Add(v, v.ID != "")
			}
			if q.PageToken = page.Get("next_page_token").Str; q.PageToken == "" {
				break
			} else if n == maxPages {
				call.Warn(bowmark.CodeIncomplete, "only the first %d pages were read; give a version", maxPages)
				break
			}
		}
		if len(list.Rows) == 0 {
			call.Warn(bowmark.CodeCaveat, "no flaw is known, which is also the answer for a package that does not exist; check its name")
		}
		return &Result{Vulnerabilities: merge(list.Rows)}, list.Finish(call)
	},
})

var queryBatch = bowmark.Define(bowmark.Def[BatchRequest, BatchResult]{
	Path:     "providers.osv.queryBatch",
	Summary:  "Check many packages at once on OSV, for the ids of their vulnerabilities.",
	Keywords: []string{"lockfile", "sbom"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "packages", Field: "packages"}},
	Example: func(bowmark.Date) BatchRequest {
		return BatchRequest{Packages: []Package{example, {PURL: "pkg:npm/ms@2.1.3"}}}
	},
	Check: func(r *BatchRequest, now time.Time) error {
		if len(r.Packages) == 0 || len(r.Packages) > maxBatch {
			return fault.Argument("packages", "want 1 to %d, got %d", maxBatch, len(r.Packages))
		}
		r.Packages = slices.Clone(r.Packages)
		for i := range r.Packages {
			if err := r.Packages[i].Check(now); err != nil {
				return fault.Argument("packages", "number %d: %s", i+1, fault.From(err).Message)
			}
		}
		return nil
	},
	Run: func(ctx context.Context, call *bowmark.Call, r BatchRequest) (*BatchResult, error) {
		var queries []wireQuery
		for _, p := range r.Packages {
			queries = append(queries, p.query())
		}
		answer, err := post(ctx, call, "querybatch", map[string][]wireQuery{"queries": queries})
		if err != nil {
			return nil, err
		}
		pages, res := answer.Get("results").Array(), new(BatchResult)
		if len(pages) != len(queries) || slices.ContainsFunc(pages, func(page gjson.Result) bool { return !isPage(page) }) {
			return nil, fault.Changed("not one result for each package")
		}
		for i, page := range pages {
			res.Results = append(res.Results, Match{r.Packages[i], texts(page.Get("vulns.#.id"))})
			if page.Get("next_page_token").Str != "" {
				call.Warn(bowmark.CodeIncomplete, "package number %d may have more records; query it by itself", i+1)
			}
		}
		return res, nil
	},
})

// isPage reports whether an answer is a page of records. One with none is {}.
func isPage(answer gjson.Result) bool {
	return answer.IsObject() && (answer.Get("vulns").IsArray() || answer.Get("next_page_token").Exists() || len(answer.Map()) == 0)
}

func post(ctx context.Context, call *bowmark.Call, method string, query any) (gjson.Result, error) {
	body, _ := json.Marshal(query) // it is strings
	req := reach.Request{URL: "https://api.osv.dev/v1/" + method, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}
	req.Judge = func(res *reach.Response) error {
		switch res.Status {
		case http.StatusBadRequest:
			return fault.Argument("package", "the site refused it: %.200s (ecosystems are such as %s)",
				gjson.GetBytes(res.Body, "message").Str, strings.Join(ecosystems[:8], ", "))
		case http.StatusNotFound:
			return fault.Changed("the API is not at its address")
		}
		return nil
	}
	var answer json.RawMessage
	err := kit.GetJSON(ctx, call, req, &answer)
	return gjson.ParseBytes(answer), err
}
