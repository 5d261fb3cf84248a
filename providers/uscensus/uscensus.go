// Package uscensus matches US street addresses with the Census Bureau's geocoder.
package uscensus

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request holds a house number and a street, with a city and a state or a ZIP code.
type Request struct {
	Address string `json:"address" doc:"a US street address of at most 100 characters"`
}

// Check tidies r, and refuses it if it is bad.
func (r *Request) Check(time.Time) error {
	return kit.CheckText("address", &r.Address, 100, `a US street address such as "350 Fifth Avenue, New York, NY"`)
}

// Address is an address in the Bureau's own spelling. Its position is estimated along the block.
type Address struct {
	Formatted string `json:"formatted"`
	// Street has the house number.
	Street string `json:"street"`
	City   string `json:"city"`
	State  string `json:"state"`
	Zip    string `json:"zip"`
	place.Point
	Source string `json:"source"`
}

// Result says whether an address matched.
type Result struct {
	Input string `json:"input"`
	// Valid reports that the number falls in a known range of the street, not that the house exists or gets mail.
	Valid     bool `json:"valid"`
	Ambiguous bool `json:"ambiguous"`
	// Address is nil unless exactly one matched.
	Address    *Address          `json:"address"`
	Candidates []Address         `json:"candidates"`
	Warnings   []bowmark.Warning `json:"warnings"`
}

// Provider is the Census Bureau's geocoder. Use providers.USCensus.
type Provider struct{}

// Validate returns the addresses that match. None is an answer, not an error.
func (Provider) Validate(ctx context.Context, req Request) (*Result, error) {
	return validate.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{validate} }

var validate = bowmark.Define(bowmark.Def[Request, Result]{
	Path: "providers.us_census.validate", Summary: "Match a US street address to the Census Bureau's ranges of house numbers.",
	Unit: bowmark.Unit{
		Title: "US Census geocoder", Summary: "US street addresses.", Evidence: "a capture of 2017-10; none of no match or of several",
		Terms: "Public data. No limit is published.", Rung: reach.RungHTTP, MaxRung: reach.RungHTTP, Hosted: true,
	},
	Args: kit.Args("address"), Example: func(bowmark.Date) Request { return Request{Address: "350 Fifth Avenue, New York, NY"} },
	Check: (*Request).Check, Run: run,
})

var lastZip = regexp.MustCompile(`(?i)\D(\d{5})(?:-?\d{4})?[\s,.]*(?:US|USA|United States(?: of America)?)?$`)

func run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	var a struct {
		Result struct {
			AddressMatches []struct {
				MatchedAddress    string
				Coordinates       struct{ X, Y *float64 }
				AddressComponents struct{ City, State, Zip string } // the house number is not among them
			}
		}
	}
	const lookup = "https://geocoding.geo.census.gov/geocoder/locations/onelineaddress?benchmark=Public_AR_Current&format=json&address="
	ask := reach.Request{URL: lookup + url.QueryEscape(req.Address), Judge: kit.Rejected("errors.0")}
	if err := kit.GetJSON(ctx, call, ask, &a); err != nil {
		return nil, err
	} else if a.Result.AddressMatches == nil {
		return nil, fault.Changed("no list of matches")
	}
	var found kit.List[Address]
	for _, m := range a.Result.AddressMatches {
		street, _, _ := strings.Cut(m.MatchedAddress, ",")
		point, ok := place.PointOf(m.Coordinates.Y, m.Coordinates.X)
		if c := m.AddressComponents; !slices.ContainsFunc(found.Rows, func(a Address) bool { return a.Formatted == m.MatchedAddress }) {
			found.Add(Address{m.MatchedAddress, street, c.City, c.State, c.Zip, point, "us_census"}, ok && street != "")
		}
	}
	if err := found.Finish(call); err != nil {
		return nil, err
	}
	res := &Result{Input: req.Address, Valid: len(found.Rows) > 0, Ambiguous: len(found.Rows)+found.Unread > 1, Candidates: found.Rows}
	if res.Valid && !res.Ambiguous {
		res.Address = new(found.Rows[0])
	}
	m := lastZip.FindStringSubmatch(req.Address)
	if m != nil && res.Valid && !slices.ContainsFunc(found.Rows, func(a Address) bool { return a.Zip == m[1] }) {
		call.Warn(bowmark.CodeCaveat, "the ZIP code was changed from %s to %s", m[1], found.Rows[0].Zip)
	}
	return res, nil
}
