package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/cmd/server"
	"github.com/bowmark/bowmark/cmd/server/durable"
	"github.com/bowmark/bowmark/reach/fixture"
)

func TestMain(m *testing.M) {
	server.Init()
	os.Exit(m.Run())
}

// The fixture was recorded from the bundled samples, so its rooms are made up.
// BOWMARK_RECORD=1 records it from the real sites.
func TestTwoTenants(t *testing.T) {
	store, err := durable.Open(t.Context(), filepath.Join(t.TempDir(), "runs.db"))
	require.NoError(t, err)
	defer store.Close()
	service, stop, err := newService(t.Context(), fixture.Client(t, "testdata/lisbon.har"), store)
	require.NoError(t, err)
	defer func() { assert.NoError(t, stop()) }()
	ask := func(key, method, path, body string) gjson.Result {
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(body))
		r.Header.Set("Authorization", "Bearer "+key)
		service.ServeHTTP(w, r)
		return gjson.Parse(w.Body.String())
	}
	const lisbon = `{"city": "Lisbon", "checkIn": "2027-03-10", "checkOut": "2027-03-14"}`

	quoted := ask("globex-key", http.MethodPost, "/v1/functions/stays.quote", lisbon)
	assert.Equal(t, "globex", quoted.Get("result.company").Str, quoted.Raw)
	assert.Greater(t, quoted.Get("result.cheapest.price").Float(), 40.0)
	assert.NotContains(t, quoted.Raw, "guesthouse")

	run := ask("acme-key", http.MethodPost, "/v1/runs?waitMs=55000", `{"function": "stays.quote", "args": [`+lisbon+`]}`)
	assert.Equal(t, "Acme Guest House", run.Get("result.cheapest.name").Str, run.Raw)
	for key, code := range map[string]string{"acme-key": "", "globex-key": "not_found", "guess": "bad_key"} {
		assert.Equal(t, code, ask(key, http.MethodGet, "/v1/runs/"+run.Get("id").Str, "").Get("code").Str, key)
	}
}
