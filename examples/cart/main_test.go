package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fixture"
)

func TestSample(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out, false, nil))
	assert.Contains(t, out.String(), "2 x Dark Roast Coffee at 18.99\nSubtotal: 37.98 USD\n")
	assert.NotContains(t, out.String(), "warning")
	assert.ErrorContains(t, run(t.Context(), &out, true, nil), "usage")
}

func TestWooCommerceSample(t *testing.T) {
	client, err := bowmark.ClientFrom(fixture.Samples(t))
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, fill(client.NewSession().Bind(t.Context()), &out, "www.forestwholefoods.co.uk", "seeds"))
	assert.Equal(t, "2 x Sunflower Seeds at 3.10\nSubtotal: 6.20 GBP\n", out.String())
}
