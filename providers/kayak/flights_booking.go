package kayak

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// BookingResult lists the ways to buy one itinerary.
type BookingResult struct {
	// Options are cheapest first. There is at least one.
	Options  []BookingOption   `json:"options"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// BookingOption is one seller's fare, with its terms. Bags are each traveller's.
type BookingOption struct {
	flight.BookingOption
	ProviderCode string  `json:"providerCode"`
	Cabin        *string `json:"cabin"`
	// CarryOn and CheckedBag are the site's words, such as "Not Included (+$40)".
	CarryOn            *string         `json:"carryOn"`
	CheckedBag         *string         `json:"checkedBag"`
	CarryOnIncluded    *bool           `json:"carryOnIncluded"`
	CheckedBagIncluded *bool           `json:"checkedBagIncluded"`
	PersonalItem       *bool           `json:"personalItem"`
	CheckedBagCount    *int            `json:"checkedBagCount"`
	CheckedBagFee      *bowmark.Amount `json:"checkedBagFee"`
	FreeCancellation   *bool           `json:"freeCancellation"`
	SeatsRemaining     *int            `json:"seatsRemaining"`
}

// GetBookingOptions searches again for a row of [Provider.Search], and returns
// its sellers. A row that is no longer offered is a not_found error.
func (p Provider) GetBookingOptions(ctx context.Context, row flight.Itinerary) (*BookingResult, error) {
	return bookingOptions[p.brand].Call(ctx, row)
}

var bookingOptions = forBrands(func(b brand) bowmark.Def[flight.Itinerary, BookingResult] {
	return bowmark.Def[flight.Itinerary, BookingResult]{
		Path:    "providers." + b.name + ".getBookingOptions",
		Summary: "List the sellers, fares, bag terms and booking links for a row of " + b.title + "'s flight search.",
		Unit:    b.unit(),
		Args:    []bowmark.Arg{{Name: "flight"}},
		Bare:    "options",
		Example: flight.ExampleRow,
		Run:     b.runBooking,
	}
})

func (b brand) runBooking(ctx context.Context, call *bowmark.Call, row flight.Itinerary) (*BookingResult, error) {
	q, err := fares.QueryOf(row, call.Now())
	if err != nil {
		return nil, err
	}
	req := RequestFor(q)
	req.Market = b.marketOf(row.URL)
	j := b.flightJob(req)
	j.cards = nil // they do not list the sellers
	found, err := j.run(ctx, call)
	if err != nil {
		return nil, err
	}
	i, err := fares.Find(found.Rows, row)
	if err != nil && found.poll.Status != "complete" {
		return nil, fault.New(fault.Timeout, "the search had not finished, and had not yet found the itinerary; allow more time or try again")
	} else if err != nil {
		return nil, err
	}

	res := new(BookingResult)
	r := found.results[i]
	for n := range r.BookingOptions {
		if !r.poll.excludes(r, n) {
			res.Options = append(res.Options, r.poll.option(r, n, q))
		}
	}
	if left := found.Rows[i].NotPriced; left != nil {
		call.Warn(bowmark.CodeNotApplied, "%s could not be priced; the prices may leave that out", strings.Join(left, ", "))
	}
	if err := fares.Rank(call, q, res.Options, func(o BookingOption) flight.BookingOption { return o.BookingOption }); err != nil {
		return nil, err
	}
	return res, nil
}

// marketOf returns the market that a row's link is on.
func (b brand) marketOf(link string) Market {
	if u, err := url.Parse(link); err == nil {
		if i := slices.IndexFunc(b.markets, func(m Market) bool { return b.origin(m) == originOf(u) }); i >= 0 {
			return b.markets[i]
		}
	}
	return US
}

func (p *flightPoll) option(r flightResult, index int, q flight.Query) BookingOption {
	f := &r.BookingOptions[index]
	checked := f.Fees.CheckedBagData
	o := BookingOption{
		BookingOption: flight.BookingOption{
			Provider: cmp.Or(p.Providers[f.ProviderCode].DisplayName, f.ProviderCode), FareType: r.fareType(index),
			Price: p.partyPrice(f), Currency: f.DisplayPrice.Currency,
		},
		ProviderCode: f.ProviderCode,
		CarryOn:      said(f.Fees.CarryOnDisplay), CheckedBag: said(f.Fees.CheckedBagDisplay),
		CarryOnIncluded: f.Fees.CarryOnBagData.included(), CheckedBagIncluded: checked.included(),
	}
	fares.Link(&o.BookingOption, p.link(f.BookingURL.URL), q)
	switch checked.Status {
	case "FEE":
		o.CheckedBagCount, o.CheckedBagFee = new(0), checked.DisplayPrice.Price
	case "INCLUDED":
		o.CheckedBagCount = new(max(checked.NumSelected, 1))
	}
	if f.Flags != nil {
		o.FreeCancellation = new(f.Flags.IsFreeCancellation)
	}
	var cabins []string
	for _, leg := range f.LegFarings {
		for _, s := range leg.SegmentFarings {
			if s.CabinDisplay != "" && !slices.Contains(cabins, s.CabinDisplay) {
				cabins = append(cabins, s.CabinDisplay)
			}
			if s.SeatsRemaining > 0 && (o.SeatsRemaining == nil || s.SeatsRemaining < *o.SeatsRemaining) {
				o.SeatsRemaining = new(s.SeatsRemaining)
			}
		}
	}
	o.Cabin = said(strings.Join(cabins, " + "))
	return o
}

// fareType returns the name of the bucket that holds an option.
func (r flightResult) fareType(index int) string {
	for _, rate := range r.RatesTableBookingOptions {
		for _, group := range rate.BookingOptionsGroups {
			for _, bucket := range r.BookingOptionsBuckets {
				if bucket.ID == rate.BucketID && slices.Contains(group.Indices, index) {
					return bucket.LocalizedDisplayName
				}
			}
		}
	}
	return ""
}

func (b bag) included() *bool {
	if b.Status != "INCLUDED" && b.Status != "FEE" {
		return nil
	}
	return new(b.Status == "INCLUDED")
}

// said returns the text of an HTML fragment, or nil if it says nothing.
func said(fragment string) *string {
	if text := kit.Line(fragment); text != "" && text != "Unknown" {
		return &text
	}
	return nil
}
