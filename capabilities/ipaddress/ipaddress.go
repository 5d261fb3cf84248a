// Package ipaddress tells whose network an IP address is on, and roughly where it
// is. On the wire it is ip_asn_lookup.
package ipaddress

import (
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/ipinfo"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/rdap"
	"github.com/bowmark/bowmark/providers/rows/netaddr"
)

// The request and its answer. Package ipinfo documents the fields.
type (
	// Request has an IP.
	Request = netaddr.Query
	// Result has one Address, and Warnings.
	Result = ipinfo.Result
	// Address is an IP address with its AS, provider, host name and town.
	Address = ipinfo.Address
)

// Lookup asks ipinfo.io and, if that fails, the address's regional registry, which
// knows only who holds it. A private or reserved address is sent to neither.
func Lookup(ctx context.Context, req Request) (*Result, error) { return lookup.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{lookup} }

var sites = []fanout.Site[Request, Result]{{Name: "ipinfo", Ask: ipinfo.Provider{}.Lookup}, {Name: "rdap", Ask: askRegistry}}

func askRegistry(ctx context.Context, req Request) (*Result, error) {
	block, err := rdap.Provider{}.LookupIP(ctx, req)
	if err != nil {
		return nil, err
	}
	return &Result{Result: Address{IP: req.IP, ISP: block.Holder, Source: "rdap"}}, nil
}

var lookup = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "ip_asn_lookup.lookup",
	Summary:  "Look up an IP address: its ISP and AS number, host name, town and country.",
	Keywords: lookupKeywords,
	Unit:     bowmark.Unit{Title: "IP addresses", Summary: "Whose an IP address is.", Sites: fanout.Names(sites), Hosted: true},
	Args:     []bowmark.Arg{{Name: "ip", Field: "ip"}},
	Example:  func(bowmark.Date) Request { return Request{IP: "8.8.8.8"} },
	Check:    (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
		if req.Bogon() { // past the fan-out, which would refuse it while the site is rested
			return ipinfo.Provider{}.Lookup(ctx, req)
		}
		out, err := fanout.First(ctx, sites, req, 0)
		if err != nil {
			return nil, err
		}
		if out.Answers[0].Site == "rdap" {
			call.Warn(bowmark.CodeIncomplete, "isp is who registered the address's block; the registry knows neither its AS nor its place")
		}
		return &Result{Result: out.Answers[0].Res.Result, Warnings: out.Warnings}, nil
	},
})
