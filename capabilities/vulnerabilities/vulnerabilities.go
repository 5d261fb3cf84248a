// Package vulnerabilities looks up known security flaws: by CVE id or keyword on
// the NVD, and by package on OSV. On the wire it is cve_lookup.
package vulnerabilities

import (
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/nvd"
	"github.com/bowmark/bowmark/providers/osv"
	"github.com/bowmark/bowmark/reach/fault"
)

// The requests and rows. Packages nvd and osv document their fields.
type (
	// Request has a CVE's ID.
	Request = nvd.Request
	// CVE is one flaw: its description, score, affected products and references.
	CVE = nvd.CVE
	// SearchRequest has a Query and a Limit.
	SearchRequest = nvd.SearchRequest
	// SearchResult has the newest Results, and the Total that match.
	SearchResult = nvd.SearchResult
	// Package has an Ecosystem, a Name and a Version.
	Package = osv.Package
	// PackageResult has a package's Vulnerabilities.
	PackageResult = osv.Result
	// Vulnerability is one flaw of a package, with the versions that fix it.
	Vulnerability = osv.Vulnerability
)

// Result is the answer to [Lookup].
type Result struct {
	// Result is nil if there is no such record.
	Result   *CVE              `json:"result" doc:"null for an unknown id"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Lookup returns the record of a CVE. An unknown id is no error: its Result is nil.
func Lookup(ctx context.Context, req Request) (*Result, error) { return lookup.Call(ctx, req) }

// Search returns the CVEs whose descriptions have the query's words, the newest first.
func Search(ctx context.Context, req SearchRequest) (*SearchResult, error) {
	return search.Call(ctx, req)
}

// ForPackage returns the known flaws of one version of a package, each once.
func ForPackage(ctx context.Context, req Package) (*PackageResult, error) {
	return forPackage.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{lookup, search, forPackage} }

var unit = bowmark.Unit{Title: "Vulnerabilities", Summary: "Known security flaws.", Sites: []string{"nvd", "osv"}, Hosted: true}

var lookup = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "cve_lookup.lookup",
	Summary:  "Look up a CVE by its id: description, CVSS score, affected versions and whether it is exploited.",
	Keywords: lookupKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "id", Field: "id"}},
	Example:  func(bowmark.Date) Request { return Request{ID: "CVE-2021-44228"} },
	Check:    (*Request).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req Request) (*Result, error) {
		record, err := nvd.Provider{}.Lookup(ctx, req)
		if e := fault.From(err); e != nil && e.Code == fault.NotFound {
			return &Result{Warnings: []bowmark.Warning{{Site: e.Site, Code: e.Code, Message: e.Message}}}, nil
		} else if e != nil {
			return nil, err
		}
		return &Result{Result: &record.CVE}, nil
	},
})

var search = bowmark.Define(bowmark.Def[SearchRequest, SearchResult]{
	Path:     "cve_lookup.search",
	Summary:  "Search for the security vulnerabilities of a product by keyword, newest first.",
	Keywords: searchKeywords,
	Unit:     unit,
	Example:  func(bowmark.Date) SearchRequest { return SearchRequest{Query: "log4j", Limit: 5} },
	Check:    (*SearchRequest).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req SearchRequest) (*SearchResult, error) {
		return nvd.Provider{}.Search(ctx, req)
	},
})

var forPackage = bowmark.Define(bowmark.Def[Package, PackageResult]{
	Path:     "cve_lookup.forPackage",
	Summary:  "List the known vulnerabilities of a version of an open-source package, and the versions that fix them.",
	Keywords: packageKeywords,
	Unit:     unit,
	Example:  func(bowmark.Date) Package { return Package{Ecosystem: "npm", Name: "lodash", Version: "4.17.20"} },
	Check:    (*Package).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req Package) (*PackageResult, error) {
		return osv.Provider{}.Query(ctx, req)
	},
})
