package main

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/reach/fault"
)

// flightFlags are the command's flags: a search, and what turns it into a sweep.
type flightFlags struct {
	flights.SweepRequest
	nights, maxPrice string
	then             []string
	limit            uint
}

func (a *app) flightsCommand() *cobra.Command {
	var req flightFlags
	cmd := &cobra.Command{
		Use:   "flights FROM TO DATE",
		Short: "Search flights on several sites, cheapest first",
		Long: "Search flights on several sites, cheapest first.\n\n" +
			"FROM and TO are cities, airports or IATA codes, or several with commas between.\n" +
			"With --until or --nights it charts each day's lowest fare, and if TO is \"anywhere\" it lists destinations.",
		Example: "  bowmark flights SFO JFK 2027-03-10 --return 2027-03-17 --passengers 2 --child-ages 8\n" +
			"  bowmark flights London Zurich 2027-03-10 --checked-bags 1 --depart-after 06:00 --depart-before 12:00\n" +
			"  bowmark flights SFO JFK 2027-03-10 --until 2027-03-20 --nights 6-8\n" +
			"  bowmark flights Dublin anywhere 2027-03-10 --until 2027-03-16 --currency EUR",
		Args:              cobra.ExactArgs(3),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.From, req.To, req.Depart = args[0], args[1], bowmark.Date(args[2])
			if err := req.parse(); err != nil {
				return err
			}
			if a.json && !cmd.Flags().Changed("limit") {
				req.limit = 0
			}
			ctx, err := a.bind(cmd)
			switch {
			case err != nil:
				return err
			case strings.EqualFold(req.To, "anywhere"):
				return a.exploreFlights(ctx, cmd, req)
			case req.Until != "" || req.nights != "":
				req.Until = cmp.Or(req.Until, req.Depart)
				return a.sweepFlights(ctx, req.SweepRequest)
			}
			return a.searchFlights(ctx, req)
		},
	}
	req.define(cmd)
	return cmd
}

func (r *flightFlags) define(cmd *cobra.Command) {
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar((*string)(&r.Return), "return", "", "the `DATE` of the return, for a round trip")
	f.StringArrayVar(&r.then, "then", nil, "a further leg of a multi-city trip, as `FROM:TO:DATE`; repeat it for more")
	f.StringVar((*string)(&r.Until), "until", "", "the last `DATE` of departure, to try each day")
	f.StringVar(&r.nights, "nights", "", "the length of the stay in place of --return, as 7 or 6-8")
	f.IntVar(&r.Passengers, "passengers", 0, "adults, 1 (the default) to 9; prices are for the whole party")
	f.IntSliceVar(&r.ChildAges, "child-ages", nil, "an age, 2 to 17, for each child")
	f.IntVar(&r.LapInfants, "lap-infants", 0, "children under 2 on a lap")
	f.IntVar(&r.SeatInfants, "seat-infants", 0, "children under 2 in a seat")
	f.IntVar(&r.CarryOnBags, "carry-on-bags", 0, "carry-on bags, for the whole party")
	f.IntVar(&r.CheckedBags, "checked-bags", 0, "checked bags, for the whole party")
	f.StringVar((*string)(&r.Cabin), "cabin", "", "economy (the default), premium, business or first")
	f.BoolVar(&r.ExcludeBasic, "exclude-basic", false, "no basic economy fares")
	f.StringVar((*string)(&r.Stops), "stops", "", "any (the default), nonstop or 1")
	f.StringSliceVar(&r.Airlines, "airlines", nil, "only these: IATA codes, oneworld, skyteam or star_alliance")
	f.StringSliceVar(&r.ExcludeAirlines, "exclude-airlines", nil, "none of these")
	for _, w := range []struct {
		name          string
		after, before *string
	}{
		{"depart", &r.DepartAfter, &r.DepartBefore}, {"arrive", &r.ArriveAfter, &r.ArriveBefore},
		{"return-depart", &r.ReturnDepartAfter, &r.ReturnDepartBefore}, {"return-arrive", &r.ReturnArriveAfter, &r.ReturnArriveBefore},
	} {
		f.StringVar(w.after, w.name+"-after", "", "the earliest local `TIME`, as 06:00")
		f.StringVar(w.before, w.name+"-before", "", "the latest local `TIME`")
	}
	f.IntVar(&r.MaxDurationMinutes, "max-duration-minutes", 0, "the longest leg")
	f.IntVar(&r.MinLayoverMinutes, "min-layover-minutes", 0, "the shortest layover")
	f.IntVar(&r.MaxLayoverMinutes, "max-layover-minutes", 0, "the longest layover")
	f.StringVar(&r.maxPrice, "max-price", "", "the highest `PRICE`, for the whole party and trip")
	f.StringVar((*string)(&r.Sort), "sort", "", "price (the default), duration or departure")
	f.IntVar(&r.CompleteReturns, "complete-returns", 0, "fetch the returns of Google's cheapest `N` round-trip rows")
	f.StringVar(&r.Currency, "currency", "", "the currency to ask for (default USD)")
	f.BoolVar(&r.Convert, "convert", false, "rank rows in other currencies at the day's rate")
	f.StringSliceVar(&r.Sites, "sites", nil, "the sites to ask, by name")
	f.DurationVar(&r.Timeout, "timeout", 0, "each site's time (default 30s)")
	f.UintVar(&r.limit, "limit", 20, "how many rows the table has; 0 for all")
}

