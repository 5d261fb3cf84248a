package providers_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/secedgar"
	"github.com/bowmark/bowmark/reach/fixture"
)

// serveWithContact is sitetest.Serve for a client with a contact address.
func serveWithContact(t *testing.T, replies ...sitetest.Reply) (context.Context, *sitetest.Site) {
	t.Helper()
	site, cfg := sitetest.New(replies...), fixture.SampleConfig()
	cfg.Reach.Transport, cfg.Reach.Contact = site, "Operations <ops@example.com> (https://example.com)"
	client, err := bowmark.New(cfg)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, client.Close()) })
	return client.Bind(t.Context()), site
}

func TestEdgarCaptures(t *testing.T) {
	tickers := sitetest.Real(t, "sec-edgar/tickers.json")
	t.Run("tickers", func(t *testing.T) {
		ctx, site := serveWithContact(t, tickers)
		for query, want := range map[string][]string{
			"apple": {"AAPL 0000320193"}, "msft": {"MSFT 0000789019"}, "Bank of America": {"BAC 0000070858"}, "27419": {"TGT 0000027419"},
			"Beyond Meat, Inc.": {"BYND 0001655210"}, "Royal Bank of Canada": {"RY 0001000275"}, "Stripe": nil,
			"bank": {"BAC 0000070858", "BMO 0000927971", "BNY 0001390777", "RY 0001000275", "CM 0001045520"},
		} {
			res, err := secedgar.Provider{}.FindCompany(ctx, secedgar.FindRequest{Query: query})
			require.NoError(t, err)
			var got []string
			for _, c := range res.Companies {
				got = append(got, *c.Ticker+" "+c.CIK)
			}
			assert.Equal(t, want, got, query)
		}
		require.Len(t, site.Sent, 1, "the list is kept")
		assert.Equal(t, "bowmark ops@example.com", site.Sent[0].UserAgent())
	})
	t.Run("submissions", func(t *testing.T) {
		ctx, site := serveWithContact(t, sitetest.Real(t, "sec-edgar/submissions.json.gz"))
		res, err := secedgar.Provider{}.Filings(ctx, secedgar.FilingsRequest{Company: "320193", Limit: 1000})
		require.NoError(t, err)
		assert.Equal(t, secedgar.Company{Name: "Apple Inc.", Ticker: new("AAPL"), CIK: "0000320193"}, res.Company)
		assert.Equal(t, new("3571"), res.SIC)
		require.Len(t, res.Filings, 1000)
		assert.Equal(t, "144 2026-04-23", res.Filings[0].Form+" "+string(res.Filings[0].Filed))
		assert.Equal(t, "/submissions/CIK0000320193.json", site.Sent[0].URL.Path)

		res, err = secedgar.Provider{}.Filings(ctx, secedgar.FilingsRequest{Company: "320193", Forms: []string{"10k"}, Limit: 1})
		require.NoError(t, err)
		assert.Equal(t, []secedgar.Filing{{
			Form: "10-K", Filed: "2025-10-31", PeriodEnd: new(bowmark.Date("2025-09-27")), Accession: "0000320193-25-000079", Items: []string{},
			URL: "https://www.sec.gov/Archives/edgar/data/320193/000032019325000079/aapl-20250927.htm",
		}}, res.Filings)
		assert.Empty(t, res.Warnings)

		res, err = secedgar.Provider{}.Filings(ctx, secedgar.FilingsRequest{Company: "320193", Forms: []string{"10-K"}})
		require.NoError(t, err)
		assert.Equal(t, []string{"sec_edgar incomplete"}, sitetest.Codes(res.Warnings), "there is an older file")
	})
	t.Run("facts", func(t *testing.T) {
		ctx, _ := serveWithContact(t, tickers, sitetest.Real(t, "sec-edgar/companyfacts.json.gz"))
		res, err := secedgar.Provider{}.Lookup(ctx, secedgar.LookupRequest{Company: "Target", Concepts: []string{"us-gaap:Revenues"}})
		require.NoError(t, err)
		assert.Equal(t, "0000027419", res.Result.Company.CIK)
		facts := res.Result.Facts
		quarter, year := facts["netIncome"].Latest, facts["netIncome"].LatestAnnual
		assert.Equal(t, []any{781000000.0, bowmark.Date("2026-02-01"), bowmark.Date("2026-05-02"), "Q1", "10-Q", "USD"},
			[]any{quarter.Value, *quarter.PeriodStart, quarter.PeriodEnd, *quarter.FiscalPeriod, quarter.Form, quarter.Unit})
		assert.Equal(t, []any{3705000000.0, bowmark.Date("2026-01-31"), 2025, "FY", "10-K"},
			[]any{year.Value, year.PeriodEnd, *year.FiscalYear, *year.FiscalPeriod, year.Form})
		assert.Equal(t, "us-gaap:RevenueFromContractWithCustomerExcludingAssessedTax", facts["revenue"].Latest.Concept)
		assert.EqualValues(t, "2026-05-02", facts["revenue"].Latest.PeriodEnd)
		assert.EqualValues(t, "2026-05-02", facts["cash"].Latest.PeriodEnd)
		assert.EqualValues(t, "2015-01-31", facts["us-gaap:Revenues"].Latest.PeriodEnd)
		assert.Equal(t, "2026-01-31 10-K", string(facts["totalAssets"].LatestAnnual.PeriodEnd)+" "+facts["totalAssets"].LatestAnnual.Form)
		assert.Len(t, facts, 12)
		assert.Nil(t, facts["epsDiluted"].Latest)
		require.Len(t, res.Warnings, 1)
		assert.Contains(t, res.Warnings[0].Message, "us-gaap:Revenues was last reported for 2015-01-31")
	})
}

