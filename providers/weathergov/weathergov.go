// Package weathergov gets forecasts for the United States from the National
// Weather Service.
//
// The service wants the operator's contact in the User-Agent: set Contact in the
// client's reach.Config.
package weathergov

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/forecast"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type (
	// Request is a point in the United States. Its Timezone is not needed.
	Request = forecast.Query
	// Result is the forecast. A day's low is that of the night that follows it.
	// Current comes only with Hours.
	Result = forecast.Result
)

// Provider is the National Weather Service. Use providers.WeatherGov.
type Provider struct{}

// Forecast returns seven days, with no amounts of rain and no gusts. A point
// that the service does not cover is an unsupported error.
func (Provider) Forecast(ctx context.Context, req Request) (*Result, error) {
	return getForecast.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{getForecast} }

var getForecast = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.weather_gov.forecast",
	Summary:  "Get the National Weather Service's forecast for a latitude and longitude in the United States.",
	Keywords: []string{"NWS", "NOAA"},
	Unit: bowmark.Unit{
		Title:    "National Weather Service",
		Summary:  "Official forecasts for the United States.",
		Evidence: "captures of 2026-02; none of a point outside its coverage",
		Terms:    "Open data. The User-Agent should give your contact. No limit is published.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 250 * time.Millisecond, Burst: 6},
		Hosted:   true,
	},
	Example: forecast.Example,
	Check:   (*Request).Check,
	Run:     run,
})

const api = "https://api.weather.gov/"

// answer is that of either step.
type answer struct {
	Properties struct {
		Forecast, ForecastHourly, TimeZone string
		RelativeLocation                   struct{ Properties struct{ City, State string } }
		Periods                            []period
	}
}

type period struct {
	StartTime, EndTime                                       time.Time
	IsDaytime                                                bool
	Temperature                                              *float64
	TemperatureUnit, WindSpeed, WindDirection, ShortForecast string
	ProbabilityOfPrecipitation                               struct{ Value *float64 }
}

func run(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
	latitude, longitude := q.Point()
	point, err := get(ctx, call, api+"points/"+latitude+","+longitude)
	if bowmark.CodeOf(err) == bowmark.CodeNotFound {
		return nil, fault.New(fault.Unsupported, "the point is not covered: the service has only the United States")
	} else if err != nil {
		return nil, err
	}
	p := point.Properties
	if p.Forecast == "" && p.TimeZone != "" {
		return nil, noForecast()
	}
	town := p.RelativeLocation.Properties
	res := &Result{Timezone: p.TimeZone, Near: strings.Trim(town.City+", "+town.State, ", "),
		Attribution: "Weather data from the US National Weather Service"}

	halves, moments, err := periods(ctx, call, p.Forecast)
	if err != nil {
		return nil, err
	}
	res.Days = q.Trim(call, days(halves, moments))
	if q.Hourly {
		_, res.Hours, err = periods(ctx, call, p.ForecastHourly)
		if err != nil {
			return nil, err
		}
		res.Current = new(res.Hours[0])
	}
	return res, nil
}

var maxAge = regexp.MustCompile(`\bmax-age=(\d{1,6})\b`)

// get reuses an answer for as long as its Cache-Control says.
func get(ctx context.Context, call *bowmark.Call, address string) (a answer, err error) {
	if json.Unmarshal([]byte(call.Kept(address)), &a) == nil {
		return a, nil
	}
	res, err := call.Do(ctx, reach.Request{URL: address, MaxRung: reach.RungHTTP, Header: http.Header{"Accept": {"application/geo+json"}}})
	if err != nil {
		return a, err
	}
	if err := res.JSON(&a); err != nil {
		return a, err
	}
	if m := maxAge.FindStringSubmatch(res.Header.Get("Cache-Control")); m != nil &&
		(a.Properties.Forecast != "" || len(a.Properties.Periods) > 0) {
		seconds, _ := strconv.Atoi(m[1]) // it is digits
		call.Keep(address, string(res.Body), time.Duration(seconds)*time.Second)
	}
	return a, nil
}

