package metnorway_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/metnorway"
	"github.com/bowmark/bowmark/providers/rows/forecast"
)

var (
	get  = providers.METNorway.Forecast
	oslo = metnorway.Request{Latitude: 59.913912, Longitude: 10.752245, Timezone: "Europe/Oslo", Days: 2, Hourly: true}
)

const oneStep = `{"properties":{"meta":{"units":{"air_temperature":"celsius"}},"timeseries":[
	{"time":"2027-02-08T12:00:00Z","data":{"instant":{"details":{"air_temperature":2}},"next_1_hours":{}}}]}}`

func TestConformance(t *testing.T) { sitetest.Conform(t, get, forecast.Example(""), nil, "") }

func TestRealAnswers(t *testing.T) {
	for file, want := range map[string]string{
		"compact.json":  "83 2026-02-06T21:00:00Z -5.8 11.7 Snow",
		"complete.json": "82 2020-07-20T11:00:00Z 18.8 4.5 Clear sky",
	} {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "met-norway/"+file))
		res, err := get(ctx, oslo)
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

func TestLocalDaysAndOverlappingWindows(t *testing.T) {
	req := oslo
	req.Timezone = ""
	res, err := get(sitetest.Samples(t, nil), req)
	require.NoError(t, err)
	assert.Equal(t, "Europe/Oslo", res.Timezone)
	assert.Equal(t, []string{"met_norway caveat"}, sitetest.Codes(res.Warnings))
	assert.Equal(t, new(0.3), res.Days[0].PrecipitationMm, "23:00 UTC is tomorrow in Oslo")
	assert.Equal(t, forecast.Day{
		Date: "2027-02-09", TempMaxC: new(1.0), TempMinC: new(-3.0), PrecipitationMm: new(1.8), WeatherCode: new(71), Summary: "Light snow",
		WindSpeedMaxKt: new(7.8), WindDirectionDeg: new(210.0), Partial: true,
	}, res.Days[1])
}

func TestDeprecationIsAWarning(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 203, Body: oneStep})
	res, err := get(ctx, oslo)
	require.NoError(t, err)
	assert.Equal(t, []string{"met_norway caveat", "met_norway not_applied"}, sitetest.Codes(res.Warnings))
}

func TestAnswerIsKeptUntilItExpires(t *testing.T) {
	const modified = "Mon, 08 Feb 2021 11:00:00 GMT"
	ctx, site := sitetest.Serve(t,
		sitetest.Reply{Header: http.Header{"Expires": {modified}, "Last-Modified": {modified}}, Body: oneStep},
		sitetest.Reply{Status: 304, Header: http.Header{"Expires": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}}})
	for range 3 {
		res, err := get(ctx, oslo)
		require.NoError(t, err)
		assert.Equal(t, new(2.0), res.Current.TempC)
	}
	require.Len(t, site.Sent, 2)
	assert.Equal(t, modified, site.Sent[1].Header.Get("If-Modified-Since"))
}