// parse reads the flags that are text into the request.
func (r *flightFlags) parse() error {
	if r.maxPrice != "" && r.MaxPrice.UnmarshalText([]byte(r.maxPrice)) != nil {
		return fault.Argument("--max-price", "want a number such as 450; got %.40q", r.maxPrice)
	}
	if r.nights != "" {
		least, most, isRange := strings.Cut(r.nights, "-")
		r.MinNights, _ = strconv.Atoi(least)
		r.MaxNights, _ = strconv.Atoi(most)
		if r.MinNights < 1 || (isRange && r.MaxNights < 1) {
			return fault.Argument("--nights", "want a number or a range, such as 7 or 6-8; got %.40q", r.nights)
		}
	}
	if len(r.then) > 0 {
		r.Legs = []flights.Route{{From: r.From, To: r.To, Date: r.Depart}}
	}
	for _, leg := range r.then {
		parts := strings.Split(leg, ":")
		if len(parts) != 3 {
			return fault.Argument("--then", "want FROM:TO:DATE, such as CDG:YYZ:2027-05-23; got %.60q", leg)
		}
		r.Legs = append(r.Legs, flights.Route{From: parts[0], To: parts[1], Date: bowmark.Date(parts[2])})
	}
	return nil
}

// firstRows returns at most limit rows, or all for zero, and the note to print after them.
func firstRows[Row any](a *app, rows []Row, limit uint, which string) ([]Row, func()) {
	if limit == 0 || uint(len(rows)) <= limit {
		return rows, func() {}
	}
	return rows[:limit], func() { a.note("These are the %s %d of %d; --limit 0 shows all.", which, limit, len(rows)) }
}

func (a *app) searchFlights(ctx context.Context, req flightFlags) error {
	res, err := flights.Search(ctx, req.Request)
	if err != nil {
		return err
	}
	defer a.warn(res.Warnings)
	which := "cheapest"
	if req.Sort != "" {
		which = "first"
	}
	var note func()
	res.Flights, note = firstRows(a, res.Flights, req.limit, which)
	defer note()
	if a.json {
		return a.printJSON(res)
	}
	return a.printFlights(res.Flights)
}

func (a *app) sweepFlights(ctx context.Context, req flights.SweepRequest) error {
	res, err := flights.Sweep(ctx, req)
	if err != nil {
		return err
	}
	defer a.warn(res.Warnings)
	if a.json {
		return a.printJSON(res)
	}
	return a.printTable(sweepChart(res))
}

// notForAnywhere are the flags that a search without a destination cannot apply.
var notForAnywhere = strings.Fields(`return then seat-infants carry-on-bags checked-bags cabin exclude-basic airlines exclude-airlines
	depart-after depart-before arrive-after arrive-before return-depart-after return-depart-before return-arrive-after
	return-arrive-before max-duration-minutes min-layover-minutes max-layover-minutes sort complete-returns`)

func (a *app) exploreFlights(ctx context.Context, cmd *cobra.Command, req flightFlags) error {
	if i := slices.IndexFunc(notForAnywhere, cmd.Flags().Changed); i >= 0 {
		return fault.Argument("--"+notForAnywhere[i], `does not go with "anywhere"; leave it out (--nights makes a round trip)`)
	}
	res, err := flights.Explore(ctx, flights.ExploreRequest{
		From: req.From, Depart: req.Depart, Until: req.Until, MinNights: req.MinNights, MaxNights: req.MaxNights,
		Passengers: req.Passengers, ChildAges: req.ChildAges, LapInfants: req.LapInfants, Stops: req.Stops,
		MaxPrice: req.MaxPrice, Currency: req.Currency, Convert: req.Convert, Sites: req.Sites, Timeout: req.Timeout,
	})
	if err != nil {
		return err
	}
	defer a.warn(res.Warnings)
	var note func()
	res.Destinations, note = firstRows(a, res.Destinations, req.limit, "cheapest")
	defer note()
	if a.json {
		return a.printJSON(res)
	}
	return a.printDestinations(res.Destinations)
}
