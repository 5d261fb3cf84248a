package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/bowmark/bowmark/reach/fixture"
)

// The fixture was recorded from the bundled samples, so its fares are made up.
// BOWMARK_RECORD=1 records it from the real sites.
func TestCheapest(t *testing.T) {
	for name, tc := range map[string]struct {
		depart string
		opts   []fixture.Option
		status int
		want   string
	}{
		"every site":    {"2027-03-10", nil, http.StatusOK, `"price":142,`},
		"one site down": {"2027-03-10", []fixture.Option{fixture.Block("kiwi")}, http.StatusOK, `"warnings":["kiwi: dropped (blocked)`},
		"bad date":      {"03/04/2027", nil, http.StatusBadRequest, "ambiguous"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := fixture.Client(t, "testdata/sfo-jfk.har", tc.opts...)
			w := httptest.NewRecorder()
			handler(client).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/cheapest?from=SFO&to=JFK&depart="+tc.depart, nil))
			if w.Code != tc.status || !strings.Contains(w.Body.String(), tc.want) {
				t.Errorf("got %d %s, want %d with %s", w.Code, w.Body, tc.status, tc.want)
			}
		})
	}
}
