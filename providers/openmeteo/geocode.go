package openmeteo

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// GeocodeRequest asks for the places of a name.
type GeocodeRequest struct {
	// Name is a place's name or a postal code, without a region or country.
	Name string `json:"name"`
	// Limit is 10 by default, and at most 100.
	Limit int `json:"limit,omitempty" doc:"10 by default, at most 100"`
}

// GeocodeResult holds the places, the likeliest first.
type GeocodeResult struct {
	Places   []Place           `json:"places"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Place is a named point.
type Place struct {
	Name string `json:"name"`
	// Region is a state or province, and District a part of that.
	Region      string  `json:"region"`
	District    string  `json:"district"`
	Country     string  `json:"country"`
	CountryCode string  `json:"countryCode"`
	Latitude    float64 `json:"latitude"`
	Longitude   float64 `json:"longitude"`
	Timezone    string  `json:"timezone"`
	Population  *int    `json:"population"`
}

// Geocode finds places by name.
func (Provider) Geocode(ctx context.Context, req GeocodeRequest) (*GeocodeResult, error) {
	return geocode.Call(ctx, req)
}

var geocode = bowmark.Define(bowmark.Def[GeocodeRequest, GeocodeResult]{
	Path:     "providers.open_meteo.geocode",
	Summary:  "Find the latitude, longitude and time zone of a place by its name.",
	Keywords: []string{"coordinates", "latitude", "longitude", "gazetteer", "population", "geocode"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "name", Field: "name"}, {Name: "limit", Field: "limit"}},
	Example:  func(bowmark.Date) GeocodeRequest { return GeocodeRequest{Name: "Oslo"} },
	Check: func(r *GeocodeRequest, _ time.Time) error {
		r.Name = strings.TrimSpace(r.Name)
		if utf8.RuneCountInString(r.Name) < 2 {
			return fault.Argument("name", "want a place's name of two letters or more")
		}
		return kit.CheckLimit(r.Limit)
	},
	Run: func(ctx context.Context, call *bowmark.Call, r GeocodeRequest) (*GeocodeResult, error) {
		params := url.Values{"name": {r.Name}, "count": {strconv.Itoa(kit.Limit(call, r.Limit, 10, 100))}, "language": {"en"}}
		answer, err := get(ctx, call, "https://geocoding-api.open-meteo.com/v1/search?"+params.Encode())
		if err != nil {
			return nil, err
		}
		// With no match there is no list at all, and only the timing shows whose answer it is.
		if !answer.Get("results").IsArray() && !answer.Get("generationtime_ms").Exists() {
			return nil, fault.Changed("no list of places")
		}
		res := new(GeocodeResult)
		for _, row := range answer.Get("results").Array() {
			text := func(key string) string { return row.Get(key).String() }
			// A coordinate of zero is left out, like any unset field.
			p := Place{
				Name: text("name"), Region: text("admin1"), District: text("admin2"), Country: text("country"), CountryCode: text("country_code"),
				Latitude: row.Get("latitude").Num, Longitude: row.Get("longitude").Num, Timezone: text("timezone"),
			}
			if p.Name == "" || (p.Latitude == 0 && p.Longitude == 0) {
				return nil, fault.Changed("a place lacks its name or its position")
			}
			if n := row.Get("population"); n.Exists() {
				p.Population = new(int(n.Int()))
			}
			res.Places = append(res.Places, p)
		}
		return res, nil
	},
})
