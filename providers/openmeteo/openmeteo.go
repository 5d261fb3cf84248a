// Package openmeteo gets forecasts and finds places on Open-Meteo.
package openmeteo

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/forecast"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is a point. Its Timezone is not needed.
	Request = forecast.Query
	// Result is the forecast.
	Result = forecast.Result
)

// Provider is Open-Meteo. Use providers.OpenMeteo.
type Provider struct{}

// Forecast returns up to 16 days, for anywhere.
func (Provider) Forecast(ctx context.Context, req Request) (*Result, error) {
	return getForecast.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{getForecast, geocode} }

var unit = bowmark.Unit{
	Title:    "Open-Meteo",
	Summary:  "Worldwide forecasts, and a gazetteer.",
	Evidence: "captures of 2026-02 and 2026-03 (forecast); place names rest on the server's source and one mock",
	Terms:    "Free for non-commercial use only: 600 calls a minute, 5,000 an hour, 10,000 a day. Data is CC BY 4.0 and needs attribution.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: 750 * time.Millisecond, Burst: 100},
	Hosted:   true,
}

var getForecast = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.open_meteo.forecast",
	Summary:  "Get Open-Meteo's forecast for a latitude and longitude.",
	Keywords: []string{"openmeteo"},
	Unit:     unit,
	Example:  forecast.Example,
	Check:    (*Request).Check,
	Run:      run,
})

const (
	momentFields = "temperature_2m,precipitation,weather_code,wind_speed_10m"
	dayFields    = "weather_code,temperature_2m_max,temperature_2m_min,precipitation_sum,precipitation_probability_max," +
		"wind_speed_10m_max,wind_gusts_10m_max,wind_direction_10m_dominant"
)

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	latitude, longitude := q.Point()
	params := url.Values{
		"latitude": {latitude}, "longitude": {longitude}, "forecast_days": {strconv.Itoa(q.Days)},
		"timezone": {"auto"}, "wind_speed_unit": {"kn"}, "current": {momentFields}, "daily": {dayFields},
	}
	if q.Hourly {
		params.Set("hourly", momentFields)
	}
	answer, err := get(ctx, call, "https://api.open-meteo.com/v1/forecast?"+params.Encode())
	if err != nil {
		return nil, err
	}
	zone := time.FixedZone("", int(answer.Get("utc_offset_seconds").Int()))
	res := &Result{Timezone: answer.Get("timezone").String(), Attribution: "Weather data by Open-Meteo.com (CC BY 4.0)"}
	var units forecast.Converter

	daily := newTable(answer, "daily", &units)
	for i := range daily.columns["time"] {
		res.Days = append(res.Days, daily.day(i))
	}
	if !slices.ContainsFunc(res.Days, func(d forecast.Day) bool { return d.TempMaxC != nil && !d.Date.Time().IsZero() }) {
		return nil, fault.Changed("no day has a date and a temperature")
	}
	if current := newTable(answer, "current", &units); len(current.columns["time"]) > 0 {
		res.Current = new(current.moment(0, zone))
	}
	if q.Hourly {
		hourly := newTable(answer, "hourly", &units)
		for i := range hourly.columns["time"] {
			res.Hours = append(res.Hours, hourly.moment(i, zone))
		}
	}
	if units.Err != nil {
		return nil, units.Err
	}
	res.Days = q.Trim(call, res.Days)
	return res, nil
}

func get(ctx context.Context, call *bowmark.Call, address string) (gjson.Result, error) {
	res, err := call.Do(ctx, reach.Request{URL: address, Judge: func(res *reach.Response) error {
		reason := gjson.GetBytes(res.Body, "reason").Str
		switch {
		case reason != "" && res.Status == http.StatusBadRequest:
			return fault.Changed("the request was refused: %.200s", reason)
		case reason != "" && res.Status == http.StatusTooManyRequests:
			return quotaSpent(reason, call.Now())
		}
		return nil
	}})
	if err != nil {
		return gjson.Result{}, err
	}
	if !gjson.ValidBytes(res.Body) {
		return gjson.Result{}, fault.Changed("the answer is not whole JSON")
	}
	return gjson.ParseBytes(res.Body), nil
}

// quotaSpent reads a 429, which has no Retry-After but names the period whose quota
// is spent. The count is taken to start again with the next such period in UTC.
func quotaSpent(reason string, now time.Time) error {
	e := fault.New(fault.RateLimited, "the site says: %.200s", reason)
	switch period, _, _ := strings.Cut(strings.ToLower(reason), " "); period {
	case "minutely":
		e.RetryAfter = time.Minute
	case "hourly":
		e.RetryAfter = now.Truncate(time.Hour).Add(time.Hour).Sub(now)
	case "daily":
		e.RetryAfter = now.Truncate(24 * time.Hour).Add(24 * time.Hour).Sub(now)
	}
	return e
}

// table is a block of parallel arrays, with the units that the answer states.
type table struct {
	columns map[string][]gjson.Result
	units   map[string]gjson.Result
	convert *forecast.Converter
}

func newTable(answer gjson.Result, name string, convert *forecast.Converter) table {
	t := table{map[string][]gjson.Result{}, answer.Get(name + "_units").Map(), convert}
	for column, values := range answer.Get(name).Map() {
		t.columns[column] = values.Array() // a single value, as "current" has, becomes a list of one
	}
	return t
}

func (t table) raw(column string, i int) *float64 {
	if values := t.columns[column]; i < len(values) && values[i].Type == gjson.Number {
		return new(values[i].Num)
	}
	return nil
}

func (t table) value(column string, i int) *float64 {
	return t.convert.From(t.raw(column, i), t.units[column].String())
}

func (t table) code(i int) *int {
	if v := t.raw("weather_code", i); v != nil {
		return new(int(*v))
	}
	return nil
}

func (t table) day(i int) forecast.Day {
	return forecast.Day{
		Date:     bowmark.Date(t.columns["time"][i].String()),
		TempMaxC: t.value("temperature_2m_max", i), TempMinC: t.value("temperature_2m_min", i),
		PrecipitationMm: t.value("precipitation_sum", i), PrecipitationChance: t.raw("precipitation_probability_max", i),
		WeatherCode: t.code(i), Summary: forecast.Summary(t.code(i)),
		WindSpeedMaxKt: t.value("wind_speed_10m_max", i), WindGustsMaxKt: t.value("wind_gusts_10m_max", i),
		WindDirectionDeg: t.raw("wind_direction_10m_dominant", i),
	}
}

func (t table) moment(i int, zone *time.Location) forecast.Moment {
	at, err := time.ParseInLocation("2006-01-02T15:04", t.columns["time"][i].String(), zone)
	if err != nil {
		t.convert.Err = fault.Changed("a time cannot be read: %w", err)
	}
	return forecast.Moment{
		Time: at, TempC: t.value("temperature_2m", i), PrecipitationMm: t.value("precipitation", i),
		WeatherCode: t.code(i), Summary: forecast.Summary(t.code(i)), WindSpeedKt: t.value("wind_speed_10m", i),
	}
}
