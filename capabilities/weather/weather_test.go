package weather_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/weather"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/rows/forecast"
)

type replies = map[string]sitetest.Reply

func TestFallsBack(t *testing.T) {
	down := sitetest.Down()
	for _, c := range []struct {
		location string
		instead  replies
		source   string
		warnings []string
	}{
		{"Oslo", nil, "open_meteo", nil},
		{"Oslo", replies{"api.open-meteo.com": down}, "met_norway", []string{"open_meteo unreachable"}},
		{"Oslo, Norway", replies{"api.open-meteo.com": down, "geocoding-api": down}, "met_norway",
			[]string{"open_meteo unreachable", "unreachable"}},
		{"40.7143, -74.006", replies{"api.open-meteo.com": down, "api.met.no": down}, "weather_gov",
			[]string{"open_meteo unreachable", "met_norway unreachable"}},
	} {
		res, err := weather.Forecast(sitetest.Samples(t, c.instead), weather.Request{Location: c.location, Days: 2})
		require.NoError(t, err)
		assert.Equal(t, c.source, res.Source)
		assert.Equal(t, c.warnings, sitetest.Codes(res.Warnings))
		assert.Len(t, res.Days, 2)
	}
	_, err := weather.Forecast(sitetest.Samples(t, replies{"api.": down, "api.weather.gov": {Status: 404}}), weather.Request{Location: "Oslo"})
	assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err))
}

func TestPlaces(t *testing.T) {
	anywhere := weather.Source{Name: "anywhere", Ask: func(context.Context, forecast.Query) (*forecast.Result, error) {
		return new(forecast.Result), nil
	}}
	for _, c := range []struct {
		location, want string
		ambiguous      bool
	}{
		{"Oslo", "Oslo, Norway", false},
		{"Oslo, U.S.A.", "Oslo, Minnesota, United States", false},
		{"Portland", "Portland, Oregon, United States", true},
		{"Portland, US", "Portland, Oregon, United States", true},
		{"Portland, maine", "Portland, Maine, United States", false},
		{"Portland, ME, USA", "Portland, Maine, United States", false},
	} {
		res, err := weather.Forecast(sitetest.Samples(t, nil),
			weather.Request{Location: c.location, Sites: []string{"anywhere"}, Sources: []weather.Source{anywhere}})
		require.NoError(t, err)
		assert.Equal(t, c.want, res.ResolvedName)
		assert.Equal(t, c.ambiguous, len(res.Warnings) > 0, c.location)
	}
}

func TestPlacesThatFail(t *testing.T) {
	for _, c := range []struct {
		location string
		instead  replies
		code     bowmark.Code
		says     string
	}{
		{"", nil, bowmark.CodeBadArgument, "want a place"},
		{"100,10", nil, bowmark.CodeBadArgument, "latitude"},
		{"Portland, France", nil, bowmark.CodeBadArgument, "Portland, Maine"},
		{"Xyzzy", replies{"geocoding-api": sitetest.OK(`{"generationtime_ms":1}`)}, bowmark.CodeNotFound, "spelling"},
		{"Portland", replies{"geocoding-api": sitetest.Down()}, bowmark.CodeUnreachable, "could not be looked up"},
	} {
		_, err := weather.Forecast(sitetest.Samples(t, c.instead), weather.Request{Location: c.location})
		assert.Equal(t, c.code, bowmark.CodeOf(err), c.location)
		assert.ErrorContains(t, err, c.says)
	}
}

func TestWire(t *testing.T) {
	out := sitetest.Wire(sitetest.Samples(t, nil), t, weather.Functions()[0], `"Oslo"`, `1`)
	assert.Equal(t, `["Oslo",59.91273,"Europe/Oslo",1,[]]`, out.Get("[location,latitude,timezone,days.#,warnings]").Raw)
	assert.Equal(t, `["2027-02-08",3.1,0.4,4.6,61,"Light rain",11,21.4,200]`,
		out.Get("days.0.[date,tempMaxC,tempMinC,precipitationMm,weatherCode,summary,windSpeedMaxKt,windGustsMaxKt,windDirectionDeg]").Raw)
}
