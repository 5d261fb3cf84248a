package kiwi

import (
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type itinerary struct {
	ID             string
	Duration       int // seconds, as all of Kiwi's durations are
	PNRCount       int
	Price          struct{ Amount *bowmark.Amount }
	BookingOptions struct {
		Edges []struct{ Node option }
	}
	BagsInfo                  *struct{ IncludedHandBags, IncludedCheckedBags *int }
	Sector, Outbound, Inbound *sector
}

type option struct {
	BookingURL string
	Price      struct{ Amount *bowmark.Amount }
}

func (o option) link() string {
	if strings.HasPrefix(o.BookingURL, "/") {
		return site + o.BookingURL
	}
	return o.BookingURL
}

type sector struct {
	SectorSegments []struct {
		Layover struct{ Duration int }
		Segment struct {
			Code                string
			Duration            int
			Carrier             struct{ Code, Name string }
			Source, Destination struct {
				Station   struct{ Code string }
				LocalTime string
			}
		}
	}
}

// parse returns the rows of an answer whose list is of the given GraphQL type.
func parse[Row any](res *reach.Response, listType string) ([]Row, error) {
	var a struct {
		Errors []struct{ Message string }
		// Data has one key, the root that was asked for.
		Data map[string]struct {
			Type        string `json:"__typename"`
			Message     string
			Itineraries []Row
		}
	}
	if err := res.JSON(&a); err != nil {
		return nil, err
	}
	if len(a.Errors) > 0 {
		return nil, fault.Changed("the query was rejected: %.200s", a.Errors[0].Message)
	}
	for _, root := range a.Data {
		switch {
		case root.Type == "AppError":
			return nil, fault.New(fault.Blocked, "the site refused the search: %.200s", root.Message)
		case root.Type == listType && root.Itineraries != nil:
			return root.Itineraries, nil
		}
	}
	return nil, fault.Changed("no list of itineraries")
}

func (it itinerary) row(q Request) (flight.Itinerary, error) {
	// The answer names no currency: it is the one that was asked for.
	row := flight.Itinerary{ID: it.ID, Price: it.Price.Amount, Currency: q.Currency, SelfTransfer: it.PNRCount > 1}
	row.NotPriced = slices.DeleteFunc(q.BeyondAdults(), func(field string) bool { return field == "childAges" || field == "lapInfants" })
	if b := it.BagsInfo; b != nil {
		row.Bags = &flight.Bags{CarryOn: b.IncludedHandBags, Checked: b.IncludedCheckedBags}
	}
	if edges := it.BookingOptions.Edges; len(edges) > 0 {
		row.URL = edges[0].Node.link()
	}
	sectors := []*sector{it.Sector}
	if it.Sector == nil {
		sectors = []*sector{it.Outbound, it.Inbound}
	}
	for _, s := range sectors {
		segments, seconds, ok := s.segments()
		if !ok {
			return row, fault.Changed("an itinerary lacks its flights or their times")
		}
		if len(sectors) == 1 {
			seconds = it.Duration
		}
		row.Legs = append(row.Legs, flight.NewLeg(segments, seconds/60))
	}
	return row, nil
}

// segments returns the flights, and the time in the air and between them.
func (s *sector) segments() (segments []flight.Segment, seconds int, ok bool) {
	if s == nil {
		return nil, 0, false
	}
	for _, part := range s.SectorSegments {
		seg := part.Segment
		depart, okDepart := flight.ParseLocalTime(seg.Source.LocalTime)
		arrive, okArrive := flight.ParseLocalTime(seg.Destination.LocalTime)
		if !okDepart || !okArrive {
			return nil, 0, false
		}
		seconds += part.Layover.Duration + seg.Duration
		segments = append(segments, flight.Segment{
			Carrier: seg.Carrier.Code, Number: seg.Code, CarrierName: seg.Carrier.Name,
			From: seg.Source.Station.Code, To: seg.Destination.Station.Code, Depart: depart, Arrive: arrive,
		})
	}
	return segments, seconds, len(segments) > 0
}
