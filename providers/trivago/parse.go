package trivago

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/reach/fault"
)

// parse reads a tool's result. otherDates is set if it is for another stay.
func parse(result gjson.Result, q hotel.Query) (list kit.List[hotel.Listing], otherDates string, err error) {
	rows, ok := findRows(result)
	if !ok {
		return list, "", fault.Changed("the answer has no list of accommodations")
	}
	for _, r := range rows.Array() {
		row := readRow(r, q)
		list.Add(row, row.ID != "" && row.Name != "")
		in, out := bowmark.Date(r.Get("arrival").Str), bowmark.Date(r.Get("departure").Str)
		if !in.Time().IsZero() && !out.Time().IsZero() && (in != q.CheckIn || out != q.CheckOut) {
			otherDates = "from " + string(in) + " to " + string(out)
		}
	}
	return list, otherDates, list.Err()
}

var objectStart = regexp.MustCompile(`\{\s*"(?:accommodations|output|system_message)"`)

// findRows takes the rows, and nothing else, from any of the places they have
// been seen in. The prose around them is addressed to a language model.
func findRows(result gjson.Result) (gjson.Result, bool) {
	if rows, ok := rowsIn(result.Get("structuredContent")); ok {
		return rows, true
	}
	for _, block := range result.Get("content.#.text").Array() {
		for _, at := range objectStart.FindAllStringIndex(block.Str, 8) {
			var whole json.RawMessage
			if json.NewDecoder(strings.NewReader(block.Str[at[0]:])).Decode(&whole) != nil {
				continue
			}
			if rows, ok := rowsIn(gjson.ParseBytes(whole)); ok {
				return rows, true
			}
		}
	}
	return gjson.Result{}, false
}

func rowsIn(v gjson.Result) (gjson.Result, bool) {
	rows := v.Get("accommodations")
	if output := v.Get("output").String(); !rows.IsArray() && gjson.Valid(output) {
		rows = gjson.Parse(output)
	}
	return rows, rows.IsArray()
}

func readRow(r gjson.Result, q hotel.Query) hotel.Listing {
	city, _, _ := strings.Cut(r.Get("country_city").Str, ",")
	row := hotel.Listing{Details: hotel.Details{
		ID: r.Get("accommodation_id").String(), Name: strings.TrimSpace(r.Get("accommodation_name").Str),
		URL: r.Get("accommodation_url").Str, Seller: r.Get("advertisers").Str, City: kit.Optional(city),
		Stars: kit.Rating(r.Get("hotel_rating").String(), 5), Score: kit.Rating(r.Get("review_rating").String(), 10),
		ReviewCount: kit.Count(r.Get("review_count").String()),
	}}
	row.SetDistance(r.Get("distance").Str)

	stated := strings.ToUpper(r.Get("currency").Str)
	stay, staySign := amount(r.Get("price_per_stay"), cmp.Or(stated, q.Currency))
	night, nightSign := amount(r.Get("price_per_night"), cmp.Or(stated, q.Currency))
	if stay == nil && night != nil && q.Rooms == 1 {
		stay = new(night.Mul(q.Nights()))
	}
	// Nothing shows whether the site's night is for one room or for them all.
	if night == nil || q.Rooms > 1 {
		night = q.PerNight(stay)
	}
	row.Price, row.NightPrice, row.Currency = stay, night, cmp.Or(stated, staySign, nightSign)
	return row
}

// amount reads a price as any market displays it: "$1,204", "1.204 €".
func amount(v gjson.Result, currency string) (*bowmark.Amount, string) {
	if v.Type == gjson.Number {
		return kit.Amount(v.String(), currency), currency
	}
	return kit.Price(v.Str, currency)
}
