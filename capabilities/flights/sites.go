package flights

import (
	"context"
	"errors"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fanout"
	"github.com/bowmark/bowmark/providers/flight"
	"github.com/bowmark/bowmark/providers/googleflights"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/kiwi"
	"github.com/bowmark/bowmark/providers/ryanair"
	"github.com/bowmark/bowmark/providers/skiplagged"
)

var sites = []fanout.Site[flight.Query, flight.Result]{
	{Name: "kayak", Ask: askBrand(kayak.Provider{}), Backups: []string{"momondo", "cheapflights"}, StandIn: ownFault},
	{Name: "google_flights", Ask: googleflights.Provider{}.Search},
	{Name: "kiwi", Ask: kiwi.Provider{}.Search},
	{Name: "skiplagged", Ask: skiplagged.Provider{}.Search},
	{Name: "momondo", Ask: askBrand(kayak.Momondo()), OptIn: true},
	{Name: "cheapflights", Ask: askBrand(kayak.Cheapflights()), OptIn: true},
	{Name: "ryanair", Ask: ryanair.Provider{}.Search, OptIn: true},
}

func askBrand(p kayak.Provider) func(context.Context, flight.Query) (*flight.Result, error) {
	return func(ctx context.Context, q flight.Query) (*flight.Result, error) {
		return p.Search(ctx, kayak.RequestFor(q))
	}
}

// labels gives each site's name for people, and its domain without the ending.
var labels = map[string]struct{ title, domain string }{
	"kayak":          {"Kayak", "kayak"},
	"momondo":        {"momondo", "momondo"},
	"cheapflights":   {"Cheapflights", "cheapflights"},
	"google_flights": {"Google Flights", "google"},
	"kiwi":           {"Kiwi.com", "kiwi"},
	"skiplagged":     {"Skiplagged", "skiplagged"},
	"ryanair":        {"Ryanair", "ryanair"},
}

// ownFault reports whether one of Kayak's brands failed in a way that the
// others would not. They run one engine behind one bot defence, so a wall, a
// rate limit or a changed answer would only come again; an outage may not.
func ownFault(err error) bool {
	code := bowmark.CodeOf(err)
	if code == bowmark.CodeCoolingDown {
		// A brand that is resting after timeouts has left its budget unspent.
		last := errors.Unwrap(err)
		return bowmark.CodeOf(last) == bowmark.CodeTimeout || ownFault(last)
	}
	return code == bowmark.CodeUnreachable || code == bowmark.CodeNotFound
}
