package flights

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

// Flight is one itinerary, as the site with the lowest price has it.
type Flight struct {
	// ID is Site's own.
	ID string `json:"id"`
	// Price is for the whole party and the whole trip, or nil if no site gave one.
	Price    *bowmark.Amount `json:"price" doc:"for the whole party and trip"`
	Currency string          `json:"currency"`
	Airlines []string        `json:"airlines"`

	// Stops, Date, Depart, Arrive and DurationMinutes are the outbound leg's.
	// The times are local and for display, as "7:00 AM" or "4:30 AM+2"; Legs
	// has them in full.
	Stops           int          `json:"stops"`
	Date            bowmark.Date `json:"date"`
	Depart          string       `json:"depart" doc:"local, as \"7:00 AM\""`
	Arrive          string       `json:"arrive" doc:"local, with +1 for the next day"`
	DurationMinutes *int         `json:"durationMinutes"`

	TripType TripType `json:"tripType" enum:"one way,round trip"`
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

	// Legs are the outbound and the return. A round trip with one leg is from
	// Google or Skiplagged, which price the trip before a return is chosen; it is
	// never merged with another site's pairing.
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
}

// newFlight makes the row for the listings of one itinerary, best first.
func newFlight(q flight.Query, currentHost string, listings []listing) Flight {
	best := listings[0]
	f := Flight{
		ID: best.ID, Price: best.Price, Currency: best.Currency, Airlines: best.Airlines,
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
		f.Offers = append(f.Offers, Offer{l.site, l.ID, l.Price, l.Currency, l.URL, l.SelfTransfer})
		if slices.Contains(hostParts, cmp.Or(label.domain, l.site)) {
			f.OnThisSite = true
		} else {
			f.OtherSiteNames = append(f.OtherSiteNames, name)
		}
	}
	f.SiteName = f.SiteNames[0]
	return f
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
