package providers

import (
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kiwi"
)

// The travel sites.
var (
	Kiwi kiwi.Provider
)

func travel() []bowmark.Function {
	return slices.Concat(
		Kiwi.Functions(),
	)
}
