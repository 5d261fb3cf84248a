package googlehotels

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/hotel"
	"github.com/bowmark/bowmark/reach/fault"
)

// The page lists blocks of several kinds, each under the number of its kind.
const (
	hotelBlock = "1.397419284.0"
	countBlock = "1.416343588.0"
)

// parse reads a results page. query is the search's own, for the rows' links.
func parse(page kit.Page, q Request, query string) (list kit.List[hotel.Listing], err error) {
	_, script, _ := bytes.Cut(page, []byte("AF_initDataCallback({key: 'ds:0'"))
	script, _, _ = bytes.Cut(script, []byte("</script>"))
	data := gjson.ParseBytes(kit.Page(script).JSONAfter("data:"))
	blocks, echo := data.Get("0.0.0.1"), data.Get("1.0")
	if !blocks.IsArray() || !echo.IsArray() {
		return list, fault.Changed("the page has no list of hotels")
	}
	if err := checkEcho(echo, q); err != nil {
		return list, err
	}
	saysNone := false
	for _, block := range blocks.Array() {
		saysNone = saysNone || block.Get(countBlock).Raw == "0"
		if h := block.Get(hotelBlock); h.Exists() {
			row := readRow(h, q, query)
			list.Add(row, row.ID != "" && row.Name != "")
		}
	}
	if len(list.Rows)+list.Unread == 0 && !saysNone {
		return list, fault.Changed("the page lists no hotels, and does not say that there are none")
	}
	return list, nil
}

// checkEcho compares the search that the page says it ran with q. Google puts
// its own stay in place of one that it does not like.
func checkEcho(echo gjson.Result, q Request) error {
	date := func(v gjson.Result) bowmark.Date {
		return bowmark.Date(fmt.Sprintf("%04d-%02d-%02d", v.Get("0").Int(), v.Get("1").Int(), v.Get("2").Int()))
	}
	stay, guests := echo.Get("2.1.1"), echo.Get("1.0")
	in, out, count := date(stay.Get("0")), date(stay.Get("1")), len(guests.Array())
	switch {
	case !stay.IsArray() || !guests.IsArray():
		return fault.Changed("the page does not say which stay it priced")
	case in != q.CheckIn || out != q.CheckOut || count != q.Guests():
		return fault.New(fault.Unsupported, "the site priced %d guests from %s to %s instead; try nearer dates or a smaller party", count, in,
			out)
	}
	return nil
}

func readRow(h gjson.Result, q Request, query string) hotel.Listing {
	text := func(path string) string { return strings.Clone(strings.TrimSpace(h.Get(path).Str)) }
	row := hotel.Listing{Details: hotel.Details{
		ID: text("20"), Name: text("1"), Stars: kit.Rating(h.Get("3.1").Raw, 5), ReviewCount: kit.Count(h.Get("7.0.1").Raw),
	}}
	row.URL = site + "/hotels/entity/" + url.PathEscape(row.ID) + query
	if score := kit.Rating(h.Get("7.0.0").Raw, 5); score != nil {
		row.Score = new(2 * *score)
	}
	if strings.HasSuffix(text("3.0"), "hotel") {
		row.PropertyType = "hotel"
	}

	// The stay's parts are the rate, the taxes, the fees and their sum. Whether the
	// night's price has taxes in it depends on the visitor's country.
	row.Currency = text("6.2.15")
	row.Price = kit.Amount(h.Get("6.2.44.3").Raw, row.Currency)
	if row.Price != nil {
		row.TaxesOnTop = new(bowmark.Amount)
	} else if night := kit.Amount(h.Get("6.2.1.2").Raw, row.Currency); night != nil {
		row.Price = new(night.Mul(q.Nights()))
	}
	row.NightPrice = q.PerNight(row.Price)
	return row
}
