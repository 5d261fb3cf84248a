// Package googlehotels searches Google Hotels, from the data that its pages embed.
package googlehotels

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is the query. Google prices one room.
	Request = hotel.Query
	// Result holds the 20 or so properties of the site's first page.
	Result = hotel.Result
)

// Provider is Google Hotels. Use providers.GoogleHotels.
type Provider struct{}

// Search returns Google's pick of properties, cheapest first, at prices that
// include taxes and fees. Its ratings, out of 5, are doubled.
func (Provider) Search(ctx context.Context, req Request) (*Result, error) {
	return search.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{search} }

var search = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.google_hotels.search",
	Summary:  "Search hotels on Google Hotels, with the whole stay's price after taxes.",
	Keywords: []string{"accommodation", "compare hotel prices"},
	Unit: bowmark.Unit{
		Title:    "Google Hotels",
		Summary:  "Google's hotel search.",
		Evidence: "a capture of 2026-01; a search without results is experimental: no capture",
		Rung:     reach.RungHTTP,
	},
	Bare:    "hotels",
	Example: hotel.Example,
	Check:   (*Request).Check,
	Run:     run,
})

const site = "https://www.google.com/travel"

// consent is a public cookie that spares visitors in Europe the cookie question.
const consent = "SOCS=CAESHAgBEhJnd3NfMjAyMzA4MTAtMF9SQzIaAmRlIAEaBgiAo_CmBg"

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	if q.Rooms > 1 {
		return nil, fault.New(fault.Unsupported, "the site prices only one room; ask another site for %d", q.Rooms)
	}
	query := "?" + url.Values{"q": {q.Location}, "ts": {base64.RawURLEncoding.EncodeToString(ts(q))}, "hl": {"en"}, "gl": {"US"}}.Encode()
	res, err := call.Do(ctx, reach.Request{URL: site + "/search" + query, Header: http.Header{"Cookie": {consent}}, Judge: judge})
	if err != nil {
		return nil, err
	}
	list, err := parse(kit.Page(res.Body), q, query)
	if err != nil {
		return nil, err
	}
	return q.Finish(call, list)
}

func judge(res *reach.Response) error {
	if strings.HasPrefix(res.URL.Path, "/sorry/") || strings.HasPrefix(res.URL.Host, "consent.") {
		return &reach.Wall{Vendor: "google", Kind: reach.Denial}
	}
	return nil
}

// ts encodes q as the protobuf message of that parameter. The fields without a
// name here have the values of a real search.
func ts(q Request) []byte {
	const adult, child = 3, 2
	var guests [][]byte
	for range q.Adults {
		guests = append(guests, nested(1, number(1, adult)))
	}
	for _, age := range q.ChildAges.Items() {
		guests = append(guests, nested(1, number(1, child), number(2, age)))
	}
	date := func(field protowire.Number, d bowmark.Date) []byte {
		year, month, day := d.Time().Date()
		return nested(field, number(1, year), number(2, int(month)), number(3, day))
	}
	stay := nested(2, date(1, q.CheckIn), date(2, q.CheckOut), number(3, q.Nights()))
	return slices.Concat(
		number(1, 1),
		nested(2, append(guests, number(2, 1))...),
		nested(3, nested(1, nested(3)), nested(2, stay, nested(6, number(1, 1)))),
		nested(5, nested(1, nested(7, []byte(q.Currency))), nested(3)),
	)
}

func number(field protowire.Number, n int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), uint64(n))
}

func nested(field protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
}
