package places

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/overpass"
	"github.com/bowmark/bowmark/providers/photon"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach/fault"
)

// NearbySource is a source of nearby places of your own.
type NearbySource = bowmark.Source[place.NearbyQuery, place.List]

// NearbyRequest asks for the places of one kind around another. Its last fields are as in [GeocodeRequest].
type NearbyRequest struct {
	// Location is a place, an address or "latitude,longitude". A name is looked up by [Geocode], whatever Sites says.
	Location     string `json:"location" doc:"a place, an address or latitude,longitude"`
	Category     string `json:"category" doc:"such as cafe, pharmacy or atm, or an OpenStreetMap tag such as shop=kiosk"`
	RadiusMeters int    `json:"radiusMeters,omitempty" doc:"1000 by default, at most 25000"`
	Limit        int    `json:"limit,omitempty" doc:"10 by default, at most 50"`

	Sites    []string       `json:"sites,omitempty" doc:"by default overpass, then photon"`
	Instance string         `json:"instance,omitempty" doc:"your own server of the one site in sites"`
	Sources  []NearbySource `json:"-"`
	Timeout  time.Duration  `json:"-" wire:"timeoutMs" doc:"each site's budget"`
}

// NearbyResult holds the places, nearest first.
type NearbyResult struct {
	// Center is what Location was taken to be.
	Center       Center `json:"center"`
	RadiusMeters int    `json:"radiusMeters"`
	place.List
}

// Center is the point that distances are measured from.
type Center struct {
	Label string `json:"label"`
	place.Point
}

// Nearby returns the places of one kind around a location. None is an answer, not an error.
func Nearby(ctx context.Context, req NearbyRequest) (*NearbyResult, error) {
	return nearby.Call(ctx, req)
}

var surveyors = []fanout.Site[place.NearbyQuery, place.List]{
	{Name: "overpass", Ask: overpass.Provider{}.Nearby},
	{Name: "photon", Ask: photon.Provider{}.Nearby},
}

func (r NearbyRequest) query(at place.Point) place.NearbyQuery {
	return place.NearbyQuery{
		Latitude: &at.Latitude, Longitude: &at.Longitude, Category: r.Category, RadiusMeters: r.RadiusMeters, Limit: r.Limit,
		Instance: r.Instance,
	}
}

var nearby = bowmark.Define(bowmark.Def[NearbyRequest, NearbyResult]{
	Path:     "places.nearby",
	Summary:  "List the restaurants, shops, pharmacies or other places of one kind near a location, nearest first, with opening hours.",
	Keywords: nearbyKeywords,
	Unit:     unit,
	Args:     kit.Args("location", "category"),
	Example: func(today bowmark.Date) NearbyRequest {
		return NearbyRequest{Location: place.Example(today).Query, Category: "cafe"}
	},
	Check: func(r *NearbyRequest, now time.Time) error {
		badText := kit.CheckText("location", &r.Location, 300, `a place, an address or "latitude,longitude"`)
		_, badPoint := place.ParsePoint("location", r.Location)
		q := r.query(place.Point{})
		badQuery := q.Check(now)
		r.Category, r.RadiusMeters = q.Category, q.RadiusMeters
		_, badSites := fanout.Chain("nearby", surveyors, r.Sites, r.Sources)
		return cmp.Or(badText, badPoint, badQuery, badSites, checkChoice(r.Sites, r.Instance, r.Timeout))
	},
	Run: func(ctx context.Context, call *bowmark.Call, r NearbyRequest) (*NearbyResult, error) {
		center, warnings, err := locate(ctx, call, r)
		if err != nil {
			return nil, err
		}
		chain, _ := fanout.Chain("nearby", surveyors, r.Sites, r.Sources) // Check has passed it
		out, err := fanout.First(ctx, chain, r.query(center.Point), r.Timeout)
		if err != nil {
			return nil, err
		}
		res := &NearbyResult{Center: center, RadiusMeters: r.RadiusMeters, List: *out.Answers[0].Res}
		res.Warnings = slices.Concat(warnings, out.Warnings)
		return res, nil
	},
})

// locate returns the point that the request means, and the geocoder's warnings.
func locate(ctx context.Context, call *bowmark.Call, r NearbyRequest) (Center, []bowmark.Warning, error) {
	if p, _ := place.ParsePoint("location", r.Location); p != nil { // Check has refused one out of range
		return Center{p.Pair(), *p}, nil, nil
	}
	switch kit.Fold(r.Location) {
	case "me", "near me", "here", "my location", "current location":
		return Center{}, nil, fault.Argument("location", `where you are is not known; give a place, an address or "latitude,longitude"`)
	}
	found, err := Geocode(ctx, GeocodeRequest{Query: r.Location, Timeout: r.Timeout})
	if err != nil {
		return Center{}, nil, err
	} else if len(found.Places) == 0 {
		return Center{}, nil, kit.NotFound("location", `no place matches %.60q; check the spelling, or give "latitude,longitude"`, r.Location)
	}
	best := found.Places[0]
	var rivals []string
	for _, p := range found.Places[1:] {
		if p.MetersTo(best.Point) > 25000 && kit.Value(p.Importance) >= 0.8*kit.Value(best.Importance) {
			rivals = append(rivals, p.Label)
		}
	}
	if len(rivals) > 0 {
		call.Warn(bowmark.CodeCaveat, "%.60q is ambiguous and was taken to be %s; add a town or a country for another: %s", r.Location,
			best.Label, strings.Join(rivals, "; "))
	}
	return Center{best.Label, best.Point}, found.Warnings, nil
}
