package providers_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/nominatim"
	"github.com/bowmark/bowmark/providers/overpass"
	"github.com/bowmark/bowmark/providers/photon"
	"github.com/bowmark/bowmark/providers/postcodesio"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/providers/secedgar"
	"github.com/bowmark/bowmark/providers/transitous"
	"github.com/bowmark/bowmark/providers/uscensus"
)

func withStatus(status int, reply sitetest.Reply) sitetest.Reply {
	reply.Status = status
	return reply
}

func TestNominatimCaptures(t *testing.T) {
	t.Run("search", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "nominatim/search.json"))
		res, err := nominatim.Provider{}.Geocode(ctx, place.Query{Query: "Portland Head Light & more", Country: "us", Language: "FR"})
		require.NoError(t, err)
		require.Len(t, res.Places, 1)
		p := res.Places[0]
		assert.Equal(t, new("Portland Head Light"), p.Name)
		assert.Equal(t, new("way/329793373"), p.ID)
		assert.Equal(t, place.Point{Latitude: 43.6231093, Longitude: -70.2078663}, p.Point)
		assert.Equal(t, new("Cape Elizabeth"), p.City)
		assert.Equal(t, new("US"), p.CountryCode)
		assert.True(t, p.Bounds.South < p.Latitude && p.Latitude < p.Bounds.North && p.Bounds.West < p.Bounds.East)
		assert.Contains(t, res.Attribution, "OpenStreetMap contributors")
		assert.Equal(t, "format=jsonv2&addressdetails=1&extratags=1&accept-language=fr&countrycodes=us&limit=5&q=Portland+Head+Light+%26+more",
			site.Sent[0].URL.RawQuery)
	})
	t.Run("reverse", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "nominatim/reverse.json"))
		res, err := nominatim.Provider{}.Reverse(ctx, place.ReverseQuery{Latitude: new(35.685939), Longitude: new(139.811695)})
		require.NoError(t, err)
		assert.Equal(t, "Sarue 1-chome, Koto, Tokyo, 135-0002, Japan", res.Place.Label)
		assert.Equal(t, new("way/28063955"), res.Place.ID)
		assert.Equal(t, new("135-0002"), res.Place.Postcode)
		assert.Less(t, *res.Place.DistanceMeters, 200)
		assert.Equal(t, "139.811695", site.Sent[0].Form.Get("lon"))
	})
	t.Run("postcode", func(t *testing.T) {
		ctx, _ := sitetest.Serve(t, sitetest.Real(t, "nominatim/postcode.json"))
		res, err := nominatim.Provider{}.Geocode(ctx, place.Query{Query: "90210"})
		require.NoError(t, err)
		require.Len(t, res.Places, 1)
		assert.Nil(t, res.Places[0].ID)
		assert.Equal(t, new("place=postcode"), res.Places[0].Category)
		assert.Equal(t, new("Beverly Hills"), res.Places[0].City)
	})
}

func TestPhotonCaptures(t *testing.T) {
	t.Run("search", func(t *testing.T) {
		ctx, _ := sitetest.Serve(t, sitetest.Real(t, "photon/search.json"))
		res, err := photon.Provider{}.Geocode(ctx, place.Query{Query: "Paris"})
		require.NoError(t, err)
		require.Len(t, res.Places, 5)
		p := res.Places[0]
		assert.Equal(t, new("Paris"), p.Name)
		assert.Regexp(t, "^Paris, .*France$", p.Label)
		assert.Equal(t, place.Point{Latitude: 48.8588897, Longitude: 2.3200410217200766}, p.Point)
		assert.Contains(t, *p.ID, "relation/")
		assert.True(t, p.Bounds.South < p.Latitude && p.Latitude < p.Bounds.North && p.Bounds.West < p.Bounds.East)
	})
	t.Run("pharmacies", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "photon/reverse-pharmacies.json"))
		res, err := photon.Provider{}.Nearby(ctx,
			place.NearbyQuery{Latitude: new(52.51644), Longitude: new(13.3889), Category: "Pharmacies", RadiusMeters: 750})
		require.NoError(t, err)
		require.Len(t, res.Places, 3)
		p := res.Places[0]
		assert.Equal(t, new("Dorotheenstadt Apotheke"), p.Name)
		assert.Equal(t, new("Deutschland"), p.Country)
		assert.Equal(t, new("amenity=pharmacy"), p.Category)
		assert.Equal(t, place.Point{Latitude: 52.5185603, Longitude: 13.3879579}, p.Point)
		assert.Contains(t, *p.ID, "node/")
		assert.InDelta(t, 244, *p.DistanceMeters, 2)
		assert.Equal(t, "lat=52.51644&limit=10&lon=13.3889&osm_tag=amenity%3Apharmacy&radius=0.75", site.Sent[0].URL.RawQuery)
	})
	t.Run("empty", func(t *testing.T) {
		ctx, _ := sitetest.Serve(t, sitetest.Real(t, "photon/empty.json"))
		res, err := photon.Provider{}.Geocode(ctx, place.Query{Query: "xqzv"})
		require.NoError(t, err)
		assert.Empty(t, res.Places)
	})
}

