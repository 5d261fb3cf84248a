package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPrintsWhatFellOnce(t *testing.T) {
	file := filepath.Join(t.TempDir(), "prices.json")
	check := func() string {
		var out strings.Builder
		require.NoError(t, run(t.Context(), &out, file, false, nil))
		return out.String()
	}
	assert.Contains(t, check(), "6 fares checked, 0 fell")

	require.NoError(t, os.WriteFile(file, []byte(`{"B6416:SFO:2027-03-10":200.5,"DL670:SFO:2027-03-10":100,"gone":1}`), 0o600))
	assert.Regexp(t, `JetBlue.* at 7:00 AM fell by 21.50 to 179.00 USD on Kayak.*\n6 fares checked, 1 fell`, check())
	assert.Contains(t, check(), "0 fell")
	kept, err := load(file)
	require.NoError(t, err)
	assert.Contains(t, kept, "gone")

	require.NoError(t, os.WriteFile(file, []byte("notes"), 0o600))
	assert.ErrorContains(t, run(t.Context(), new(strings.Builder), file, false, nil), "prices.json")
}
