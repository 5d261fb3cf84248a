package flightstats

import (
	"regexp"
	"strings"

	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

var airlineCode = regexp.MustCompile(`^([A-Z]{2,3}|[A-Z]\d|\d[A-Z])$`)

// carrierOf returns the code of the airline that q names, or "" if it names none.
func carrierOf(q Request) (string, error) {
	inNumber, _ := q.Flight()
	code := flight.CarrierNamed(q.Airline)
	known := code != ""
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
