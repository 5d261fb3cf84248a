package openmeteo_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/openmeteo"
	"github.com/bowmark/bowmark/providers/rows/forecast"
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, providers.OpenMeteo.Forecast, forecast.Example(""), nil, "")
	sitetest.Conform(t, providers.OpenMeteo.Geocode, openmeteo.GeocodeRequest{Name: "Oslo"},
		sitetest.New(sitetest.OK(`{"generationtime_ms":0.4}`)), "")
}

func TestRealMetric(t *testing.T) {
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

func TestRealImperialIsConverted(t *testing.T) {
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

func TestRealPlace(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "open-meteo/geocoding.json"))
	res, err := providers.OpenMeteo.Geocode(ctx, openmeteo.GeocodeRequest{Name: "Goiânia"})
	require.NoError(t, err)
	require.Len(t, res.Places, 1)
	p := res.Places[0]
	assert.Equal(t, "Goiânia BR America/Sao_Paulo -16.67861 -49.25389",
		fmt.Sprint(p.Name, " ", p.CountryCode, " ", p.Timezone, " ", p.Latitude, p.Longitude))
	assert.Nil(t, p.Population)
}

func TestRefusalGivesItsReason(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 400, Body: `{"error":true,"reason":"No such variable"}`})
	_, err := providers.OpenMeteo.Forecast(ctx, forecast.Example(""))
	assert.ErrorContains(t, err, "No such variable")
}
