// Package companies gives the financial figures and the filings of companies that report to the US Securities and
// Exchange Commission. On the wire it is corporate_facts.
//
// The SEC answers only a client that gives its user's e-mail address: set Contact in the client's reach.Config.
package companies

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/secedgar"
)

type (
	// FindRequest names a company.
	FindRequest = secedgar.FindRequest
	// FindResult holds the companies, best first.
	FindResult = secedgar.FindResult
	// Company is a filer.
	Company = secedgar.Company
	// LookupResult holds a company's figures.
	LookupResult = secedgar.LookupResult
	// Fact is a figure's value for one period.
	Fact = secedgar.Fact
	// FilingsRequest names a company, and the filings that are wanted.
	FilingsRequest = secedgar.FilingsRequest
	// FilingsResult holds the filings, newest first.
	FilingsResult = secedgar.FilingsResult
	// Filing is one document that was filed.
	Filing = secedgar.Filing
)

// LookupRequest names a company, and any figures that are wanted besides the usual ones.
type LookupRequest struct {
	Company  string   `json:"company" doc:"a ticker, a CIK or a name"`
	Concepts []string `json:"concepts,omitempty" doc:"more XBRL concepts, such as GrossProfit or us-gaap:GrossProfit"`
	// Timeout is 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs"`
}

// Find returns up to 25 companies that have a ticker.
func Find(ctx context.Context, req FindRequest) (*FindResult, error) { return find.Call(ctx, req) }

// Lookup returns a company's figures for its latest quarter and its latest year.
func Lookup(ctx context.Context, req LookupRequest) (*LookupResult, error) {
	return lookup.Call(ctx, req)
}

// Filings returns a company's filings, from its last thousand or so.
func Filings(ctx context.Context, req FilingsRequest) (*FilingsResult, error) {
	return filings.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{find, lookup, filings} }

var (
	site secedgar.Provider
	unit = bowmark.Unit{Title: "Corporate facts", Summary: "What companies report to the SEC.", Sites: []string{"sec_edgar"}, Hosted: true}
)

var find = bowmark.Define(bowmark.Def[FindRequest, FindResult]{
	Path:     "corporate_facts.findCompany",
	Summary:  "Find a company on the register of the SEC, with its ticker and CIK.",
	Keywords: findKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "query", Field: "query"}},
	Example:  func(bowmark.Date) FindRequest { return FindRequest{Query: "Apple"} },
	Check:    (*FindRequest).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req FindRequest) (*FindResult, error) {
		return site.FindCompany(ctx, req)
	},
})

func (r LookupRequest) query() secedgar.LookupRequest {
	return secedgar.LookupRequest{Company: r.Company, Concepts: r.Concepts}
}

var lookup = bowmark.Define(bowmark.Def[LookupRequest, LookupResult]{
	Path:     "corporate_facts.lookup",
	Summary:  "Get a company's revenue, profit, earnings per share, assets and cash for its latest quarter and year, from its SEC reports.",
	Keywords: lookupKeywords,
	Unit:     unit,
	Args:     kit.Args("company"),
	Example:  func(bowmark.Date) LookupRequest { return LookupRequest{Company: "AAPL"} },
	Check: func(r *LookupRequest, now time.Time) error {
		return cmp.Or(new(r.query()).Check(now), fanout.CheckBudget(r.Timeout))
	},
	Run: func(ctx context.Context, _ *bowmark.Call, req LookupRequest) (*LookupResult, error) {
		return fanout.Only(ctx, site.Lookup, req.query(), req.Timeout)
	},
})

var filings = bowmark.Define(bowmark.Def[FilingsRequest, FilingsResult]{
	Path:     "corporate_facts.filings",
	Summary:  "List what a company has sent to the SEC: its annual and quarterly reports and other filings, with links.",
	Keywords: filingsKeywords,
	Unit:     unit,
	Args:     kit.Args("company"),
	Example: func(bowmark.Date) FilingsRequest {
		return FilingsRequest{Company: "AAPL", Forms: []string{"10-K", "10-Q"}}
	},
	Check: (*FilingsRequest).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req FilingsRequest) (*FilingsResult, error) {
		return site.Filings(ctx, req)
	},
})
