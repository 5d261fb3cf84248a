package kayak

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/rental"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/car"
	"github.com/bowmark/bowmark/reach"
)

// CarRequest is a search for a hire car. Pickup and the two dates are required.
type CarRequest struct {
	// Pickup is an airport's IATA code.
	Pickup string `json:"pickup" doc:"IATA airport code"`
	// Dropoff is Pickup by default; any other is refused as unsupported.
	Dropoff     string       `json:"dropoff,omitempty" doc:"the same as pickup by default; another is refused"`
	PickupDate  bowmark.Date `json:"pickupDate"`
	DropoffDate bowmark.Date `json:"dropoffDate"`
	// PickupHour, DropoffHour and DriverAge are not applied, with a warning.
	PickupHour  *int `json:"pickupHour,omitempty" doc:"0 to 23; not applied, with a warning"`
	DropoffHour *int `json:"dropoffHour,omitempty" doc:"0 to 23; not applied, with a warning"`
	DriverAge   int  `json:"driverAge,omitempty" doc:"not applied, with a warning"`
	// Market chooses the country's site, and so the currency: [US] by default.
	Market Market `json:"market,omitempty" enum:"com,co.uk,de"`
}

// CarResult holds the site's first page of cars.
type CarResult = car.Result

// SearchCars returns the cheapest cars, without adverts. It needs a browser, and
// is experimental: no real answer has been seen.
func (p Provider) SearchCars(ctx context.Context, req CarRequest) (*CarResult, error) {
	return carSearches[p.brand].Call(ctx, req)
}

// CarRequestFor returns the request for q in the default market.
func CarRequestFor(q car.Query) CarRequest {
	return CarRequest{
		Pickup: q.Pickup, Dropoff: q.Dropoff, PickupDate: q.PickupDate, DropoffDate: q.DropoffDate,
		PickupHour: q.PickupHour, DropoffHour: q.DropoffHour, DriverAge: q.DriverAge,
	}
}

func (r CarRequest) query() car.Query {
	return car.Query{
		Pickup: r.Pickup, Dropoff: r.Dropoff, PickupDate: r.PickupDate, DropoffDate: r.DropoffDate,
		PickupHour: r.PickupHour, DropoffHour: r.DropoffHour, DriverAge: r.DriverAge,
	}
}

var carSearches = forBrands(func(b brand) bowmark.Def[CarRequest, CarResult] {
	return bowmark.Def[CarRequest, CarResult]{
		Path:     "providers." + b.name + ".searchCars",
		Summary:  "Search rental cars at an airport on " + b.title + ".",
		Keywords: []string{"car hire", "rent a car"},
		Unit:     b.watchedUnit(),
		Bare:     "cars",
		Example:  func(today bowmark.Date) CarRequest { return CarRequestFor(car.Example(today)) },
		Check: func(r *CarRequest, now time.Time) error {
			q := r.query()
			err := cmp.Or(b.checkMarket(&r.Market), q.Check(now))
			r.Pickup, r.Dropoff, r.PickupDate, r.DropoffDate = q.Pickup, q.Dropoff, q.PickupDate, q.DropoffDate
			return err
		},
		Run: b.searchCars,
	}
})

func (b brand) searchCars(ctx context.Context, call *bowmark.Call, req CarRequest) (*CarResult, error) {
	q := req.query()
	if err := q.NeedSamePlace(); err != nil {
		return nil, err
	}
	list, err := job[kit.List[car.Offer]]{
		page:     fmt.Sprintf("%s/cars/%s/%s/%s?sort=price_a", b.origin(req.Market), q.Pickup, q.PickupDate, q.DropoffDate),
		pollPath: "/i/api/search/v1/cars/poll", read: readCars,
	}.run(ctx, call)
	if err != nil {
		return nil, err
	}
	if q.PickupHour != nil || q.DropoffHour != nil {
		call.Warn(bowmark.CodeNotApplied,
			"pickupHour and dropoffHour are not applied: prices are for the site's default hours, and other hours can add a day")
	}
	if q.DriverAge != 0 {
		call.Warn(bowmark.CodeNotApplied, "driverAge is not applied: prices leave out any fee for a young or an old driver")
	}
	if err := list.Finish(call); err != nil {
		return nil, err
	}
	rental.WarnOfPrices(call, currencies[req.Market], list.Rows, func(o car.Offer) (*bowmark.Amount, string) { return o.Price, o.Currency })
	return q.Result(list.Rows, currencies[req.Market]), nil
}

func readCars(res *reach.Response) (snapshot[kit.List[car.Offer]], error) {
	var names *carNames
	return readWatched(res, []string{"combinedResults", "results"}, func(list *kit.List[car.Offer], poll, r gjson.Result) {
		id := r.Get("resultId").String()
		if r.Get("carType").String() == "" || readMoney(r.Get("price")).Price == nil || strings.HasSuffix(id, "-sponsored") {
			return // an advert or a prompt
		}
		if names == nil {
			names = &carNames{poll.Get("agencyMap").Map(), poll.Get("providerMap").Map(), poll.Get("carLocationMap").Map()}
		}
		list.Add(names.offer(res.URL, r), id != "")
	})
}

// carNames are the tables that a poll's rows refer to by code.
type carNames struct{ agencies, sellers, places map[string]gjson.Result }

// The site writes 0 for a count that it lacks, and 24 for "2/4".
const mostSeats, mostDoors = 20, 6

func (n *carNames) offer(base *url.URL, r gjson.Result) car.Offer {
	seller, lowest := r.Get("providers.0"), money{}
	for _, s := range r.Get("providers").Array() {
		if total := readMoney(s.Get("totalPrice")); total.below(lowest) {
			seller, lowest = s, total
		}
	}
	// The seller's own total cannot be a day's price, whatever the row shows.
	shown, vehicle := readMoney(r.Get("price")), seller.Get("vehicleDetail")
	agency, code := r.Get("agencyCode").String(), cmp.Or(seller.Get("code").String(), seller.Get("providerCode").String())
	o := car.Offer{
		ID: r.Get("resultId").String(), URL: absolute(base, seller.Get("bookingUrl")),
		Price: cmp.Or(lowest.Price, shown.Price), DayPrice: readMoney(seller.Get("dayPrice")).Price,
		Currency: cmp.Or(lowest.Currency, shown.Currency),
		Agency:   cmp.Or(n.agencies[agency].Get("name").Str, agency), Seller: cmp.Or(n.sellers[code].Get("displayName").Str, code),
		CarName: vehicle.Get("brand").Str, CarClass: cmp.Or(vehicle.Get("localizedCarClassName").Str, r.Get("carType").Str),
		Passengers: within(vehicle.Get("adultCount"), mostSeats),
		Doors:      within(vehicle.Get("doorCount"), mostDoors),
		Bags:       kit.Count(vehicle.Get("bagCount").Raw),
	}
	if automatic := vehicle.Get("isAutomatic"); automatic.IsBool() {
		o.Transmission = new(map[bool]string{true: "automatic", false: "manual"}[automatic.Bool()])
	}
	if airport := n.places[seller.Get("pickupLocationId").String()].Get("isAirport"); airport.IsBool() {
		o.AtAirport = new(airport.Bool())
	}
	return o
}

// within returns a JSON number if it is from 1 to most. The site writes zero for a count that it lacks.
func within(v gjson.Result, most int) *int {
	if n := int(v.Int()); n > 0 && n <= most {
		return &n
	}
	return nil
}
