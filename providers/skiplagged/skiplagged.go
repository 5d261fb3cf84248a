// Package skiplagged searches flights on Skiplagged, leaving out the hidden-city
// fares that it is known for.
package skiplagged

import (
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
	// Request is the query. Skiplagged has only economy fares, in USD.
	Request = flight.Query
	// Result holds the itineraries. Those of a round trip have only the outbound
	// leg, and the price with the cheapest return.
	Result = flight.Result
)

// Provider is Skiplagged. Use providers.Skiplagged.
type Provider struct{}

// Search returns the itineraries that end at the destination.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

const (
	site      = "https://skiplagged.com"
	pollEvery = 3 * time.Second
	pollLimit = 6
)

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:    "providers.skiplagged.search",
	Summary: "Search economy flights on Skiplagged, without its hidden-city fares.",
	Unit: bowmark.Unit{
		Title:    "Skiplagged",
		Summary:  "A flight search site, independent of Kayak and Google.",
		Evidence: "a capture of 2022-07 (one way); round trips are experimental: no capture",
		Terms:    "Its terms forbid robots.",
		Rung:     reach.RungHTTP,
		Hosted:   true,
	},
	Bare:    "flights",
	Example: flight.Example,
	Check:   (*Request).Check,
	Run:     run,
})

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	if err := fares.NeedEconomy(q); err != nil {
		return nil, err
	}
	var list fares.List
	err := call.Visit().Poll(ctx, pollEvery, pollLimit, func(ctx context.Context) (bool, error) {
		res, err := call.Do(ctx, request(q))
		if err != nil {
			return false, err
		}
		got, complete, err := parse(res, q)
		if err == nil && (complete || len(got.Rows) > 0) {
			list = got
		}
		return complete, err
	})
	if err != nil {
		if len(list.Rows) == 0 || errors.Is(err, context.Canceled) {
			return nil, err
		}
		call.Warn(bowmark.CodeIncomplete, "the search had not finished (%s), so cheaper fares may be missing", bowmark.CodeOf(err))
	}
	if len(list.Rows) > 0 {
		fares.WarnMultiplied(call, q)
		if _, limited := q.Stops.Max(); limited && q.Return != "" {
			call.Warn(bowmark.CodeNotApplied, "it does not name the return flight in a price, which may have more stops than were asked for")
		}
	}
	return fares.Result(call, q, list)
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
