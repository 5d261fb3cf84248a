package flights_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// The test's own account of its airports and airlines.
var (
	zoneOf = map[string]string{"SFO": "America/Los_Angeles", "DEN": "America/Denver", "PHX": "America/Phoenix", "JFK": "America/New_York"}
	sells  = map[string][]string{"UA": {"UA"}, "AA": {"AA"}, "B6": {"B6"}, flights.StarAlliance: {"UA", "AC"}, flights.Oneworld: {"AA"}}
)

// madeLeg is a leg with the facts that it was made from.
type madeLeg struct {
	flight.Leg
	leaves, lands string
	minutes       int
	layovers      []int
	carriers      []string
}

// drawLeg makes a leg on a grid of half hours, so that limits are often met exactly.
func drawLeg(t *rapid.T, from, to string, day, number int) (leg madeLeg) {
	local := func(at time.Time, airport string) time.Time {
		zone, err := time.LoadLocation(zoneOf[airport])
		require.NoError(t, err)
		return at.In(zone)
	}
	halfHours := func(most int, name string) int { return 30 * rapid.IntRange(1, most).Draw(t, name) }
	stops := slices.Concat([]string{from}, []string{"DEN", "PHX"}[:rapid.IntRange(0, 2).Draw(t, "stops")], []string{to})
	start := time.Date(2027, 3, day, 8, halfHours(40, "start"), 0, 0, time.UTC)
	at := start
	var segments []flight.Segment
	for i := 1; i < len(stops); i++ {
		if i > 1 {
			leg.layovers = append(leg.layovers, halfHours(8, "layover"))
			at = at.Add(time.Duration(leg.layovers[i-2]) * time.Minute)
		}
		s := flight.Segment{Number: fmt.Sprint(number), From: stops[i-1], To: stops[i]}
		s.Carrier = rapid.SampledFrom([]string{"UA", "UA", "AC", "AA", "B6"}).Draw(t, "carrier")
		s.Depart, _ = flight.ParseLocalTime(local(at, s.From).Format(time.RFC3339))
		at = at.Add(time.Duration(halfHours(8, "flying")) * time.Minute)
		s.Arrive, _ = flight.ParseLocalTime(local(at, s.To).Format(time.RFC3339))
		segments, leg.carriers = append(segments, s), append(leg.carriers, s.Carrier)
	}
	leg.leaves, leg.lands, leg.minutes = local(start, from).Format("15:04"), local(at, to).Format("15:04"), int(at.Sub(start).Minutes())
	leg.Leg = flight.NewLeg(segments, rapid.SampledFrom([]int{0, leg.minutes}).Draw(t, "stated duration"))
	return leg
}

func drawFilters(t *rapid.T, req *flights.Request) {
	sometimes := func(name string, values ...int) int {
		return rapid.SampledFrom(append(make([]int, 2*len(values)), values...)).Draw(t, name)
	}
	clock := func(hours ...int) string {
		if hour := sometimes("hour", hours...); hour > 0 {
			return fmt.Sprintf("%02d:00", hour)
		}
		return ""
	}
	req.DepartAfter, req.ArriveAfter, req.ReturnDepartAfter, req.ReturnArriveAfter = clock(3, 6), clock(3, 6), clock(3, 6), clock(3, 6)
	req.DepartBefore, req.ArriveBefore, req.ReturnDepartBefore, req.ReturnArriveBefore = clock(15, 19), clock(21), clock(19), clock(21)
	req.MaxDurationMinutes, req.MinLayoverMinutes, req.MaxLayoverMinutes = sometimes("d", 480, 600), sometimes("min", 60), sometimes("max",
		180)
	req.MaxPrice = bowmark.NewAmount(int64(sometimes("price", 107)), 0)
	req.Stops = []flights.Stops{"", flights.OneStop, flights.Nonstop}[sometimes("stops", 1, 2)]
	req.Airlines = [][]string{nil, {"UA", "AA"}, {flights.StarAlliance, "B6"}}[sometimes("airlines", 1, 2)]
	req.ExcludeAirlines = [][]string{nil, {"B6"}, {flights.Oneworld}}[sometimes("excluded", 1, 2)]
	req.Sort = []flights.Sort{"", flights.ByDuration, flights.ByDeparture}[sometimes("sort", 1, 2)]
}

func meets(req flights.Request, leg madeLeg, windows [4]string) bool {
	named := func(list []string, carrier string) bool {
		return slices.ContainsFunc(list, func(airline string) bool { return slices.Contains(sells[airline], carrier) })
	}
	within := func(clock, after, before string) bool { return clock >= after && (before == "" || clock <= before) }
	ok := within(leg.leaves, windows[0], windows[1]) && within(leg.lands, windows[2], windows[3]) &&
		(req.MaxDurationMinutes == 0 || leg.minutes <= req.MaxDurationMinutes) &&
		len(leg.layovers) <= map[flights.Stops]int{"": 9, flights.OneStop: 1}[req.Stops]
	for _, minutes := range leg.layovers {
		ok = ok && minutes >= req.MinLayoverMinutes && (req.MaxLayoverMinutes == 0 || minutes <= req.MaxLayoverMinutes)
	}
	for _, carrier := range leg.carriers {
		ok = ok && (req.Airlines == nil || named(req.Airlines, carrier)) && !named(req.ExcludeAirlines, carrier)
	}
	return ok
}

// The trips are around the night on which American clocks go forward.
func TestNoRowBreaksAFilterAndNoneThatMeetsThemIsLost(t *testing.T) {
	ctx, kept, dropped := offline(t), 0, 0
	testkit.Property(t, func(t *rapid.T) {
		req := flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-13", Return: "2027-03-14", Sites: []string{"own"}}
		drawFilters(t, &req)
		var rows []flight.Itinerary
		var want []string
		order := map[string]string{}
		for i := range 8 {
			out, back, price := drawLeg(t, "SFO", "JFK", 13, i+1), drawLeg(t, "JFK", "SFO", 14, i+1), rapid.Int64Range(100, 110).Draw(t, "price")
			id := fmt.Sprint(i)
			rows = append(rows,
				flight.Itinerary{ID: id, Price: new(bowmark.NewAmount(price, 0)), Currency: "USD", Legs: []flight.Leg{out.Leg, back.Leg}})
			order[id] = fmt.Sprint(map[flights.Sort]string{flights.ByDuration: fmt.Sprintf("%05d", out.minutes),
				flights.ByDeparture: out.leaves}[req.Sort], price)
			if meets(req, out, [4]string{req.DepartAfter, req.DepartBefore, req.ArriveAfter, req.ArriveBefore}) &&
				meets(req, back, [4]string{req.ReturnDepartAfter, req.ReturnDepartBefore, req.ReturnArriveAfter, req.ReturnArriveBefore}) &&
				(req.MaxPrice.IsZero() || float64(price) <= req.MaxPrice.Float64()) {
				want = append(want, id)
			}
		}
		req.Sources = []flights.Source{stub("own", 0, rows...)}
		res, err := flights.Search(ctx, req)
		require.NoError(t, err)
		require.Empty(t, res.Warnings)
		var got, places []string
		for _, f := range res.Flights {
			got, places = append(got, f.ID), append(places, order[f.ID])
		}
		require.ElementsMatch(t, want, got)
		require.True(t, slices.IsSorted(places), places)
		kept, dropped = kept+len(got), dropped+len(rows)-len(got)
	})
	require.Greater(t, min(kept, dropped), 50, "both outcomes must be common")
}
