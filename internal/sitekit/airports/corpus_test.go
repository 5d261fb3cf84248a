package airports

import (
	"bytes"
	"encoding/csv"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

// TestAgainstAnotherTable checks the airports with scheduled flights against a
// table that has other sources for its names, cities and zones.
func TestAgainstAnotherTable(t *testing.T) {
	rows, err := csv.NewReader(bytes.NewReader(testkit.Corpus(t, "airports/airports.csv.gz"))).ReadAll()
	require.NoError(t, err)
	var total, known, sameClock float64
	outcomes := map[string]float64{}
	for _, row := range rows[1:] {
		code, city, zone := row[0], row[3], row[8]
		if row[10] != "yes" {
			continue
		}
		total++
		loc := Location(code)
		if loc == nil {
			continue
		}
		known++
		if theirs, err := time.LoadLocation(zone); err != nil || sameOffsets(loc, theirs) {
			sameClock++
		}
		if city != "" {
			outcomes[outcomeOf(code, Find(city))]++
			outcomes["asked"]++
		}
	}
	t.Log(total, known, sameClock, outcomes)
	assert.GreaterOrEqual(t, known/total, 0.99)
	assert.GreaterOrEqual(t, sameClock/known, 0.99)
	assert.GreaterOrEqual(t, outcomes["right"]/outcomes["asked"], 0.91)
	assert.LessOrEqual(t, outcomes["elsewhere"]/outcomes["asked"], 0.01)
}

func outcomeOf(code string, found []Place) string {
	a, _ := ByCode(code)
	has := func(p Place) bool { return slices.Contains(p.Codes(), code) || p.Airports[0].near(a) }
	switch {
	case found == nil:
		return "unknown"
	case len(found) > 1:
		return "ambiguous"
	case has(found[0]):
		return "right"
	}
	return "elsewhere"
}

func sameOffsets(a, b *time.Location) bool {
	for _, month := range []time.Month{time.January, time.July} {
		if !time.Date(2027, month, 15, 12, 0, 0, 0, a).Equal(time.Date(2027, month, 15, 12, 0, 0, 0, b)) {
			return false
		}
	}
	return true
}
