package flight

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/values"
	"github.com/bowmark/bowmark/reach/fault"
)

// Options are the parts of a [Query] beyond its route, days and adults: who else
// travels, with what bags, and which rows are wanted. All are optional, and every
// limit is inclusive.
type Options struct {
	// Legs makes it a multi-city trip, of at most six. From, To and Depart are
	// then those of the first leg, and may be left out.
	Legs values.List[Route] `json:"legs,omitzero" doc:"a multi-city trip; from, to and depart are the first leg's"`

	// ChildAges has an age, 2 to 17, for each child. Those of 12 and over pay as
	// adults. Children under 2 are LapInfants, at most one to an adult, or
	// SeatInfants.
	ChildAges   values.List[int] `json:"childAges,omitzero" hosted:"no" doc:"2 to 17, one for each child"`
	LapInfants  int              `json:"lapInfants,omitempty" hosted:"no"`
	SeatInfants int              `json:"seatInfants,omitempty" hosted:"no"`
	// CarryOnBags and CheckedBags are for the whole party: at most one and two for
	// each seat.
	CarryOnBags int `json:"carryOnBags,omitempty" hosted:"no" doc:"for the whole party"`
	CheckedBags int `json:"checkedBags,omitempty" hosted:"no" doc:"for the whole party"`
	// ExcludeBasic asks for prices without basic economy fares.
	ExcludeBasic bool `json:"excludeBasic,omitempty" hosted:"no"`

	// Airlines are the only ones that may sell a flight of the trip, and
	// ExcludeAirlines may sell none. Each is an IATA code or an alliance.
	Airlines        values.List[string] `json:"airlines,omitzero" hosted:"no" doc:"IATA codes, ONEWORLD, SKYTEAM or STAR_ALLIANCE"`
	ExcludeAirlines values.List[string] `json:"excludeAirlines,omitzero" hosted:"no"`

	// The windows of the first leg and of the return are times on the airport's
	// clock, such as "06:00". An arrival is judged by the clock, whatever its day.
	DepartAfter        string `json:"departAfter,omitempty" hosted:"no" doc:"local, as \"06:00\""`
	DepartBefore       string `json:"departBefore,omitempty" hosted:"no"`
	ArriveAfter        string `json:"arriveAfter,omitempty" hosted:"no"`
	ArriveBefore       string `json:"arriveBefore,omitempty" hosted:"no"`
	ReturnDepartAfter  string `json:"returnDepartAfter,omitempty" hosted:"no"`
	ReturnDepartBefore string `json:"returnDepartBefore,omitempty" hosted:"no"`
	ReturnArriveAfter  string `json:"returnArriveAfter,omitempty" hosted:"no"`
	ReturnArriveBefore string `json:"returnArriveBefore,omitempty" hosted:"no"`

	// MaxDurationMinutes limits each leg, and the other two each layover.
	MaxDurationMinutes int `json:"maxDurationMinutes,omitempty" hosted:"no" doc:"of each leg"`
	MinLayoverMinutes  int `json:"minLayoverMinutes,omitempty" hosted:"no"`
	MaxLayoverMinutes  int `json:"maxLayoverMinutes,omitempty" hosted:"no"`
	// MaxPrice is for the whole party and trip, in the query's currency. Rows
	// without a price do not meet it.
	MaxPrice bowmark.Amount `json:"maxPrice,omitzero" hosted:"no" doc:"for the whole party and trip"`

	// Sort is ByPrice by default.
	Sort Sort `json:"sort,omitempty" hosted:"no" enum:"price,duration,departure"`
}

// Route is where and when one leg of a trip goes.
type Route struct {
	From string       `json:"from"`
	To   string       `json:"to"`
	Date bowmark.Date `json:"date"`
}

// Sort is an order of rows.
type Sort string

// The orders. Duration and departure are the first leg's.
const (
	ByPrice     Sort = "price"
	ByDuration  Sort = "duration"
	ByDeparture Sort = "departure"
)

// Window is a span of a day's clock, in minutes after midnight, with both ends
// included.
type Window struct{ From, To int }

const lastMinute = 24*60 - 1

// AllDay reports whether w limits nothing.
func (w Window) AllDay() bool { return w == Window{0, lastMinute} }

// Windows returns when the leg of that index, in a checked query, may depart
// and arrive.
func (q Query) Windows(leg int) (depart, arrive Window) {
	var bounds [4]string
	switch {
	case leg == 0:
		bounds = [...]string{q.DepartAfter, q.DepartBefore, q.ArriveAfter, q.ArriveBefore}
	case q.Return != "":
		bounds = [...]string{q.ReturnDepartAfter, q.ReturnDepartBefore, q.ReturnArriveAfter, q.ReturnArriveBefore}
	}
	minute := func(clock string, unset int) int {
		if t, err := time.Parse(clockLayout, clock); err == nil {
			return 60*t.Hour() + t.Minute()
		}
		return unset
	}
	return Window{minute(bounds[0], 0), minute(bounds[1], lastMinute)}, Window{minute(bounds[2], 0), minute(bounds[3], lastMinute)}
}

