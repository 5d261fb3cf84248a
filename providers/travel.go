package providers

import (
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/flightstats"
	"github.com/bowmark/bowmark/providers/googleflights"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/kiwi"
	"github.com/bowmark/bowmark/providers/ryanair"
	"github.com/bowmark/bowmark/providers/skiplagged"
)

// The travel sites.
var (
	Kayak         kayak.Provider
	Momondo       = kayak.Momondo()
	Cheapflights  = kayak.Cheapflights()
	GoogleFlights googleflights.Provider
	Kiwi          kiwi.Provider
	Skiplagged    skiplagged.Provider
	Ryanair       ryanair.Provider
	FlightStats   flightstats.Provider
)

func travel() []bowmark.Function {
	return slices.Concat(
		Kayak.Functions(),
		Momondo.Functions(),
		Cheapflights.Functions(),
		GoogleFlights.Functions(),
		Kiwi.Functions(),
		Skiplagged.Functions(),
		Ryanair.Functions(),
		FlightStats.Functions(),
	)
}
