package main

import (
	"context"
	"go/build"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/hotel"
)

func TestConformance(t *testing.T) {
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := searchInns.Call(ctx, hotel.Query{Location: "Lisbon", CheckIn: "2027-03-10", CheckOut: "2027-03-14"})
			return err
		},
		Rows:      providertest.Answer(200, "application/json", innsAnswer),
		NoResults: providertest.Answer(200, "application/json", `{"inns":[]}`),
	})
}

func TestItJoinsTheCapability(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out))
	assert.Contains(t, out.String(), "430 USD Azulejo [inns trivago booking]\n")
	assert.NotContains(t, out.String(), "warning")
}

func TestItImportsNothingInternal(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	require.NoError(t, err)
	for _, path := range slices.Concat(pkg.Imports, pkg.TestImports) {
		assert.NotContains(t, path, "/internal")
	}
}
