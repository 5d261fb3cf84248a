package airports

import (
	_ "embed" // for the zones' rules
	"strings"
	"sync"
	"time"
)

//go:embed zones.tsv
var zoneTable string

// locations maps a zone's name to its one *time.Location, so that equal times
// at an airport are ==.
var locations sync.Map

// Location returns the time zone of an airport, or nil if that is not known.
func Location(code string) *time.Location {
	a, ok := ByCode(code)
	if !ok || a.Zone == "" {
		return nil
	}
	loc, ok := locations.Load(a.Zone)
	if !ok {
		loaded, err := time.LoadLocation(a.Zone)
		if err != nil {
			loaded = byRule(a.Zone)
		}
		loc, _ = locations.LoadOrStore(a.Zone, loaded)
	}
	return loc.(*time.Location)
}

// byRule returns a zone that follows its current rule at all times. It serves
// systems that have no time zone database, at a fortieth of the size of Go's.
func byRule(zone string) *time.Location {
	// A TZif file (RFC 9636) has its data twice, here one unused type and no
	// transitions, and then the rule.
	const data = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x00\x01\x00\x00\x00\x01" +
		"\x00\x00\x00\x00\x00\x00\x00"
	file := strings.Repeat(data, 2) + "\n" + readPairs(zoneTable)[zone] + "\n"
	loc, _ := time.LoadLocationFromTZData(zone, []byte(file)) // it is well formed
	return loc
}