func TestEdgarConforms(t *testing.T) {
	site, missing := secedgar.Provider{}, sitetest.New(sitetest.Reply{Status: 404, Body: "<Error><Code>NoSuchKey</Code></Error>"})
	t.Run("findCompany", func(t *testing.T) {
		others := sitetest.New(sitetest.OK(`{"0":{"cik_str":1,"ticker":"PEAR","title":"Pear Corp"}}`))
		sitetest.Conform(t, site.FindCompany, secedgar.FindRequest{Query: "Apple"}, others, "")
	})
	for _, company := range []string{"AAPL", "320193"} {
		t.Run("lookup "+company, func(t *testing.T) {
			sitetest.Conform(t, site.Lookup, secedgar.LookupRequest{Company: company}, missing, bowmark.CodeNotFound)
		})
		t.Run("filings "+company, func(t *testing.T) {
			sitetest.Conform(t, site.Filings, secedgar.FilingsRequest{Company: company}, missing, bowmark.CodeNotFound)
		})
	}
}

func TestEdgarIsNotAskedWithoutAnAddress(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Down())
	for _, fn := range (secedgar.Provider{}).Functions() {
		_, err := fn.CallJSON(ctx, fn.ExampleArgs("2027-02-08")...)
		assert.ErrorContains(t, err, "Reach.Contact: the SEC answers only a client that gives its user's e-mail address")
	}
	assert.Empty(t, site.Sent)
}

func TestEdgarTellsCompaniesApart(t *testing.T) {
	list := sitetest.OK(`{"10":{"cik_str":6,"ticker":"FORD","title":"Forward Industries, Inc."},
		"0":{"cik_str":1,"ticker":"BRK-B","title":"BERKSHIRE HATHAWAY INC"}, "11":{"cik_str":1,"ticker":"BRK-A","title":"BERKSHIRE HATHAWAY INC"},
		"1":{"cik_str":2,"ticker":"JPM","title":"JPMORGAN CHASE & CO"}, "2":{"cik_str":3,"ticker":"F","title":"FORD MOTOR CO"},
		"3":{"cik_str":4,"ticker":"MCD","title":"MCDONALDS CORP /DE/"}, "4":{"cik_str":5,"ticker":"SCCO","title":"SOUTHERN COPPER CORP/"},
		"5":{"cik_str":7,"ticker":"SO","title":"SOUTHERN CO"}}`)
	filings := sitetest.OK(`{"filings":{"recent":{"form":[]}}}`)
	for query, want := range map[string]string{
		"FORD": "FORD", "Ford": "F, guessed", "brk.a": "BRK-A", "jpm": "JPM", "JP Morgan Chase": "JPM", "McDonald’s": "MCD",
		"The Southern Company": "SO", "Berkshire": "BRK-B, guessed",
	} {
		ctx, _ := serveWithContact(t, list, filings)
		res, err := secedgar.Provider{}.Filings(ctx, secedgar.FilingsRequest{Company: query})
		require.NoError(t, err, query)
		assert.Equal(t, want, *res.Company.Ticker+strings.Repeat(", guessed", len(res.Warnings)), query)
	}
}

