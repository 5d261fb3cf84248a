package main

import (
	"context"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/hotels"
	"github.com/bowmark/bowmark/providers/rows/hotel"
)

type stay struct {
	City     string       `json:"city"`
	CheckIn  bowmark.Date `json:"checkIn"`
	CheckOut bowmark.Date `json:"checkOut"`
}

type quote struct {
	Company string `json:"company"`
	// Cheapest is null if the sites that answered have no room.
	Cheapest *hotels.Hotel     `json:"cheapest"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// quoteStay is the backend's own function. Its context carries the caller's client, and so the caller's sources.
var quoteStay = bowmark.Define(bowmark.Def[stay, quote]{
	Path: "stays.quote", Summary: "Quote the cheapest room for a business trip.",
	Run: func(ctx context.Context, _ *bowmark.Call, req stay) (*quote, error) {
		res, err := hotels.Search(ctx, hotels.Request{Location: req.City, CheckIn: req.CheckIn, CheckOut: req.CheckOut})
		if err != nil {
			return nil, err
		}
		q := &quote{Company: bowmark.Bound(ctx).TenantID(), Warnings: res.Warnings}
		if len(res.Hotels) > 0 {
			q.Cheapest = &res.Hotels[0]
		}
		return q, nil
	},
})

// askGuestHouse is the source of the one company that has rooms of its own, free of charge but for cleaning.
func askGuestHouse(_ context.Context, q hotel.Query) (*hotel.Result, error) {
	res := new(hotel.Result)
	if strings.EqualFold(q.Location, "Lisbon") {
		cleaning, err := bowmark.ParseAmount("40")
		if err != nil {
			return nil, err
		}
		res.Hotels = append(res.Hotels, hotel.Listing{
			Details: hotel.Details{ID: "lisbon", Name: "Acme Guest House"},
			Price:   &cleaning, NightPrice: q.PerNight(&cleaning), Currency: "USD",
		})
	}
	return res, nil
}
