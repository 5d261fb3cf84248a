package flight

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/airports"
	"github.com/bowmark/bowmark/reach/fault"
)

// Airports returns the airports of a checked place: those of a metro code such
// as NYC, those of a list such as "JFK,EWR", or else the code itself.
func Airports(place string) (all []string) {
	for code := range strings.SplitSeq(place, ",") {
		members := airports.Metro(code)
		if members == nil {
			members = []string{code}
		}
		all = appendNew(all, members...)
	}
	return all
}

func appendNew(list []string, more ...string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// NeedAirports returns an unsupported error unless From and To are one airport
// each. A site that can be asked for several uses [Airports] instead.
func (q Query) NeedAirports() error {
	for _, place := range []string{q.From, q.To} {
		if all := Airports(place); all[0] != place {
			return fault.New(fault.Unsupported, "the site takes no metro code such as %s; ask for one of %s", place, strings.Join(all, ", "))
		}
	}
	return nil
}

// The limits of one from or to.
const (
	maxAirports    = 12
	maxPlaceLength = 200
)

// checkPlace turns codes and names, apart by commas or semicolons, into codes
// apart by commas. A country or region after a comma belongs to the name before it.
func checkPlace(place *string, field string) error {
	var codes []string
	if len(*place) > maxPlaceLength {
		return fault.Argument(field, "is %d bytes long; want at most %d", len(*place), maxPlaceLength)
	}
	for list := range strings.SplitSeq(*place, ";") {
		parts := strings.Split(list, ",")
		onlyCodes := !slices.ContainsFunc(parts, func(part string) bool { return asCode(part) == "" })
		for len(parts) > 0 {
			n := 1
			for !onlyCodes && n < len(parts) && airports.IsArea(parts[n]) {
				n++
			}
			found, err := resolve(field, parts[:n])
			if err != nil {
				return err
			}
			codes, parts = appendNew(codes, strings.Split(found, ",")...), parts[n:]
		}
	}
	*place = strings.Join(codes, ",")
	if n := len(Airports(*place)); n > maxAirports {
		return fault.Argument(field, "names %d airports; want at most %d", n, maxAirports)
	}
	return nil
}

// asCode returns text in capitals if it is three letters, or else "".
func asCode(text string) string {
	if code := strings.ToUpper(strings.TrimSpace(text)); threeLetters.MatchString(code) {
		return code
	}
	return ""
}

// resolve returns the codes for a code, or for a name and the areas that it is in.
func resolve(field string, parts []string) (string, error) {
	name, areas, text := parts[0], parts[1:], strings.TrimSpace(strings.Join(parts, ","))
	if code := asCode(name); code != "" && len(areas) == 0 {
		return code, nil
	}
	found := airports.Find(name, areas...)
	switch {
	case len(found) == 1:
		return found[0].Code(), nil
	case len(found) > 1:
		return "", fault.Argument(field, "%.60q is ambiguous; give the code of one of: %s", text, describe(found))
	case len(areas) > 0:
		return "", fault.Argument(field, `no city or airport %.60q is known; give its IATA code, or put ";" between two places`, text)
	case len(text) > 2 && airports.IsArea(name):
		return "", fault.Argument(field, "%.60q is a country or region; give one of its cities or airports", text)
	}
	hint := ""
	if similar := airports.Suggest(name, 3); len(similar) > 0 {
		hint = "; the nearest are " + describe(similar)
	}
	return "", fault.Argument(field, `want a city, an airport or a three-letter IATA code, such as "Lisbon" or "SFO"; got %.60q%s`, text, hint)
}

func describe(places []airports.Place) string {
	const most = 8
	var names []string
	for _, p := range places[:min(len(places), most)] {
		names = append(names, p.String())
	}
	if len(places) > most {
		names = append(names, fmt.Sprintf("and %d more", len(places)-most))
	}
	return strings.Join(names, "; ")
}

// CodeWarnings returns a warning for each code in places that also spells the
// name of another city, as GOA does: it is Genoa's, not Goa's.
func CodeWarnings(places ...string) (warnings []bowmark.Warning) {
	for _, place := range places {
		for list := range strings.SplitSeq(place, ";") {
			parts := strings.Split(list, ",")
			for i, part := range parts {
				code := asCode(part)
				if code == "" || (i+1 < len(parts) && asCode(parts[i+1]) == "" && airports.IsArea(parts[i+1])) {
					continue
				}
				if w, ok := namesakeWarning(code); ok && !slices.Contains(warnings, w) {
					warnings = append(warnings, w)
				}
			}
		}
	}
	return warnings
}

func namesakeWarning(code string) (bowmark.Warning, bool) {
	city, ok := airports.Namesake(code)
	if !ok {
		return bowmark.Warning{}, false
	}
	searched := "no airport that is known here"
	if p, known := airports.PlaceOf(code); known {
		searched = p.Airports[0].Name + " in " + p.String()
	}
	return bowmark.Warning{Code: bowmark.CodeCaveat, Message: fmt.Sprintf(
		"%s was searched as an airport code, which is that of %s; for the city of that name, ask for %s", code, searched, city)}, true
}

// Places returns each from and to of q as it stands, for [CodeWarnings].
func (q Query) Places() []string {
	places := []string{q.From, q.To}
	for _, r := range q.Legs.Items() {
		places = append(places, r.From, r.To)
	}
	return places
}
