package flight

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/providers/rows/values"
	"github.com/bowmark/bowmark/reach/fault"
)

// The alliances, for [Options.Airlines] and [Options.ExcludeAirlines].
const (
	Oneworld     = "ONEWORLD"
	SkyTeam      = "SKYTEAM"
	StarAlliance = "STAR_ALLIANCE"
)

// alliances has the members at the end of 2026, with the affiliates that sell
// flights under a code of their own.
var alliances = map[string]string{
	Oneworld:     "AA AS AT AY BA CX FJ HA I2 IB JL MH NU QF QR RJ UL WY",
	SkyTeam:      "AF AM AR CI DL FM GA KE KL KQ ME MF MU RO SK SV UX VN VS",
	StarAlliance: "A3 AC AI AV AZ BR CA CM ET LH LO LX MS NH NZ OS OU SA SN SQ TG TK TP UA VL ZH",
}

// Carriers returns the IATA codes in a checked list of airlines, with each
// alliance replaced by its members.
func Carriers(airlines values.List[string]) (codes []string) {
	for _, airline := range airlines.Items() {
		codes = append(codes, strings.Fields(cmp.Or(alliances[airline], airline))...)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// carriers gives the codes of large airlines, by their names as [CarrierNamed] shortens them.
var carriers = map[string]string{
	"aegean": "A3", "aer lingus": "EI", "aeromexico": "AM", "air canada": "AC", "air china": "CA", "air europa": "UX",
	"air france": "AF", "air india": "AI", "air new zealand": "NZ", "air transat": "TS", "airasia": "AK", "alaska": "AS",
	"all nippon": "NH", "allegiant": "G4", "american": "AA", "ana": "NH", "austrian": "OS", "avianca": "AV", "azul": "AD",
	"breeze": "MX", "british": "BA", "brussels": "SN", "cathay pacific": "CX", "china": "CI", "china eastern": "MU",
	"china southern": "CZ", "condor": "DE", "copa": "CM", "delta": "DL", "easyjet": "U2", "egyptair": "MS", "el al": "LY",
	"emirates": "EK", "ethiopian": "ET", "etihad": "EY", "eurowings": "EW", "eva": "BR", "finnair": "AY", "frontier": "F9",
	"gol": "G3", "hawaiian": "HA", "iberia": "IB", "icelandair": "FI", "indigo": "6E", "ita": "AZ", "jal": "JL", "japan": "JL",
	"jetblue": "B6", "jetstar": "JQ", "kenya": "KQ", "klm": "KL", "korean": "KE", "latam": "LA", "lot": "LO", "lufthansa": "LH",
	"malaysia": "MH", "norwegian": "DY", "pegasus": "PC", "porter": "PD", "qantas": "QF", "qatar": "QR", "royal air maroc": "AT",
	"ryanair": "FR", "sas": "SK", "saudia": "SV", "scandinavian": "SK", "singapore": "SQ", "southwest": "WN", "spirit": "NK",
	"sun country": "SY", "swiss": "LX", "tap": "TP", "tap air portugal": "TP", "thai": "TG", "turkish": "TK", "united": "UA",
	"vietnam": "VN", "virgin atlantic": "VS", "volaris": "Y4", "vueling": "VY", "westjet": "WS", "wizz": "W6",
}

// CarrierNamed returns the IATA code of a large airline, such as "DL" for "Delta
// Air Lines", or "".
func CarrierNamed(name string) string {
	words := strings.Fields(strings.ToLower(name))
	for len(words) > 1 && slices.Contains([]string{"air", "lines", "airlines", "airways"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return carriers[strings.Join(words, " ")]
}

var carrierCode = regexp.MustCompile(`^([A-Z][A-Z\d]|\d[A-Z])$`)

func (q *Query) checkAirlines() error {
	if err := cmp.Or(tidyAirlines("airlines", &q.Airlines), tidyAirlines("excludeAirlines", &q.ExcludeAirlines)); err != nil {
		return err
	}
	excluded := Carriers(q.ExcludeAirlines)
	if !q.Airlines.IsZero() && !slices.ContainsFunc(Carriers(q.Airlines), func(code string) bool { return !slices.Contains(excluded, code) }) {
		return fault.Argument("excludeAirlines", "excludes every airline in airlines; leave one that may fly")
	}
	return nil
}

func tidyAirlines(field string, list *values.List[string]) error {
	var tidy []string
	for _, given := range list.Items() {
		airline := strings.ToUpper(strings.TrimSpace(given))
		switch strings.NewReplacer(" ", "", "_", "", "-", "").Replace(airline) {
		case Oneworld:
			airline = Oneworld
		case SkyTeam:
			airline = SkyTeam
		case "STARALLIANCE", "STAR":
			airline = StarAlliance
		default:
			airline = cmp.Or(CarrierNamed(airline), airline)
			if !carrierCode.MatchString(airline) {
				return fault.Argument(field, `has %.40q; want two-character IATA codes such as "UA", or ONEWORLD, SKYTEAM or STAR_ALLIANCE`, given)
			}
		}
		if !slices.Contains(tidy, airline) {
			tidy = append(tidy, airline)
		}
	}
	*list = values.Of(tidy...)
	return nil
}
