package providers_test

import (
	"go/build"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sites returns the imports of each site's package, without those of its tests.
func sites(t *testing.T) map[string][]string {
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	imports := map[string][]string{}
	for _, e := range entries {
		if e.IsDir() && !slices.Contains([]string{"internal", "kit", "learned", "providertest", "rows"}, e.Name()) {
			pkg, err := build.ImportDir(e.Name(), 0)
			require.NoError(t, err)
			imports[e.Name()] = pkg.Imports
		}
	}
	require.NotEmpty(t, imports)
	return imports
}

func TestThreeQuartersOfTheSitesImportNothingInternal(t *testing.T) {
	all := sites(t)
	var internal []string
	for site, imports := range all {
		if slices.ContainsFunc(imports, func(path string) bool { return strings.Contains(path, "/internal/") }) {
			internal = append(internal, site)
		}
	}
	t.Logf("%d of %d sites import an internal package: %v", len(internal), len(all), internal)
	assert.LessOrEqual(t, 4*len(internal), len(all), "publish what they need in the kit")
}

func TestSitesFetchOnlyThroughReach(t *testing.T) {
	for site, imports := range sites(t) {
		for _, path := range imports {
			assert.NotContains(t, path, "/internal/fetch", site)
		}
	}
}

func TestEverySiteIsListed(t *testing.T) {
	list, err := build.ImportDir(".", 0)
	require.NoError(t, err)
	for site := range sites(t) {
		assert.Contains(t, list.Imports, "github.com/bowmark/bowmark/providers/"+site)
	}
}
