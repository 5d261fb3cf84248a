// Package nvd reads CVE records from the National Vulnerability Database of the
// United States. It uses the NVD API, and is not endorsed or certified by the NVD.
package nvd

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request names one CVE.
type Request struct {
	// ID is such as "CVE-2021-44228", or a link that holds one.
	ID string `json:"id" doc:"such as CVE-2021-44228"`
	// Key is the site's free API key, which allows ten times the requests.
	Key string `json:"-"`
}

var idShape = regexp.MustCompile(`(?i)\bCVE-\d{4}-\d{4,19}\b`)

// Check reduces ID to the id, and refuses it unless it holds exactly one.
func (r *Request) Check(time.Time) error {
	ids := slices.Compact(idShape.FindAllString(strings.ToUpper(r.ID), -1))
	if len(ids) != 1 {
		return fault.Argument("id", `want one id such as "CVE-2021-44228", got %.80q`, r.ID)
	}
	r.ID = ids[0]
	return nil
}

// SearchRequest is a search of the descriptions.
type SearchRequest struct {
	// Query is words that a description must all have, such as a product's name.
	Query string `json:"query" doc:"words of the description, such as a product's name"`
	// Limit is the most records to return: 10 by default, and at most 100.
	Limit int `json:"limit,omitempty" doc:"10 by default, at most 100"`
	// Key is as in [Request].
	Key string `json:"-"`
}

// Check tidies r, and refuses it if it is bad.
func (r *SearchRequest) Check(time.Time) error {
	if r.Query = strings.Join(strings.Fields(r.Query), " "); r.Query == "" {
		return fault.Argument("query", "is empty; give a product's name or other words")
	}
	return kit.CheckLimit(r.Limit)
}

// SearchResult is the newest records that match.
type SearchResult struct {
	Results []CVE `json:"results"`
	// Total counts all that match.
	Total    int               `json:"total"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Provider is the NVD. Use providers.NVD.
type Provider struct{}

// Lookup returns one record. An id that the site lacks is a not_found error.
func (Provider) Lookup(ctx context.Context, req Request) (*Result, error) {
	return lookup.Call(ctx, req)
}

// Search returns the records that match, the newest first. A query that is an id finds that record.
func (Provider) Search(ctx context.Context, req SearchRequest) (*SearchResult, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{lookup, search} }

var unit = bowmark.Unit{
	Title:    "NVD",
	Summary:  "The National Vulnerability Database of the United States.",
	Evidence: "captures of 2023-03; none of a keyword search, an unknown id or an unanalysed record",
	Terms:    "5 requests in 30 seconds, or 50 with a free key. Say that your product uses the NVD API and is not endorsed by the NVD.",
	Rung:     reach.RungHTTP,
	MaxRung:  reach.RungHTTP,
	Pace:     reach.Pace{Every: 8 * time.Second, Burst: 2}, // a search is two requests
	Hosted:   true,
}

var lookup = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.nvd.lookup",
	Summary:  "Read one CVE record on the NVD, with all its CVSS scores.",
	Keywords: []string{"National Vulnerability Database", "NIST"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "id", Field: "id"}},
	Example:  func(bowmark.Date) Request { return Request{ID: "CVE-2021-44228"} },
	Check:    (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, r Request) (*Result, error) {
		records, total, err := get(ctx, call, url.Values{"cveId": {r.ID}}, r.Key)
		switch {
		case err != nil:
			return nil, err
		case total == 0:
			return nil, fault.New(fault.NotFound, "the NVD has no %s; it may be reserved, or published too recently", r.ID)
		case records[0].CVE.ID != r.ID:
			return nil, fault.Changed("the record is not that of %s", r.ID)
		}
		return &records[0], nil
	},
})

var search = bowmark.Define(bowmark.Def[SearchRequest, SearchResult]{
	Path:     "providers.nvd.search",
	Summary:  "Search the NVD's CVE records by keyword, newest first.",
	Keywords: []string{"National Vulnerability Database", "NIST"},
	Unit:     unit,
	Example:  func(bowmark.Date) SearchRequest { return SearchRequest{Query: "log4j", Limit: 5} },
	Check:    (*SearchRequest).Check,
	Run: func(ctx context.Context, call *bowmark.Call, r SearchRequest) (*SearchResult, error) {
		limit := kit.Limit(call, r.Limit, 10, 100)
		params := url.Values{"keywordSearch": {r.Query}, "resultsPerPage": {strconv.Itoa(limit)}}
		if idShape.FindString(r.Query) == r.Query { // a record's description seldom has its own id
			params = url.Values{"cveId": {strings.ToUpper(r.Query)}}
		}
		records, total, err := get(ctx, call, params, r.Key)
		if err == nil && total > limit { // the oldest come first
			params.Set("startIndex", strconv.Itoa(total-limit))
			records, total, err = get(ctx, call, params, r.Key)
		}
		if err != nil {
			return nil, err
		}
		res := &SearchResult{Total: total}
		for _, record := range slices.Backward(records[max(len(records)-limit, 0):]) {
			res.Results = append(res.Results, record.CVE)
		}
		return res, nil
	},
})

// get returns one page. It has records unless total is zero.
func get(ctx context.Context, call *bowmark.Call, params url.Values, key string) (records []Result, total int, err error) {
	// The site's documents ask for %20 between words.
	req := reach.Request{URL: "https://services.nvd.nist.gov/rest/json/cves/2.0?" + strings.ReplaceAll(params.Encode(), "+", "%20")}
	if key != "" {
		req.Header, req.Pace = http.Header{"Apikey": {key}}, reach.Pace{Every: 650 * time.Millisecond, Burst: 2}
	}
	req.Judge = func(res *reach.Response) error {
		switch res.Status {
		case http.StatusForbidden, http.StatusTooManyRequests:
			e := fault.New(fault.RateLimited, "the limit is 5 requests in 30 seconds, or 50 with a key; try again in 30s")
			e.RetryAfter = 30 * time.Second
			return e
		case http.StatusNotFound: // its answer to a bad parameter, never to an unknown id
			if key != "" {
				return fault.Argument("key", "or another parameter was refused; check that the key has been activated")
			}
			return fault.Changed("the request was refused with 404")
		}
		return nil
	}
	var page struct {
		TotalResults    *int
		Vulnerabilities []struct{ CVE json.RawMessage }
	}
	if err := kit.GetJSON(ctx, call, req, &page); err != nil {
		return nil, 0, err
	}
	if page.TotalResults == nil || (*page.TotalResults == 0) != (len(page.Vulnerabilities) == 0) {
		return nil, 0, fault.Changed("no total, or no records to go with it")
	}
	var list kit.List[Result]
	for _, v := range page.Vulnerabilities {
		record := parse(gjson.ParseBytes(v.CVE))
		list.Add(record, record.CVE.ID != "")
	}
	return list.Rows, *page.TotalResults, list.Finish(call)
}
