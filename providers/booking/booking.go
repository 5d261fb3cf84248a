// Package booking searches hotels on Booking.com.
package booking

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is the query.
	Request = hotel.Query
	// Result holds the site's first page: the 25 cheapest properties.
	Result = hotel.Result
)

// Provider is Booking.com. Use providers.Booking.
type Provider struct{}

// Search returns the cheapest properties, without adverts. The site shows
// prices without some taxes and charges, which are in each row's TaxesOnTop.
// It tries plain HTTP, and a browser if that is challenged, as it usually is.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var pace = reach.Pace{Every: 2 * time.Second, Burst: 4, Concurrent: 2}

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.booking.search",
	Summary:  "Search hotels and apartments on Booking.com, with the whole stay's price and the taxes on top.",
	Keywords: []string{"accommodation", "hostel", "guest house"},
	Unit: bowmark.Unit{
		Title:    "Booking.com",
		Summary:  "A seller of stays in hotels, apartments and hostels.",
		Evidence: "captures of 2025-04 (a page without prices) and 2026-03 (priced rows); the place lookup is experimental: no capture",
		Terms:    "Its terms forbid automated access without its written permission.",
		Rung:     reach.RungBrowser,
		Pace:     pace,
		Hosted:   true,
	},
	Bare:    "hotels",
	Example: hotel.Example,
	Check:   (*Request).Check,
	Run:     run,
})

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	params := url.Values{
		"ss": {q.Location}, "checkin": {string(q.CheckIn)}, "checkout": {string(q.CheckOut)},
		"group_adults": {strconv.Itoa(q.Adults)}, "no_rooms": {strconv.Itoa(q.Rooms)},
		"group_children":    {strconv.Itoa(q.Guests() - q.Adults)},
		"selected_currency": {q.Currency}, "order": {"price"}, "lang": {"en-us"},
	}
	for _, age := range q.ChildAges.Items() {
		params.Add("age", strconv.Itoa(age))
	}
	if id, kind, err := lookUp(ctx, call, q.Location); err == nil {
		params.Set("dest_id", id)
		params.Set("dest_type", kind)
	} else {
		call.Warn(bowmark.CodeCaveat, "its place lookup failed (%s), so it may have searched another place than %q; check each row's city",
			fault.CodeOf(err), q.Location)
	}
	rows, err := fetch(ctx, call, "https://www.booking.com/searchresults.html?"+params.Encode())
	if err != nil {
		return nil, err
	}
	return q.Finish(call, parse(rows, q))
}

// lookUpTime keeps a stalled lookup from using the time of the search itself.
const lookUpTime = 8 * time.Second

// lookUp returns the site's own id for a place. A name alone is often misread.
func lookUp(ctx context.Context, call *bowmark.Call, place string) (id, kind string, err error) {
	body, err := json.Marshal(map[string]any{"query": place, "aid": 800210, "language": "en-us", "size": 5})
	if err != nil {
		return "", "", err
	}
	ctx, cancel := context.WithTimeout(ctx, lookUpTime)
	defer cancel()
	res, err := call.Do(ctx, reach.Request{
		URL: "https://accommodations.booking.com/autocomplete.json", Body: body, MaxRung: reach.RungTLS,
		Header: http.Header{"Content-Type": {"application/json"}, "Origin": {"https://www.booking.com"}},
	})
	if err != nil {
		return "", "", err
	}
	results := gjson.GetBytes(res.Body, "results")
	id, kind = results.Get("0.dest_id").String(), results.Get("0.dest_type").Str
	switch {
	case results.IsArray() && len(results.Array()) == 0:
		err = fault.New(fault.NotFound, "the site knows no such place")
	case id == "" || kind == "":
		err = fault.Changed("the lookup names no destination")
	}
	return id, kind, err
}

// patience is how many looks a rendered page gets to come by its rows, once it
// is past any challenge: some fifteen seconds.
const patience = 32

// fetch returns the rows of a results page: from its store or, in a browser,
// from the page's own GraphQL call if that comes first.
func fetch(ctx context.Context, call *bowmark.Call, page string) (rows gjson.Result, err error) {
	looks := 0
	overHTTP := func(ctx context.Context) error {
		res, err := call.Do(ctx, reach.Request{URL: page, Judge: judge})
		if err == nil {
			rows = findRows(res.Body)
		}
		return err
	}
	_, err = call.Visit().Either(ctx, overHTTP, reach.Page{
		URL: page, Pace: pace,
		Capture: func(url string) bool { return strings.Contains(url, "/dml/graphql") },
		OnAnswer: func(res *reach.Response) (bool, error) {
			rows = findRows(res.Body)
			return rows.IsArray(), nil
		},
		Ready: func(dom *reach.Response) bool {
			rows, looks = findRows(dom.Body), looks+1
			return rows.IsArray() || looks >= patience
		},
	})
	if rows.IsArray() {
		return rows, nil
	}
	return rows, cmp.Or[error](err, fault.Changed("the page is not one of search results"))
}

// judge knows the challenge by its status, whatever its markup has become.
func judge(res *reach.Response) error {
	if res.Status == http.StatusAccepted && !findRows(res.Body).IsArray() {
		return &reach.Wall{Vendor: "awswaf", Kind: reach.Challenge}
	}
	return nil
}
