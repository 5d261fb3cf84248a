package forecast_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/forecast"
)

func TestConvert(t *testing.T) {
	var c forecast.Converter
	for unit, want := range map[string]float64{"°C": 50, "°F": 10, "inch": 1270, "km/h": 27, "m/s": 97.2, "mp/h": 43.4} {
		got := c.From(new(50.0), unit)
		require.NoError(t, c.Err)
		assert.InDelta(t, want, *got, 1e-9, unit)
	}
	assert.Nil(t, c.From(new(50.0), "kelvin"))
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(c.Err))
}

func TestCode(t *testing.T) {
	for text, want := range map[string]int{
		"clearsky_night": 0, "Mostly Sunny": 1, "partlycloudy_day": 2, "Mostly Cloudy": 3, "heavyrainshowers_day": 82,
		"lightssnowshowersandthunder_day": 95, "Chance Light Snow then Mostly Cloudy": 71, "sleet": 69,
	} {
		assert.Equal(t, &want, forecast.Code(text), text)
	}
	assert.Nil(t, forecast.Code("Frogs"))
}
