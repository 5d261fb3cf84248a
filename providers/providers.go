// Package providers has one value for each site:
//
//	res, err := providers.Kiwi.Search(ctx, kiwi.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
//
// A provider asks one site and fails if that site does. To ask several at once,
// use a capability. Providers are checked against captured answers, never live:
// each function's Unit.Evidence says what it rests on.
package providers

import (
	"slices"

	"github.com/bowmark/bowmark"
)

// All returns the functions of every provider, for [bowmark.NewLibrary].
func All() []bowmark.Function {
	return slices.Concat(
		travel(),
		web(),
		shopping(),
	)
}
