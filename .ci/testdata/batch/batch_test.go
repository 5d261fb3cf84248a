// Package batch turns a list of pages into markdown, as a user's job would.
package batch

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

func TestBatch(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/tea", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<html><title>Tea</title><article><p>Steep for <b>three</b> minutes.</p></article></html>")
	})
	site := httptest.NewServer(mux)
	defer site.Close()
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{AllowPrivate: true, NoBrowser: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()

	got := map[string]string{}
	for page, err := range read.Stream(client.Bind(t.Context()), slices.Values([]string{site.URL + "/tea", site.URL + "/gone"}), nil) {
		got[strings.TrimPrefix(page.RequestedURL, site.URL)] = page.Content
		if err != nil {
			got[strings.TrimPrefix(page.RequestedURL, site.URL)] = string(bowmark.CodeOf(err))
		}
	}
	if !strings.Contains(got["/tea"], "Steep for **three** minutes.") || got["/gone"] != "not_found" {
		t.Errorf("got %q", got)
	}
}
