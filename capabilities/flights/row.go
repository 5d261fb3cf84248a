package flights

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/currency"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/providers/rows/values"
)

// Flight is one itinerary, as the site with the lowest price has it.
type Flight struct {
	// ID is Site's own.
	ID string `json:"id"`
	// Price is for the whole party and the whole trip, or nil if no site gave one.
	Price    *bowmark.Amount `json:"price" doc:"for the whole party and trip"`
	Currency string          `json:"currency"`
	Airlines []string        `json:"airlines"`

	// Key is the same for these flights on any site, at any price and on any day of
	// asking, so a price can be followed by it. [flight.Itinerary.Key] has its form.
	Key string `json:"key,omitempty" doc:"the same for these flights on any site and at any price"`
	// Bags are those that Price covers, or nil if the site did not say.
	Bags *Bags `json:"bags,omitempty" doc:"what the price covers, for the whole party"`
	// NotPriced has the wire names of what was asked for and no site could price,
	// such as "childAges" or "checkedBags". Price may leave those out, and by price
	// the row ranks after all that cover them.
	NotPriced []string `json:"notPriced,omitempty" doc:"request fields that the price may leave out"`
	// Unchecked has the wire names of the filters that the site says too little to
	// check the row against.
	Unchecked []string `json:"unchecked,omitempty" doc:"filters that the row could not be checked against"`
	// Converted is Price in the request's currency, if Convert was set and the site
	// answered in another.
	Converted *currency.Converted `json:"converted,omitempty"`

	// Stops, Date, Depart, Arrive and DurationMinutes are the outbound leg's.
	// The times are local and for display, as "7:00 AM" or "4:30 AM+2"; Legs
	// has them in full.
	Stops           int          `json:"stops"`
	Date            bowmark.Date `json:"date"`
	Depart          string       `json:"depart" doc:"local, as \"7:00 AM\""`
	Arrive          string       `json:"arrive" doc:"local, with +1 for the next day"`
	DurationMinutes *int         `json:"durationMinutes"`

	TripType TripType `json:"tripType" enum:"one way,round trip,multi-city"`
	URL      string   `json:"url"`
	// Site has the lowest price. Sites are all that have the itinerary, cheapest
	// first, and SiteName and SiteNames are their names for people.
	Site      string   `json:"site"`
	Sites     []string `json:"sites"`
	SiteName  string   `json:"siteName"`
	SiteNames []string `json:"siteNames"`
	// OnThisSite reports that the request's CurrentHost is among Sites, and
	// OtherSiteNames names the rest.
	OnThisSite     bool     `json:"onThisSite"`
	OtherSiteNames []string `json:"otherSiteNames"`
	// Sponsored is always false in-process, where adverts are dropped.
	Sponsored bool `json:"sponsored"`

	// Legs are in the order of travel. A round trip with one leg is from Google or
	// Skiplagged, which price the trip before a return is chosen; it is never merged
	// with another site's row. [Returns] lists its returns.
	Legs []Leg `json:"legs"`
	// Offers has each site's price and link, in the order of Sites.
	Offers []Offer `json:"offers"`
	// SelfTransfer marks a price for separate tickets: a missed connection is
	// the traveller's own risk.
	SelfTransfer bool `json:"selfTransfer"`
	// NearbyAirport marks a trip that uses an airport that was not asked for.
	NearbyAirport bool `json:"nearbyAirport"`
	// Query is the search that gave the row. Its booking options are found by it.
	Query flight.Query `json:"query,omitzero"`
}

// Offer is one site's lowest price for an itinerary.
type Offer struct {
	Site         string          `json:"site"`
	ID           string          `json:"id"`
	Price        *bowmark.Amount `json:"price"`
	Currency     string          `json:"currency"`
	URL          string          `json:"url"`
	SelfTransfer bool            `json:"selfTransfer"`
	// Bags, NotPriced and Converted are as in [Flight], for this site's price.
	Bags      *Bags               `json:"bags,omitempty"`
	NotPriced values.List[string] `json:"notPriced,omitzero"`
	Converted *currency.Converted `json:"converted,omitempty"`
}

// newFlight makes the row for the listings of one itinerary, best first.
func newFlight(q flight.Query, currentHost string, listings []listing) Flight {
	best := listings[0]
	f := Flight{
		ID: best.ID, Price: best.price, Currency: best.currency, Airlines: best.Airlines,
		Key: best.Key(), Bags: best.Bags, NotPriced: best.NotPriced, Unchecked: best.Unchecked, Converted: best.converted,
		Stops: best.Stops, Date: cmp.Or(best.Depart.Date(), q.Depart),
		Depart: clock(best.Depart, best.Depart), Arrive: clock(best.Arrive, best.Depart),
		TripType: best.TripType, URL: best.URL, Site: best.site, Legs: best.Legs,
		SelfTransfer: best.SelfTransfer, NearbyAirport: best.NearbyAirport, Query: q,
	}
	hostParts := strings.Split(strings.ToLower(currentHost), ".")
	for _, l := range listings {
		f.DurationMinutes = cmp.Or(f.DurationMinutes, l.DurationMinutes)
		if slices.Contains(f.Sites, l.site) {
			continue
		}
		label := labels[l.site]
		name := cmp.Or(label.title, l.site)
		f.Sites, f.SiteNames = append(f.Sites, l.site), append(f.SiteNames, name)
		f.Offers = append(f.Offers,
			Offer{l.site, l.ID, l.price, l.currency, l.URL, l.SelfTransfer, l.Bags, values.Of(l.NotPriced...), l.converted})
		if slices.Contains(hostParts, cmp.Or(label.domain, l.site)) {
			f.OnThisSite = true
		} else {
			f.OtherSiteNames = append(f.OtherSiteNames, name)
		}
	}
	f.SiteName = f.SiteNames[0]
	return f
}

// exampleFlight returns the row that a site's example row makes.
func exampleFlight(site string, row flight.Itinerary) Flight {
	return newFlight(row.Query, "", []listing{{Itinerary: &row, quote: quote{currency: row.Currency}, site: site}})
}

// clock writes t as "4:30 AM+2", counting the days from start.
func clock(t, start flight.LocalTime) string {
	at := t.Time()
	if at.IsZero() {
		return ""
	}
	text := at.Format("3:04 PM")
	if days := t.Date().DaysSince(start.Date()); days != 0 && start != "" {
		text += fmt.Sprintf("%+d", days)
	}
	return text
}
