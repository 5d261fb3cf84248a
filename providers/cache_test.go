package providers_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/reach/fixture"
)

// lastFill is a cache that keeps nothing, and tells what it was last offered.
type lastFill struct{ value []byte }

func (c *lastFill) Load(_ context.Context, _ string, _ time.Duration, fill func() []byte) ([]byte, error) {
	c.value = fill()
	return c.value, nil
}

// A result stays in its process unless JSON carries it whole, which a flight's instants could spoil.
func TestFlightsCanBeSharedWithReplicas(t *testing.T) {
	t.Parallel()
	lib, err := bowmark.NewLibrary(providers.All())
	require.NoError(t, err)
	for _, site := range []string{"kayak", "google_flights", "kiwi", "skiplagged", "ryanair"} {
		cache := new(lastFill)
		ctx := fixture.Samples(t, fixture.Configure(func(c *bowmark.Config) { c.Cache, c.CacheTTL = cache, time.Minute }))
		fn, err := lib.Lookup("providers." + site + ".search")
		require.NoError(t, err)
		_, err = fn.CallJSON(ctx, fn.ExampleArgs(bowmark.DateOf(bowmark.Bound(ctx).Now()))...)
		require.NoError(t, err)
		assert.NotEmpty(t, cache.value, site)
	}
}
