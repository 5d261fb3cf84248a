package flightstats

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type flightID struct{ carrier, number string }

// lookUp returns the flight of a number on a day, if there is one.
func lookUp(ctx context.Context, call *bowmark.Call, id flightID, date bowmark.Date) ([]flight.Status, error) {
	year, month, day := date.Time().Date()
	res, err := call.Do(ctx, reach.Request{
		URL: fmt.Sprintf("%s/api-next/flight-tracker/%s/%s/%d/%d/%d", site, url.PathEscape(id.carrier), url.PathEscape(id.number), year,
			month, day),
		Header: http.Header{"Accept": {"application/json"}},
	})
	if err != nil {
		return nil, err
	}
	return parseTracker(res.Body)
}

func parseTracker(body []byte) ([]flight.Status, error) {
	if !gjson.ValidBytes(body) {
		return nil, fault.Changed("not whole JSON")
	}
	empty := func(r gjson.Result) bool { return r.IsObject() && len(r.Map()) == 0 }
	whole := gjson.ParseBytes(body)
	if message := whole.Get("error.message"); message.Exists() {
		return nil, fault.New(fault.Unreachable, "the site failed (%.200q); try again later", message.String())
	}
	data := whole.Get("data")
	if empty(data) || (!data.Exists() && empty(whole)) {
		return nil, nil
	}
	s := readStatus(data)
	if s.AirlineCode == "" || s.Departure.AirportCode == "" || s.Departure.ScheduledTime == nil {
		return nil, fault.Changed("no flight with an airline, an airport and a time")
	}
	return []flight.Status{s}, nil
}

func readStatus(data gjson.Result) flight.Status {
	text := func(path string) *string { return kit.Optional(data.Get(path).String()) }
	is := func(path string) bool { return data.Get(path).Bool() }
	s := flight.Status{
		FlightNumber: data.Get("resultHeader.flightNumber").String(), AirlineCode: data.Get("resultHeader.carrier.fs").Str,
		FlightStatus: text("status.status"), FlightStatusKey: text("status.statusCode"),
		FlightStatusColor: text("status.color"), StatusDescription: text("status.statusDescription"),
		Canceled: is("flightNote.canceled"), Diverted: is("status.diverted"), Landed: is("flightNote.landed"),
		Departure: readEnd(data.Get("departureAirport"), data.Get("schedule"), "Departure"),
		Arrival:   readEnd(data.Get("arrivalAirport"), data.Get("schedule"), "Arrival"),
		Equipment: flight.Equipment{
			TailNumber: text("positional.flexTrack.tailNumber"), EquipmentCode: text("additionalFlightInfo.equipment.iata"),
			IATAName: text("additionalFlightInfo.equipment.name"), DisplayName: text("additionalFlightInfo.equipment.name"),
		},
		OperatedBy: text("operatedBy"), MarketingCarrier: text("resultHeader.carrier.name"),
	}
	s.InFlight, s.CodeShare = is("flightNote.hasDepartedRunway") && !s.Landed && !s.Canceled, s.OperatedBy != nil
	switch color := data.Get("status.color").Str; {
	case s.Canceled || s.Diverted:
		s.DisruptionMessage = text("status.status")
	case color == "yellow" || color == "red":
		s.DisruptionMessage = text("status.statusDescription")
	}
	for _, share := range data.Get("codeshares").Array() {
		s.Codeshares = append(s.Codeshares, share.Get("fs").Str+share.Get("flightNumber").String())
	}
	return s
}

// readEnd reads the end that the schedule's keys call "Departure" or "Arrival".
func readEnd(airport, schedule gjson.Result, which string) flight.End {
	text := func(key string) *string { return kit.Optional(airport.Get(key).String()) }
	end := flight.End{
		AirportCode: cmp.Or(airport.Get("iata").Str, airport.Get("fs").Str), CityName: text("city"), State: text("state"),
		Country: text("country"),
		Gate:    text("gate"), Terminal: text("terminal"), BaggageClaim: text("baggage"),
		ScheduledTime: readTime(schedule, "scheduled"+which),
	}
	if key := "estimatedActual" + which; schedule.Get(key+"Title").Str == "Actual" {
		end.ActualTime = readTime(schedule, key)
	} else {
		end.EstimatedTime = readTime(schedule, key)
	}
	return end
}

// readTime takes the airport's offset from the difference between its clock and UTC.
func readTime(schedule gjson.Result, key string) *time.Time {
	local, badLocal := time.Parse("2006-01-02T15:04:05", schedule.Get(key).Str)
	utc, badUTC := time.Parse(time.RFC3339, schedule.Get(key+"UTC").Str)
	offset := local.Sub(utc).Round(time.Minute)
	if badLocal != nil || badUTC != nil || offset.Abs() > 14*time.Hour {
		return nil
	}
	return new(utc.In(time.FixedZone("", int(offset.Seconds()))))
}
