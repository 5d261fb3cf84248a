package places_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/places"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
)

const square = "Old Town Square, Prague"

func TestPhotonStandsIn(t *testing.T) {
	ctx := sitetest.Samples(t, map[string]sitetest.Reply{
		"nominatim.": sitetest.Down(), "overpass-api.de": sitetest.OK(`{"elements":[],"remark":"runtime error: Query timed out"}`),
	})
	near, err := places.Nearby(ctx, places.NearbyRequest{Location: square, Category: "Coffee shops"})
	require.NoError(t, err)
	assert.Equal(t, "photon", near.Places[0].Source)
	assert.Equal(t, "Old Town Square, Prague, 110 00, Czechia", near.Center.Label)
	assert.Equal(t, []string{"nominatim unreachable", "overpass timeout"}, sitetest.Codes(near.Warnings))

	at, err := places.Reverse(ctx, places.ReverseRequest{Latitude: new(50.0875), Longitude: new(14.4214)})
	require.NoError(t, err)
	assert.Equal(t, "12 Old Town Square, Prague, 110 00, Czechia", at.Place.Label)
	assert.Equal(t, []string{"nominatim unreachable"}, sitetest.Codes(at.Warnings))
}

func TestNearbySaysWhatItTookTheLocationFor(t *testing.T) {
	nearby := func(geocoded string) (*places.NearbyResult, error) {
		ctx, _ := sitetest.Serve(t, sitetest.OK(geocoded), sitetest.OK(`{"elements":[]}`))
		return places.Nearby(ctx, places.NearbyRequest{Location: "Portland", Category: "atm"})
	}
	res, err := nearby(`[{"display_name":"Oregon","lat":"45.5","lon":"-122.7","importance":0.7},
		{"display_name":"Its station","lat":"45.53","lon":"-122.68","importance":0.6},
		{"display_name":"Maine","lat":"43.7","lon":"-70.3","importance":0.6}, {"display_name":"Hamlet","lat":"1","lon":"1","importance":0.2}]`)
	require.NoError(t, err)
	require.Len(t, res.Warnings, 1)
	assert.Regexp(t, "taken to be Oregon; .*: Maine$", res.Warnings[0].Message)

	_, err = nearby(`[]`)
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
}

func TestAnInstanceOfOnesOwn(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK(`[]`))
	_, err := places.Geocode(ctx, places.GeocodeRequest{Query: square, Sites: []string{"nominatim"}, Instance: "maps.test/osm/"})
	require.NoError(t, err)
	assert.Equal(t, "maps.test/osm/search", site.Sent[0].URL.Host+site.Sent[0].URL.Path)
}

func TestBadRequestsAskNoSite(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Down())
	const geocode, reverse, nearby = 0, 1, 2
	for _, c := range []struct {
		fn          int
		args, field string
	}{
		{geocode, `[" "]`, "query"},
		{geocode, `["Oslo", {"country": "Norway"}]`, "country"},
		{geocode, `["Oslo", {"instance": "maps.test"}]`, "instance"},
		{geocode, `["Oslo", {"sites": ["overpass"]}]`, "sites"},
		{reverse, `[{"latitude": 50, "lng": 14}]`, "longitude"},
		{reverse, `[139.8, 35.6]`, "latitude"},
		{nearby, `["95,10", "cafe"]`, "location"},
		{nearby, `["near me", "cafe"]`, "location"},
		{nearby, `["Oslo", "a=b\"];out;"]`, "category"},
		{nearby, `["Oslo", "cafe", {"radiusMeters": 90000}]`, "radiusMeters"},
	} {
		var args []json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(c.args), &args))
		_, err := places.Functions()[c.fn].CallJSON(ctx, args...)
		assert.ErrorContains(t, err, "bad_argument: "+c.field+":", c.args)
	}
	assert.Empty(t, site.Sent)
}
