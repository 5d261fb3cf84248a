package flight

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

// StatusQuery asks for a flight by its number, or for a route's nonstop flights
// by both airports.
type StatusQuery struct {
	// Airline is a code such as "AA", or a large airline's name. It can be left
	// out if FlightNumber begins with the code, and narrows a route's flights.
	Airline string `json:"airline,omitempty" doc:"code or name"`
	// Date is the day of departure at the origin.
	Date         bowmark.Date `json:"date" doc:"of departure; within three days of today"`
	FlightNumber string       `json:"flightNumber,omitempty" doc:"as \"AA100\" or \"100\""`
	Origin       string       `json:"origin,omitempty" doc:"IATA airport code"`
	Destination  string       `json:"destination,omitempty" doc:"IATA airport code"`
}

var flightNumber = regexp.MustCompile(`^([A-Z]{2,3}|[A-Z]\d|\d[A-Z])?[ -]*0*(\d{1,4})$`)

// Check refuses a bad query, and otherwise tidies it.
func (q *StatusQuery) Check(time.Time) error {
	q.Airline, q.FlightNumber = strings.TrimSpace(q.Airline), strings.ToUpper(strings.TrimSpace(q.FlightNumber))
	airport := func(code *string, field string) error {
		*code = strings.TrimSpace(*code)
		if *code == "" {
			return nil
		}
		return checkCode(code, field, `a three-letter IATA airport code, such as "JFK"`)
	}
	if err := cmp.Or(q.Date.Check("date"), airport(&q.Origin, "origin"), airport(&q.Destination, "destination")); err != nil {
		return err
	}
	switch carrier, number := q.Flight(); {
	case q.FlightNumber == "" && (q.Origin == "" || q.Destination == ""):
		return fault.Argument("flightNumber", `is required, as in "AA100", unless both origin and destination are given`)
	case q.FlightNumber != "" && number == "":
		return fault.Argument("flightNumber", `%.40q is not a flight number; want one such as "AA100"`, q.FlightNumber)
	case number != "" && carrier == "" && q.Airline == "":
		return fault.Argument("airline", `is required when the flight number has no code; give one such as "AA"`)
	case q.Origin != "" && q.Origin == q.Destination:
		return fault.Argument("destination", "is %s, the same as origin; give two different airports", q.Origin)
	}
	return nil
}

// Flight splits FlightNumber into the airline's code, if it has one, and the digits.
func (q StatusQuery) Flight() (carrier, number string) {
	if m := flightNumber.FindStringSubmatch(q.FlightNumber); m != nil {
		return m[1], m[2]
	}
	return "", ""
}

// StatusResult repeats the query and lists the flights that fit it.
type StatusResult struct {
	Date         bowmark.Date `json:"date"`
	FlightNumber *string      `json:"flightNumber"`
	Origin       *string      `json:"origin"`
	Destination  *string      `json:"destination"`
	// Flights are in order of departure. None means that there is no such flight.
	Flights  []Status          `json:"flights"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Status is the state of one flight.
type Status struct {
	// FlightNumber is the digits after AirlineCode.
	FlightNumber string `json:"flightNumber"`
	AirlineCode  string `json:"airlineCode"`
	// FlightStatus is a word such as "Scheduled", FlightStatusKey the site's code
	// for it, and StatusDescription a phrase such as "Delayed by 29m".
	FlightStatus      *string `json:"flightStatus"`
	FlightStatusKey   *string `json:"flightStatusKey"`
	FlightStatusColor *string `json:"flightStatusColor"`
	StatusDescription *string `json:"statusDescription"`

	Canceled bool `json:"canceled"`
	Diverted bool `json:"diverted"`
	InFlight bool `json:"inFlight"`
	Landed   bool `json:"landed"`

	Departure End       `json:"departure"`
	Arrival   End       `json:"arrival"`
	Equipment Equipment `json:"equipment"`
	// DisruptionMessage is set for a flight that is late, canceled or diverted.
	DisruptionMessage *string `json:"disruptionMessage"`

	// CodeShare reports that another airline flies it, as OperatedBy tells.
	CodeShare        bool    `json:"codeShare"`
	OperatedBy       *string `json:"operatedBy"`
	MarketingCarrier *string `json:"marketingCarrier"`
	// Codeshares are the flight's other numbers, such as "BA1511".
	Codeshares []string `json:"codeshares"`

	WifiAvailable      *bool `json:"wifiAvailable"`
	PowerPortAvailable *bool `json:"powerPortAvailable"`
}

// End is a flight's departure or its arrival. The times have the airport's offset.
type End struct {
	AirportCode  string  `json:"airportCode"`
	CityName     *string `json:"cityName"`
	Gate         *string `json:"gate"`
	Terminal     *string `json:"terminal"`
	State        *string `json:"state"`
	Country      *string `json:"country"`
	BaggageClaim *string `json:"baggageClaim"`

	ScheduledTime         *time.Time `json:"scheduledTime"`
	EstimatedTime         *time.Time `json:"estimatedTime"`
	ActualTime            *time.Time `json:"actualTime"`
	ScheduledBoardingTime *time.Time `json:"scheduledBoardingTime"`
	EstimatedBoardingTime *time.Time `json:"estimatedBoardingTime"`
}

// Equipment is the aircraft.
type Equipment struct {
	TailNumber *string `json:"tailNumber"`
	// EquipmentCode is IATA's code of the type, such as "77W".
	EquipmentCode *string `json:"equipmentCode"`
	IATAName      *string `json:"iataName"`
	DisplayName   *string `json:"displayName"`
}
