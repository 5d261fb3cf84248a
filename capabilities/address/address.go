// Package address checks and standardizes US street addresses. On the wire it is address_validation.
package address

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/uscensus"
)

// Request holds a house number and a street, with a city and a state or a ZIP code.
type Request struct {
	Address string `json:"address" doc:"a US street address of at most 100 characters"`
	// Timeout is 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs"`
}

type (
	// Result says whether an address matched.
	Result = uscensus.Result
	// Address is an address in the Census Bureau's own spelling.
	Address = uscensus.Address
)

// Validate returns the addresses that match. None is an answer, not an error. A match means that the number falls in
// a known range of the street, not that the house exists or gets mail.
func Validate(ctx context.Context, req Request) (*Result, error) { return validate.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{validate} }

var validate = bowmark.Define(bowmark.Def[Request, Result]{
	Path: "address_validation.validate",
	Summary: "Check an address in the US, and get its standard form, ZIP code and coordinates. A match means that the number " +
		"falls in a known range of the street, not that the house exists or gets mail.",
	Keywords: keywords,
	Unit:     bowmark.Unit{Title: "Address validation", Summary: "US street addresses.", Sites: []string{"us_census"}, Hosted: true},
	Args:     []bowmark.Arg{{Name: "params", Fields: []string{"address"}}, {Name: "opts"}},
	Example:  func(bowmark.Date) Request { return Request{Address: "350 Fifth Avenue, New York, NY"} },
	Check: func(r *Request, now time.Time) error {
		return cmp.Or((&uscensus.Request{Address: r.Address}).Check(now), fanout.CheckBudget(r.Timeout))
	},
	Run: func(ctx context.Context, _ *bowmark.Call, r Request) (*Result, error) {
		return fanout.Only(ctx, uscensus.Provider{}.Validate, uscensus.Request{Address: r.Address}, r.Timeout)
	},
})
