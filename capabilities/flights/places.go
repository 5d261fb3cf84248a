package flights

import (
	"context"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/airports"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// PlacesRequest looks up cities and airports.
type PlacesRequest struct {
	// Query is a name or a code, or its beginning: "zur", "portland, m".
	Query string `json:"query" doc:"a name or a code, or its beginning"`
	// Limit is 10 by default, and at most 50.
	Limit int `json:"limit,omitempty" doc:"10 by default, 50 at most"`
}

// PlacesResult holds the matches, the best first.
type PlacesResult struct {
	Places   []Place           `json:"places"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Place is an airport, or a city with several.
type Place struct {
	// Code is what a search takes for it: "LHR", "LON" or "BKK,DMK".
	Code string `json:"code" doc:"for a search's from or to"`
	// Name is the airport's, or the city's.
	Name string `json:"name"`
	City string `json:"city"`
	// Region is given for the larger airports of the US, Canada, Australia and the UK.
	Region      string `json:"region,omitempty"`
	Country     string `json:"country"`
	CountryCode string `json:"countryCode"`
	// TimeZone is an IANA name, such as "Europe/London".
	TimeZone string   `json:"timeZone"`
	Airports []string `json:"airports"`
}

// Places looks a name up in the table of airports that [Search] uses, for an
// autocomplete. It asks no site. A city with several airports comes before each
// of them.
func Places(ctx context.Context, req PlacesRequest) (*PlacesResult, error) {
	return places.Call(ctx, req)
}

var places = bowmark.Define(bowmark.Def[PlacesRequest, PlacesResult]{
	Path:     "flights.places",
	Summary:  "Look up airports and cities by name or IATA code, with their time zones.",
	Keywords: placesKeywords,
	Unit:     bowmark.Unit{Title: unit.Title, Summary: unit.Summary},
	Args:     kit.Args("query"),
	Example:  func(bowmark.Date) PlacesRequest { return PlacesRequest{Query: "london"} },
	Check: func(r *PlacesRequest, _ time.Time) error {
		if strings.TrimSpace(r.Query) == "" || len(r.Query) > 200 {
			return fault.Argument("query", `want a name or its beginning, such as "lond", of at most 200 bytes`)
		}
		return kit.CheckLimit(r.Limit)
	},
	Run: func(_ context.Context, call *bowmark.Call, req PlacesRequest) (*PlacesResult, error) {
		res := new(PlacesResult)
		for _, p := range airports.Suggest(req.Query, kit.Limit(call, req.Limit, 10, 50)) {
			a := p.Airports[0]
			if len(p.Airports) > 1 {
				a.Name = a.City
			}
			res.Places = append(res.Places, Place{
				Code: p.Code(), Name: a.Name, City: a.City, Region: airports.RegionName(a.Region),
				Country: airports.RegionName(a.Country), CountryCode: a.Country, TimeZone: a.Zone, Airports: p.Codes(),
			})
		}
		return res, nil
	},
})
