package place

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Query asks where a place or an address is.
type Query struct {
	Query string `json:"query" doc:"a place or an address"`
	// Limit is 5 by default and at most 40.
	Limit    int    `json:"limit,omitempty" doc:"5 by default, at most 40"`
	Country  string `json:"country,omitempty" doc:"only in this country, such as FR"`
	Language string `json:"language,omitempty" doc:"of the names, such as de; English by default"`
	Instance string `json:"instance,omitempty" doc:"address of a server of your own"`
}

// ReverseQuery asks what is at a point. Its coordinates are pointers so that one left out does not pass for zero.
type ReverseQuery struct {
	Latitude  *float64 `json:"latitude,omitempty"`
	Longitude *float64 `json:"longitude,omitempty"`
	Language  string   `json:"language,omitempty" doc:"of the names, such as de; English by default"`
	Instance  string   `json:"instance,omitempty" doc:"address of a server of your own"`
}

// NearbyQuery asks for the places of one kind around a point.
type NearbyQuery struct {
	Latitude  *float64 `json:"latitude,omitempty"`
	Longitude *float64 `json:"longitude,omitempty"`
	// Category is an everyday name or an OpenStreetMap tag. Check turns it into the tag.
	Category     string `json:"category" doc:"such as cafe, pharmacy or atm, or an OpenStreetMap tag such as shop=kiosk"`
	RadiusMeters int    `json:"radiusMeters,omitempty" doc:"1000 by default, at most 25000"`
	Limit        int    `json:"limit,omitempty" doc:"10 by default, at most 50"`
	Instance     string `json:"instance,omitempty" doc:"address of a server of your own"`
}

// Coordinates is the value of Def.Required for a [ReverseQuery] or a [NearbyQuery].
func Coordinates() []string { return []string{"latitude", "longitude"} }

// Example returns a query for a town square.
func Example(bowmark.Date) Query { return Query{Query: "Old Town Square, Prague"} }

// ReverseExample returns a query for a point on that square.
func ReverseExample(bowmark.Date) ReverseQuery {
	return ReverseQuery{Latitude: new(50.0875), Longitude: new(14.4214)}
}

// NearbyExample returns a query for the cafés around that square.
func NearbyExample(bowmark.Date) NearbyQuery {
	return NearbyQuery{Latitude: new(50.0875), Longitude: new(14.4214), Category: "cafe"}
}

var (
	countryShape  = regexp.MustCompile(`^([A-Z]{2})?$`)
	languageShape = regexp.MustCompile(`^([a-z]{2,3}(-[a-z0-9]{2,8}){0,2})?$`)
)

// Check tidies q, and refuses it if it is bad.
func (q *Query) Check(time.Time) error {
	if q.Country = strings.ToUpper(strings.TrimSpace(q.Country)); q.Country == "UK" {
		q.Country = "GB"
	} else if !countryShape.MatchString(q.Country) {
		return fault.Argument("country", `want a two-letter code such as "FR", got %.40q`, q.Country)
	}
	return cmp.Or(kit.CheckText("query", &q.Query, 300, `a place or an address, such as "Old Town Square, Prague"`),
		kit.CheckLimit(q.Limit), checkLanguage(&q.Language), kit.CheckInstance(&q.Instance))
}

// Check tidies q, and refuses it if it is bad.
func (q *ReverseQuery) Check(time.Time) error {
	return cmp.Or(checkPoint(q.Latitude, q.Longitude), checkLanguage(&q.Language), kit.CheckInstance(&q.Instance))
}

// Check tidies q, and refuses it if it is bad.
func (q *NearbyQuery) Check(time.Time) error {
	if q.RadiusMeters = cmp.Or(q.RadiusMeters, 1000); q.RadiusMeters < 0 || q.RadiusMeters > 25000 {
		return fault.Argument("radiusMeters", "want 1 to 25000, got %d", q.RadiusMeters)
	}
	return cmp.Or(checkPoint(q.Latitude, q.Longitude), checkCategory(&q.Category), kit.CheckLimit(q.Limit), kit.CheckInstance(&q.Instance))
}

func checkLanguage(language *string) error {
	if *language = strings.ToLower(strings.TrimSpace(*language)); !languageShape.MatchString(*language) {
		return fault.Argument("language", `want a language code such as "de", got %.40q`, *language)
	}
	return nil
}

func checkPoint(latitude, longitude *float64) error {
	if _, ok := PointOf(latitude, new(0.0)); !ok {
		return fault.Argument("latitude", "want a number of degrees from -90 to 90")
	}
	if _, ok := PointOf(latitude, longitude); !ok {
		return fault.Argument("longitude", "want a number of degrees from -180 to 180")
	}
	return nil
}

// Point returns the point of a checked query.
func (q ReverseQuery) Point() Point { return Point{*q.Latitude, *q.Longitude} }

// Point returns the point of a checked query.
func (q NearbyQuery) Point() Point { return Point{*q.Latitude, *q.Longitude} }

// Rows returns how many places to give, with a warning if more were asked for.
func (q Query) Rows(call *bowmark.Call) int { return kit.Limit(call, q.Limit, 5, 40) }

// Rows returns how many places to give, with a warning if more were asked for.
func (q NearbyQuery) Rows(call *bowmark.Call) int { return kit.Limit(call, q.Limit, 10, 50) }

// Nearest returns the first of a site's rows as the answer to q, or not_found if it has none.
func (q ReverseQuery) Nearest(found *List) (*Match, error) {
	if len(found.Places) == 0 {
		return nil, fault.New(fault.NotFound, "nothing is mapped at or near %s; latitude comes first", q.Point().Pair())
	}
	p := found.Places[0]
	p.DistanceMeters = new(q.Point().MetersTo(p.Point))
	return &Match{Place: p, Attribution: found.Attribution}, nil
}

// Nearest gives a site's rows their distances, sorts them by that, and keeps the first n.
func (q NearbyQuery) Nearest(found *List, n int) *List {
	for i, p := range found.Places {
		found.Places[i].DistanceMeters = new(q.Point().MetersTo(p.Point))
	}
	slices.SortStableFunc(found.Places, func(a, b Place) int { return *a.DistanceMeters - *b.DistanceMeters })
	found.Places = found.Places[:min(n, len(found.Places))]
	return found
}
