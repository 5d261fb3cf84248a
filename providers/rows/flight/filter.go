package flight

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
)

// Result makes a site's answer to q from its rows, which it takes over. It
// fills in what follows from their legs, leaves out those that break one of q's
// filters, flags nearby airports and what the prices leave out, and sorts.
func (q Query) Result(rows []Itinerary) *Result {
	f := newFilter(q)
	kept := rows[:0]
	for _, it := range rows {
		f.complete(&it)
		if f.admit(&it) {
			kept = append(kept, it)
		}
	}
	slices.SortStableFunc(kept, q.Compare)
	return &Result{Flights: kept}
}

// filter is a query in the form that rows are checked against.
type filter struct {
	Query
	// ends has the airports at which each leg may begin and end, and windows when.
	ends               [][2][]string
	windows            [][2]Window
	included, excluded []string
}

func newFilter(q Query) *filter {
	f := &filter{Query: q, included: Carriers(q.Airlines), excluded: Carriers(q.ExcludeAirlines)}
	for i, r := range q.Routes() {
		depart, arrive := q.Windows(i)
		f.ends, f.windows = append(f.ends, [2][]string{Airports(r.From), Airports(r.To)}), append(f.windows, [2]Window{depart, arrive})
	}
	return f
}

func (f *filter) complete(it *Itinerary) {
	it.TripType, it.Query = cmp.Or(it.TripType, f.TripType()), f.Query
	bags := *cmp.Or(it.Bags, new(Bags))
	if *cmp.Or(bags.CarryOn, new(0)) < f.CarryOnBags {
		it.NotPriced = appendNew(slices.Clip(it.NotPriced), "carryOnBags")
	}
	if *cmp.Or(bags.Checked, new(0)) < f.CheckedBags {
		it.NotPriced = appendNew(slices.Clip(it.NotPriced), "checkedBags")
	}
	if len(it.Legs) == 0 {
		return
	}
	out := it.Legs[0]
	it.Stops, it.Depart, it.Arrive, it.DurationMinutes = out.Stops, out.Depart, out.Arrive, out.DurationMinutes
	named := len(it.Airlines) > 0
	for i, leg := range it.Legs {
		for end, airport := range []string{leg.From, leg.To} {
			if airport != "" && i < len(f.ends) && !slices.Contains(f.ends[i][end], airport) {
				it.NearbyAirport = true
			}
		}
		for _, s := range leg.Segments {
			if !named {
				it.Airlines = appendNew(it.Airlines, cmp.Or(s.CarrierName, s.Carrier))
			}
		}
	}
}

// legs returns the row's legs, or the one that its other fields describe.
func (it *Itinerary) legs() []Leg {
	if len(it.Legs) > 0 {
		return it.Legs
	}
	return []Leg{{Depart: it.Depart, Arrive: it.Arrive, DurationMinutes: it.DurationMinutes, Stops: it.Stops}}
}

// verdict gathers what the filters make of one row.
type verdict struct {
	broken    bool
	unchecked []string
}

// check records one filter that is set. met counts only if the row gives enough to know.
func (v *verdict) check(field string, known, met bool) {
	if !known {
		v.unchecked = appendNew(v.unchecked, field)
	} else if !met {
		v.broken = true
	}
}

// admit reports whether the row breaks no filter, and sets its Unchecked.
func (f *filter) admit(it *Itinerary) bool {
	var v verdict
	for i, leg := range it.legs() {
		f.checkLeg(&v, leg)
		if i < len(f.windows) {
			names := [2][2]string{{"depart", "arrive"}, {"returnDepart", "returnArrive"}}[min(i, 1)]
			v.checkWindow(names[0], f.windows[i][0], leg.Depart)
			v.checkWindow(names[1], f.windows[i][1], leg.Arrive)
		}
	}
	if f.included != nil || f.excluded != nil {
		for _, code := range it.carriers() {
			if f.included != nil {
				v.check("airlines", code != "", slices.Contains(f.included, code))
			}
			if f.excluded != nil {
				v.check("excludeAirlines", code != "", !slices.Contains(f.excluded, code))
			}
		}
	}
	if !f.MaxPrice.IsZero() {
		v.check("maxPrice", it.Price == nil || it.Currency == f.Currency, it.Price != nil && it.Price.Compare(f.MaxPrice) <= 0)
	}
	it.Unchecked = v.unchecked
	return !v.broken
}

func (v *verdict) checkWindow(name string, w Window, t LocalTime) {
	if w.AllDay() {
		return
	}
	minute, known := t.minute()
	if w.From > 0 {
		v.check(name+"After", known, minute >= w.From)
	}
	if w.To < lastMinute {
		v.check(name+"Before", known, minute <= w.To)
	}
}

