// Package nominatim asks OpenStreetMap's own geocoder.
//
// The public server allows an application one request a second, and may block a User-Agent for all who share it: set
// Contact in the client's reach.Config.
package nominatim

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is Nominatim. Use providers.Nominatim.
type Provider struct{}

// Geocode returns the places that match, best first.
func (Provider) Geocode(ctx context.Context, q place.Query) (*place.List, error) {
	return geocode.Call(ctx, q)
}

// Reverse returns the address nearest to a point, or not_found.
func (Provider) Reverse(ctx context.Context, q place.ReverseQuery) (*place.Match, error) {
	return reverse.Call(ctx, q)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{geocode, reverse} }

var unit = bowmark.Unit{
	Title: "Nominatim", Summary: "OpenStreetMap's geocoder.", Evidence: "captures of 2021 to about 2026; none of a block",
	Terms: "Data is ODbL and needs attribution. One request a second for a whole application; cache the answers; no bulk work or " +
		"search-as-you-type. The User-Agent should give your contact.",
	Rung: reach.RungHTTP, MaxRung: reach.RungHTTP, Pace: reach.Pace{Every: time.Second, Burst: 1, Concurrent: 1}, Hosted: true,
}

var geocode = bowmark.Define(bowmark.Def[place.Query, place.List]{
	Path: "providers.nominatim.geocode", Summary: "Find the coordinates of a place or an address on Nominatim.",
	Keywords: []string{"OpenStreetMap", "OSM"}, Unit: unit, Args: kit.Args("query"), Example: place.Example, Check: (*place.Query).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q place.Query) (*place.List, error) {
		params := url.Values{"q": {q.Query}, "limit": {strconv.Itoa(q.Rows(call))}}
		if q.Country != "" {
			params.Set("countrycodes", strings.ToLower(q.Country))
		}
		var rows []row
		if err := get(ctx, call, q.Instance, "/search", q.Language, params, &rows); err != nil {
			return nil, err
		} else if rows == nil {
			return nil, fault.Changed("no list of places")
		}
		return list(call, rows...)
	},
})

var reverse = bowmark.Define(bowmark.Def[place.ReverseQuery, place.Match]{
	Path: "providers.nominatim.reverse", Summary: "Find the address at a latitude and longitude on Nominatim.", Unit: unit,
	Args: kit.Args("latitude", "longitude"), Required: place.Coordinates(), Example: place.ReverseExample, Check: (*place.ReverseQuery).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q place.ReverseQuery) (*place.Match, error) {
		lat, lon := q.Point().Degrees()
		var r row
		if err := get(ctx, call, q.Instance, "/reverse", q.Language, url.Values{"lat": {lat}, "lon": {lon}}, &r); err != nil {
			return nil, err
		} else if r.Error == "Unable to geocode" {
			return q.Nearest(new(place.List))
		}
		found, err := list(call, r)
		if err != nil {
			return nil, err
		}
		return q.Nearest(found)
	},
})

func get(ctx context.Context, call *bowmark.Call, instance, path, language string, params url.Values, v any) error {
	params.Set("accept-language", cmp.Or(language, "en"))
	address := cmp.Or(instance, "https://nominatim.openstreetmap.org") + path + "?format=jsonv2&addressdetails=1&extratags=1&"
	return kit.GetJSON(ctx, call, reach.Request{URL: address + params.Encode(), Judge: func(res *reach.Response) error {
		policyPage := !json.Valid(res.Body) && bytes.Contains(bytes.ToLower(res.Body), []byte("usage policy"))
		if res.Status == http.StatusForbidden || (res.Status == http.StatusOK && policyPage) {
			return fault.New(fault.Blocked, "the server refuses this client under its usage policy; set Reach.Contact, and ask less often")
		}
		return kit.Rejected("error.message")(res)
	}}, v)
}

// row has its coordinates in strings.
type row struct {
	Name, Category, Type, Error string
	DisplayName                 string   `json:"display_name"`
	Lat                         *float64 `json:"lat,string"`
	Lon                         *float64 `json:"lon,string"`
	OSMType                     string   `json:"osm_type"`
	OSMID                       int64    `json:"osm_id"`
	Importance                  *float64
	BoundingBox                 []bowmark.Amount
	Address                     map[string]string
	ExtraTags                   json.RawMessage
}

func list(call *bowmark.Call, rows ...row) (*place.List, error) {
	var places kit.List[place.Place]
	for _, r := range rows {
		a := r.Address
		point, ok := place.PointOf(r.Lat, r.Lon)
		p := place.Place{
			Source: "nominatim", Name: kit.Optional(cmp.Or(r.Name, a[r.Category], a[r.Type])), Label: r.DisplayName,
			Point: point, Importance: r.Importance,
			HouseNumber: kit.Optional(a["house_number"]), Street: kit.Optional(a["road"]), Postcode: kit.Optional(a["postcode"]),
			District: kit.Optional(cmp.Or(a["suburb"], a["city_district"], a["quarter"], a["neighbourhood"])),
			City:     kit.Optional(cmp.Or(a["city"], a["town"], a["village"], a["hamlet"], a["municipality"])),
			State:    kit.Optional(cmp.Or(a["state"], a["province"])),
			Country:  kit.Optional(a["country"]), CountryCode: kit.Optional(strings.ToUpper(a["country_code"])),
		}
		if b := r.BoundingBox; len(b) == 4 {
			p.Bounds = &place.Bounds{South: b[0].Float64(), North: b[1].Float64(), West: b[2].Float64(), East: b[3].Float64()}
		}
		var tags map[string]string
		_ = json.Unmarshal(r.ExtraTags, &tags) // they are extras, and older servers write none as []
		p.SetDetails(tags)
		p.SetID(r.OSMType, r.OSMID)
		p.SetCategory(r.Category, r.Type)
		places.Add(p, ok && r.DisplayName != "")
	}
	return place.NewList(call, places)
}
