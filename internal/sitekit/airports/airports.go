// Package airports knows the world's airports: their names, cities and time
// zones. Its tables are read when they are first needed. They are from Open
// Travel Data (CC BY) and OurAirports (public domain); NOTICE has the credits.
package airports

//go:generate go run ./generate

import (
	"cmp"
	"compress/gzip"
	_ "embed" // for the tables
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	//go:embed airports.tsv.gz
	packedAirports string
	//go:embed regions.tsv
	regionTable string
)

// Service tells how much traffic an airport has.
type Service int

// The levels of service, from the least.
const (
	Unscheduled Service = iota // no airline flies there
	Unknown                    // small, new or closed
	Medium
	Large
)

// Airport is one row of the table.
type Airport struct {
	Code, Name, City string
	// Region is an ISO 3166-2 code such as "US-OR". Only the larger airports of
	// the US, Canada, Australia and the UK have one.
	Region string
	// Country is an ISO 3166-1 code, and Zone an IANA name or empty.
	Country, Zone string
	Service       Service

	latitude, longitude string
	// towns are the other towns that it serves, and otherNames its own. Both are
	// joined by "|".
	towns, otherNames string
}

// lines returns the table's rows, in the order of their codes.
var lines = sync.OnceValue(func() []string {
	var text strings.Builder
	r, err := gzip.NewReader(strings.NewReader(packedAirports))
	if err == nil {
		_, err = io.Copy(&text, r)
	}
	if err != nil {
		panic("airports: the embedded table is damaged: " + err.Error())
	}
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
})

func parse(line string) Airport {
	var c [11]string
	for i := range c {
		c[i], line, _ = strings.Cut(line, "\t")
	}
	return Airport{c[0], c[1], c[2], c[3], c[4], c[5], Service(c[6][0] - '0'), c[7], c[8], c[9], c[10]}
}

// ByCode returns the airport that has an IATA code, given in capitals.
func ByCode(code string) (Airport, bool) {
	i, found := slices.BinarySearchFunc(lines(), code, func(line, code string) int { return strings.Compare(line[:3], code) })
	if !found {
		return Airport{}, false
	}
	return parse(lines()[i]), true
}

var regionNames = sync.OnceValue(func() map[string]string { return readPairs(regionTable) })

func readPairs(table string) map[string]string {
	pairs := map[string]string{}
	for line := range strings.Lines(table) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "\t")
		pairs[key] = value
	}
	return pairs
}

// RegionName returns the English name of a country or region, given its ISO
// 3166 code, or "".
func RegionName(code string) string { return regionNames()[code] }

// near reports whether two airports can serve one city.
func (a Airport) near(b Airport) bool { return a.Country == b.Country && a.km(b) <= 130 }

// km returns the distance between two airports that are not far apart.
func (a Airport) km(b Airport) float64 {
	const kmPerDegree = 111
	number := func(s string) float64 {
		f, _ := strconv.ParseFloat(s, 64) // the generator wrote it
		return f
	}
	north := number(a.latitude) - number(b.latitude)
	east := (number(a.longitude) - number(b.longitude)) * math.Cos(number(a.latitude)*math.Pi/180)
	return math.Hypot(north, east) * kmPerDegree
}

// CityKey returns what is equal for the airports of one city. An airport that is
// not in the table is a city of its own.
func CityKey(code string) string {
	a, ok := ByCode(code)
	if !ok {
		return code
	}
	return cmp.Or(metroOf(code), a.Country+" "+a.Region+" "+a.City)
}
