package providers_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/metnorway"
	"github.com/bowmark/bowmark/providers/openmeteo"
	"github.com/bowmark/bowmark/providers/rows/forecast"
	"github.com/bowmark/bowmark/providers/weathergov"
)

var (
	metnorwayGet  = providers.METNorway.Forecast
	metnorwayOslo = metnorway.Request{Latitude: 59.913912, Longitude: 10.752245, Timezone: "Europe/Oslo", Days: 2, Hourly: true}
)

const metnorwayOneStep = `{"properties":{"meta":{"units":{"air_temperature":"celsius"}},"timeseries":[
	{"time":"2027-02-08T12:00:00Z","data":{"instant":{"details":{"air_temperature":2}},"next_1_hours":{}}}]}}`

func TestMETNorwayConformance(t *testing.T) {
	sitetest.Conform(t, metnorwayGet, forecast.Example(""), nil, "")
}

func TestMETNorwayRealAnswers(t *testing.T) {
	for file, want := range map[string]string{
		"compact.json":  "83 2026-02-06T21:00:00Z -5.8 11.7 Snow",
		"complete.json": "82 2020-07-20T11:00:00Z 18.8 4.5 Clear sky",
	} {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "met-norway/"+file))
		res, err := metnorwayGet(ctx, metnorwayOslo)
		require.NoError(t, err)
		now := res.Current
		assert.Equal(t, want,
			fmt.Sprintf("%d %s %v %v %s", len(res.Hours), now.Time.UTC().Format(time.RFC3339), *now.TempC, *now.WindSpeedKt, now.Summary))
		assert.Nil(t, res.Hours[len(res.Hours)-1].WeatherCode)
		assert.Equal(t, []bool{true, false}, []bool{res.Days[0].Partial, res.Days[1].Partial})
		assert.Equal(t, "lat=59.9139&lon=10.7522", site.Sent[0].URL.RawQuery)
		assert.Contains(t, site.Sent[0].UserAgent(), "bowmark/1 (+http")
	}
}

func TestMETNorwayLocalDaysAndOverlappingWindows(t *testing.T) {
	req := metnorwayOslo
	req.Timezone = ""
	res, err := metnorwayGet(sitetest.Samples(t, nil), req)
	require.NoError(t, err)
	assert.Equal(t, "Europe/Oslo", res.Timezone)
	assert.Equal(t, []string{"met_norway caveat"}, sitetest.Codes(res.Warnings))
	assert.Equal(t, new(0.3), res.Days[0].PrecipitationMm, "23:00 UTC is tomorrow in Oslo")
	assert.Equal(t, forecast.Day{
		Date: "2027-02-09", TempMaxC: new(1.0), TempMinC: new(-3.0), PrecipitationMm: new(1.8), WeatherCode: new(71), Summary: "Light snow",
		WindSpeedMaxKt: new(7.8), WindDirectionDeg: new(210.0), Partial: true,
	}, res.Days[1])
}

func TestMETNorwayDeprecationIsAWarning(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 203, Body: metnorwayOneStep})
	res, err := metnorwayGet(ctx, metnorwayOslo)
	require.NoError(t, err)
	assert.Equal(t, []string{"met_norway caveat", "met_norway not_applied"}, sitetest.Codes(res.Warnings))
}

func TestMETNorwayAnswerIsKeptUntilItExpires(t *testing.T) {
	const modified = "Mon, 08 Feb 2021 11:00:00 GMT"
	ctx, site := sitetest.Serve(t,
		sitetest.Reply{Header: http.Header{"Expires": {modified}, "Last-Modified": {modified}}, Body: metnorwayOneStep},
		sitetest.Reply{Status: 304, Header: http.Header{"Expires": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}}})
	for range 3 {
		res, err := metnorwayGet(ctx, metnorwayOslo)
		require.NoError(t, err)
		assert.Equal(t, new(2.0), res.Current.TempC)
	}
	require.Len(t, site.Sent, 2)
	assert.Equal(t, modified, site.Sent[1].Header.Get("If-Modified-Since"))
}

func TestOpenMeteoConformance(t *testing.T) {
	sitetest.Conform(t, providers.OpenMeteo.Forecast, forecast.Example(""), nil, "")
	sitetest.Conform(t, providers.OpenMeteo.Geocode, openmeteo.GeocodeRequest{Name: "Oslo"},
		sitetest.New(sitetest.OK(`{"generationtime_ms":0.4}`)), "")
}

func TestOpenMeteoRealMetric(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "open-meteo/forecast-metric.json"))
	res, err := providers.OpenMeteo.Forecast(ctx, openmeteo.Request{Latitude: 40.78, Longitude: -73.97, Days: 7, Hourly: true})
	require.NoError(t, err)
	assert.Equal(t, "auto", site.Sent[0].Form.Get("timezone"))
	assert.Equal(t, "America/New_York", res.Timezone)
	assert.Equal(t, "2026-02-06T16:30:00-05:00", res.Current.Time.Format(time.RFC3339))
	assert.Equal(t, []float64{-1.4, 2.6}, []float64{*res.Current.TempC, *res.Current.WindSpeedKt})
	assert.Len(t, res.Hours, 168)
	require.Len(t, res.Days, 7)
	assert.Equal(t, forecast.Day{
		Date: "2026-02-06", TempMaxC: new(-0.2), TempMinC: new(-9.2), PrecipitationMm: new(0.0), WeatherCode: new(3), Summary: "Overcast",
	}, res.Days[0])
}

