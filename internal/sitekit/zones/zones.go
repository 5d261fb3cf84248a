// Package zones knows the city that each time zone is named after. Its table has
// the positions in zone.tab of the IANA time zone database, release 2025b, which
// is in the public domain.
package zones

import (
	_ "embed" // for the table of zones
	"iter"
	"math"
	"strconv"
	"strings"
)

//go:embed zones.tsv
var table string

// City is the principal city of a time zone.
type City struct {
	Name, Zone, CountryCode, Country string
	Latitude, Longitude              float64
}

// Cities yields every city.
func Cities() iter.Seq[City] {
	return func(yield func(City) bool) {
		for line := range strings.Lines(table) {
			f := strings.Split(strings.TrimSpace(line), "\t")
			c := City{Zone: f[0], Name: strings.ReplaceAll(f[0][strings.LastIndex(f[0], "/")+1:], "_", " "), CountryCode: f[3], Country: f[4]}
			c.Latitude, _ = strconv.ParseFloat(f[1], 64) // the table is ours
			c.Longitude, _ = strconv.ParseFloat(f[2], 64)
			if !yield(c) {
				return
			}
		}
	}
}

// Nearest returns the zone whose city is nearest. It is a guess at a point's own
// zone, and may be a neighbour of that.
func Nearest(latitude, longitude float64) (zone string) {
	const radian = math.Pi / 180
	best := math.Inf(-1)
	for c := range Cities() {
		closeness := math.Sin(latitude*radian)*math.Sin(c.Latitude*radian) +
			math.Cos(latitude*radian)*math.Cos(c.Latitude*radian)*math.Cos((longitude-c.Longitude)*radian)
		if closeness > best {
			best, zone = closeness, c.Zone
		}
	}
	return zone
}
