// Package overpass lists what OpenStreetMap has around a point, through the Overpass API.
//
// The public server is often busy, and wants a User-Agent that identifies you: set Contact in the client's reach.Config.
package overpass

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/place"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is Overpass. Use providers.Overpass.
type Provider struct{}

// Nearby returns places of one kind, nearest first.
func (Provider) Nearby(ctx context.Context, q place.NearbyQuery) (*place.List, error) {
	return nearby.Call(ctx, q)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function { return []bowmark.Function{nearby} }

var nearby = bowmark.Define(bowmark.Def[place.NearbyQuery, place.List]{
	Path: "providers.overpass.nearby", Summary: "List the places of one kind around a point on Overpass, with their hours and phones.",
	Keywords: []string{"OpenStreetMap", "OSM"},
	Unit: bowmark.Unit{
		Title: "Overpass", Summary: "Queries over OpenStreetMap.", Evidence: "a capture of 2026-05, of nodes only; errors of 2014 and 2017",
		Terms: "Data is ODbL and needs attribution. One request at a time. Commercial users are asked to use another server.",
		Rung:  reach.RungHTTP, MaxRung: reach.RungHTTP, Pace: reach.Pace{Every: time.Second, Burst: 2, Concurrent: 1}, Hosted: true,
	},
	Required: place.Coordinates(), Example: place.NearbyExample, Check: (*place.NearbyQuery).Check, Run: run,
})

// most is how many elements are asked for. They come in order of id, so the nearest are known only if all came.
const most = 2000

type element struct {
	Type     string
	ID       int64
	Lat, Lon *float64                    // of a node
	Center   struct{ Lat, Lon *float64 } // of a way or a relation
	Tags     map[string]string
}

func run(ctx context.Context, call *bowmark.Call, q place.NearbyQuery) (*place.List, error) {
	key, value, _ := strings.Cut(q.Category, "=")
	filter := fmt.Sprintf("[%q=%q]", key, value)
	if key == "cuisine" { // its value is a list
		filter = fmt.Sprintf(`[%q~"(^|;) *%s *(;|$)"]`, key, value)
	}
	query := fmt.Sprintf("[out:json][timeout:25];nwr%s(around:%d,%s);out center tags %d;", filter, q.RadiusMeters, q.Point().Pair(), most)
	var a struct {
		Elements []element
		Remark   string
	}
	err := kit.GetJSON(ctx, call, reach.Request{
		URL:  strings.TrimSuffix(cmp.Or(q.Instance, "https://overpass-api.de"), "/api/interpreter") + "/api/interpreter",
		Body: []byte(url.Values{"data": {query}}.Encode()), Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		Judge: judge,
	}, &a)
	switch {
	case err != nil:
		return nil, err
	case strings.HasPrefix(a.Remark, "runtime error"):
		return nil, fault.New(fault.Timeout, "the server gave up (%.200s); try a smaller radius, or again later", a.Remark)
	case a.Elements == nil:
		return nil, fault.Changed("no list of elements")
	case len(a.Elements) >= most:
		call.Warn(bowmark.CodeIncomplete, "only %d of the places in the radius were read, so nearer ones may be missing; lower it", most)
	}
	var places kit.List[place.Place]
	for _, e := range a.Elements {
		point, ok := place.PointOf(cmp.Or(e.Lat, e.Center.Lat), cmp.Or(e.Lon, e.Center.Lon))
		p := place.Place{
			Source: "overpass", Name: kit.Optional(e.Tags["name"]), Point: point, HouseNumber: kit.Optional(e.Tags["addr:housenumber"]),
			Street: kit.Optional(e.Tags["addr:street"]), City: kit.Optional(e.Tags["addr:city"]), Postcode: kit.Optional(e.Tags["addr:postcode"]),
		}
		p.SetID(e.Type, e.ID)
		p.SetCategory(key, value)
		p.SetDetails(e.Tags)
		places.Add(p, ok)
	}
	found, err := place.NewList(call, places)
	if err != nil {
		return nil, err
	}
	return q.Nearest(found, q.Rows(call)), nil
}

// judge reads the server's refusals. It writes its errors as XHTML, whatever format was asked for.
func judge(res *reach.Response) error {
	var reason string
	if !json.Valid(res.Body) {
		_, reason, _ = strings.Cut(kit.Line(res.Text()), "Error: ")
	}
	busy := fault.New(fault.Unreachable, "the server is busy; try again in 30s, or give another as the instance")
	busy.RetryAfter = 30 * time.Second // the quiet that its operators ask for
	switch {
	case res.Status == http.StatusTooManyRequests:
		busy.Code = fault.RateLimited
		return busy
	case res.Status == http.StatusGatewayTimeout || strings.HasPrefix(reason, "runtime error"):
		return busy
	case res.Status == http.StatusNotAcceptable:
		return fault.New(fault.Blocked, "the server refuses this User-Agent (HTTP 406); set Reach.Contact, or give another as the instance")
	case res.Status == http.StatusBadRequest:
		return fault.Changed("the server could not read the query: %.200s", reason)
	}
	return nil
}
