// Package weather gives the forecast for a place, from the first of three
// services that answers. Units are degrees Celsius, millimetres and knots.
package weather

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/metnorway"
	"github.com/bowmark/bowmark/providers/openmeteo"
	"github.com/bowmark/bowmark/providers/rows/forecast"
	"github.com/bowmark/bowmark/providers/weathergov"
	"github.com/bowmark/bowmark/reach/fault"
)

// The parts that the services share. Package forecast documents their fields.
type (
	// Day is one local day: its temperatures, rain, wind and summary.
	Day = forecast.Day
	// Moment is the weather at one time.
	Moment = forecast.Moment
	// Source is a service of your own. It is given the point that was found.
	Source = bowmark.Source[forecast.Query, forecast.Result]
)

// Request asks for a forecast. Only Location is required.
type Request struct {
	// Location is a name ("Oslo"), a name with its region or country ("Portland,
	// Maine"), or "latitude,longitude".
	Location string `json:"location" doc:"\"Oslo\", \"Portland, Maine\" or \"59.91,10.75\""`
	// Days counts from today: 5 by default, and at most 16.
	Days int `json:"days,omitempty" doc:"5 by default, at most 16"`
	// Hourly asks for Hours too.
	Hourly bool `json:"hourly,omitempty" hosted:"no"`

	// Sites chooses the services and their order: open_meteo, met_norway,
	// weather_gov, or one of Sources. Names are always looked up on Open-Meteo.
	Sites []string `json:"sites,omitempty" hosted:"no" doc:"by default open_meteo, met_norway, weather_gov, in turn"`
	// Sources are services of your own, asked last unless Sites names them.
	Sources []Source `json:"-"`
	// Timeout is each service's budget: 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"each service's budget"`
}

// Result is the forecast, and the place that it is for.
type Result struct {
	// Location is as it was asked, and ResolvedName is what it was taken to mean.
	Location     string  `json:"location"`
	ResolvedName string  `json:"resolvedName"`
	Latitude     float64 `json:"latitude"`
	Longitude    float64 `json:"longitude"`
	// Timezone is the zone that the dates are in.
	Timezone string `json:"timezone"`
	Days     []Day  `json:"days"`
	// Current is the weather now, or nil if the service gave none.
	Current *Moment  `json:"current"`
	Hours   []Moment `json:"hours,omitempty"`
	// Source is the service that answered, and Attribution the credit it asks for.
	Source      string `json:"source"`
	Attribution string `json:"attribution"`
	// Warnings tell of an ambiguous name, and of each service that failed first.
	Warnings []bowmark.Warning `json:"warnings"`
}

// Forecast finds the place and returns its weather. A name that several places
// have means the likeliest, with a warning. A region or country that fits none of
// them is a bad_argument error, which lists them.
func Forecast(ctx context.Context, req Request) (*Result, error) { return getForecast.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{getForecast} }

var sites = []fanout.Site[forecast.Query, forecast.Result]{
	{Name: "open_meteo", Ask: openmeteo.Provider{}.Forecast},
	{Name: "met_norway", Ask: metnorway.Provider{}.Forecast},
	{Name: "weather_gov", Ask: weathergov.Provider{}.Forecast},
}

var getForecast = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "weather.forecast",
	Summary:  "Get the weather in a place, now and for the coming days: temperature, rain and wind.",
	Keywords: forecastKeywords,
	Unit:     bowmark.Unit{Title: "Weather", Summary: "Forecasts for any place.", Sites: fanout.Names(sites), Hosted: true},
	Args:     []bowmark.Arg{{Name: "location", Field: "location"}, {Name: "days", Field: "days"}, {Name: "opts"}},
	Example:  func(bowmark.Date) Request { return Request{Location: "Oslo", Days: 2} },
	Check: func(r *Request, _ time.Time) error {
		if r.Days < 0 {
			return fault.Argument("days", "want 1 to %d, got %d", forecast.MaxDays, r.Days)
		}
		_, _, badPlace := parsePoint(r.Location)
		_, badSites := fanout.Chain("forecast", sites, r.Sites, r.Sources)
		return cmp.Or(badPlace, badSites, fanout.CheckBudget(r.Timeout))
	},
	Run: run,
})

func run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	chosen, err := fanout.Chain("forecast", sites, req.Sites, req.Sources)
	if err != nil {
		return nil, err
	}
	at, err := locate(ctx, call, req)
	if err != nil {
		return nil, err
	}
	if req.Days > forecast.MaxDays {
		call.Warn(bowmark.CodeNotApplied, "days was lowered from %d to its maximum, %d", req.Days, forecast.MaxDays)
	}
	q := forecast.Query{
		Latitude: at.Latitude, Longitude: at.Longitude, Timezone: at.Timezone,
		Days: min(cmp.Or(req.Days, forecast.DefaultDays), forecast.MaxDays), Hourly: req.Hourly,
	}
	out, err := fanout.First(ctx, chosen, q, req.Timeout)
	if err != nil {
		return nil, err
	}
	got := out.Answers[0].Res
	return &Result{
		Location: req.Location, ResolvedName: label(at), Latitude: at.Latitude, Longitude: at.Longitude,
		Timezone: cmp.Or(got.Timezone, at.Timezone), Days: got.Days, Current: got.Current, Hours: got.Hours,
		Source: out.Answers[0].Site, Attribution: got.Attribution, Warnings: out.Warnings,
	}, nil
}
