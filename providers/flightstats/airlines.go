package flightstats

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/reach/fault"
)

// airlines gives the codes of large airlines, by their names as shortName has them.
var airlines = map[string]string{
	"aer lingus": "EI", "aeromexico": "AM", "air canada": "AC", "air china": "CA", "air france": "AF", "air india": "AI",
	"air new zealand": "NZ", "alaska": "AS", "all nippon": "NH", "allegiant": "G4", "american": "AA", "ana": "NH", "austrian": "OS",
	"avianca": "AV", "breeze": "MX", "british": "BA", "cathay pacific": "CX", "china": "CI", "china eastern": "MU",
	"china southern": "CZ", "copa": "CM", "delta": "DL", "easyjet": "U2", "emirates": "EK", "ethiopian": "ET", "etihad": "EY",
	"finnair": "AY", "frontier": "F9", "hawaiian": "HA", "iberia": "IB", "icelandair": "FI", "indigo": "6E", "ita": "AZ",
	"japan": "JL", "jetblue": "B6", "klm": "KL", "korean": "KE", "latam": "LA", "lufthansa": "LH", "qantas": "QF", "qatar": "QR",
	"ryanair": "FR", "sas": "SK", "scandinavian": "SK", "singapore": "SQ", "southwest": "WN", "spirit": "NK", "sun country": "SY",
	"swiss": "LX", "tap": "TP", "tap air portugal": "TP", "turkish": "TK", "united": "UA", "virgin atlantic": "VS",
	"vueling": "VY", "westjet": "WS", "wizz": "W6",
}

var airlineCode = regexp.MustCompile(`^([A-Z]{2,3}|[A-Z]\d|\d[A-Z])$`)

// shortName returns a name in lower case, without an ending such as "Air Lines".
func shortName(name string) string {
	words := strings.Fields(strings.ToLower(name))
	for len(words) > 1 && slices.Contains([]string{"air", "lines", "airlines", "airways"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return strings.Join(words, " ")
}

// carrierOf returns the code of the airline that q names, or "" if it names none.
func carrierOf(q Request) (string, error) {
	inNumber, _ := q.Flight()
	code, known := airlines[shortName(q.Airline)]
	if upper := strings.ToUpper(q.Airline); !known && airlineCode.MatchString(upper) {
		code, known = upper, true
	}
	switch {
	case !known && (q.Airline == "" || inNumber != ""):
		return inNumber, nil
	case !known:
		return "", fault.Argument("airline", `%.40q is not a name that we know; give the airline's code, such as "AA"`, q.Airline)
	case inNumber != "" && inNumber != code:
		return "", fault.Argument("airline", "is %s, but the flight number is %s; make them agree, or leave airline out", code, q.FlightNumber)
	}
	return code, nil
}
