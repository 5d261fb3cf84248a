package catalog_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/providers"
)

// Each line of a file is a query and the functions that may come first, or "-" if none does the task. They are
// model-labelled. Those of unseen.tsv were first run when the ranking was finished.
func TestQueries(t *testing.T) {
	t.Parallel()
	lib, err := bowmark.NewLibrary(capabilities.All(), providers.All())
	require.NoError(t, err)
	index := catalog.New(lib)
	floors := map[string]float64{"plain.tsv": 1, "tuning.tsv": 0.97, "unseen.tsv": 0.9, "research.tsv": 0.9, "places-markets.tsv": 0.9}
	for file, least := range floors {
		data, err := os.ReadFile("testdata/" + file)
		require.NoError(t, err)
		var right, all float64
		for line := range strings.Lines(string(data)) {
			query, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
			got := "-"
			if found := index.Rank(query); found != nil {
				got = found[0].Info().Path
			}
			all++
			if slices.Contains(strings.Fields(want), got) {
				right++
			} else {
				t.Logf("%s: %q gives %s, not %s", file, query, got, want)
			}
		}
		t.Logf("%s: %g of %g", file, right, all)
		assert.GreaterOrEqual(t, right/all, least, file)
	}
}
