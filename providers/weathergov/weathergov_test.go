package weathergov_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/rows/forecast"
	"github.com/bowmark/bowmark/providers/weathergov"
)

var get = providers.WeatherGov.Forecast

func TestConformance(t *testing.T) { sitetest.Conform(t, get, forecast.Example(""), nil, "") }

func TestRealAnswers(t *testing.T) {
	point := sitetest.Real(t, "weather-gov/points.json")
	point.Header = http.Header{"Cache-Control": {"public, max-age=86400"}}
	halves := sitetest.Real(t, "weather-gov/forecast.json")
	ctx, site := sitetest.Serve(t, point, halves, sitetest.Real(t, "weather-gov/hourly.json"), halves)
	req := weathergov.Request{Latitude: 38.88941, Longitude: -77.03521, Days: 7, Hourly: true}
	res, err := get(ctx, req)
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
	_, err = get(ctx, req)
	require.NoError(t, err)
	assert.Len(t, site.Sent, 4, "the point is kept")
}

func TestFirstPeriodIsANight(t *testing.T) {
	res, err := get(sitetest.Samples(t, nil), forecast.Example(""))
	require.NoError(t, err)
	assert.Nil(t, res.Days[0].TempMaxC)
	assert.Equal(t, new(-3.0), res.Days[0].TempMinC)
	assert.Equal(t, new(6.0), res.Days[1].TempMaxC)
}

func TestFailures(t *testing.T) {
	ctx := sitetest.Samples(t, map[string]sitetest.Reply{"api.weather.gov/gridpoints": sitetest.OK(`{"properties":{"periods":[]}}`)})
	_, err := get(ctx, weathergov.Request{Latitude: 59.91, Longitude: 10.75})
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err), "outside the United States")
	_, err = get(ctx, forecast.Example(""))
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err), "no periods")
}
