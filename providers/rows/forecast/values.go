package forecast

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/reach/fault"
)

// Converter brings a service's values into the units of this package.
type Converter struct {
	// Err is a site_changed error for the first unit that was not known.
	Err error
}

// From returns v in degrees Celsius, millimetres or knots; a converted value has one
// decimal. unit is as services spell it, such as "°F", "inch", "km/h", "m/s" or "mph".
// It returns nil for nil, and for an unknown unit, which also sets Err.
func (c *Converter) From(v *float64, unit string) *float64 {
	if v == nil {
		return nil
	}
	out := *v
	switch unit {
	case "°C", "C", "celsius", "mm", "kn", "kt", "%", "°":
		return &out
	case "°F", "F":
		out = (out - 32) / 1.8
	case "inch":
		out *= 25.4
	case "km/h":
		out /= 1.852
	case "m/s":
		out *= 3.6 / 1.852
	case "mp/h", "mph":
		out *= 1.609344 / 1.852
	default:
		c.Err = cmp.Or(c.Err, error(fault.Changed("the unit %.20q is unknown", unit)))
		return nil
	}
	return new(math.Round(out*10)/10 + 0) // adding zero makes -0 into 0
}

// Max returns the greater of those that are not nil.
func Max[T cmp.Ordered](a, b *T) *T {
	if a == nil || (b != nil && *b > *a) {
		return b
	}
	return a
}

// Min returns the lesser of those that are not nil.
func Min[T cmp.Ordered](a, b *T) *T {
	if a == nil || (b != nil && *b < *a) {
		return b
	}
	return a
}

var summaries = map[int]string{
	0: "Clear sky", 1: "Mainly clear", 2: "Partly cloudy", 3: "Overcast", 4: "Smoke", 5: "Haze", 45: "Fog", 48: "Freezing fog",
	51: "Light drizzle", 53: "Drizzle", 55: "Heavy drizzle", 56: "Light freezing drizzle", 57: "Freezing drizzle",
	61: "Light rain", 63: "Rain", 65: "Heavy rain", 66: "Light freezing rain", 67: "Freezing rain", 68: "Light sleet", 69: "Sleet",
	71: "Light snow", 73: "Snow", 75: "Heavy snow", 77: "Snow grains",
	80: "Light rain showers", 81: "Rain showers", 82: "Heavy rain showers", 83: "Light sleet showers", 84: "Sleet showers",
	85: "Light snow showers", 86: "Snow showers", 95: "Thunderstorm", 96: "Thunderstorm with hail", 99: "Thunderstorm with heavy hail",
}

// Summary says a WMO code in words, or is empty for nil.
func Summary(code *int) string {
	if code == nil {
		return ""
	}
	return cmp.Or(summaries[*code], fmt.Sprintf("WMO code %d", *code))
}

// kinds gives the codes of light, moderate and heavy weather whose description
// has all the words. The first that fits applies.
var kinds = []struct {
	words string
	codes [3]int
}{
	{"thunder", [3]int{95, 95, 95}}, {"t-storm", [3]int{95, 95, 95}},
	{"freezing drizzle", [3]int{56, 57, 57}}, {"freezing rain", [3]int{66, 67, 67}},
	{"sleet showers", [3]int{83, 84, 84}}, {"sleet", [3]int{68, 69, 69}}, {"rain snow", [3]int{68, 69, 69}},
	{"snow showers", [3]int{85, 86, 86}}, {"snow", [3]int{71, 73, 75}}, {"blizzard", [3]int{75, 75, 75}},
	{"showers", [3]int{80, 81, 82}}, {"rain", [3]int{61, 63, 65}}, {"drizzle", [3]int{51, 53, 55}},
	{"fog", [3]int{45, 45, 45}}, {"smoke", [3]int{4, 4, 4}}, {"haze", [3]int{5, 5, 5}},
	{"partly", [3]int{2, 2, 2}}, {"cloudy", [3]int{3, 3, 3}}, {"mostly", [3]int{1, 1, 1}}, {"fair", [3]int{1, 1, 1}},
	{"clear", [3]int{}}, {"sunny", [3]int{}},
}

// Code returns the WMO code nearest to a description such as "Light Snow Likely"
// or "heavyrainshowers_day", or nil.
func Code(description string) (code *int) {
	for part := range strings.SplitSeq(strings.ToLower(description), " then ") {
		strength := 1
		if strings.Contains(part, "light") { // "slight chance" too
			strength = 0
		} else if strings.Contains(part, "heavy") {
			strength = 2
		}
		for _, kind := range kinds {
			if !slices.ContainsFunc(strings.Fields(kind.words), func(word string) bool { return !strings.Contains(part, word) }) {
				code = Max(code, new(kind.codes[strength]))
				break
			}
		}
	}
	return code
}
