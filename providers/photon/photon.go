// Package photon asks Komoot's geocoder over OpenStreetMap data, which takes partial and misspelled words.
package photon

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is Photon. Use providers.Photon.
type Provider struct{}

// Geocode returns the places that match, best first.
func (Provider) Geocode(ctx context.Context, q place.Query) (*place.List, error) {
	return geocode.Call(ctx, q)
}

// Reverse returns the address nearest to a point, or not_found.
func (Provider) Reverse(ctx context.Context, q place.ReverseQuery) (*place.Match, error) {
	return reverse.Call(ctx, q)
}

// Nearby returns places of one kind, nearest first. None comes with a warning, since Photon holds only part of the map.
func (Provider) Nearby(ctx context.Context, q place.NearbyQuery) (*place.List, error) {
	return nearby.Call(ctx, q)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{geocode, reverse, nearby} }

var unit = bowmark.Unit{
	Title: "Photon", Summary: "Komoot's geocoder over OpenStreetMap.", Evidence: "captures of 2020 to 2025-03, and the API's documents",
	Terms: "Data is ODbL and needs attribution. Heavy use is throttled or banned; no number is published.",
	Rung:  reach.RungHTTP, MaxRung: reach.RungHTTP, Pace: reach.Pace{Every: 500 * time.Millisecond, Burst: 4, Concurrent: 2}, Hosted: true,
}

var geocode = bowmark.Define(bowmark.Def[place.Query, place.List]{
	Path: "providers.photon.geocode", Summary: "Find the coordinates of a place or an address on Photon.",
	Keywords: []string{"Komoot"}, Unit: unit, Args: kit.Args("query"), Example: place.Example, Check: (*place.Query).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q place.Query) (*place.List, error) {
		params := url.Values{"q": {q.Query}, "limit": {strconv.Itoa(q.Rows(call))}}
		if q.Country != "" {
			params.Set("countrycode", q.Country)
		}
		return get(ctx, call, q.Instance, "/api", q.Language, params)
	},
})

var reverse = bowmark.Define(bowmark.Def[place.ReverseQuery, place.Match]{
	Path: "providers.photon.reverse", Summary: "Find the address at a latitude and longitude on Photon.", Unit: unit,
	Args: kit.Args("latitude", "longitude"), Required: place.Coordinates(), Example: place.ReverseExample, Check: (*place.ReverseQuery).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q place.ReverseQuery) (*place.Match, error) {
		lat, lon := q.Point().Degrees()
		found, err := get(ctx, call, q.Instance, "/reverse", q.Language, url.Values{"lat": {lat}, "lon": {lon}, "limit": {"1"}})
		if err != nil {
			return nil, err
		}
		return q.Nearest(found)
	},
})

var nearby = bowmark.Define(bowmark.Def[place.NearbyQuery, place.List]{
	Path: "providers.photon.nearby", Summary: "List the places of one kind around a point on Photon.", Unit: unit,
	Required: place.Coordinates(), Example: place.NearbyExample, Check: (*place.NearbyQuery).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q place.NearbyQuery) (*place.List, error) {
		lat, lon := q.Point().Degrees()
		rows := q.Rows(call)
		found, err := get(ctx, call, q.Instance, "/reverse", "", url.Values{
			"lat": {lat}, "lon": {lon}, "limit": {strconv.Itoa(rows)}, "osm_tag": {strings.Replace(q.Category, "=", ":", 1)},
			"radius": {bowmark.NewAmount(int64(q.RadiusMeters), 3).String()}, // kilometres
		})
		if err != nil {
			return nil, err
		} else if len(found.Places) == 0 {
			call.Warn(bowmark.CodeCaveat, "none was found, but Photon lacks some tags and most places that have no name")
		}
		return q.Nearest(found, rows), nil
	},
})

type feature struct {
	Geometry   struct{ Coordinates [2]*float64 } // longitude first
	Properties struct {
		Name, HouseNumber, Street, District, City, State, Postcode, Country, CountryCode string

		Key    string    `json:"osm_key"`
		Value  string    `json:"osm_value"`
		Kind   string    `json:"osm_type"`
		ID     int64     `json:"osm_id"`
		Extent []float64 // west, north, east, south
	}
}

func get(ctx context.Context, call *bowmark.Call, instance, path, language string, params url.Values) (*place.List, error) {
	if base, _, _ := strings.Cut(language, "-"); slices.Contains([]string{"en", "de", "fr", "it"}, base) {
		params.Set("lang", base)
	} else if language != "" {
		call.Warn(bowmark.CodeNotApplied, "language was not applied: Photon has names only in en, de, fr and it")
	}
	var a struct{ Features []feature }
	req := reach.Request{URL: cmp.Or(instance, "https://photon.komoot.io") + path + "?" + params.Encode(), Judge: kit.Rejected("message")}
	if err := kit.GetJSON(ctx, call, req, &a); err != nil {
		return nil, err
	} else if a.Features == nil {
		return nil, fault.Changed("no list of features")
	}
	var places kit.List[place.Place]
	for _, f := range a.Features {
		r := f.Properties
		point, ok := place.PointOf(f.Geometry.Coordinates[1], f.Geometry.Coordinates[0])
		p := place.Place{
			Source: "photon", Name: kit.Optional(r.Name), Point: point, HouseNumber: kit.Optional(r.HouseNumber), Street: kit.Optional(r.Street),
			District: kit.Optional(r.District), City: kit.Optional(r.City), State: kit.Optional(r.State), Postcode: kit.Optional(r.Postcode),
			Country: kit.Optional(r.Country), CountryCode: kit.Optional(r.CountryCode),
		}
		if e := r.Extent; len(e) == 4 {
			p.Bounds = &place.Bounds{West: e[0], North: e[1], East: e[2], South: e[3]}
		}
		p.SetID(r.Kind, r.ID)
		p.SetCategory(r.Key, r.Value)
		places.Add(p, ok && r.Name+r.Street+r.City+r.Postcode+r.Country != "")
	}
	return place.NewList(call, places)
}