func TestOpenMeteoRealImperialIsConverted(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "open-meteo/forecast-imperial.json"))
	res, err := providers.OpenMeteo.Forecast(ctx, openmeteo.Request{Latitude: 43.7, Longitude: -79.4, Days: 8, Hourly: true})
	require.NoError(t, err)
	assert.Equal(t, "America/Toronto", res.Timezone)
	assert.Len(t, res.Hours, 192)
	require.Len(t, res.Days, 8)
	assert.EqualValues(t, "2026-03-04", res.Days[0].Date)
	assert.Equal(t, []float64{0.3, 9, -2.1, 2.9, 11.5},
		[]float64{*res.Current.TempC, *res.Days[0].TempMaxC, *res.Days[0].TempMinC, *res.Days[1].PrecipitationMm, *res.Days[1].WindSpeedMaxKt})
}

func TestOpenMeteoRealPlace(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "open-meteo/geocoding.json"))
	res, err := providers.OpenMeteo.Geocode(ctx, openmeteo.GeocodeRequest{Name: "Goiânia"})
	require.NoError(t, err)
	require.Len(t, res.Places, 1)
	p := res.Places[0]
	assert.Equal(t, "Goiânia BR America/Sao_Paulo -16.67861 -49.25389",
		fmt.Sprint(p.Name, " ", p.CountryCode, " ", p.Timezone, " ", p.Latitude, p.Longitude))
	assert.Nil(t, p.Population)
}

func TestOpenMeteoRefusalGivesItsReason(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 400, Body: `{"error":true,"reason":"No such variable"}`})
	_, err := providers.OpenMeteo.Forecast(ctx, forecast.Example(""))
	assert.ErrorContains(t, err, "No such variable")
}

var weathergovGet = providers.WeatherGov.Forecast

func TestWeatherGovConformance(t *testing.T) {
	sitetest.Conform(t, weathergovGet, forecast.Example(""), nil, "")
}

func TestWeatherGovRealAnswers(t *testing.T) {
	point := sitetest.Real(t, "weather-gov/points.json")
	point.Header = http.Header{"Cache-Control": {"public, max-age=86400"}}
	halves := sitetest.Real(t, "weather-gov/forecast.json")
	ctx, site := sitetest.Serve(t, point, halves, sitetest.Real(t, "weather-gov/hourly.json"), halves)
	req := weathergov.Request{Latitude: 38.88941, Longitude: -77.03521, Days: 7, Hourly: true}
	res, err := weathergovGet(ctx, req)
	require.NoError(t, err)
	assert.Equal(t, "/points/38.8894,-77.0352", site.Sent[0].URL.Path)
	assert.Equal(t, "https://api.weather.gov/gridpoints/LWX/97,71/forecast?units=si", site.Sent[1].URL.String())
	assert.Equal(t, []string{"Washington, DC", "America/New_York"}, []string{res.Near, res.Timezone})
	require.Len(t, res.Days, 7)
	assert.Equal(t, forecast.Day{
		Date: "2026-02-06", TempMaxC: new(1.0), TempMinC: new(-11.0), PrecipitationChance: new(71.0), WeatherCode: new(71),
		Summary: "Light Snow Likely", WindSpeedMaxKt: new(18.9), WindDirectionDeg: new(270.0), Partial: true,
	}, res.Days[0])
	assert.Len(t, res.Hours, 156)
	assert.Equal(t, "2026-02-06T16:00:00-05:00", res.Current.Time.Format(time.RFC3339))
	assert.Equal(t, new(2.2), res.Current.WindSpeedKt)

	req.Hourly = false
	_, err = weathergovGet(ctx, req)
	require.NoError(t, err)
	assert.Len(t, site.Sent, 4, "the point is kept")
}

func TestWeatherGovFirstPeriodIsANight(t *testing.T) {
	res, err := weathergovGet(sitetest.Samples(t, nil), forecast.Example(""))
	require.NoError(t, err)
	assert.Nil(t, res.Days[0].TempMaxC)
	assert.Equal(t, new(-3.0), res.Days[0].TempMinC)
	assert.Equal(t, new(6.0), res.Days[1].TempMaxC)
}

func TestWeatherGovFailures(t *testing.T) {
	ctx := sitetest.Samples(t, map[string]sitetest.Reply{"api.weather.gov/gridpoints": sitetest.OK(`{"properties":{"periods":[]}}`)})
	_, err := weathergovGet(ctx, weathergov.Request{Latitude: 59.91, Longitude: 10.75})
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err), "outside the United States")
	_, err = weathergovGet(ctx, forecast.Example(""))
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err), "no periods")
}
