// Package metnorway gets forecasts for anywhere from MET Norway.
//
// The service wants the operator's contact in the User-Agent: set Contact in the
// client's reach.Config.
package metnorway

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/rows/forecast"
	"github.com/bowmark/bowmark/reach"
)

type (
	// Request is a point. The service knows no time zones, so without a Timezone
	// one is guessed, with a warning.
	Request = forecast.Query
	// Result is the forecast. Its Hours are six hours apart after two days.
	Result = forecast.Result
)

// Provider is MET Norway. Use providers.METNorway.
type Provider struct{}

// Forecast returns about nine days, summed from the service's hours.
func (Provider) Forecast(ctx context.Context, req Request) (*Result, error) {
	return getForecast.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{getForecast} }

var getForecast = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.met_norway.forecast",
	Summary:  "Get MET Norway's forecast for a latitude and longitude.",
	Keywords: []string{"yr", "met.no", "locationforecast"},
	Unit: bowmark.Unit{
		Title:    "MET Norway",
		Summary:  "Worldwide forecasts from Norway's meteorological institute.",
		Evidence: "captures of 2020-07 and 2026-02",
		Terms:    "Data is CC BY 4.0 and needs attribution. The User-Agent must give your contact. 20 requests a second.",
		Rung:     reach.RungHTTP,
		Pace:     reach.Pace{Every: 100 * time.Millisecond, Burst: 10},
		Hosted:   true,
	},
	Example: forecast.Example,
	Check:   (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q Request) (*Result, error) {
		latitude, longitude := q.Point()
		a, err := fetch(ctx, call, "https://api.met.no/weatherapi/locationforecast/2.0/complete?lat="+latitude+"&lon="+longitude)
		if err != nil {
			return nil, err
		}
		res, err := a.result(q.Zone(call))
		if err != nil {
			return nil, err
		}
		res.Days = q.Trim(call, res.Days)
		if !q.Hourly {
			res.Hours = nil
		}
		return res, nil
	},
})

// fetch keeps to the service's terms: an answer is reused until it expires, and
// is then asked for only if it has been modified.
func fetch(ctx context.Context, call *bowmark.Call, address string) (a answer, err error) {
	modified, kept, _ := strings.Cut(call.Kept(address), "\n")
	if kept != "" && call.Kept("fresh "+address) != "" {
		err = json.Unmarshal([]byte(kept), &a)
		return a, err
	}
	req := reach.Request{URL: address, MaxRung: reach.RungHTTP, Header: http.Header{}}
	if modified != "" {
		req.Header.Set("If-Modified-Since", modified)
	}
	res, err := call.Do(ctx, req)
	if err != nil {
		return a, err
	}
	switch res.Status {
	case http.StatusNotModified:
		res.Body = []byte(kept)
	case http.StatusNonAuthoritativeInfo:
		call.Warn(bowmark.CodeCaveat, "the service has deprecated this version of its API; update bowmark")
	}
	if err := res.JSON(&a); err != nil {
		return a, err
	}
	if expires, err := http.ParseTime(res.Header.Get("Expires")); err == nil && len(a.Properties.Timeseries) > 0 {
		call.Keep(address, cmp.Or(res.Header.Get("Last-Modified"), modified)+"\n"+string(res.Body), 6*time.Hour)
		call.Keep("fresh "+address, "yes", time.Until(expires))
	}
	return a, nil
}
