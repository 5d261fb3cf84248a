// Package place holds the queries and the rows that sources of map data share.
package place

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
)

// Place is something on the map. The parts of its address are nil where the map has none.
type Place struct {
	Source string  `json:"source"`
	Name   *string `json:"name"`
	// Label is the name and the address on one line.
	Label string `json:"label"`
	Point
	// Category is an OpenStreetMap tag, such as "amenity=cafe".
	Category *string `json:"category"`
	// DistanceMeters is in a straight line from the point that was asked about, if one was.
	DistanceMeters *int `json:"distanceMeters"`
	// Importance is how well known the place is, from 0 to 1. Only Nominatim says.
	Importance *float64 `json:"importance"`

	HouseNumber *string `json:"houseNumber"`
	Street      *string `json:"street"`
	District    *string `json:"district"`
	// City is the city, town or village.
	City     *string `json:"city"`
	State    *string `json:"state"`
	Postcode *string `json:"postcode"`
	Country  *string `json:"country"`
	// CountryCode is in upper case.
	CountryCode *string `json:"countryCode"`
	Bounds      *Bounds `json:"bounds"`

	// OpeningHours is in OpenStreetMap's notation, such as "Mo-Fr 08:00-18:00".
	OpeningHours *string  `json:"openingHours"`
	Phone        *string  `json:"phone"`
	Website      *string  `json:"website"`
	Cuisines     []string `json:"cuisines"`
	// ID is OpenStreetMap's, such as "way/329793373", and URL its page there. A postcode may have neither.
	ID  *string `json:"id"`
	URL *string `json:"url"`
}

// Bounds is the box around a place, in degrees.
type Bounds struct {
	South float64 `json:"south"`
	West  float64 `json:"west"`
	North float64 `json:"north"`
	East  float64 `json:"east"`
}

// List is a site's places.
type List struct {
	Places []Place `json:"places"`
	// Attribution must be shown wherever the places are.
	Attribution string            `json:"attribution"`
	Warnings    []bowmark.Warning `json:"warnings"`
}

// Match is the one place nearest to a point.
type Match struct {
	// Place has its own coordinates, not those that were asked about.
	Place Place `json:"place"`
	// Attribution must be shown wherever the place is.
	Attribution string            `json:"attribution"`
	Warnings    []bowmark.Warning `json:"warnings"`
}

// NewList finishes rows from OpenStreetMap: it labels those that have no label, and credits the data.
func NewList(call *bowmark.Call, rows kit.List[Place]) (*List, error) {
	if err := rows.Finish(call); err != nil {
		return nil, err
	}
	for i, p := range rows.Rows {
		street := strings.TrimSpace(kit.Value(p.HouseNumber) + " " + kit.Value(p.Street))
		parts := []string{kit.Value(p.Name), street, kit.Value(p.City), kit.Value(p.State), kit.Value(p.Postcode), kit.Value(p.Country)}
		parts = slices.Compact(slices.DeleteFunc(parts, func(part string) bool { return part == "" }))
		rows.Rows[i].Label = cmp.Or(p.Label, strings.Join(parts, ", "), kit.Value(p.Category), p.Pair())
	}
	return &List{Places: rows.Rows, Attribution: "© OpenStreetMap contributors, ODbL: https://www.openstreetmap.org/copyright"}, nil
}

// SetID sets ID and URL from the kind of an OpenStreetMap element, spelled out or as its initial, and its number.
func (p *Place) SetID(kind string, number int64) {
	for _, name := range []string{"node", "way", "relation"} {
		if kind != "" && number > 0 && strings.HasPrefix(name, strings.ToLower(kind)) {
			p.ID = new(name + "/" + strconv.FormatInt(number, 10))
			p.URL = new("https://www.openstreetmap.org/" + *p.ID)
		}
	}
}

// SetCategory sets Category from the key and the value of an OpenStreetMap tag.
func (p *Place) SetCategory(key, value string) {
	if key != "" && value != "" {
		p.Category = new(key + "=" + value)
	}
}

// SetDetails takes the hours, phone, website and cuisines from an OpenStreetMap element's tags.
func (p *Place) SetDetails(tags map[string]string) {
	p.OpeningHours = kit.Optional(tags["opening_hours"])
	p.Phone = kit.Optional(cmp.Or(tags["phone"], tags["contact:phone"]))
	p.Website = kit.Optional(cmp.Or(tags["website"], tags["contact:website"]))
	for cuisine := range strings.SplitSeq(tags["cuisine"], ";") {
		if cuisine = strings.TrimSpace(cuisine); cuisine != "" {
			p.Cuisines = append(p.Cuisines, cuisine)
		}
	}
}