func TestOverpassCaptures(t *testing.T) {
	q := place.NearbyQuery{Latitude: new(50.0875), Longitude: new(14.4214), Category: "restaurants", RadiusMeters: 500}
	t.Run("restaurants", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "overpass/restaurants.json"))
		res, err := overpass.Provider{}.Nearby(ctx, q)
		require.NoError(t, err)
		require.Len(t, res.Places, 5)
		var distances []int
		byName := map[string]place.Place{}
		for _, p := range res.Places {
			distances, byName[*p.Name] = append(distances, *p.DistanceMeters), p
		}
		assert.IsNonDecreasing(t, distances)
		assert.Equal(t, place.Point{Latitude: 50.0882606, Longitude: 14.4165887}, byName["U Parlamentu"].Point)
		assert.Equal(t, []string{"local", "czech"}, byName["U Parlamentu"].Cuisines)
		assert.Equal(t, `[out:json][timeout:25];nwr["amenity"="restaurant"](around:500,50.0875,14.4214);out center tags 2000;`,
			site.Sent[0].PostForm.Get("data"))
	})
	t.Run("timeout", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "overpass/timeout.json"))
		_, err := overpass.Provider{}.Nearby(ctx, q)
		assert.Equal(t, bowmark.CodeTimeout, bowmark.CodeOf(err))
		assert.ErrorContains(t, err, "Query timed out")
		assert.Len(t, site.Sent, 1)
	})
	t.Run("bad request", func(t *testing.T) {
		ctx, _ := sitetest.Serve(t, withStatus(http.StatusBadRequest, sitetest.Real(t, "overpass/bad-request.html")))
		_, err := overpass.Provider{}.Nearby(ctx, q)
		assert.ErrorContains(t, err, "line 2: parse error")
	})
}

func TestPostcodesCaptures(t *testing.T) {
	unknown := withStatus(http.StatusNotFound, sitetest.Real(t, "postcodes-io/not-found.json"))
	t.Run("lookup", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "postcodes-io/lookup.json"))
		res, err := postcodesio.Provider{}.Geocode(ctx, postcodesio.Request{Postcode: " wr2 6nj\r\n"})
		require.NoError(t, err)
		p := res.Result
		assert.Equal(t, "WR2 6NJ", p.Postcode)
		assert.Equal(t, []*float64{new(52.2327158260535), new(-2.26972239639173)}, []*float64{p.Latitude, p.Longitude})
		assert.Equal(t, []*int{new(381676), new(1)}, []*int{p.Eastings, p.Quality})
		assert.Equal(t, new("Malvern Hills"), p.District)
		assert.Nil(t, p.Terminated)
		assert.Equal(t, "/postcodes/WR26NJ", site.Sent[0].URL.Path)
	})
	t.Run("not found", func(t *testing.T) {
		ctx, _ := sitetest.Serve(t, unknown)
		_, err := postcodesio.Provider{}.Geocode(ctx, postcodesio.Request{Postcode: "ZZ9 9ZZ"})
		assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	})
	t.Run("terminated", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, unknown, sitetest.Real(t, "postcodes-io/terminated.json"))
		res, err := postcodesio.Provider{}.Geocode(ctx, postcodesio.Request{Postcode: "SO239DD"})
		require.NoError(t, err)
		assert.Equal(t, "SO23 9DD", res.Result.Postcode)
		assert.Equal(t, new("200108"), res.Result.Terminated)
		assert.Equal(t, new(51.062297), res.Result.Latitude)
		assert.Equal(t, []string{"postcodes_io caveat"}, sitetest.Codes(res.Warnings))
		assert.Equal(t, "/terminated_postcodes/SO239DD", site.Sent[1].URL.Path)
	})
}

func TestCensusCaptures(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "us-census/address.json"))
	res, err := uscensus.Provider{}.Validate(ctx, uscensus.Request{Address: "1600 Pennsylvania Avenue NW,\r\nWashington, DC 20500-0003, USA"})
	require.NoError(t, err)
	assert.Equal(t, &uscensus.Address{
		Formatted: "1600 PENNSYLVANIA AVE NW, WASHINGTON, DC, 20502", Street: "1600 PENNSYLVANIA AVE NW", City: "WASHINGTON", State: "DC",
		Zip: "20502", Point: place.Point{Latitude: 38.898754, Longitude: -77.03535}, Source: "us_census",
	}, res.Address)
	assert.True(t, res.Valid && !res.Ambiguous)
	require.Len(t, res.Warnings, 1)
	assert.Contains(t, res.Warnings[0].Message, "from 20500 to 20502")
}

