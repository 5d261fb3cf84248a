package fares

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// NeedOneRoute returns an unsupported error for a multi-city trip.
func NeedOneRoute(q flight.Query) error {
	if q.TripType() == flight.MultiCity {
		return fault.New(fault.Unsupported, "the site answers no multi-city search; ask Kayak, or search each leg")
	}
	return nil
}

// EachPair is for a site that takes one origin and one destination. It asks for
// each pair of from and to, of which there may be most, and joins the rows. A
// pair that fails is a warning, unless no other has a row.
func EachPair[Row any](
	ctx context.Context, call *bowmark.Call, from, to []string, most int,
	ask func(ctx context.Context, from, to string) (kit.List[Row], error),
) (all kit.List[Row], err error) {
	var pairs [][2]string
	for _, origin := range from {
		for _, destination := range to {
			if origin != destination {
				pairs = append(pairs, [2]string{origin, destination})
			}
		}
	}
	switch {
	case len(pairs) > most:
		return all, fault.New(fault.Unsupported, "the site needs a search for each of %d pairs of airports; name at most %d pairs",
			len(pairs), most)
	case len(pairs) == 1:
		return ask(ctx, pairs[0][0], pairs[0][1])
	}
	lists, failures := make([]kit.List[Row], len(pairs)), make([]error, len(pairs))
	var g errgroup.Group
	g.SetLimit(4)
	for i, pair := range pairs {
		g.Go(func() error {
			defer func() { // a function's own guard does not reach this goroutine
				if p := recover(); p != nil {
					failures[i] = fault.New(fault.Internal, "the search from %s panicked: %v; this is a bug in it", pair[0], p)
				}
			}()
			lists[i], failures[i] = ask(ctx, pair[0], pair[1])
			return nil
		})
	}
	_ = g.Wait() // each pair keeps its own error
	for i, list := range lists {
		all.Rows, all.Unread = append(all.Rows, list.Rows...), all.Unread+list.Unread
		if failures[i] != nil {
			call.Warn(bowmark.CodeIncomplete, "%s-%s was not searched (%s)", pairs[i][0], pairs[i][1], bowmark.CodeOf(failures[i]))
		}
	}
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 && len(all.Rows) == 0 {
		return all, failures[i]
	}
	return all, nil
}

// FewRows is the number below which the rows that filters leave call for more.
const FewRows = 10

// LimitsRows reports whether q has a filter, other than stops, that a site's
// first page may leave few rows for, or an order that the page is not in.
func LimitsRows(q flight.Query) bool {
	party := flight.Options{
		Legs: q.Legs, ChildAges: q.ChildAges, LapInfants: q.LapInfants, SeatInfants: q.SeatInfants,
		CarryOnBags: q.CarryOnBags, CheckedBags: q.CheckedBags, ExcludeBasic: q.ExcludeBasic,
	}
	if q.Sort == flight.ByPrice {
		party.Sort = q.Sort
	}
	return q.Options != party
}

// Outbound returns the first leg of a round trip's row, for a search of its returns.
func Outbound(row flight.Itinerary, q flight.Query) (flight.Leg, error) {
	switch {
	case q.Return == "":
		return flight.Leg{}, fault.Argument("flight", "is not of a round trip; search with a return date")
	case len(row.Legs) == 0 || !row.Legs[0].Numbered():
		return flight.Leg{}, fault.Argument("flight", "lacks its flights' numbers; pass the whole row, as the search returned it")
	}
	return row.Legs[0], nil
}
