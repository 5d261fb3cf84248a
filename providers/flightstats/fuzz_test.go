package flightstats

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzParse(f *testing.F) {
	for _, name := range []string{"aa100.json", "evening.html"} {
		sample, err := os.ReadFile("../../internal/recording/samples/data/flightstats/" + name)
		require.NoError(f, err)
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		_, _ = parseRoute(body, "")
		flights, _ := parseTracker(body)
		for _, s := range flights {
			_, err := json.Marshal(s)
			require.NoError(t, err)
			require.NotNil(t, s.Departure.ScheduledTime)
		}
	})
}