func TestMapSitesConform(t *testing.T) {
	says := func(body string) http.RoundTripper { return sitetest.New(sitetest.OK(body)) }
	where, what, near := place.Example(""), place.ReverseExample(""), place.NearbyExample("")
	noFeatures, notFound := says(`{"features":[]}`), bowmark.CodeNotFound
	t.Run("nominatim geocode", func(t *testing.T) { sitetest.Conform(t, nominatim.Provider{}.Geocode, where, says(`[]`), "") })
	t.Run("nominatim reverse", func(t *testing.T) {
		sitetest.Conform(t, nominatim.Provider{}.Reverse, what, says(`{"error":"Unable to geocode"}`), notFound)
	})
	t.Run("photon geocode", func(t *testing.T) { sitetest.Conform(t, photon.Provider{}.Geocode, where, noFeatures, "") })
	t.Run("photon reverse", func(t *testing.T) { sitetest.Conform(t, photon.Provider{}.Reverse, what, noFeatures, notFound) })
	t.Run("photon nearby", func(t *testing.T) { sitetest.Conform(t, photon.Provider{}.Nearby, near, noFeatures, "") })
	t.Run("overpass", func(t *testing.T) { sitetest.Conform(t, overpass.Provider{}.Nearby, near, says(`{"elements":[]}`), "") })
	t.Run("postcodes.io", func(t *testing.T) {
		none := sitetest.New(sitetest.Reply{Status: 404, Body: `{"error":"Postcode not found"}`},
			sitetest.Reply{Status: 404, Body: `{"error":"Terminated postcode not found"}`})
		sitetest.Conform(t, postcodesio.Provider{}.Geocode, postcodesio.Request{Postcode: "SW1A 1AA"}, none, notFound)
	})
	t.Run("census", func(t *testing.T) {
		req := uscensus.Request{Address: "350 Fifth Avenue, New York, NY"}
		sitetest.Conform(t, uscensus.Provider{}.Validate, req, says(`{"result":{"addressMatches":[]}}`), "")
	})
}

func TestOpenDataSitesAreNeverAskedAsABrowser(t *testing.T) {
	challenge := sitetest.Reply{Status: http.StatusForbidden, Header: http.Header{"Cf-Mitigated": {"challenge"}}}
	for _, fn := range slices.Concat(
		nominatim.Provider{}.Functions(), photon.Provider{}.Functions(), overpass.Provider{}.Functions(), transitous.Provider{}.Functions(),
		secedgar.Provider{}.Functions(),
	) {
		ctx, site := serveWithContact(t, challenge)
		_, err := fn.CallJSON(ctx, fn.ExampleArgs("2027-02-08")...)
		assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err), fn.Info().Path)
		require.Len(t, site.Sent, 1)
		assert.Regexp(t, "^bowmark.*ops@example.com", site.Sent[0].UserAgent())
	}
}

func TestMapSitesRefusals(t *testing.T) {
	const busy = `<html><body><p><strong>Error</strong>: runtime error: open64: 0 Success. The server is probably too busy.</p></body></html>`
	for _, c := range []struct {
		fn     bowmark.Function
		status int
		body   string
		code   bowmark.Code
		says   string
	}{
		{nominatim.Provider{}.Functions()[0], 403, "Access denied", bowmark.CodeBlocked, "Reach.Contact"},
		{nominatim.Provider{}.Functions()[0], 200, "<html>You have violated the Usage Policy</html>", bowmark.CodeBlocked, "usage policy"},
		{nominatim.Provider{}.Functions()[0], 200, `[{"display_name":"Nowhere"}]`, bowmark.CodeSiteChanged, "none of 1 rows"},
		{photon.Provider{}.Functions()[0], 400, `{"message":"Unknown query parameter"}`, bowmark.CodeBadArgument, "Unknown query"},
		{overpass.Provider{}.Functions()[0], 406, "Not Acceptable", bowmark.CodeBlocked, "User-Agent"},
		{overpass.Provider{}.Functions()[0], 429, busy, bowmark.CodeRateLimited, "30s"},
		{overpass.Provider{}.Functions()[0], 504, "", bowmark.CodeUnreachable, "busy"},
		{overpass.Provider{}.Functions()[0], 200, busy, bowmark.CodeUnreachable, "busy"},
		{postcodesio.Provider{}.Functions()[0], 404, `{"error":"Invalid postcode"}`, bowmark.CodeBadArgument, "postcode"},
		{postcodesio.Provider{}.Functions()[0], 404, `{"error":"Resource not found"}`, bowmark.CodeSiteChanged, "no postcode"},
		{uscensus.Provider{}.Functions()[0], 400, `{"errors":["Address cannot be empty"]}`, bowmark.CodeBadArgument, "cannot be empty"},
	} {
		ctx, site := sitetest.Serve(t, sitetest.Reply{Status: c.status, Body: c.body})
		_, err := c.fn.CallJSON(ctx, c.fn.ExampleArgs("2027-02-08")...)
		assert.Equal(t, c.code, bowmark.CodeOf(err), c.body)
		assert.ErrorContains(t, err, c.says)
		assert.Len(t, site.Sent, 1, "it is not asked again at once")
	}
}

