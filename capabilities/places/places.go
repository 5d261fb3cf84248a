// Package places finds places, addresses and what is around them, in OpenStreetMap's data. Each function asks its sites
// in turn until one answers.
package places

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/nominatim"
	"github.com/bowmark/bowmark/providers/photon"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Place is something on the map.
	Place = place.Place
	// GeocodeResult holds the places that match, best first.
	GeocodeResult = place.List
	// ReverseResult holds the place nearest to a point.
	ReverseResult = place.Match
	// GeocodeSource is a geocoder of your own.
	GeocodeSource = bowmark.Source[place.Query, place.List]
	// ReverseSource is a reverse geocoder of your own.
	ReverseSource = bowmark.Source[place.ReverseQuery, place.Match]
)

// GeocodeRequest asks where a place or an address is.
type GeocodeRequest struct {
	Query    string `json:"query" doc:"a place or an address"`
	Limit    int    `json:"limit,omitempty" doc:"5 by default, at most 40"`
	Country  string `json:"country,omitempty" doc:"only in this country, such as FR"`
	Language string `json:"language,omitempty" doc:"of the names, such as de; English by default"`

	// Sites chooses the sites and their order.
	Sites []string `json:"sites,omitempty" doc:"by default nominatim, then photon"`
	// Instance is the address of your own server of the one site that Sites names.
	Instance string `json:"instance,omitempty" doc:"your own server of the one site in sites"`
	// Sources are your own, asked last unless Sites names them.
	Sources []GeocodeSource `json:"-"`
	// Timeout is each site's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// ReverseRequest asks what is at a point. Its other fields are as in [GeocodeRequest].
type ReverseRequest struct {
	// Latitude and Longitude are required. They are pointers so that one left out does not pass for zero.
	Latitude  *float64 `json:"latitude,omitempty"`
	Longitude *float64 `json:"longitude,omitempty"`
	Language  string   `json:"language,omitempty" doc:"of the names, such as de; English by default"`

	Sites    []string        `json:"sites,omitempty" doc:"by default nominatim, then photon"`
	Instance string          `json:"instance,omitempty" doc:"your own server of the one site in sites"`
	Sources  []ReverseSource `json:"-"`
	Timeout  time.Duration   `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// Geocode returns the places that match a name or an address. None is an answer, not an error.
func Geocode(ctx context.Context, req GeocodeRequest) (*GeocodeResult, error) {
	return geocode.Call(ctx, req)
}

// Reverse returns the address nearest to a point, or not_found.
func Reverse(ctx context.Context, req ReverseRequest) (*ReverseResult, error) {
	return reverse.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{geocode, reverse, nearby} }

var unit = bowmark.Unit{
	Title: "Places", Summary: "Places and addresses on the map.", Sites: []string{"nominatim", "photon", "overpass"}, Hosted: true,
}

var geocoders = []fanout.Site[place.Query, place.List]{
	{Name: "nominatim", Ask: nominatim.Provider{}.Geocode},
	{Name: "photon", Ask: photon.Provider{}.Geocode},
}

func (r GeocodeRequest) query() place.Query {
	return place.Query{Query: r.Query, Limit: r.Limit, Country: r.Country, Language: r.Language, Instance: r.Instance}
}

var geocode = bowmark.Define(bowmark.Def[GeocodeRequest, GeocodeResult]{
	Path:     "places.geocode",
	Summary:  "Find the coordinates and the full address of a place, a landmark or a street address.",
	Keywords: geocodeKeywords,
	Unit:     unit,
	Args:     kit.Args("query"),
	Example:  func(today bowmark.Date) GeocodeRequest { return GeocodeRequest{Query: place.Example(today).Query} },
	Check: func(r *GeocodeRequest, now time.Time) error {
		q := r.query()
		badQuery := q.Check(now)
		r.Query, r.Country, r.Language, r.Instance = q.Query, q.Country, q.Language, q.Instance
		_, badSites := fanout.Chain("geocode", geocoders, r.Sites, r.Sources)
		return cmp.Or(badQuery, badSites, checkChoice(r.Sites, r.Instance, r.Timeout))
	},
	Run: func(ctx context.Context, _ *bowmark.Call, r GeocodeRequest) (*GeocodeResult, error) {
		chain, _ := fanout.Chain("geocode", geocoders, r.Sites, r.Sources) // Check has passed it
		out, err := fanout.First(ctx, chain, r.query(), r.Timeout)
		if err != nil {
			return nil, err
		}
		res := out.Answers[0].Res
		res.Warnings = out.Warnings
		return res, nil
	},
})

var reversers = []fanout.Site[place.ReverseQuery, place.Match]{
	{Name: "nominatim", Ask: nominatim.Provider{}.Reverse},
	{Name: "photon", Ask: photon.Provider{}.Reverse},
}

func (r ReverseRequest) query() place.ReverseQuery {
	return place.ReverseQuery{Latitude: r.Latitude, Longitude: r.Longitude, Language: r.Language, Instance: r.Instance}
}

var reverse = bowmark.Define(bowmark.Def[ReverseRequest, ReverseResult]{
	Path:     "places.reverse",
	Summary:  "Find the address at a latitude and longitude.",
	Keywords: reverseKeywords,
	Unit:     unit,
	Args:     kit.Args("latitude", "longitude"),
	Required: place.Coordinates(),
	Example: func(today bowmark.Date) ReverseRequest {
		q := place.ReverseExample(today)
		return ReverseRequest{Latitude: q.Latitude, Longitude: q.Longitude}
	},
	Check: func(r *ReverseRequest, now time.Time) error {
		_, badSites := fanout.Chain("reverse", reversers, r.Sites, r.Sources)
		return cmp.Or(new(r.query()).Check(now), badSites, checkChoice(r.Sites, r.Instance, r.Timeout))
	},
	Run: func(ctx context.Context, _ *bowmark.Call, r ReverseRequest) (*ReverseResult, error) {
		chain, _ := fanout.Chain("reverse", reversers, r.Sites, r.Sources) // Check has passed it
		out, err := fanout.First(ctx, chain, r.query(), r.Timeout)
		if err != nil {
			return nil, err
		}
		res := out.Answers[0].Res
		res.Warnings = out.Warnings
		return res, nil
	},
})

// checkChoice checks the fields by which a request says how its sites are asked.
func checkChoice(sites []string, instance string, timeout time.Duration) error {
	if instance != "" && len(sites) != 1 {
		return fault.Argument("instance", `needs sites to name the one kind of server that it is, such as ["photon"]`)
	}
	return fanout.CheckBudget(timeout)
}
