package flights_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach/fault"
)

// offline returns a context in which any request fails the test.
func offline(tb testing.TB) context.Context {
	return providertest.Bind(tb, testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		tb.Errorf("a request went to %s", r.URL)
		return nil, errors.New("no network")
	}), nil)
}

func nonstop(number string, price int64) flight.Itinerary {
	return flight.Itinerary{ID: number, Price: new(bowmark.NewAmount(price, 0)), Currency: "USD",
		Legs: []flight.Leg{flight.NewLeg([]flight.Segment{{
			Carrier: "B6", Number: number, CarrierName: "JetBlue", From: "SFO", To: "JFK", Depart: "2027-03-10T22:05:00",
			Arrive: "2027-03-11T06:40:00",
		}}, 335)}}
}

// stub is a source that answers after a delay.
func stub(name string, delay time.Duration, rows ...flight.Itinerary) flights.Source {
	return flights.Source{Name: name, Ask: func(ctx context.Context, _ flight.Query) (*flight.Result, error) {
		select {
		case <-time.After(delay):
			return &flight.Result{Flights: rows}, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}}
}

func failing(name string, err error) flights.Source {
	return flights.Source{Name: name, Ask: func(context.Context, flight.Query) (*flight.Result, error) { return nil, err }}
}

// only returns a request that asks sources and no real site.
func only(sources ...flights.Source) flights.Request {
	return flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10", Sources: sources, Sites: []string{sources[0].Name}}
}

func warningCodes(warnings []bowmark.Warning) (codes []string) {
	for _, w := range warnings {
		codes = append(codes, w.Site+" "+string(w.Code))
	}
	return codes
}

func TestBadInputIsRefusedBeforeAnyRequest(t *testing.T) {
	for change, want := range map[string][2]string{
		`{"cabin":"coach"}`:         {"cabin", "economy, premium, business or first"},
		`{"stops":"2"}`:             {"stops", `"nonstop"`},
		`{"depart":"2027-02-30"}`:   {"depart", "not a date that exists"},
		`{"depart":"2027-02-07"}`:   {"depart", "in the past"},
		`{"depart":"03/04/2027"}`:   {"depart", "ambiguous"},
		`{"depart":""}`:             {"depart", "YYYY-MM-DD"},
		`{"return":"2027-03-09"}`:   {"return", "before the departure"},
		`{"to":" sfo "}`:            {"to", "the same as from"},
		`{"from":"Nowhereville"}`:   {"from", "three-letter"},
		`{"passengers":10}`:         {"passengers", "1 to 9"},
		`{"currency":"$"}`:          {"currency", "ISO 4217"},
		`{"sites":["expedia"]}`:     {"sites", "kiwi"},
		`{"tripType":"round trip"}`: {"tripType", "return date"},
	} {
		req := flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"}
		require.NoError(t, json.Unmarshal([]byte(change), &req))
		_, err := flights.Search(offline(t), req)
		var e *bowmark.Error
		require.ErrorAs(t, err, &e, change)
		assert.Equal(t, bowmark.CodeBadArgument, e.Code, change)
		assert.True(t, e.Fixable, change)
		assert.Equal(t, want[0], e.Field, change)
		assert.Contains(t, e.Message, want[1], change)
	}
}

func TestRowOnTheWire(t *testing.T) {
	req := only(stub("a", 0, nonstop("416", 210)), stub("b", 0, nonstop("0416", 189)))
	req.From, req.To, req.CurrentHost = " sfo ", "nyc", "www.a.com"
	res, err := flights.Search(offline(t), req)
	require.NoError(t, err)
	res.Flights[0].Legs = res.Flights[0].Legs[:0]
	raw, err := json.Marshal(res)
	require.NoError(t, err)
	assert.JSONEq(t, `{"warnings":[],"flights":[{
		"key":"B6416:SFO:2027-03-10",
		"id":"0416","price":189,"currency":"USD","airlines":["JetBlue"],"stops":0,"date":"2027-03-10","depart":"10:05 PM","arrive":"6:40 AM+1",
		"durationMinutes":335,"tripType":"one way","url":"","site":"b","sites":["b","a"],"siteName":"b","siteNames":["b","a"],
		"onThisSite":true,"otherSiteNames":["b"],"sponsored":false,"legs":[],"selfTransfer":false,"nearbyAirport":false,
		"query":{"from":"SFO","to":"NYC","depart":"2027-03-10","cabin":"economy","stops":"any","passengers":1,"currency":"USD"},"offers":[
			{"site":"b","id":"0416","price":189,"currency":"USD","url":"","selfTransfer":false},
			{"site":"a","id":"416","price":210,"currency":"USD","url":"","selfTransfer":false}]}]}`, string(raw))
}

func TestEveryDroppedSiteIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		start := time.Now()
		res, err := flights.Search(offline(t), only(
			stub("late", time.Hour),
			flights.Source{Name: "deaf", Ask: func(context.Context, flight.Query) (*flight.Result, error) { <-release; return nil, nil }},
			flights.Source{Name: "buggy", Ask: func(context.Context, flight.Query) (*flight.Result, error) { panic("oops") }},
			failing("walled", fault.New(fault.Blocked, "no")),
			stub("none", 0),
			stub("good", time.Second, nonstop("1", 100)),
		))
		require.NoError(t, err)
		assert.Len(t, res.Flights, 1)
		assert.Equal(t, []string{"late timeout", "deaf timeout", "buggy internal", "walled blocked"}, warningCodes(res.Warnings))
		assert.Equal(t, 30*time.Second, time.Since(start))
	})
}

func TestRowsArriveBeforeTheCallersDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bound := offline(t)
		for range 10 { // a caller's haste never rests a site
			ctx, cancel := context.WithTimeout(bound, 2*time.Second)
			res, err := flights.Search(ctx, only(stub("good", time.Second, nonstop("1", 100)), stub("slow", 3*time.Second)))
			require.NoError(t, errors.Join(err, ctx.Err()))
			cancel()
			assert.Len(t, res.Flights, 1)
			assert.Equal(t, []string{"slow timeout"}, warningCodes(res.Warnings))
		}
	})
}

func TestNoAnswerIsAnError(t *testing.T) {
	down := errors.New("down")
	res, err := flights.Search(offline(t), only(failing("a", down), failing("b", fault.New(fault.Unreachable, "reset"))))
	assert.Nil(t, res)
	assert.EqualError(t, err, "all_failed: no site answered: a: unknown: down | b: unreachable: reset")
	assert.ErrorIs(t, err, down)
	assert.True(t, fault.From(err).Retryable)

	ctx, cancel := context.WithCancel(offline(t))
	_, err = flights.Search(ctx,
		only(stub("slow", time.Hour), flights.Source{Name: "quits", Ask: func(context.Context, flight.Query) (*flight.Result, error) {
			cancel()
			return &flight.Result{}, nil
		}}))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAFailingSiteIsRestedAndStillNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, asked := offline(t), 0
		req := only(stub("good", time.Second), flights.Source{Name: "bad", Ask: func(context.Context, flight.Query) (*flight.Result, error) {
			asked++
			return nil, fault.New(fault.Blocked, "a wall")
		}})
		search := func() bowmark.Warning {
			res, err := flights.Search(ctx, req)
			require.NoError(t, err)
			return res.Warnings[0]
		}
		for range 5 {
			assert.Equal(t, bowmark.CodeBlocked, search().Code)
		}
		w := search()
		assert.Equal(t, bowmark.CodeCoolingDown, w.Code)
		assert.Contains(t, w.String(), "bad: ")
		assert.Contains(t, w.Message, "a wall")
		assert.Equal(t, 5, asked)
		<-time.After(30 * time.Second)
		assert.Equal(t, bowmark.CodeBlocked, search().Code)
	})
}

func TestStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		req := only(failing("down", errors.New("down")), stub("slow", 2*time.Second, nonstop("1", 90)),
			stub("fast", time.Second, nonstop("1", 100)))
		start := time.Now()
		var seen []string
		for res, err := range flights.Stream(offline(t), req) {
			require.NoError(t, err)
			seen = append(seen, fmt.Sprint(time.Since(start), res.Flights[0].Price, res.Flights[0].Legs[0].From, res.Pending, len(res.Warnings)))
			res.Flights[0].Legs[0].From = "changed by its owner"
		}
		assert.Equal(t, []string{"1s 100SFO[slow] 1", "2s 90SFO[] 1"}, seen)

		for range flights.Stream(offline(t), req) {
			break
		}
		assert.Equal(t, 3*time.Second, time.Since(start), "leaving the loop cancels the rest")

		var errs []bowmark.Code
		for _, err := range flights.Stream(offline(t), only(failing("down", errors.New("down")))) {
			errs = append(errs, bowmark.CodeOf(err))
		}
		assert.Equal(t, []bowmark.Code{bowmark.CodeAllFailed}, errs)
	})
}

func TestSweep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running atomic.Int32
		prices := map[bowmark.Date]int64{"2027-03-10": 200, "2027-03-13": 150, "2027-03-14": 150}
		req := flights.SweepRequest{Until: "2027-03-14", Concurrency: 2, Request: only(flights.Source{
			Name: "a",
			Ask: func(_ context.Context, q flight.Query) (*flight.Result, error) {
				assert.LessOrEqual(t, running.Add(1), int32(2))
				defer running.Add(-1)
				assert.Equal(t, 7, q.Return.DaysSince(q.Depart))
				<-time.After(time.Second)
				if price, ok := prices[q.Depart]; ok {
					return &flight.Result{Flights: []flight.Itinerary{nonstop("9", 999), nonstop(string(q.Depart), price)}}, nil
				} else if q.Depart == "2027-03-11" {
					return nil, errors.New("down")
				}
				return &flight.Result{}, nil
			},
		})}
		req.Return = "2027-03-17"
		res, err := flights.Sweep(offline(t), req)
		require.NoError(t, err)
		require.Len(t, res.Days, 5)
		assert.Equal(t, "2027-03-13", res.Cheapest.ID)
		assert.Equal(t, flights.Day{Date: "2027-03-11", Return: "2027-03-18", Failed: true}, res.Days[1])
		assert.Equal(t, flights.Day{Date: "2027-03-12", Return: "2027-03-19"}, res.Days[2])
		require.Len(t, res.Warnings, 1)
		assert.Contains(t, res.Warnings[0].Message, "2027-03-11 was not searched")

		req.Until = "2027-09-01"
		_, err = flights.Sweep(offline(t), req)
		assert.ErrorContains(t, err, "until: want a date from 2027-03-10 to 2027-05-10")
	})
}

// BenchmarkFanOut reports Search's time over the slowest source's, and the time
// to Stream's first rows over the fastest source's.
func BenchmarkFanOut(b *testing.B) {
	var sources []flights.Source
	for i, ms := range []time.Duration{50, 100, 200, 400} {
		var rows []flight.Itinerary
		for n := range 100 {
			rows = append(rows, nonstop(fmt.Sprint(1+n+50*i), int64(100+n)))
		}
		sources = append(sources, stub(fmt.Sprint("s", i), ms*time.Millisecond, rows...))
	}
	ctx, req := offline(b), only(sources...)
	var search, first time.Duration
	for b.Loop() {
		start := time.Now()
		_, err := flights.Search(ctx, req)
		search += time.Since(start)
		require.NoError(b, err)

		start = time.Now()
		for res := range flights.Stream(ctx, req) {
			first += time.Since(start)
			require.Len(b, res.Flights, 100)
			break
		}
	}
	b.ReportMetric(search.Seconds()/float64(b.N)/0.400, "search/slowest")
	b.ReportMetric(first.Seconds()/float64(b.N)/0.050, "first/fastest")
}