func TestOverpassReadsAllBeforeItCuts(t *testing.T) {
	var elements []string
	for i := range 2000 { // each is nearer than the last
		elements = append(elements, fmt.Sprintf(`{"type":"node","id":%d,"lat":%.5f,"lon":0}`, i+1, float64(2000-i)/1e5))
	}
	ctx, site := sitetest.Serve(t, sitetest.OK(`{"elements":[`+strings.Join(elements, ",")+`]}`))
	res, err := overpass.Provider{}.Nearby(ctx, place.NearbyQuery{
		Latitude: new(0.0), Longitude: new(1e-7), Category: "cuisine=sushi", Limit: 1, Instance: "mirror.test/api/interpreter",
	})
	require.NoError(t, err)
	require.Len(t, res.Places, 1)
	assert.Equal(t, new("node/2000"), res.Places[0].ID)
	assert.Equal(t, []string{"overpass incomplete"}, sitetest.Codes(res.Warnings))
	assert.Equal(t, "https://mirror.test/api/interpreter", site.Sent[0].URL.String())
	assert.Contains(t, site.Sent[0].PostForm.Get("data"), `nwr["cuisine"~"(^|;) *sushi *(;|$)"](around:1000,0,0.0000001)`)
}

func TestPhotonLeavesOutALanguageThatItLacks(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK(`{"features":[]}`))
	res, err := photon.Provider{}.Geocode(ctx, place.Query{Query: "Oslo", Language: "ja"})
	require.NoError(t, err)
	assert.False(t, site.Sent[0].Form.Has("lang"))
	assert.Equal(t, []string{"photon not_applied"}, sitetest.Codes(res.Warnings))
}

func TestPostcodesWithoutAPositionOrRetired(t *testing.T) {
	fn := postcodesio.Provider{}.Functions()[0]
	ctx, _ := sitetest.Serve(t, sitetest.OK(`{"result":{"postcode":"JE2 3AB","quality":9,"latitude":null,"longitude":null}}`))
	assert.JSONEq(t, `{"postcode":"JE2 3AB","latitude":null,"longitude":null,"eastings":null,"northings":null,"country":null,"region":null,
		"district":null,"county":null,"ward":null,"constituency":null,"quality":9,"terminated":null,"source":"postcodes_io"}`,
		sitetest.Wire(ctx, t, fn, `"JE23AB"`).Get("result").Raw)

	ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 404, Body: `{"error":"Postcode not found",
		"terminated":{"postcode":"AB1 0AA","year_terminated":1996,"month_terminated":6,"latitude":57.1,"longitude":-2.2}}`})
	assert.Equal(t, `["199606",57.1]`, sitetest.Wire(ctx, t, fn, `"AB1 0AA"`).Get("result.[terminated,latitude]").Raw)
	assert.Len(t, site.Sent, 1)

	for _, bad := range []string{"", "SW1A", "10115", "../SW1A1AA/x"} {
		_, err := postcodesio.Provider{}.Geocode(ctx, postcodesio.Request{Postcode: bad})
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), bad)
	}
}

func TestCensusWithSeveralMatches(t *testing.T) {
	match := func(street string) string {
		return `{"matchedAddress":"12345 ` + street + `, TOWN, OH, 45502","coordinates":{"x":-83,"y":39},"addressComponents":{"zip":"45502"}}`
	}
	matches := match("E MAIN ST") + "," + match("W MAIN ST") + "," + match("W MAIN ST")
	ctx, _ := sitetest.Serve(t, sitetest.OK(`{"result":{"addressMatches":[`+matches+`]}}`))
	res, err := uscensus.Provider{}.Validate(ctx, uscensus.Request{Address: "12345 Main St, Town OH"})
	require.NoError(t, err)
	assert.True(t, res.Valid && res.Ambiguous)
	assert.Nil(t, res.Address)
	assert.Len(t, res.Candidates, 2)
	assert.Empty(t, res.Warnings, "a house number is no ZIP code")
}
