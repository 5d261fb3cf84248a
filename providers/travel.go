package providers

import (
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/booking"
	"github.com/bowmark/bowmark/providers/flightstats"
	"github.com/bowmark/bowmark/providers/googleflights"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/kiwi"
	"github.com/bowmark/bowmark/providers/ryanair"
	"github.com/bowmark/bowmark/providers/skiplagged"
	"github.com/bowmark/bowmark/providers/trivago"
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
	Trivago       trivago.Provider
	Booking       booking.Provider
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
		Trivago.Functions(),
		Booking.Functions(),
		FlightStats.Functions(),
	)
}
