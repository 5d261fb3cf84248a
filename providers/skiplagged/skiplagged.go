// Package skiplagged searches flights on Skiplagged, leaving out the hidden-city
// fares that it is known for.
package skiplagged

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

type (
	// Request is the query. Skiplagged has only economy fares, in USD, and
	// prices only adults. It is asked for each pair of codes.
	Request = flight.Query
	// Result holds the itineraries. Those of a round trip have only the outbound
	// leg, and the price with the cheapest return. If a filter rules out some
	// returns, they have the cheapest of the others.
	Result = flight.Result
)

// Provider is Skiplagged. Use providers.Skiplagged.
type Provider struct{}

// Search returns the itineraries that end at the destination.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search, returns} }

const (
	site      = "https://skiplagged.com"
	pollEvery = 3 * time.Second
	pollLimit = 6
)

var unit = bowmark.Unit{
	Title:    "Skiplagged",
	Summary:  "A flight search site, independent of Kayak and Google.",
	Evidence: "a capture of 2022-07 (one way); round trips are experimental: no capture",
	Terms:    "Its terms forbid robots.",
	Rung:     reach.RungHTTP,
	Hosted:   true,
}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:    "providers.skiplagged.search",
	Summary: "Search economy flights on Skiplagged, without its hidden-city fares.",
	Unit:    unit,
	Bare:    "flights",
	Example: flight.Example,
	Check:   (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		return run(ctx, call, q, (*answer).rows)
	},

	AfterHosted: fares.AfterHosted,
})

// Returns lists the whole trips that begin with the outbound of a round trip's
// row. Each is priced as two one-way tickets, which may be more than the row was.
func (Provider) Returns(ctx context.Context, row flight.Itinerary) (*Result, error) {
	return returns.Call(ctx, row)
}

var returns = bowmark.Define(bowmark.Def[flight.Itinerary, Result]{
	Path:    "providers.skiplagged.returns",
	Summary: "List the returns for a round-trip row of Skiplagged's search, priced as whole trips.",
	Unit:    bowmark.Unit{Title: unit.Title, Summary: unit.Summary, Evidence: "experimental: no capture", Terms: unit.Terms, Rung: unit.Rung},
	Args:    []bowmark.Arg{{Name: "flight"}},
	Bare:    "flights",
	Example: flight.ExampleOutbound,
	Run: func(ctx context.Context, call *bowmark.Call, row flight.Itinerary) (*Result, error) {
		q, err := fares.QueryOf(row, call.Now())
		if err != nil {
			return nil, err
		}
		outbound, err := fares.Outbound(row, q)
		if err != nil {
			return nil, err
		}
		return run(ctx, call, q, func(a *answer, _ *bowmark.Call, q Request) fares.List { return a.wholeTrips(q, outbound) })
	},
})

// maxPairs is low because each search takes the site some seconds.
const maxPairs = 4

// run searches for q, and has rows read each answer.
func run(ctx context.Context, call *bowmark.Call, q Request, rows func(*answer, *bowmark.Call, Request) fares.List) (*Result, error) {
	if err := cmp.Or(fares.NeedEconomy(q), fares.NeedOneRoute(q)); err != nil {
		return nil, err
	}
	ask := func(ctx context.Context, from, to string) (fares.List, error) {
		pair := q
		pair.From, pair.To = from, to
		a, err := poll(ctx, call, pair)
		if err != nil {
			return fares.List{}, err
		}
		return rows(a, call, pair), nil
	}
	list, err := fares.EachPair(ctx, call, strings.Split(q.From, ","), strings.Split(q.To, ","), maxPairs, ask)
	if err != nil {
		return nil, err
	}
	if len(list.Rows) > 0 {
		fares.WarnMultiplied(call, q)
	}
	return fares.Result(call, q, list)
}

// poll returns the complete answer, or else the last that had flights, with a warning.
func poll(ctx context.Context, call *bowmark.Call, q Request) (best *answer, err error) {
	err = call.Visit().Poll(ctx, pollEvery, pollLimit, func(ctx context.Context) (bool, error) {
		res, err := call.Do(ctx, request(q))
		if err != nil {
			return false, err
		}
		a, err := parse(res)
		if err != nil {
			return false, err
		}
		if !a.Incomplete || len(a.Itineraries.Outbound) > 0 {
			best = a
		}
		return !a.Incomplete, nil
	})
	if err != nil {
		if best == nil || errors.Is(err, context.Canceled) {
			return nil, err
		}
		call.Warn(bowmark.CodeIncomplete, "the search had not finished (%s), so cheaper fares may be missing", bowmark.CodeOf(err))
	}
	return best, nil
}

// request asks for one adult, since nothing shows whether the site's price for
// a party is each traveller's or the total.
func request(q Request) reach.Request {
	return reach.Request{
		URL: fmt.Sprintf("%s/api/search.php?from=%s&to=%s&depart=%s&return=%s&format=v3&counts%%5Badults%%5D=1&counts%%5Bchildren%%5D=0",
			site, q.From, q.To, q.Depart, q.Return),
		Header: http.Header{"Accept": {"application/json"}, "Referer": {site + "/"}},
	}
}

func pageURL(q Request) string {
	return strings.TrimSuffix(fmt.Sprintf("%s/flights/%s/%s/%s/%s", site, q.From, q.To, q.Depart, q.Return), "/")
}
