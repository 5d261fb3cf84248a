package weather_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/sitekit/weather"
)

func TestConvert(t *testing.T) {
	for unit, want := range map[string]float64{"°C": 50, "°F": 10, "inch": 1270, "km/h": 27, "m/s": 97.2, "mp/h": 43.4} {
		got, err := weather.Convert(new(50.0), unit)
		require.NoError(t, err)
		assert.InDelta(t, want, *got, 1e-9, unit)
	}
	_, err := weather.Convert(new(50.0), "kelvin")
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
}

func TestCode(t *testing.T) {
	for text, want := range map[string]int{
		"clearsky_night": 0, "Mostly Sunny": 1, "partlycloudy_day": 2, "Mostly Cloudy": 3, "heavyrainshowers_day": 82,
		"lightssnowshowersandthunder_day": 95, "Chance Light Snow then Mostly Cloudy": 71, "sleet": 69,
	} {
		assert.Equal(t, &want, weather.Code(text), text)
	}
	assert.Nil(t, weather.Code("Frogs"))
}
