// Package postcode says where a UK postcode is. On the wire it is uk_postcode_geocoding.
package postcode

import (
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/postcodesio"
)

type (
	// Request names a whole postcode, in any case and with or without its space.
	Request = postcodesio.Request
	// Result holds the postcode.
	Result = postcodesio.Result
	// Postcode is where a postcode lies.
	Postcode = postcodesio.Postcode
)

// Geocode returns a postcode's position and areas, or not_found. A retired one has only its position, and a warning.
func Geocode(ctx context.Context, req Request) (*Result, error) { return geocode.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{geocode} }

var geocode = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "uk_postcode_geocoding.geocode",
	Summary:  "Look up a UK postcode: its coordinates, district, ward and constituency, and whether it is retired.",
	Keywords: keywords,
	Unit:     bowmark.Unit{Title: "UK postcodes", Summary: "Where a postcode is.", Sites: []string{"postcodes_io"}, Hosted: true},
	Args:     []bowmark.Arg{{Name: "postcode", Field: "postcode"}},
	Example:  func(bowmark.Date) Request { return Request{Postcode: "SW1A 1AA"} },
	Check:    (*Request).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req Request) (*Result, error) {
		return postcodesio.Provider{}.Geocode(ctx, req)
	},
})