// Seats returns the number of travellers who are not on a lap.
func (q Query) Seats() int { return q.Passengers + len(q.ChildAges.Items()) + q.SeatInfants }

// BeyondAdults returns the wire names of what q asks for that the lowest fare of
// its adults does not cover, bags apart. It is [Itinerary.NotPriced] for a site
// that quotes nothing else.
func (q Query) BeyondAdults() (fields []string) {
	for i, asked := range []bool{!q.ChildAges.IsZero(), q.LapInfants > 0, q.SeatInfants > 0, q.ExcludeBasic && q.Cabin == Economy} {
		if asked {
			fields = append(fields, []string{"childAges", "lapInfants", "seatInfants", "excludeBasic"}[i])
		}
	}
	return fields
}

const maxSeats = 9

func (q *Query) checkParty() error {
	for _, age := range q.ChildAges.Items() {
		switch {
		case age == 0 || age == 1:
			return fault.Argument("childAges", "has an age of %d; count a child under 2 in lapInfants or seatInfants", age)
		case age < 0 || age > 17:
			return fault.Argument("childAges", "has an age of %d; want 2 to 17, and count adults in passengers", age)
		}
	}
	switch {
	case q.Passengers < 1 || q.Passengers > maxSeats:
		return fault.Argument("passengers", "is %d; want 1 to 9", q.Passengers)
	case q.LapInfants < 0 || q.LapInfants > q.Passengers:
		return fault.Argument("lapInfants", "is %d; want 0 to %d, one to an adult, and count others in seatInfants", q.LapInfants, q.Passengers)
	case q.SeatInfants < 0 || q.SeatInfants >= maxSeats:
		return fault.Argument("seatInfants", "is %d; want 0 to %d", q.SeatInfants, maxSeats-q.Passengers)
	case q.Seats() > maxSeats:
		return fault.Argument("passengers", "with the children need %d seats, and sites sell at most 9 at once; split the party", q.Seats())
	case q.CarryOnBags < 0 || q.CarryOnBags > q.Seats():
		return fault.Argument("carryOnBags", "is %d; want 0 to %d for the whole party, one to a seat", q.CarryOnBags, q.Seats())
	case q.CheckedBags < 0 || q.CheckedBags > 2*q.Seats():
		return fault.Argument("checkedBags", "is %d; want 0 to %d for the whole party, two to a seat", q.CheckedBags, 2*q.Seats())
	}
	return nil
}

func (q *Query) checkFilters() error {
	q.Sort = Sort(lower(string(q.Sort)))
	switch {
	case !slices.Contains([]Sort{"", ByPrice, ByDuration, ByDeparture}, q.Sort):
		return fault.Argument("sort", "%.40q is not an order; want price, duration or departure", q.Sort)
	case q.MaxDurationMinutes < 0:
		return fault.Argument("maxDurationMinutes", "cannot be negative; zero means no limit")
	case q.MinLayoverMinutes < 0:
		return fault.Argument("minLayoverMinutes", "cannot be negative; zero means no limit")
	case q.MaxLayoverMinutes < 0:
		return fault.Argument("maxLayoverMinutes", "cannot be negative; zero means no limit")
	case q.MaxLayoverMinutes > 0 && q.MaxLayoverMinutes < q.MinLayoverMinutes:
		return fault.Argument("maxLayoverMinutes", "is %d, less than minLayoverMinutes; give %d or more", q.MaxLayoverMinutes,
			q.MinLayoverMinutes)
	}
	return cmp.Or(
		checkMaxPrice(q.MaxPrice),
		checkWindow("depart", &q.DepartAfter, &q.DepartBefore, true),
		checkWindow("arrive", &q.ArriveAfter, &q.ArriveBefore, true),
		checkWindow("returnDepart", &q.ReturnDepartAfter, &q.ReturnDepartBefore, q.Return != ""),
		checkWindow("returnArrive", &q.ReturnArriveAfter, &q.ReturnArriveBefore, q.Return != ""),
		q.checkAirlines(),
	)
}

func checkMaxPrice(limit bowmark.Amount) error {
	if limit.Compare(bowmark.Amount{}) < 0 || limit.Compare(bowmark.NewAmount(1e9, 0)) > 0 {
		return fault.Argument("maxPrice", "is %s; want up to 1000000000, or zero for no limit", limit)
	}
	return nil
}

const clockLayout = "15:04"

// checkWindow tidies the fields NAMEAfter and NAMEBefore.
func checkWindow(name string, after, before *string, hasLeg bool) error {
	for i, clock := range []*string{after, before} {
		field := name + []string{"After", "Before"}[i]
		*clock = strings.TrimSpace(*clock)
		t, err := time.Parse(clockLayout, *clock)
		switch {
		case *clock == "":
		case err != nil:
			return fault.Argument(field, `want a time from "00:00" to "23:59"; got %.40q`, *clock)
		case !hasLeg:
			return fault.Argument(field, "is for the return of a round trip; give a return date, or leave it out")
		default:
			*clock = t.Format(clockLayout)
		}
	}
	if *before != "" && *before < *after {
		return fault.Argument(name+"Before", "%s is before %sAfter, %s; a window cannot cross midnight", *before, name, *after)
	}
	return nil
}
