package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSample(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out, false, nil))
	assert.Contains(t, out.String(), "This is a sample")
	assert.Regexp(t, `(?m)^142\.00 USD +6:10 AM +5:55 PM +1 .*kiwi.*self-transfer`, out.String())
	assert.NotContains(t, out.String(), "dropped")
	assert.ErrorContains(t, run(t.Context(), &out, true, []string{"SFO"}), "usage")
}
