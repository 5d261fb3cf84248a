package airports

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func codesOf(places []Place) string {
	var codes []string
	for _, p := range places {
		codes = append(codes, p.Code())
	}
	return strings.Join(codes, " ")
}

func TestFind(t *testing.T) {
	for name, want := range map[string]string{
		"London": "LON", "new york": "NYC", "New York City": "NYC", "São Paulo": "SAO", "sao paulo": "SAO", "ZÜRICH": "ZRH",
		"Krakow": "KRK", "Kobenhavn": "CPH", "München": "MUC", "Cologne": "CGN", "Roma": "ROM", "Bangkok": "BKK,DMK", "Berlin": "BER",
		"Heathrow": "LHR", "London Gatwick": "LGW", "Charles de Gaulle Airport": "CDG", "O'Hare": "ORD", "New York JFK": "JFK",
		"Newark": "EWR", "St. Louis": "STL", "Washington, D.C.": "WAS", "Siem Reap": "SAI", "Bali": "DPS", "Singapore": "SIN,XSP",
		"İstanbul": "IST,SAW",
		"Portland": "PDX PWM PTJ", "Birmingham": "BHX BHM", "Portland Maine": "PWM", "Paris France": "PAR",
		"Boston": "BOS", "Malta": "MLA", "Duesseldorf": "DUS,NRN", "LaGuardia": "LGA",
		"Lisbo": "", "France": "", "airport": "", "Nowhereville": "", "": "",
	} {
		assert.Equal(t, want, codesOf(Find(name)), name)
	}
	assert.Equal(t, "YXU", codesOf(Find("London", "Ontario")))
	assert.Equal(t, "SJC", codesOf(Find("San José", "CA", "USA")))
	assert.Empty(t, Find("Lisbon", "Japan"))
}

func TestSuggest(t *testing.T) {
	for text, want := range map[string]string{
		"lond": "LON LHR LGW", "LON": "LON LHR LGW", "sfo": "SFO", "heath": "LHR", "portland, m": "PWM", "goa": "GOA GOI,GOX GOI", "zuri": "ZRH",
	} {
		found := codesOf(Suggest(text, 3))
		assert.True(t, strings.HasPrefix(found, want), "%s gives %s", text, found)
	}
	assert.Empty(t, Suggest(" ,", 3))
}

func TestNamesake(t *testing.T) {
	goa, ok := Namesake("GOA")
	require.True(t, ok)
	assert.Equal(t, "Goa, India (GOI,GOX)", goa.String())
	for _, code := range []string{"SFO", "UFA", "FEZ", "RIO"} {
		_, ok := Namesake(code)
		assert.False(t, ok, code)
	}
}

func TestTheListsNameAirportsOfTheTable(t *testing.T) {
	codes := strings.Fields(bestKnown)
	for line := range strings.Lines(strings.TrimSpace(metros)) {
		codes = append(codes, Metro(line[:3])...)
	}
	for line := range strings.Lines(strings.TrimSpace(extraNames)) {
		codes = append(codes, line[:3])
	}
	for _, code := range codes {
		assert.NotNil(t, Location(code), code)
	}
	assert.True(t, slices.IsSorted(lines()))
	assert.Less(t, len(packedAirports)+len(regionTable)+len(zoneTable), 300<<10)
}

func TestZonesWithoutADatabase(t *testing.T) {
	for zone, want := range map[string]string{"America/New_York": "-05:00 -04:00", "Australia/Sydney": "+11:00 +10:00",
		"Asia/Kolkata": "+05:30 +05:30"} {
		offset := func(month time.Month) string {
			return time.Date(2027, month, 15, 12, 0, 0, 0, byRule(zone)).Format("-07:00")
		}
		assert.Equal(t, want, offset(time.January)+" "+offset(time.July))
	}
	assert.Same(t, Location("JFK"), Location("BOS"))
	assert.Nil(t, Location("QQQ"))
}
