package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
)

func (a *app) flightsCommand() *cobra.Command {
	var (
		req   flights.Request
		limit uint
	)
	cmd := &cobra.Command{
		Use:               "flights FROM TO DATE",
		Short:             "Search flights on several sites, cheapest first",
		Example:           "  bowmark flights SFO JFK 2027-03-10 --return 2027-03-17 --stops nonstop",
		Args:              cobra.ExactArgs(3),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, err := a.bind(cmd)
			if err != nil {
				return err
			}
			req.From, req.To, req.Depart = args[0], args[1], bowmark.Date(args[2])
			res, err := flights.Search(ctx, req)
			if err != nil {
				return err
			}
			defer a.warn(res.Warnings)
			if total := len(res.Flights); limit > 0 && uint(total) > limit && (!a.json || cmd.Flags().Changed("limit")) {
				res.Flights = res.Flights[:limit]
				defer a.note("These are the cheapest %d of %d; --limit 0 shows all.", limit, total)
			}
			if a.json {
				return a.printJSON(res)
			}
			return a.printFlights(res.Flights)
		},
	}
	f := cmd.Flags()
	f.StringVar((*string)(&req.Return), "return", "", "the `DATE` of the return, for a round trip")
	f.StringVar((*string)(&req.Cabin), "cabin", "", "economy (the default), premium, business or first")
	f.StringVar((*string)(&req.Stops), "stops", "", "any (the default), nonstop or 1")
	f.IntVar(&req.Passengers, "passengers", 0, "adults, 1 (the default) to 9; prices are for them all")
	f.StringVar(&req.Currency, "currency", "", "the currency to ask for (default USD)")
	f.StringSliceVar(&req.Sites, "sites", nil, "the sites to ask, by name")
	f.DurationVar(&req.Timeout, "timeout", 0, "each site's time (default 30s)")
	f.UintVar(&limit, "limit", 20, "how many rows the table has; 0 for all")
	return cmd
}

func (a *app) printFlights(found []flights.Flight) error {
	if len(found) == 0 {
		a.note("The sites that answered have no such flight.")
		return nil
	}
	rows := [][]string{{"PRICE", "AIRLINES", "DEPART", "ARRIVE", "TIME", "STOPS", "SITES"}}
	for _, f := range found {
		price, duration, stops := "-", "-", strconv.Itoa(f.Stops)
		if f.Price != nil {
			price = f.Price.Fixed(2) + " " + f.Currency
		}
		if m := f.DurationMinutes; m != nil {
			duration = fmt.Sprintf("%dh%02d", *m/60, *m%60)
		}
		if f.SelfTransfer {
			stops += " (self-transfer)"
		}
		if f.NearbyAirport {
			stops += " (other airport)"
		}
		rows = append(rows,
			[]string{price, clip(strings.Join(f.Airlines, ", "), 40), f.Depart, f.Arrive, duration, stops, strings.Join(f.Sites, ", ")})
	}
	return a.printTable(rows)
}
