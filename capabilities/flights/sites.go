package flights

import (
	"context"

	"github.com/bowmark/bowmark/capabilities/internal/travel"
	"github.com/bowmark/bowmark/providers/googleflights"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/kiwi"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/providers/ryanair"
	"github.com/bowmark/bowmark/providers/skiplagged"
)

type site = fanout.Site[flight.Query, flight.Result]

var (
	momondo      = site{Name: "momondo", Ask: askBrand(kayak.Momondo()), OptIn: true}
	cheapflights = site{Name: "cheapflights", Ask: askBrand(kayak.Cheapflights()), OptIn: true}
)

var sites = []site{
	{Name: "kayak", Ask: askBrand(kayak.Provider{}), Backups: []site{momondo, cheapflights}, BackUpIf: travel.OwnFault},
	{Name: "google_flights", Ask: googleflights.Provider{}.Search},
	{Name: "kiwi", Ask: kiwi.Provider{}.Search},
	{Name: "skiplagged", Ask: skiplagged.Provider{}.Search},
	momondo,
	cheapflights,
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