func TestEdgarChoosesPeriods(t *testing.T) {
	// Each line is a fact: start, end, value, form, filed, fiscal year and period.
	series := func(lines ...string) string {
		for i, line := range lines {
			f := strings.Fields(line)
			lines[i] = fmt.Sprintf(`{"start":%q,"end":%q,"val":%s,"form":%q,"filed":%q,"fy":%s,"fp":%q}`, f[0], f[1], f[2], f[3], f[4], f[5], f[6])
		}
		return `{"units":{"USD":[` + strings.Join(lines, ",") + `]}}`
	}
	ctx, _ := serveWithContact(t, sitetest.OK(`{"0":{"cik_str":1,"ticker":"X","title":"X"}}`), sitetest.OK(`{"facts":{"us-gaap":{
		"NetIncomeLoss":`+series(
		"2025-01-01 2025-12-31 41 10-K/A 2026-06-01 2026 FY", "2025-01-01 2025-12-31 40 10-K 2026-02-01 2025 FY",
		"2025-01-01 2025-12-31 99 DEF 2026-07-01 null FY", "2025-07-01 2026-06-30 44 10-Q 2026-08-01 2026 Q2",
		"2026-01-01 2026-06-30 22 10-Q 2026-08-01 2026 Q2", "2026-04-01 2026-06-30 12 10-Q 2026-08-01 2026 Q2",
		"2026-04-01 2062-06-30 12 10-Q 2026-08-01 2026 Q2",
	)+`,"Revenues":`+series("2025-10-01 2025-12-31 100 10-K 2026-02-01 2025 FY", "2025-01-01 2025-12-31 400 10-K 2026-02-01 2025 FY")+
		`,"PaymentsOfDividends":`+series("2026-01-01 2026-06-30 5 10-Q 2026-08-01 2026 Q2")+
		`},"ifrs-full":{"ProfitLossFromOperatingActivities":`+series("2025-01-01 2025-12-31 7 20-F 2026-03-01 2025 FY")+`}}}`))
	res := sitetest.Wire(ctx, t, secedgar.Provider{}.Functions()[1], `"X"`, `{"concepts":["PaymentsOfDividends","Nonesuch"]}`)
	for path, want := range map[string]string{
		"netIncome.latest":             `[12,2026,"Q2","10-Q"]`,
		"netIncome.latestAnnual":       `[41,2025,"FY","10-K/A"]`,
		"revenue.latest":               `[400,2025,"FY","10-K"]`,
		"operatingIncome.latestAnnual": `[7,2025,"FY","20-F"]`,
		"PaymentsOfDividends.latest":   `[5,2026,"Q2","10-Q"]`,
	} {
		assert.Equal(t, want, res.Get("result.facts."+path+".[value,fiscalYear,fiscalPeriod,form]").Raw, path)
	}
	assert.JSONEq(t, `{"latest":null,"latestAnnual":null}`, res.Get("result.facts.Nonesuch").Raw)
	assert.Regexp(t, `no Nonesuch.*PaymentsOfDividends is for 2026-01-01 to 2026-06-30, not for one quarter`, res.Get("warnings").Raw)
}

func TestEdgarRefusesRaggedColumns(t *testing.T) {
	ctx, _ := serveWithContact(t, sitetest.OK(`{"filings":{"recent":{"form":["10-K"],"accessionNumber":[]}}}`))
	_, err := secedgar.Provider{}.Filings(ctx, secedgar.FilingsRequest{Company: "1"})
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
}
