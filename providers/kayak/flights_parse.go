package kayak

import (
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type flightPoll struct {
	Status, SearchID, PriceMode string
	FilteredCount, PageSize     int
	// SearchStatus repeats the search that the site ran.
	SearchStatus struct {
		Travelers *struct{ Child, Youth, LapInfant, SeatInfant int }
	}
	Results []flightResult
	Legs    map[string]struct {
		Duration int
		Segments []struct{ ID string }
	}
	Segments map[string]struct {
		Airline, FlightNumber, Origin, Destination, Departure, Arrival, EquipmentTypeName string
	}
	Airlines  map[string]struct{ Name string }
	Providers map[string]struct{ DisplayName string }

	origin string
	query  flight.Query
	// seats is how many the prices are for, and notPriced who is left out of them.
	seats     int
	notPriced []string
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

	poll *flightPoll // the answer that it is from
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
		BasePrice, TotalPrice             money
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
	SecondBag    struct{ Status string }
}

func readFlights(res *reach.Response, q flight.Query) (snap snapshot[found], err error) {
	poll := &flightPoll{origin: originOf(res.URL), query: q}
	if err := res.JSON(poll); err != nil {
		return snap, err
	}
	complete := poll.Status == "complete"
	if !complete && !strings.HasSuffix(poll.Status, "-phase") {
		return snap, fault.Changed("the search's status is %.40q", poll.Status)
	}
	poll.countParty()
	list := found{poll: poll}
	listed := false
	for _, r := range poll.Results {
		if r.Type != "core" || strings.HasSuffix(r.ResultID, "-sponsored") {
			continue
		}
		listed, r.poll = true, poll
		switch legs, ground := poll.legs(r); {
		case ground:
		case legs == nil:
			list.Unread++
		default:
			if row, offered := poll.row(r, legs); offered {
				list.Rows, list.results = append(list.Rows, row), append(list.results, r)
			}
		}
	}
	if complete && !listed && (poll.Results == nil || poll.FilteredCount > 0) {
		return snap, fault.Changed("a finished search of %d results lists no flights", poll.FilteredCount)
	}
	return snapshot[found]{list, poll.SearchID, len(list.Rows) == 0, complete}, list.Err()
}

// countParty leaves out of the prices those whom the site says it did not search for.
func (p *flightPoll) countParty() {
	q, ran := p.query, p.SearchStatus.Travelers
	p.seats = q.Seats()
	if ran == nil {
		return
	}
	if children := len(q.ChildAges.Items()); ran.Child+ran.Youth < children {
		p.seats, p.notPriced = p.seats-children, append(p.notPriced, "childAges")
	}
	if ran.LapInfant < q.LapInfants {
		p.notPriced = append(p.notPriced, "lapInfants")
	}
	if ran.SeatInfant < q.SeatInfants {
		p.seats, p.notPriced = p.seats-q.SeatInfants, append(p.notPriced, "seatInfants")
	}
}

// row prices r at its cheapest fare that covers the bags, or else at its
// cheapest. offered is false if the query excludes all its fares.
func (p *flightPoll) row(r flightResult, legs []flight.Leg) (row flight.Itinerary, offered bool) {
	row = flight.Itinerary{ID: r.ResultID, Legs: legs, URL: p.link(r.ShareableURL)}
	offered = len(r.BookingOptions) == 0
	var best *fare
	bestCovers := false
	for i := range r.BookingOptions {
		if p.excludes(r, i) {
			continue
		}
		offered = true
		f := &r.BookingOptions[i]
		price := p.partyPrice(f)
		covers := kit.Value(p.bags(f, f.Fees.CarryOnBagData)) >= p.query.CarryOnBags &&
			kit.Value(p.bags(f, f.Fees.CheckedBagData)) >= p.query.CheckedBags
		if price != nil && (best == nil || (covers && !bestCovers) || (covers == bestCovers && price.Compare(*row.Price) < 0)) {
			best, bestCovers, row.Price = f, covers, price
		}
	}
	row.SelfTransfer = r.HasHackerFares || slices.Contains(r.Warnings, "SELF_TRANSFER")
	if best == nil {
		return row, offered
	}
	row.Currency, row.NotPriced = best.DisplayPrice.Currency, slices.Clone(p.notPriced)
	row.SelfTransfer = row.SelfTransfer || (best.Flags != nil && best.Flags.HasVirtualInterline)
	bags := flight.Bags{CarryOn: p.bags(best, best.Fees.CarryOnBagData), Checked: p.bags(best, best.Fees.CheckedBagData)}
	if bags != (flight.Bags{}) {
		row.Bags = &bags
	}
	if p.query.LapInfants > 0 && !p.hasTotal(best) && !slices.Contains(row.NotPriced, "lapInfants") {
		row.NotPriced = append(row.NotPriced, "lapInfants")
	}
	return row, true
}

// excludes reports whether the option of that index is a basic fare that the query rules out.
func (p *flightPoll) excludes(r flightResult, index int) bool {
	return p.query.ExcludeBasic && strings.Contains(strings.ToLower(r.fareType(index)), "basic economy")
}

// bags returns how many bags of one kind f's price covers for the party, or nil.
func (p *flightPoll) bags(f *fare, b bag) *int {
	base, total := f.Fees.BasePrice.Price, f.Fees.TotalPrice.Price
	switch {
	case b.Status == "INCLUDED" && b.SecondBag.Status == "INCLUDED":
		return new(2 * p.seats)
	case b.Status == "INCLUDED":
		return new(p.seats)
	case b.Status != "FEE":
		return nil
	case base != nil && total != nil && total.Compare(*base) > 0: // the site has added the fees of those selected
		return new(b.NumSelected)
	}
	return new(0)
}

// hasTotal reports whether the site gives f's price for the party. The displayed
// price is otherwise one person's, rounded.
func (p *flightPoll) hasTotal(f *fare) bool {
	total := f.Fees.TotalPrice.Price
	return p.PriceMode == "total" || (total != nil && total.Compare(*f.DisplayPrice.Price) > 0)
}

// partyPrice returns what everyone pays.
func (p *flightPoll) partyPrice(f *fare) *bowmark.Amount {
	shown := f.DisplayPrice.Price
	switch {
	case shown == nil || shown.Compare(bowmark.Amount{}) <= 0:
		return nil
	case p.PriceMode == "total" || (p.seats+p.query.LapInfants == 1 && p.query.CarryOnBags+p.query.CheckedBags == 0):
		return shown
	case p.hasTotal(f):
		return f.Fees.TotalPrice.Price
	}
	return new(shown.Mul(p.seats))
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
