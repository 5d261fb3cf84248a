package kayak

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/checkout"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/providers/rows/values"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// HotelRequest is a hotel search. Location, CheckIn and CheckOut are required.
type HotelRequest struct {
	// Location is a city or an IATA code.
	Location string       `json:"location" doc:"city or IATA airport code"`
	CheckIn  bowmark.Date `json:"checkIn"`
	CheckOut bowmark.Date `json:"checkOut"`
	// Adults is the number in all rooms together, 2 by default, and Rooms is 1.
	Adults int `json:"adults,omitempty" doc:"in all rooms together, 2 by default"`
	Rooms  int `json:"rooms,omitempty" doc:"1 by default"`
	// Market chooses the country's site, and so the currency: [US] by default.
	Market Market `json:"market,omitempty" enum:"com,co.uk,de"`
	// ChildAges makes the search unsupported: how the site takes children is not known.
	ChildAges values.List[int] `json:"childAges,omitzero" hosted:"no" doc:"not supported"`
}

// Hotel is a property with its cheapest seller.
type Hotel struct {
	hotel.Details
	// Price is for one night, unlike that of every other site. TotalPrice is for
	// the stay.
	Price      *bowmark.Amount `json:"price" doc:"for ONE NIGHT"`
	TotalPrice *bowmark.Amount `json:"totalPrice" doc:"for the whole stay"`
	Currency   string          `json:"currency"`
	Checkout   *checkout.Link  `json:"checkout"`
}

// HotelResult holds the site's first page of properties.
type HotelResult struct {
	// Hotels are in the order of TotalPrice, with the unpriced last.
	Hotels []Hotel `json:"hotels"`
}

// SearchHotels returns the cheapest properties, without adverts. It needs a
// browser, and is experimental: no real answer has been seen.
func (p Provider) SearchHotels(ctx context.Context, req HotelRequest) (*HotelResult, error) {
	return hotelSearches[p.brand].Call(ctx, req)
}

// HotelRequestFor returns the request for q in the default market.
func HotelRequestFor(q hotel.Query) HotelRequest {
	return HotelRequest{Location: q.Location, CheckIn: q.CheckIn, CheckOut: q.CheckOut, Adults: q.Adults, Rooms: q.Rooms,
		ChildAges: q.ChildAges}
}

func (r HotelRequest) query() hotel.Query {
	return hotel.Query{Location: r.Location, CheckIn: r.CheckIn, CheckOut: r.CheckOut, Adults: r.Adults, Rooms: r.Rooms,
		Currency: currencies[r.Market]}
}

var hotelSearches = forBrands(func(b brand) bowmark.Def[HotelRequest, HotelResult] {
	return bowmark.Def[HotelRequest, HotelResult]{
		Path:     "providers." + b.name + ".searchHotels",
		Summary:  "Search hotels on " + b.title + ". Its price is for one night, and totalPrice for the stay.",
		Keywords: []string{"accommodation", "compare hotel prices"},
		Unit:     b.watchedUnit(),
		Bare:     "hotels",
		Example:  func(today bowmark.Date) HotelRequest { return HotelRequestFor(hotel.Example(today)) },
		Check: func(r *HotelRequest, now time.Time) error {
			q := r.query()
			err := cmp.Or(b.checkMarket(&r.Market), q.Check(now))
			r.Location, r.CheckIn, r.CheckOut, r.Adults, r.Rooms = q.Location, q.CheckIn, q.CheckOut, q.Adults, q.Rooms
			return err
		},
		Run: b.searchHotels,
	}
})

func (b brand) searchHotels(ctx context.Context, call *bowmark.Call, req HotelRequest) (*HotelResult, error) {
	if !req.ChildAges.IsZero() {
		return nil, fault.New(fault.Unsupported, "the site cannot be asked for children (childAges); ask another site")
	}
	q, origin := req.query(), b.origin(req.Market)
	place, err := lookUpPlace(ctx, call, origin, q.Location)
	if err != nil {
		place = slug(q.Location)
		call.Warn(bowmark.CodeCaveat, "its place lookup failed (%s), so it may have searched another place than %q", fault.CodeOf(err),
			q.Location)
	}
	page := fmt.Sprintf("%s/hotels/%s/%s/%s/%dadults", origin, place, q.CheckIn, q.CheckOut, q.Adults)
	if q.Rooms > 1 {
		page += fmt.Sprintf("/%drooms", q.Rooms)
	}
	list, err := job[kit.List[hotel.Listing]]{
		page: page + "?sort=price_a", pollPath: "/i/api/search/dynamic/hotels/poll",
		read: func(res *reach.Response) (snapshot[kit.List[hotel.Listing]], error) { return readHotels(res, q) },
	}.run(ctx, call)
	if err != nil {
		return nil, err
	}
	found, err := q.Finish(call, list)
	if err != nil {
		return nil, err
	}
	res, doubtful := &HotelResult{}, false
	for _, l := range found.Hotels {
		res.Hotels = append(res.Hotels, Hotel{l.Details, l.NightPrice, l.Price, l.Currency, q.Checkout(l)})
		doubtful = doubtful || (l.Price != nil && q.Nights() > 1 && l.Price.Compare(*l.NightPrice) <= 0)
	}
	if doubtful {
		call.Warn(bowmark.CodeCaveat,
			"a total is no more than its nightly price, so the two may not mean what they say; check the price on the site")
	}
	return res, nil
}

