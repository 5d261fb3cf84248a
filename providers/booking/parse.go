package booking

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hotel"
)

// findRows returns the results of a GraphQL answer or of a page's Apollo store.
// They are an array only if the body is that of a search.
func findRows(body []byte) (rows gjson.Result) {
	if gjson.ValidBytes(body) {
		return gjson.GetBytes(body, "data.searchQueries.search.results")
	}
	store := kit.Page(body).ScriptJSON("data-capla-store-data", "apollo")
	for key, node := range gjson.GetBytes(store, "ROOT_QUERY.searchQueries").ForEach {
		if results := node.Get("results"); strings.HasPrefix(key.Str, "search(") && results.IsArray() {
			rows = results
			if rows.Get("0").Exists() {
				break
			}
		}
	}
	return rows
}

func parse(rows gjson.Result, q hotel.Query) (list kit.List[hotel.Listing]) {
	for _, r := range rows.Array() {
		if !r.Get("showAdLabel").Bool() {
			row := readRow(r, q)
			list.Add(row, row.ID != "" && row.Name != "")
		}
	}
	return list
}

var propertyTypes = map[int64]string{
	201: "apartment", 203: "hostel", 204: "hotel", 208: "bed and breakfast",
	213: "villa", 216: "guest house", 220: "holiday home", 222: "private room",
}

func readRow(r gjson.Result, q hotel.Query) hotel.Listing {
	b := r.Get("basicPropertyData")
	// The page and GraphQL name the reviews differently.
	score, reviews := b.Get("reviewScore.score"), b.Get("reviewScore.reviewCount")
	if !score.Exists() {
		score, reviews = b.Get("reviews.totalScore"), b.Get("reviews.reviewsCount")
	}
	row := hotel.Listing{Details: hotel.Details{
		ID: b.Get("id").String(), Name: strings.TrimSpace(r.Get("displayName.text").Str), Seller: "Booking.com",
		Stars: kit.Rating(b.Get("starRating.value").String(), 5),
		Score: kit.Rating(score.String(), 10), ReviewCount: kit.Count(reviews.Raw),
		PropertyType: propertyTypes[b.Get("accommodationTypeId").Int()],
		City:         kit.Optional(b.Get("location.city").Str), Neighborhood: kit.Optional(r.Get("location.displayLocation").Str),
	}}
	row.SetDistance(r.Get("location.mainDistance").Str)
	if country, name := b.Get("location.countryCode").Str, b.Get("pageName").Str; country != "" && name != "" {
		row.URL = "https://www.booking.com/hotel/" + url.PathEscape(country) + "/" + url.PathEscape(name) + ".html"
	}

	prices := r.Get("priceDisplayInfoIrene")
	stay := prices.Get("displayPrice.amountPerStay")
	row.Currency = stay.Get("currency").Str
	row.Price = kit.Amount(stay.Get("amountUnformatted").String(), row.Currency)
	row.NightPrice = q.PerNight(row.Price)
	taxes := prices.Get("excludedCharges.excludeChargesAggregated.amountPerStay")
	if row.Price != nil && cmp.Or(taxes.Get("currency").Str, row.Currency) == row.Currency {
		row.TaxesOnTop = kit.Amount(taxes.Get("amountUnformatted").String(), row.Currency)
	}
	return row
}