func (f *filter) checkLeg(v *verdict, leg Leg) {
	if most, limited := f.Stops.Max(); limited {
		v.check("stops", true, leg.Stops <= most)
	}
	if f.MaxDurationMinutes > 0 {
		d, known := leg.Duration()
		v.check("maxDurationMinutes", known, int(d.Minutes()) <= f.MaxDurationMinutes)
	}
	if f.MinLayoverMinutes == 0 && f.MaxLayoverMinutes == 0 {
		return
	}
	for i := range max(leg.Stops, len(leg.Segments)-1) {
		minutes, known := leg.layover(i)
		if f.MinLayoverMinutes > 0 {
			v.check("minLayoverMinutes", known, minutes >= f.MinLayoverMinutes)
		}
		if f.MaxLayoverMinutes > 0 {
			v.check("maxLayoverMinutes", known, minutes <= f.MaxLayoverMinutes)
		}
	}
}

// layover returns the minutes on the ground after the segment of that index.
func (l Leg) layover(i int) (minutes int, known bool) {
	if i+1 >= len(l.Segments) {
		return 0, false
	}
	in, out := l.Segments[i], l.Segments[i+1]
	landed, leaves := in.ArriveAt, out.DepartAt
	if landed.IsZero() || leaves.IsZero() { // both clocks are of one place
		landed, leaves = in.Arrive.Time(), out.Depart.Time()
	}
	return int(leaves.Sub(landed).Minutes()), !landed.IsZero() && !leaves.IsZero()
}

// carriers returns the code of each airline that sells a flight of the row, and
// "" for one that cannot be told.
func (it *Itinerary) carriers() (codes []string) {
	listed := true
	for _, leg := range it.legs() {
		listed = listed && len(leg.Segments) > 0
		for _, s := range leg.Segments {
			codes = append(codes, cmp.Or(strings.ToUpper(s.Carrier), CarrierNamed(s.CarrierName)))
		}
	}
	if listed {
		return codes
	}
	for _, name := range it.Airlines {
		codes = append(codes, CarrierNamed(name))
	}
	if len(it.Airlines) == 0 {
		codes = append(codes, "")
	}
	return codes
}

// Compare orders two rows as q.Sort asks. By price, rows whose price covers all
// that was asked come first, then those that leave out a bag or the kind of fare,
// then those that leave out a traveller, and those without a price last.
func (q Query) Compare(a, b Itinerary) int {
	order := 0
	switch q.Sort {
	case ByDuration:
		order = cmp.Compare(a.firstDuration(), b.firstDuration())
	case ByDeparture:
		order = cmp.Compare(a.departureMinute(), b.departureMinute())
	}
	order = cmp.Or(order, cmp.Compare(a.shortfall(), b.shortfall()))
	if order != 0 {
		return order
	}
	return bowmark.ComparePrices(q.Currency, a.Price, a.Currency, b.Price, b.Currency)
}

func (it *Itinerary) firstDuration() time.Duration {
	if d, known := it.legs()[0].Duration(); known {
		return d
	}
	return 1 << 62
}

func (it *Itinerary) departureMinute() int {
	if minute, known := it.legs()[0].Depart.minute(); known {
		return minute
	}
	return lastMinute + 1
}

// shortfall ranks how much of what was asked the price leaves out.
func (it *Itinerary) shortfall() (rank int) {
	if it.Price == nil {
		return 1000
	}
	for _, field := range it.NotPriced {
		switch field {
		case "carryOnBags", "checkedBags", "excludeBasic":
			rank++
		default:
			rank += 10
		}
	}
	return rank
}

// RowWarnings returns the warnings that a site's rows call for: of what their
// prices leave out, and of the filters that they could not be checked against.
func RowWarnings(site string, rows []Itinerary) (warnings []bowmark.Warning) {
	warn := func(format string, fieldsOf func(*Itinerary) []string) {
		var fields []string
		count := 0
		for i := range rows {
			if more := fieldsOf(&rows[i]); len(more) > 0 {
				fields, count = appendNew(fields, more...), count+1
			}
		}
		if count > 0 {
			message := fmt.Sprintf(format, strings.Join(fields, ", "), count, len(rows))
			warnings = append(warnings, bowmark.Warning{Site: site, Code: bowmark.CodeNotApplied, Message: message})
		}
	}
	warn("%s could not be priced on %d of %d rows; those prices may leave that out, and rank after the ones that cover it",
		func(it *Itinerary) []string { return it.NotPriced })
	warn("%s could not be checked on %d of %d rows, which are kept", func(it *Itinerary) []string { return it.Unchecked })
	return warnings
}
