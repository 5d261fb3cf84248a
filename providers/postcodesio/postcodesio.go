// Package postcodesio looks up UK postcodes on postcodes.io.
package postcodesio

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request names a whole postcode, in any case and with or without its space.
type Request struct {
	Postcode string `json:"postcode" doc:"a whole UK postcode, such as SW1A 1AA"`
}

var shape = regexp.MustCompile(`^([A-Z]{1,2}\d[A-Z\d]?|GIR)\d[A-Z]{2}$`)

// Check tidies r, and refuses it if it is bad.
func (r *Request) Check(time.Time) error {
	tidy := strings.ToUpper(strings.Join(kit.Words(r.Postcode), ""))
	if !shape.MatchString(tidy) {
		return fault.Argument("postcode", `want both halves of a UK postcode, such as "SW1A 1AA", got %.40q`, r.Postcode)
	}
	r.Postcode = tidy[:len(tidy)-3] + " " + tidy[len(tidy)-3:]
	return nil
}

// Postcode is where a postcode lies. Some, such as those of the Channel Islands, have no coordinates.
type Postcode struct {
	Postcode     string   `json:"postcode"`
	Latitude     *float64 `json:"latitude"`
	Longitude    *float64 `json:"longitude"`
	Eastings     *int     `json:"eastings"`
	Northings    *int     `json:"northings"`
	Country      *string  `json:"country"`
	Region       *string  `json:"region"`
	District     *string  `json:"district"`
	County       *string  `json:"county"`
	Ward         *string  `json:"ward"`
	Constituency *string  `json:"constituency"`
	Quality      *int     `json:"quality" doc:"of the position: 1 is best, and 9 is none"`
	Terminated   *string  `json:"terminated" doc:"YYYYMM, if the postcode is retired"`
	Source       string   `json:"source"`
}

// Result holds the postcode.
type Result struct {
	Result   Postcode          `json:"result"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Provider is postcodes.io. Use providers.PostcodesIO.
type Provider struct{}

// Geocode returns a postcode's position and areas, or not_found. A retired one has only its position, and a warning.
func (Provider) Geocode(ctx context.Context, req Request) (*Result, error) {
	return geocode.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{geocode} }

var geocode = bowmark.Define(bowmark.Def[Request, Result]{
	Path: "providers.postcodes_io.geocode", Summary: "Look up a UK postcode on postcodes.io.",
	Unit: bowmark.Unit{
		Title: "postcodes.io", Summary: "Open data on UK postcodes.", Evidence: "captures of 2018 and 2021, and the server's source of 2026-02",
		Terms: "Open data; that of Northern Ireland (BT) may need a licence for commercial use. No limit is published.",
		Rung:  reach.RungHTTP, MaxRung: reach.RungHTTP, Hosted: true,
	},
	Args: kit.Args("postcode"), Example: func(bowmark.Date) Request { return Request{Postcode: "SW1A 1AA"} }, Check: (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
		r, err := get(ctx, call, "postcodes", req.Postcode)
		if r == nil && err == nil { // an older server tells of retired ones only here
			r, err = get(ctx, call, "terminated_postcodes", req.Postcode)
		}
		if err != nil {
			return nil, err
		} else if r == nil {
			return nil, kit.NotFound("postcode", "%s is not a UK postcode, in use or retired; check it", req.Postcode)
		}
		p := r.Postcode
		p.District, p.County, p.Ward, p.Constituency, p.Source = r.District, r.County, r.Ward, r.Constituency, "postcodes_io"
		if _, ok := place.PointOf(p.Latitude, p.Longitude); !ok {
			p.Latitude, p.Longitude = nil, nil
			call.Warn(bowmark.CodeIncomplete, "%s has no position in the open data", p.Postcode)
		}
		if r.Year > 0 {
			p.Terminated = new(fmt.Sprintf("%04d%02d", r.Year, r.Month))
			call.Warn(bowmark.CodeCaveat, "%s was retired in %d; this is where it was", p.Postcode, r.Year)
		}
		return &Result{Result: p}, nil
	},
})

type row struct {
	Postcode
	District     *string `json:"admin_district"`
	County       *string `json:"admin_county"`
	Ward         *string `json:"admin_ward"`
	Constituency *string `json:"parliamentary_constituency"`
	Year         int     `json:"year_terminated"`
	Month        int     `json:"month_terminated"`
}

// get returns nil where the site says that it has no such postcode.
func get(ctx context.Context, call *bowmark.Call, list, postcode string) (*row, error) {
	res, err := call.Do(ctx, reach.Request{URL: "https://api.postcodes.io/" + list + "/" + strings.ReplaceAll(postcode, " ", "")})
	if err != nil && (res == nil || res.Status != http.StatusNotFound) {
		return nil, err
	}
	var a struct {
		Result, Terminated row
		Error              string
	}
	switch err := res.JSON(&a); {
	case err != nil:
		return nil, err
	case a.Result.Postcode.Postcode != "":
		return &a.Result, nil
	case a.Terminated.Postcode.Postcode != "":
		return &a.Terminated, nil
	case strings.Contains(strings.ToLower(a.Error), "postcode not found"):
		return nil, nil
	case a.Error == "Invalid postcode":
		return nil, fault.Argument("postcode", "the site says that %q is not of a postcode's form", postcode)
	}
	return nil, fault.Changed("no postcode")
}