// lookUpTime keeps a stalled lookup from using the time of the search itself.
const lookUpTime = 8 * time.Second

// lookUpPlace returns a place as the page's address names it.
func lookUpPlace(ctx context.Context, call *bowmark.Call, origin, text string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, lookUpTime)
	defer cancel()
	res, err := call.Do(ctx, reach.Request{
		URL:     origin + "/mvm/smartyv2/search?f=j&s=50&where=" + url.QueryEscape(text) + "&lc_cc=US&lc=en&v=v2&cv=5",
		MaxRung: reach.RungTLS,
	})
	if err != nil {
		return "", err
	}
	places := gjson.ParseBytes(res.Body)
	if !places.IsArray() {
		return "", fault.Changed("the lookup's answer is not a list")
	}
	for _, p := range places.Array() {
		// A hotel that is named like the place is not the place.
		if kind := p.Get("loctype").Str; kind == "hotel" {
			continue
		}
		name := slug(cmp.Or(p.Get("displayname").Str, text))
		if id := p.Get("ctid").String(); id != "" {
			return name + "-c" + url.PathEscape(id), nil
		}
		if id := p.Get("placeID").String(); id != "" {
			return name + "-p" + url.PathEscape(id), nil
		}
	}
	return "", fault.New(fault.NotFound, "the site knows no such place")
}

// slug writes "Las Vegas, United States" as "Las-Vegas,United-States".
func slug(name string) string {
	parts := strings.Split(name, ",")
	for i, part := range parts {
		words := strings.FieldsFunc(part, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
		parts[i] = url.PathEscape(strings.Join(words, "-"))
	}
	return strings.Join(parts, ",")
}

func readHotels(res *reach.Response, q hotel.Query) (snapshot[kit.List[hotel.Listing]], error) {
	return readWatched(res, []string{"results"}, func(list *kit.List[hotel.Listing], _, r gjson.Result) {
		if r.Get("resultType").Str == "core" && !strings.HasSuffix(r.Get("resultId").Str, "-sponsored") {
			row := readHotel(res.URL, r, q)
			list.Add(row, row.ID != "" && row.Name != "")
		}
	})
}

func readHotel(base *url.URL, r gjson.Result, q hotel.Query) hotel.Listing {
	sellers := r.Get("providers").Array()
	row := hotel.Listing{Details: hotel.Details{
		ID: cmp.Or(r.Get("hid").String(), r.Get("resultId").String()), Name: strings.TrimSpace(r.Get("localizedHotelName").Str),
		Stars: kit.Rating(r.Get("stars").String(), 5), Score: kit.Rating(r.Get("rating.score").String(), 10),
		ReviewCount: kit.Count(r.Get("rating.reviewCount").Raw), URL: absolute(base, r.Get("detailsUrl")),
		Neighborhood: kit.Optional(r.Get("geolocation.localizedNeighborhoodName").Str),
	}}
	if len(sellers) > 0 {
		row.SellerCount = new(len(sellers))
	}
	for _, s := range sellers {
		night, stay := readMoney(s.Get("price")), readMoney(s.Get("totalPrice"))
		if stay.Price == nil && night.Price != nil {
			stay.Price = new(night.Price.Mul(q.Nights() * q.Rooms))
		}
		if stay.below(money{Price: row.Price}) {
			row.Price, row.NightPrice = stay.Price, cmp.Or(night.Price, q.PerNight(stay.Price))
			row.Currency = cmp.Or(stay.Currency, night.Currency)
			row.Seller = cmp.Or(s.Get("localizedProviderName").Str, s.Get("providerCode").Str)
		}
	}
	return row
}