// The top of a wind such as "2 to 35 km/h".
var topWind = regexp.MustCompile(`(\d+) (\S+)$`)

// periods returns a forecast's periods, as they came and as moments.
func periods(ctx context.Context, call *bowmark.Call, address string) ([]period, []forecast.Moment, error) {
	if !strings.HasPrefix(address, api) {
		return nil, nil, fault.Changed("the point has no address of a forecast")
	}
	a, err := get(ctx, call, address+"?units=si")
	if bowmark.CodeOf(err) == bowmark.CodeNotFound {
		return nil, nil, noForecast()
	} else if err != nil {
		return nil, nil, err
	}
	current := fromNow(call, a.Properties.Periods)
	var units forecast.Converter
	var moments []forecast.Moment
	for _, p := range current {
		m := forecast.Moment{Time: p.StartTime, TempC: units.From(p.Temperature, p.TemperatureUnit),
			WeatherCode: forecast.Code(p.ShortForecast), Summary: p.ShortForecast}
		if wind := topWind.FindStringSubmatch(p.WindSpeed); wind != nil {
			speed, _ := strconv.ParseFloat(wind[1], 64) // it is digits
			m.WindSpeedKt = units.From(&speed, wind[2])
		}
		moments = append(moments, m)
	}
	if len(moments) == 0 || moments[0].Time.IsZero() {
		return nil, nil, fault.Changed("the forecast has no periods")
	}
	return current, moments, units.Err
}

func noForecast() error {
	return fault.New(fault.Unsupported, "the service has no forecast for the point, as for any at sea or on the shore; try one further inland")
}

// usualLag is how long after a period's end the service may still list it first.
const usualLag = 6 * time.Hour

// fromNow drops the periods that are over. The service at times answers with a
// forecast that is days old, which gets a warning.
func fromNow(call *bowmark.Call, all []period) []period {
	if len(all) == 0 || all[0].EndTime.IsZero() {
		return all
	}
	first := slices.IndexFunc(all, func(p period) bool { return p.EndTime.After(call.Now()) })
	issued := all[0].StartTime.Format(time.RFC3339)
	if first < 0 {
		call.Warn(bowmark.CodeCaveat, "the service's forecast dates from %s, and all of it is in the past", issued)
		return all
	}
	if call.Now().Sub(all[0].EndTime) > usualLag {
		call.Warn(bowmark.CodeCaveat, "the service's forecast dates from %s; the part that is over is left out", issued)
	}
	return all[first:]
}

var compass = strings.Fields("N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW")

// days joins each day to the night that begins on it.
func days(halves []period, moments []forecast.Moment) (all []forecast.Day) {
	var covered time.Duration
	for i, p := range halves {
		if date := bowmark.DateOf(p.StartTime); len(all) == 0 || all[len(all)-1].Date != date {
			all, covered = append(all, forecast.Day{Date: date, Summary: p.ShortForecast}), 0
		}
		day, m := &all[len(all)-1], moments[i]
		if p.IsDaytime {
			day.TempMaxC, day.Summary = m.TempC, p.ShortForecast
		} else {
			day.TempMinC = forecast.Min(day.TempMinC, m.TempC)
		}
		if strongest := forecast.Max(day.WindSpeedMaxKt, m.WindSpeedKt); strongest != day.WindSpeedMaxKt {
			day.WindSpeedMaxKt, day.WindDirectionDeg = strongest, nil
			if point := slices.Index(compass, p.WindDirection); point >= 0 {
				day.WindDirectionDeg = new(float64(point) * 22.5)
			}
		}
		day.WeatherCode = forecast.Max(day.WeatherCode, m.WeatherCode)
		day.PrecipitationChance = forecast.Max(day.PrecipitationChance, p.ProbabilityOfPrecipitation.Value)
		covered += p.EndTime.Sub(p.StartTime)
		day.Partial = covered < 23*time.Hour
	}
	return all
}
