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
	assert.Regexp(t, `(?m)^RTX 4070 +549\.99 +newegg .*Graphics Card$`, out.String())
	assert.Regexp(t, `(?m)^Total +997\.48 `, out.String())
	assert.NotContains(t, out.String(), "warning")
	assert.ErrorContains(t, run(t.Context(), &out, true, nil), "usage")
}
