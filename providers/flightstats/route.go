package flightstats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const concurrency = 4

// route returns the day's flights between two airports. The site lists them six
// hours a page, with no status, so each is then looked up.
func route(ctx context.Context, call *bowmark.Call, q Request, carrier string) ([]flight.Status, error) {
	if err := (flight.Query{From: q.Origin, To: q.Destination}).NeedAirports(); err != nil {
		return nil, err
	}
	year, month, day := q.Date.Time().Date()
	listed, err := gather(call, "parts of the day", []int{0, 6, 12, 18}, func(hour int) ([]flightID, error) {
		address := fmt.Sprintf("%s/flight-tracker/route/%s/%s?year=%d&month=%d&date=%d&hour=%d",
			site, q.Origin, q.Destination, year, month, day, hour)
		res, err := call.Do(ctx, reach.Request{URL: address})
		if err != nil {
			return nil, err
		}
		return parseRoute([]byte(res.Text()), carrier)
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(listed, func(a, b flightID) int { return cmp.Compare(a.carrier+a.number, b.carrier+b.number) })
	return gather(call, "flights", slices.Compact(listed), func(id flightID) ([]flight.Status, error) {
		return lookUp(ctx, call, id, q.Date) // a flight listed from the evening before has none
	})
}

// gather asks for every part. Those that fail are a warning if the others gave
// something, and otherwise an error.
func gather[Part, Row any](call *bowmark.Call, what string, parts []Part, ask func(Part) ([]Row, error)) ([]Row, error) {
	answers, failures := make([][]Row, len(parts)), make([]error, len(parts))
	var g errgroup.Group
	g.SetLimit(concurrency)
	for i, part := range parts {
		g.Go(func() error {
			answers[i], failures[i] = ask(part)
			return failures[i]
		})
	}
	err, rows := g.Wait(), slices.Concat(answers...)
	if err == nil {
		return rows, nil
	}
	if len(rows) == 0 || errors.Is(err, context.Canceled) {
		return nil, err
	}
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	call.Warn(bowmark.CodeIncomplete, "%d of %d %s are missing: %s", len(failures), len(parts), what, fault.From(err).Message)
	return rows, nil
}

// parseRoute returns one airline's flights or, with no carrier, every flight
// under its own airline's number.
func parseRoute(page []byte, carrier string) (ids []flightID, err error) {
	state := kit.Page(page).JSONAfter("__NEXT_DATA__")
	rows := gjson.GetBytes(state, "props.initialState.flightTracker.route.flights")
	if !rows.IsArray() && rows.Raw != "null" {
		return nil, fault.Changed("the page has no list of the route's flights")
	}
	for _, row := range rows.Array() {
		id := flightID{row.Get("carrier.fs").Str, row.Get("carrier.flightNumber").String()}
		if id.carrier == "" || id.number == "" {
			return nil, fault.Changed("a flight of the route has no number")
		}
		if id.carrier == carrier || (carrier == "" && !row.Get("isCodeshare").Bool()) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
