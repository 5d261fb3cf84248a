package secedgar

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Lookup returns a company's latest figures.
func (Provider) Lookup(ctx context.Context, req LookupRequest) (*LookupResult, error) {
	return lookup.Call(ctx, req)
}

// LookupRequest names a company, and any figures that are wanted besides the usual ones.
type LookupRequest struct {
	Company  string   `json:"company" doc:"a ticker, a CIK or a name"`
	Concepts []string `json:"concepts,omitempty" doc:"more XBRL concepts, such as GrossProfit or us-gaap:GrossProfit"`
}

var conceptShape = regexp.MustCompile(`^([a-z-]{1,20}:)?\w{1,250}$`)

// Check tidies r, and refuses it if it is bad.
func (r *LookupRequest) Check(time.Time) error {
	if len(r.Concepts) > 100 {
		return fault.Argument("concepts", "has %d, and may have 100", len(r.Concepts))
	}
	for _, name := range r.Concepts {
		if !conceptShape.MatchString(name) {
			return fault.Argument("concepts", `want names such as "GrossProfit" or "us-gaap:GrossProfit", got %.60q`, name)
		}
	}
	return kit.CheckText("company", &r.Company, 200, wantCompany)
}

// LookupResult holds the figures.
type LookupResult struct {
	Result   Financials        `json:"result"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Financials are a company's figures.
type Financials struct {
	Company Company `json:"company"`
	// Facts has revenue, netIncome, operatingIncome, epsDiluted, epsBasic, totalAssets, totalLiabilities,
	// stockholdersEquity, cash, sharesOutstanding, publicFloat, and each concept that was asked for.
	Facts      map[string]Figure `json:"facts" doc:"by key, such as revenue, netIncome, epsDiluted, totalAssets or cash"`
	FilingsURL string            `json:"filingsUrl"`
	Source     string            `json:"source"`
}

// usual has the concepts that may hold each figure. Companies change from one to another, so the newest counts, and of
// equally new ones the first.
var usual = map[string]string{
	"revenue": "Revenues RevenuesNetOfInterestExpense RevenueFromContractWithCustomerExcludingAssessedTax " +
		"RevenueFromContractWithCustomerIncludingAssessedTax RegulatedAndUnregulatedOperatingRevenue SalesRevenueNet " +
		"Revenue RevenueFromContractsWithCustomers",
	"netIncome":        "NetIncomeLoss ProfitLossAttributableToOwnersOfParent ProfitLoss",
	"operatingIncome":  "OperatingIncomeLoss ProfitLossFromOperatingActivities",
	"epsDiluted":       "EarningsPerShareDiluted EarningsPerShareBasicAndDiluted DilutedEarningsLossPerShare",
	"epsBasic":         "EarningsPerShareBasic EarningsPerShareBasicAndDiluted BasicEarningsLossPerShare",
	"totalAssets":      "Assets",
	"totalLiabilities": "Liabilities",
	"stockholdersEquity": "StockholdersEquity StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest " +
		"EquityAttributableToOwnersOfParent Equity",
	"cash": "CashAndCashEquivalentsAtCarryingValue CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents " +
		"CashAndCashEquivalents",
	"sharesOutstanding": "EntityCommonStockSharesOutstanding CommonStockSharesOutstanding",
	"publicFloat":       "EntityPublicFloat",
}

var lookup = bowmark.Define(bowmark.Def[LookupRequest, LookupResult]{
	Path: "providers.sec_edgar.lookup", Summary: "Get a company's latest financial figures from EDGAR.", Unit: unit,
	Args: kit.Args("company"), Example: func(bowmark.Date) LookupRequest { return LookupRequest{Company: "AAPL"} },
	Check: (*LookupRequest).Check, Run: readFacts,
})

func readFacts(ctx context.Context, call *bowmark.Call, req LookupRequest) (*LookupResult, error) {
	company, err := identify(ctx, call, req.Company)
	if err != nil {
		return nil, err
	}
	res, err := get(ctx, call, "https://data.sec.gov/api/xbrl/companyfacts/CIK"+company.CIK+".json")
	if fault.CodeOf(err) == fault.NotFound {
		return nil, kit.NotFound("company", "the SEC has no financial facts for CIK %s; funds and some foreign companies have none", company.CIK)
	} else if err != nil {
		return nil, err
	}
	var a struct {
		EntityName string
		Facts      map[string]map[string]json.RawMessage // by taxonomy and concept; few of them are needed
	}
	if err := res.JSON(&a); err != nil {
		return nil, err
	} else if a.Facts == nil {
		return nil, fault.Changed("no facts")
	}
	if company.Name == "" {
		company.Name = a.EntityName
		if matches, err := search(ctx, call, company.CIK); err != nil {
			call.Warn(bowmark.CodeIncomplete, "the ticker could not be looked up: %s", fault.From(err).Message)
		} else if len(matches) > 0 {
			company.Ticker = matches[0].Ticker
		}
	}
	wanted := maps.Clone(usual)
	for _, name := range req.Concepts {
		if wanted[name] == "" {
			wanted[name] = name
		}
	}
	figures := map[string]Figure{}
	for key, names := range wanted {
		if figures[key], err = figure(key, strings.Fields(names), a.Facts); err != nil {
			return nil, err
		}
	}
	warnOf(call, figures, req.Concepts)
	return &LookupResult{Result: Financials{company, figures, company.filingsURL(), "sec_edgar"}}, nil
}

// warnOf tells of figures that are missing or easy to misread.
func warnOf(call *bowmark.Call, figures map[string]Figure, asked []string) {
	var newest bowmark.Date
	for _, f := range figures {
		newest = max(newest, kit.Value(f.Latest).PeriodEnd)
	}
	if newest == "" {
		call.Warn(bowmark.CodeIncomplete, "none of the figures is in the company's annual or quarterly reports")
		return
	} else if bowmark.DateOf(call.Now()).DaysSince(newest) > 730 {
		call.Warn(bowmark.CodeCaveat, "the newest figures are of %s; the company may no longer file", newest)
	}
	for _, key := range slices.Sorted(maps.Keys(figures)) {
		switch f := figures[key].Latest; {
		case f == nil && slices.Contains(asked, key):
			call.Warn(bowmark.CodeNotApplied, "the company reports no %s; a concept's name is case-sensitive", key)
		case f == nil:
		case newest.DaysSince(f.PeriodEnd) > 730:
			call.Warn(bowmark.CodeCaveat, "%s was last reported for %s", key, f.PeriodEnd)
		case f.days() > longestQuarter && !f.isYear():
			call.Warn(bowmark.CodeCaveat, "the latest %s is for %s to %s, not for one quarter", key, *f.PeriodStart, f.PeriodEnd)
		}
	}
}
