package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/providers"
)

func TestATaskIsNotTakenForASiteOfThatName(t *testing.T) {
	lib, err := bowmark.NewLibrary(capabilities.All(), providers.All())
	require.NoError(t, err)
	index := catalog.New(lib)
	for query, want := range map[string]string{
		"cheap flights": "flights.search", "Cheapflights": "providers.cheapflights.", "google flights": "providers.google_flights.",
	} {
		ranked := index.Rank(query)
		require.NotEmpty(t, ranked, query)
		assert.Contains(t, "^"+ranked[0].Info().Path, "^"+want, query)
	}
}
