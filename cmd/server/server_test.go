package server_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/cmd/server"
	"github.com/bowmark/bowmark/reach/fixture"
)

func TestMain(m *testing.M) {
	server.Init()
	os.Exit(m.Run())
}

func Example() {
	// main has called server.Init().
	client, err := bowmark.New(fixture.SampleConfig())
	if err != nil {
		log.Panic(err)
	}
	defer client.Close()
	lib, err := bowmark.NewLibrary(capabilities.All())
	if err != nil {
		log.Panic(err)
	}
	srv, err := server.New(server.Config{Client: client, Library: lib})
	if err != nil {
		log.Panic(err)
	}
	defer srv.Close()

	run, err := srv.Run(context.Background(), `
		const {flights} = await bowmark.flights.search({from: "SFO", to: "JFK", depart: "2027-03-10"});
		return flights[0].currency`)
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%s\n", run.Result)
	// Output: "USD"
}

func TestMountedUnderAPrefix(t *testing.T) {
	t.Parallel()
	client, err := bowmark.ClientFrom(fixture.Samples(t))
	require.NoError(t, err)
	lib, err := bowmark.NewLibrary(capabilities.All())
	require.NoError(t, err)
	srv, err := server.New(server.Config{Client: client, Library: lib, Key: "bmk_embedded", MaxLogBytes: 10})
	require.NoError(t, err)
	defer srv.Close()
	web := httptest.NewServer(http.StripPrefix("/bowmark", srv))
	defer web.Close()

	thin, err := bowmark.New(bowmark.Config{Hosted: &bowmark.Hosted{URL: web.URL + "/bowmark", Key: "bmk_embedded"}})
	require.NoError(t, err)
	defer thin.Close()
	text, err := thin.QueryLibrary(t.Context(), "flights")
	require.NoError(t, err)
	assert.Equal(t, srv.QueryLibrary("flights"), text)

	run, err := srv.Run(t.Context(), `log("kept"); log("one too many")`)
	assert.Equal(t, bowmark.CodeTooLarge, bowmark.CodeOf(err))
	assert.Equal(t, []string{"kept"}, run.Logs)
}
