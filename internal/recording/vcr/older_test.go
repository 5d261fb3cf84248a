package vcr

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/recording/har"
)

func TestOnlyAnOlderRecordingMayLackNewRequests(t *testing.T) {
	const board = "https://boards-api.greenhouse.io/v1/boards/tea/jobs?content=true"
	hotels := callctx.With(t.Context(), func(s *callctx.State) { s.InFanOut, s.Caller.Path = true, "providers.google_hotels.search" })
	for version, misses := range map[string]int{"1": 0, "2": 2} {
		sent := httptest.NewRequest(http.MethodGet, board, nil)
		log := har.New(har.NewEntry(sent, nil, &http.Response{StatusCode: http.StatusOK}, []byte("{}"), time.Now(), 0))
		log.Creator.Version = version
		path := filepath.Join(t.TempDir(), "old.har")
		require.NoError(t, log.WriteFile(path))
		player, err := Replay(new(bowmark.Config), path)
		require.NoError(t, err)

		for req, answered := range map[*http.Request]bool{
			httptest.NewRequest(http.MethodGet, board+"&pay_transparency=true", nil):                     version == "1",
			httptest.NewRequestWithContext(hotels, http.MethodGet, "https://www.google.com/travel", nil): false,
		} {
			res, err := player.RoundTrip(req)
			if assert.Equal(t, answered, err == nil, req.URL) && answered {
				assert.NoError(t, res.Body.Close())
			}
		}
		assert.Len(t, player.Misses(), misses)
	}
}
