package secedgar

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Filings returns a company's filings, newest first, from its last thousand or so.
func (Provider) Filings(ctx context.Context, req FilingsRequest) (*FilingsResult, error) {
	return filings.Call(ctx, req)
}

// FilingsRequest names a company, and the filings that are wanted.
type FilingsRequest struct {
	Company string `json:"company" doc:"a ticker, a CIK or a name"`
	// Forms are kinds of filing. An amendment is a kind of its own, such as "10-K/A".
	Forms []string     `json:"forms,omitempty" doc:"such as 10-K (annual), 10-Q (quarterly), 8-K or 4; all by default"`
	Since bowmark.Date `json:"since,omitempty" doc:"the earliest day of filing"`
	Limit int          `json:"limit,omitempty" doc:"20 by default, at most 1000"`
}

// Check tidies r, and refuses it if it is bad.
func (r *FilingsRequest) Check(time.Time) (badDate error) {
	if r.Since != "" {
		badDate = r.Since.Check("since")
	}
	return cmp.Or(kit.CheckText("company", &r.Company, 200, wantCompany), badDate, kit.CheckLimit(r.Limit))
}

// Filing is one document that was filed.
type Filing struct {
	Form      string        `json:"form"`
	Filed     bowmark.Date  `json:"filed"`
	PeriodEnd *bowmark.Date `json:"periodEnd"`
	Accession string        `json:"accession"`
	Items     []string      `json:"items" doc:"of an 8-K, such as 2.02"`
	// URL is the main document, or else the filing's folder.
	URL string `json:"url"`
}

// FilingsResult holds the filings.
type FilingsResult struct {
	Company Company `json:"company"`
	// SIC is the code of the company's Industry.
	SIC        *string           `json:"sic"`
	Industry   *string           `json:"industry"`
	Filings    []Filing          `json:"filings"`
	FilingsURL string            `json:"filingsUrl"`
	Warnings   []bowmark.Warning `json:"warnings"`
}

var filings = bowmark.Define(bowmark.Def[FilingsRequest, FilingsResult]{
	Path: "providers.sec_edgar.filings", Summary: "List what a company has sent to the SEC: its filings on EDGAR.",
	Keywords: []string{"sec filings"}, Unit: unit, Args: kit.Args("company"),
	Example: func(bowmark.Date) FilingsRequest {
		return FilingsRequest{Company: "AAPL", Forms: []string{"10-K", "10-Q"}}
	},
	Check: (*FilingsRequest).Check, Run: listFilings,
})

type submissions struct {
	Name, SIC, SICDescription string
	Tickers                   []string
	Filings                   struct {
		Recent struct { // a column for each field
			AccessionNumber, Form, PrimaryDocument, Items []string
			FilingDate, ReportDate                        []bowmark.Date
		}
		Files []struct{ FilingTo bowmark.Date } // of the older filings
	}
}

func listFilings(ctx context.Context, call *bowmark.Call, req FilingsRequest) (*FilingsResult, error) {
	company, err := identify(ctx, call, req.Company)
	if err != nil {
		return nil, err
	}
	answer, err := get(ctx, call, "https://data.sec.gov/submissions/CIK"+company.CIK+".json")
	if fault.CodeOf(err) == fault.NotFound {
		return nil, kit.NotFound("company", "no filer has the CIK %s; check it", company.CIK)
	} else if err != nil {
		return nil, err
	}
	var a submissions
	if err := answer.JSON(&a); err != nil {
		return nil, err
	}
	r := a.Filings.Recent
	lengths := []int{len(r.AccessionNumber), len(r.Form), len(r.PrimaryDocument), len(r.Items), len(r.FilingDate), len(r.ReportDate)}
	if r.Form == nil || slices.Min(lengths) != slices.Max(lengths) {
		return nil, fault.Changed("no columns of filings of one length")
	}
	if company.Name = a.Name; company.Ticker == nil && len(a.Tickers) > 0 {
		company.Ticker = &a.Tickers[0]
	}
	res := &FilingsResult{
		Company: company, SIC: kit.Optional(a.SIC), Industry: kit.Optional(a.SICDescription), FilingsURL: company.filingsURL(),
	}
	wanted, limit := map[string]bool{}, kit.Limit(call, req.Limit, 20, 1000)
	for _, form := range req.Forms {
		wanted[formKey(form)] = true
	}
	folder := url.URL{Scheme: "https", Host: "www.sec.gov"}
	for i, form := range r.Form {
		if len(res.Filings) < limit && r.FilingDate[i] >= req.Since && (len(wanted) == 0 || wanted[formKey(form)]) {
			folder.Path = "/Archives/edgar/data/" + strings.TrimLeft(company.CIK, "0") + "/" +
				strings.ReplaceAll(r.AccessionNumber[i], "-", "") + "/" + r.PrimaryDocument[i]
			res.Filings = append(res.Filings, Filing{
				Form: form, Filed: r.FilingDate[i], PeriodEnd: kit.Optional(r.ReportDate[i]), Accession: r.AccessionNumber[i],
				Items: strings.FieldsFunc(r.Items[i], func(r rune) bool { return r == ',' }), URL: folder.String(),
			})
		}
	}
	if older := a.Filings.Files; len(res.Filings) < limit && len(older) > 0 && older[0].FilingTo >= req.Since {
		call.Warn(bowmark.CodeIncomplete, "filings up to %s were not searched; they are at %s", older[0].FilingTo, res.FilingsURL)
	} else if len(res.Filings) == 0 && len(wanted) > 0 && req.Since == "" {
		call.Warn(bowmark.CodeCaveat, "the company has no such form; those of a foreign company are 20-F or 40-F, and 6-K")
	}
	return res, nil
}

// formKey makes "10k" and "10-K" equal.
func formKey(form string) string { return strings.Join(kit.Words(form), "") }
