// Package secedgar reads the companies, financial facts and filings of the US Securities and Exchange Commission.
//
// The SEC answers only a client that gives its user's e-mail address: set Contact in the client's reach.Config.
package secedgar

import (
	"context"
	"net/http"
	"regexp"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is EDGAR. Use providers.SECEdgar.
type Provider struct{}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function {
	return []bowmark.Function{findCompany, lookup, filings}
}

var unit = bowmark.Unit{
	Title: "SEC EDGAR", Summary: "What companies file with the SEC.",
	Evidence: "captures of 2026-04 and 2026-07; none of an error, a foreign filer, or facts per share",
	Terms:    "Public data. The User-Agent must give your e-mail address. 10 requests a second.",
	Rung:     reach.RungHTTP, MaxRung: reach.RungHTTP, Pace: reach.Pace{Every: 125 * time.Millisecond, Burst: 2, Concurrent: 4}, Hosted: true,
}

var email = regexp.MustCompile(`[\w.+'-]+@[\w-]+(\.[\w-]+)+`)

// get sends a User-Agent of a name and an address alone, since one with brackets or a URL has been refused.
func get(ctx context.Context, call *bowmark.Call, url string) (*reach.Response, error) {
	address := email.FindString(call.Contact())
	if address == "" {
		e := fault.Argument("Reach.Contact", "the SEC answers only a client that gives its user's e-mail address; "+
			"set yours in the client's Config, or with --contact or BOWMARK_CONTACT")
		e.Fixable = false // by an argument of the call
		return nil, e
	}
	header := http.Header{"User-Agent": {"bowmark " + address}, "Accept": {"application/json"}}
	return call.Do(ctx, reach.Request{URL: url, Header: header, Judge: func(res *reach.Response) error {
		if res.Status == http.StatusForbidden { // its pages do not tell the two causes apart reliably
			return fault.New(fault.Blocked, "the SEC refuses this client; check that Reach.Contact is a real e-mail address, "+
				"or wait ten minutes if this network has sent over 10 requests a second")
		}
		return nil
	}})
}
