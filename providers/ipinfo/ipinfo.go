// Package ipinfo asks ipinfo.io whose network an IP address is on, and roughly where.
package ipinfo

import (
	"context"
	"encoding/json"
	"regexp"
	"strconv"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/netaddr"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Address is what is known of an IP address. A nil field is one that is not.
type Address struct {
	IP string `json:"ip"`
	// Bogon marks a private or reserved address, of which nothing else is known.
	Bogon bool `json:"bogon" doc:"a private or reserved address"`
	// ASN is the network that announces it, such as "AS15169", and ISP that network's name.
	ASN       *string `json:"asn"`
	ASNNumber *int64  `json:"asnNumber"`
	ISP       *string `json:"isp"`
	Hostname  *string `json:"hostname"`
	City      *string `json:"city"`
	Region    *string `json:"region"`
	// CountryCode has two letters.
	CountryCode *string `json:"countryCode"`
	// Latitude and Longitude are a town's, never a device's.
	Latitude  *float64 `json:"latitude"`
	Longitude *float64 `json:"longitude"`
	Timezone  *string  `json:"timezone"`
	// Source is the site, or "local" for a bogon.
	Source string `json:"source"`
}

// Result is one address.
type Result struct {
	Result   Address           `json:"result"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Provider is ipinfo.io. Use providers.IPinfo.
type Provider struct{}

// Lookup returns an address's network and place. A private or reserved address is answered without a request.
func (Provider) Lookup(ctx context.Context, req netaddr.Query) (*Result, error) {
	return lookup.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{lookup} }

var lookup = bowmark.Define(bowmark.Def[netaddr.Query, Result]{
	Path:    "providers.ipinfo.lookup",
	Summary: "Look up an IP address's network and town on ipinfo.io.",
	Unit: bowmark.Unit{
		Title:    "IPinfo",
		Summary:  "The networks and places of IP addresses.",
		Evidence: "captures of 2018-11 and about 2026; none of an error",
		Terms:    "Use without a key is a courtesy, with a small daily allowance.",
		Rung:     reach.RungHTTP,
		MaxRung:  reach.RungHTTP,
		Pace:     reach.Pace{Every: 200 * time.Millisecond, Burst: 10},
		Hosted:   true,
	},
	Args:    []bowmark.Arg{{Name: "ip", Field: "ip"}},
	Example: func(bowmark.Date) netaddr.Query { return netaddr.Query{IP: "8.8.8.8"} },
	Check:   (*netaddr.Query).Check,
	Run:     run,
})

var orgShape = regexp.MustCompile(`^(AS(\d{1,10}))(?: |$)`)

func run(ctx context.Context, call *bowmark.Call, q netaddr.Query) (*Result, error) {
	if q.Bogon() {
		return &Result{Result: Address{IP: q.IP, Bogon: true, Source: "local"}}, nil
	}
	var a struct {
		IP, Hostname, City, Region, Country, Loc, Org, Timezone string
		Bogon, Anycast                                          bool
	}
	if err := kit.GetJSON(ctx, call, reach.Request{URL: "https://ipinfo.io/" + q.IP + "/json"}, &a); err != nil {
		return nil, err
	}
	if (netaddr.Query{IP: a.IP}).Addr().Unmap() != q.Addr() {
		return nil, fault.Changed("the answer is not about %s", q.IP)
	}
	out := Address{
		IP: q.IP, Bogon: a.Bogon, Source: "ipinfo", ISP: kit.Optional(orgShape.ReplaceAllString(a.Org, "")), Hostname: kit.Optional(a.Hostname),
		City: kit.Optional(a.City), Region: kit.Optional(a.Region), CountryCode: kit.Optional(a.Country), Timezone: kit.Optional(a.Timezone),
	}
	if m := orgShape.FindStringSubmatch(a.Org); m != nil {
		number, _ := strconv.ParseInt(m[2], 10, 64) // it is digits
		out.ASN, out.ASNNumber = &m[1], &number
	}
	var at []float64
	if json.Unmarshal([]byte("["+a.Loc+"]"), &at) == nil && len(at) == 2 {
		out.Latitude, out.Longitude = &at[0], &at[1]
	}
	if a.Anycast {
		call.Warn(bowmark.CodeCaveat, "%s is an anycast address, served from many places, so its place means little", q.IP)
	}
	return &Result{Result: out}, nil
}
