package metnorway

import (
	"cmp"
	"math"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/forecast"
	"github.com/bowmark/bowmark/reach/fault"
)

type answer struct {
	Properties struct {
		Meta       struct{ Units map[string]string }
		Timeseries []struct {
			Time time.Time
			Data struct {
				Instant *window
				Next1   *window `json:"next_1_hours"`
				Next6   *window `json:"next_6_hours"`
			}
		}
	}
}

type window struct {
	Summary struct {
		Symbol string `json:"symbol_code"`
	}
	Details map[string]*float64
}

func (a answer) result(zone *time.Location) (*Result, error) {
	res := &Result{Timezone: zone.String(), Attribution: "Weather data from MET Norway (CC BY 4.0)"}
	var units forecast.Converter
	value := func(w *window, name string) *float64 {
		if w == nil {
			return nil
		}
		return units.From(w.Details[name], a.Properties.Meta.Units[name])
	}
	var covered []time.Duration // how much of each day the steps cover
	for _, step := range a.Properties.Timeseries {
		// The windows overlap, so each step counts only its shortest.
		now, next, length := step.Data.Instant, step.Data.Next1, time.Hour
		if next == nil {
			next, length = step.Data.Next6, 6*time.Hour
		}
		m := forecast.Moment{
			Time: step.Time.In(zone), TempC: value(now, "air_temperature"), WindSpeedKt: value(now, "wind_speed"),
			PrecipitationMm: value(next, "precipitation_amount"), WeatherCode: forecast.Code(kit.Value(next).Summary.Symbol),
		}
		m.Summary = forecast.Summary(m.WeatherCode)
		res.Hours = append(res.Hours, m)

		if date := bowmark.DateOf(m.Time); len(res.Days) == 0 || res.Days[len(res.Days)-1].Date != date {
			if next == nil {
				continue // the last step is one instant, and makes no day
			}
			res.Days, covered = append(res.Days, forecast.Day{Date: date}), append(covered, 0)
		}
		last := len(res.Days) - 1
		if next != nil {
			covered[last] += length
		}
		day := &res.Days[last]
		add(day, m, kit.Value(now).Details["wind_from_direction"])
		day.TempMaxC = forecast.Max(day.TempMaxC, value(next, "air_temperature_max"))
		day.TempMinC = forecast.Min(day.TempMinC, value(next, "air_temperature_min"))
		day.WindGustsMaxKt = forecast.Max(day.WindGustsMaxKt, value(now, "wind_speed_of_gust"))
		day.PrecipitationChance = forecast.Max(day.PrecipitationChance, value(next, "probability_of_precipitation"))
		day.Partial = covered[last] < 23*time.Hour
	}
	if len(res.Days) == 0 || res.Days[0].TempMaxC == nil {
		return nil, cmp.Or(units.Err, error(fault.Changed("no step has a temperature")))
	}
	res.Current = new(res.Hours[0])
	if units.Err != nil {
		return nil, units.Err
	}
	return res, nil
}

// add counts a step towards its day, whose wind direction is that of its strongest wind.
func add(day *forecast.Day, m forecast.Moment, direction *float64) {
	day.TempMaxC, day.TempMinC = forecast.Max(day.TempMaxC, m.TempC), forecast.Min(day.TempMinC, m.TempC)
	if strongest := forecast.Max(day.WindSpeedMaxKt, m.WindSpeedKt); strongest != day.WindSpeedMaxKt {
		day.WindSpeedMaxKt, day.WindDirectionDeg = strongest, direction
	}
	if m.PrecipitationMm != nil {
		day.PrecipitationMm = new(math.Round((kit.Value(day.PrecipitationMm)+*m.PrecipitationMm)*10) / 10)
	}
	day.WeatherCode = forecast.Max(day.WeatherCode, m.WeatherCode)
	day.Summary = forecast.Summary(day.WeatherCode)
}
