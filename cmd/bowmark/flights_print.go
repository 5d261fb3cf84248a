package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/currency"
	"github.com/bowmark/bowmark/capabilities/flights"
)

// fareText writes a price, what it comes to at the day's rate, and what it may leave out.
func fareText(price *bowmark.Amount, code string, converted *currency.Converted, notPriced []string) string {
	if price == nil {
		return "-"
	}
	text := price.Fixed(2) + " " + code
	if c := converted; c != nil {
		text += fmt.Sprintf(" (%s %s at %g)", c.Price.Fixed(2), c.Currency, c.Rate)
	}
	if len(notPriced) > 0 {
		text += " + " + strings.Join(notPriced, ", ")
	}
	return text
}

func (a *app) printFlights(found []flights.Flight) error {
	if len(found) == 0 {
		a.note("The sites that answered have no such flight.")
		return nil
	}
	rows := [][]string{{"PRICE", "AIRLINES", "DEPART", "ARRIVE", "TIME", "STOPS", "SITES"}}
	further := slices.ContainsFunc(found, func(f flights.Flight) bool { return len(f.Legs) > 1 })
	if further {
		rows[0] = append(rows[0], "THEN")
	}
	for _, f := range found {
		duration, stops := "-", strconv.Itoa(f.Stops)
		if m := f.DurationMinutes; m != nil {
			duration = fmt.Sprintf("%dh%02d", *m/60, *m%60)
		}
		if f.SelfTransfer {
			stops += " (self-transfer)"
		}
		if f.NearbyAirport {
			stops += " (other airport)"
		}
		row := []string{
			fareText(f.Price, f.Currency, f.Converted, f.NotPriced), clip(strings.Join(f.Airlines, ", "), 40),
			f.Depart, f.Arrive, duration, stops, strings.Join(f.Sites, ", "),
		}
		if further {
			row = append(row, laterLegs(f))
		}
		rows = append(rows, row)
	}
	return a.printTable(rows)
}

// laterLegs writes the legs after the first, as "JFK-SFO Mar 17 9:00 AM".
func laterLegs(f flights.Flight) string {
	var legs []string
	for _, leg := range f.Legs[min(1, len(f.Legs)):] {
		legs = append(legs, leg.From+"-"+leg.To+leg.Depart.Time().Format(" Jan 2 3:04 PM"))
	}
	return cmp.Or(strings.Join(legs, ", "), "not chosen")
}

func (a *app) printDestinations(found []flights.Destination) error {
	if len(found) == 0 {
		a.note("The sites that answered have no such flight.")
		return nil
	}
	rows := [][]string{{"PRICE", "CITY", "COUNTRY", "ROUTE", "DEPART", "RETURN", "SITES"}}
	for _, d := range found {
		rows = append(rows, []string{
			fareText(&d.Price, d.Currency, d.Converted, d.NotPriced), d.City, d.Country, d.From + "-" + d.To,
			string(d.Depart.Date()), cmp.Or(string(d.Return.Date()), "-"), strings.Join(d.Sites, ", "),
		})
	}
	return a.printTable(rows)
}

// chartWidth is the length of the dearest day's bar.
const chartWidth = 30

// sweepChart returns a table with a bar for each day. A day whose price cannot be
// compared with the cheapest day's has none.
func sweepChart(res *flights.SweepResult) [][]string {
	value := func(f *flights.Flight) (float64, string) {
		if f.Converted != nil {
			return f.Converted.Price.Float64(), fmt.Sprint(f.Converted.Currency, f.NotPriced)
		}
		return f.Price.Float64(), fmt.Sprint(f.Currency, f.NotPriced)
	}
	prices := make([]float64, len(res.Days))
	for i, day := range res.Days {
		if day.Cheapest != nil {
			price, terms := value(day.Cheapest)
			if _, bestTerms := value(res.Cheapest); terms == bestTerms {
				prices[i] = price
			}
		}
	}
	rows := [][]string{{"DATE", "PRICE", ""}}
	for i, day := range res.Days {
		dates, price, bar := day.Date.Time().Format("Mon 2006-01-02"), "no fare", ""
		if day.Return != "" {
			dates += " to " + day.Return.Time().Format("Mon 01-02")
		}
		switch f := day.Cheapest; {
		case day.Failed:
			price = "not searched"
		case f != nil:
			price = fareText(f.Price, f.Currency, f.Converted, f.NotPriced)
		}
		if prices[i] > 0 {
			bar = strings.Repeat("█", int(math.Ceil(chartWidth*prices[i]/slices.Max(prices))))
			if lowest, _ := value(res.Cheapest); prices[i] == lowest {
				bar += " cheapest"
			}
		}
		rows = append(rows, []string{dates, price, bar})
	}
	return rows
}
