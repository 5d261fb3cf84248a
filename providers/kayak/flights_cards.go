package kayak

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/internal/fares"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

var (
	cardTime    = regexp.MustCompile(`(?i)(\d\d?):(\d\d)[\s\x{a0}\x{202f}]*([ap]m)?\s*([+-]\d\b)?`)
	cardHours   = regexp.MustCompile(`(\d+)\s*(?:h|:)\s*(\d*)`)
	cardNumber  = regexp.MustCompile(`\d+`)
	cardAirport = regexp.MustCompile(`^[A-Z]{3}`)
)

// readCards reads the rows of a finished results page. Cards name no flight
// numbers and no dates. home is the currency that a shared sign stands for.
func readCards(dom *reach.Response, q flight.Query, home string) (list fares.List, ok bool) {
	if !bytes.Contains(dom.Body, []byte("nrc6")) {
		return list, false
	}
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(dom.Body))
	if err != nil || doc.Find(`[role=progressbar]:not([aria-hidden=true]):not([aria-valuenow="100"])`).Length() > 0 {
		return list, false
	}
	for i, card := range doc.Find("div.nrc6:not(.nrc6-mod-sponsored-result)").EachIter() {
		row := flight.Itinerary{ID: card.AttrOr("data-resultid", "card-"+strconv.Itoa(i+1)), URL: dom.URL.String()}
		switch {
		case strings.HasSuffix(row.ID, "-sponsored") || fares.NamesGround(words(card.Find("li.hJSA-item"))):
		case readCard(card, &row, q, home):
			list.Rows = append(list.Rows, row)
		default:
			list.Unread++
		}
	}
	return list, len(list.Rows) > 0
}

func readCard(card *goquery.Selection, row *flight.Itinerary, q flight.Query, home string) bool {
	routes := q.Routes()
	items := card.Find("li.hJSA-item")
	if items.Length() == 0 || items.Length() > len(routes) {
		return false
	}
	for i, item := range items.EachIter() {
		leg, ok := cardLeg(item, routes[i].Date)
		if !ok {
			return false
		}
		row.Legs = append(row.Legs, leg)
	}
	names := card.Find(".J0g6-operator-text")
	if names.Length() == 0 {
		names = items.Find(".VY2U > .c_cgF")
	}
	for _, text := range names.EachIter() {
		for name := range strings.SplitSeq(text.Text(), ",") {
			name = strings.TrimSpace(name)
			if name != "" && !slices.Contains(row.Airlines, name) {
				row.Airlines = append(row.Airlines, name)
			}
		}
	}
	if q.LapInfants > 0 { // a card has only the price of a seat
		row.NotPriced = []string{"lapInfants"}
	}
	text := strings.ToLower(card.Text())
	row.SelfTransfer = strings.Contains(text, "self-transfer") || strings.Contains(text, "hacker fare")

	shown := card.Find(`[class$="-price-text"], [class*="-price-text "]`).First().Text()
	if each, currency := kit.Price(shown, home); each != nil {
		row.Price, row.Currency = new(each.Mul(q.Seats())), currency
	}
	return true
}

func cardLeg(item *goquery.Selection, date bowmark.Date) (leg flight.Leg, ok bool) {
	times := cardTime.FindAllStringSubmatch(item.Find(".vmXl-mod-variant-large").First().Text(), 2)
	stops := item.Find(".JWEO-stops-text")
	if len(times) < 2 || stops.Length() == 0 {
		return leg, false
	}
	leg.Depart, leg.Arrive = cardClock(times[0], date), cardClock(times[1], date)
	leg.Stops = number(cardNumber.FindString(stops.Text())) // "nonstop" has none
	duration := item.Find(".xdW8 .vmXl").First().Text()
	if m := cardHours.FindStringSubmatch(duration); m != nil {
		leg.DurationMinutes = new(60*number(m[1]) + number(m[2]))
	} else if minutes := number(cardNumber.FindString(duration)); minutes > 0 {
		leg.DurationMinutes = &minutes
	}
	airports := item.Find(`[class*="-airport-info"]`)
	leg.From = cardAirport.FindString(strings.TrimSpace(airports.First().Text()))
	leg.To = cardAirport.FindString(strings.TrimSpace(airports.Last().Text()))
	return leg, true
}

// cardClock turns a match of cardTime into a time on or after date.
func cardClock(m []string, date bowmark.Date) flight.LocalTime {
	hour := number(m[1])
	switch strings.ToLower(m[3]) {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}
	at := date.AddDays(number(m[4])).Time().Add(time.Duration(60*hour+number(m[2])) * time.Minute)
	t, _ := flight.ParseLocalTime(at.Format(time.RFC3339)) // it is in that form
	return t
}

// words returns the text of s, with a space after that of each innermost element.
func words(s *goquery.Selection) string {
	return strings.Join(s.Find(":not(:has(*))").Map(func(_ int, e *goquery.Selection) string { return e.Text() }), " ")
}

// number returns 0 for what is not one.
func number(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}
