package main

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// searchInns is the provider. It takes the hotels capability's own query and
// result, so that it can join the fan-out as it is.
var searchInns = bowmark.Define(bowmark.Def[hotel.Query, hotel.Result]{
	Path:    "providers.inns.findRooms",
	Summary: "Search the inns of a small chain.",
	Unit: bowmark.Unit{
		Title: "Example Inns", Evidence: "a made-up site",
		Rung: reach.RungHTTP, Pace: reach.Pace{Every: time.Second, Burst: 2},
	},
	Example: hotel.Example,
	Check:   (*hotel.Query).Check,
	Run:     askInns,
})

func askInns(ctx context.Context, call *bowmark.Call, q hotel.Query) (*hotel.Result, error) {
	params := url.Values{
		"city": {q.Location}, "from": {string(q.CheckIn)}, "to": {string(q.CheckOut)},
		"adults": {strconv.Itoa(q.Adults)}, "rooms": {strconv.Itoa(q.Rooms)},
	}
	var answer struct {
		Inns []struct {
			ID, Name, Currency string
			Total              *bowmark.Amount
		}
	}
	// GetJSON paces, retries, and makes an error of a wall or a bad status.
	req := reach.Request{URL: "https://" + innsHost + "/api/rooms?" + params.Encode()}
	if err := kit.GetJSON(ctx, call, req, &answer); err != nil {
		return nil, err
	}
	// An empty list is the site saying "none". No list is some other answer.
	if answer.Inns == nil {
		return nil, fault.Changed("the answer has no list of inns")
	}
	var list kit.List[hotel.Listing]
	for _, inn := range answer.Inns {
		list.Add(hotel.Listing{
			Details: hotel.Details{ID: inn.ID, Name: inn.Name, Seller: "Example Inns"},
			Price:   inn.Total, NightPrice: q.PerNight(inn.Total), Currency: inn.Currency,
		}, inn.ID != "" && inn.Name != "")
	}
	return q.Finish(call, list)
}
