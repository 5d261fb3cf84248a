package kayak

import (
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type flightPoll struct {
	Status, SearchID, PriceMode string
	FilteredCount               int
	Results                     []flightResult
	Legs                        map[string]struct {
		Duration int
		Segments []struct{ ID string }
	}
	Segments map[string]struct {
		Airline, FlightNumber, Origin, Destination, Departure, Arrival, EquipmentTypeName string
	}
	Airlines  map[string]struct{ Name string }
	Providers map[string]struct{ DisplayName string }

	origin     string
	passengers int
}

type flightResult struct {
	Type, ResultID, ShareableURL string
	Legs                         []struct{ ID string }
	Warnings                     []string
	HasHackerFares               bool
	BookingOptions               []fare
	BookingOptionsBuckets        []struct{ ID, LocalizedDisplayName string }
	RatesTableBookingOptions     []struct {
		BucketID             string
		BookingOptionsGroups []struct{ Indices []int }
	}
}

type money struct {
	Price    *bowmark.Amount
	Currency string
}

// fare is one seller's offer.
type fare struct {
	DisplayPrice money
	ProviderCode string
	BookingURL   struct{ URL string }
	Fees         struct {
		TotalPrice                        money
		CarryOnDisplay, CheckedBagDisplay string
		CarryOnBagData, CheckedBagData    bag
	}
	Flags      *struct{ HasVirtualInterline, IsFreeCancellation bool }
	LegFarings []struct {
		SegmentFarings []struct {
			CabinDisplay   string
			SeatsRemaining int
		}
	}
}

type bag struct {
	Status       string
	NumSelected  int
	DisplayPrice money
}

func readFlights(res *reach.Response, q flight.Query) (snap snapshot[found], err error) {
	poll := &flightPoll{origin: originOf(res.URL), passengers: q.Passengers}
	if err := res.JSON(poll); err != nil {
		return snap, err
	}
	complete := poll.Status == "complete"
	if !complete && !strings.HasSuffix(poll.Status, "-phase") {
		return snap, fault.Changed("the search's status is %.40q", poll.Status)
	}
	list := found{poll: poll}
	listed := false
	for _, r := range poll.Results {
		if r.Type != "core" || strings.HasSuffix(r.ResultID, "-sponsored") {
			continue
		}
		listed = true
		switch legs, ground := poll.legs(r); {
		case ground:
		case legs == nil:
			list.Unread++
		default:
			list.Rows, list.results = append(list.Rows, poll.row(r, legs)), append(list.results, r)
		}
	}
	if complete && !listed && (poll.Results == nil || poll.FilteredCount > 0) {
		return snap, fault.Changed("a finished search of %d results lists no flights", poll.FilteredCount)
	}
	return snapshot[found]{list, poll.SearchID, len(list.Rows) == 0, complete}, list.Err()
}

func (p *flightPoll) row(r flightResult, legs []flight.Leg) flight.Itinerary {
	row := flight.Itinerary{ID: r.ResultID, Legs: legs, URL: p.link(r.ShareableURL)}
	interline := false
	for _, f := range r.BookingOptions {
		if price := p.partyPrice(f); price != nil && (row.Price == nil || price.Compare(*row.Price) < 0) {
			row.Price, row.Currency = price, f.DisplayPrice.Currency
			interline = f.Flags != nil && f.Flags.HasVirtualInterline
		}
	}
	row.SelfTransfer = interline || r.HasHackerFares || slices.Contains(r.Warnings, "SELF_TRANSFER")
	return row
}

// partyPrice returns what everyone pays. The displayed price is one person's,
// rounded, so the site's own total is better where it gives one.
func (p *flightPoll) partyPrice(f fare) *bowmark.Amount {
	shown, total := f.DisplayPrice.Price, f.Fees.TotalPrice.Price
	switch {
	case shown == nil || shown.Compare(bowmark.Amount{}) <= 0:
		return nil
	case p.passengers == 1 || p.PriceMode == "total":
		return shown
	case total != nil && total.Compare(*shown) > 0:
		return total
	}
	return new(shown.Mul(p.passengers))
}

func (p *flightPoll) link(path string) string {
	if strings.HasPrefix(path, "/") {
		return p.origin + path
	}
	return path
}

// legs returns nil if the answer lacks a part of them.
func (p *flightPoll) legs(r flightResult) (legs []flight.Leg, ground bool) {
	for _, ref := range r.Legs {
		leg := p.Legs[ref.ID]
		var segments []flight.Segment
		for _, ref := range leg.Segments {
			s := p.Segments[ref.ID]
			depart, okDepart := flight.ParseLocalTime(s.Departure)
			arrive, okArrive := flight.ParseLocalTime(s.Arrival)
			segment := flight.Segment{
				Carrier: s.Airline, Number: s.FlightNumber, CarrierName: p.Airlines[s.Airline].Name,
				From: s.Origin, To: s.Destination, Depart: depart, Arrive: arrive,
			}
			if ground := fares.Ground(segment, s.EquipmentTypeName); ground || !okDepart || !okArrive {
				return nil, ground
			}
			segments = append(segments, segment)
		}
		if segments == nil {
			return nil, false
		}
		legs = append(legs, flight.NewLeg(segments, leg.Duration))
	}
	return legs, false
}
