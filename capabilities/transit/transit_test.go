package transit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/transit"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
)

func TestJourneysNameTheirEnds(t *testing.T) {
	req := transit.JourneysRequest{From: "Paris Gare de Lyon", To: "45.7603, 4.8598", ArriveBy: true, Limit: 1}
	res, err := transit.Journeys(sitetest.Samples(t, nil), req)
	require.NoError(t, err)
	require.Len(t, res.Journeys, 1)
	legs := res.Journeys[0].Legs
	assert.Equal(t, []string{"Paris Gare de Lyon", "45.7603,4.8598"}, []string{legs[0].From.Name, legs[2].To.Name})
	assert.Equal(t, "TGV 6613", *legs[1].Line, "the latest that arrives in time")
	assert.Empty(t, res.Warnings)
}

func TestTimesAreLocal(t *testing.T) {
	stop := func(name, zone string) sitetest.Reply {
		return sitetest.OK(`[{"type":"STOP","name":"` + name + `","id":"1","lat":1,"lon":1,"tz":"` + zone + `"}]`)
	}
	for _, c := range []struct {
		time     string
		arriveBy bool
		sent     string
	}{
		{"", false, ""},
		{"2027-07-10 09:00", false, "2027-07-10T07:00:00Z"},
		{"2027-07-10T09:00", true, "2027-07-10T08:00:00Z"},
		{"2027-07-10T09:00-04:00", false, "2027-07-10T13:00:00Z"},
		{"2027-03-10", false, "2027-03-09T23:00:00Z"},
		{"2027-03-10", true, "2027-03-10T23:59:00Z"},
		{"18:30", false, "2027-02-08T17:30:00Z"},
		{"7:15", false, "2027-02-09T06:15:00Z"},
	} {
		ctx, site := sitetest.Serve(t, stop("Paris", "Europe/Paris"), stop("London", "Europe/London"), sitetest.OK(`{"itineraries":[]}`))
		res, err := transit.Journeys(ctx, transit.JourneysRequest{From: "Paris", To: "London", Time: c.time, ArriveBy: c.arriveBy})
		require.NoError(t, err)
		assert.Equal(t, c.sent, site.Sent[2].Form.Get("time"), c.time)
		assert.Equal(t, []string{"transitous caveat"}, sitetest.Codes(res.Warnings), "no journey may mean no timetable")
	}
}

func TestAGuessedStopIsSaidToBeOne(t *testing.T) {
	found := sitetest.OK(`[{"type":"STOP","name":"Hauptbahnhof","id":"1","lat":50,"lon":8,"areas":[{"name":"Mainz","default":true}]},
		{"type":"STOP","name":"Hauptbahnhof","id":"2","lat":48,"lon":16,"areas":[{"name":"Wien","default":true}]}]`)
	for query, want := range map[string]string{
		"Hauptbahnhof": "there is also Hauptbahnhof, Wien", "Hauptbahnhof Bonn": "taken to be Hauptbahnhof, Mainz", "mainz haupt": "no departure",
	} {
		ctx, _ := sitetest.Serve(t, found, sitetest.OK(`{"stopTimes":[]}`))
		res, err := transit.Departures(ctx, transit.DeparturesRequest{Stop: query})
		require.NoError(t, err)
		assert.Contains(t, res.Warnings[len(res.Warnings)-1].Message, want)
	}
	ctx, _ := sitetest.Serve(t, sitetest.OK(`[]`))
	_, err := transit.Departures(ctx, transit.DeparturesRequest{Stop: "Nowhere"})
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
}

func TestBadRequestsAskNoSite(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Down())
	for _, req := range []transit.JourneysRequest{
		{From: "Paris"},
		{From: "Paris", To: "95,10"},
		{From: "Paris", To: "Lyon", Time: "tomorrow"},
		{From: "Paris", To: "Lyon", Time: "2026-03-10T09:00"},
		{From: "Paris", To: "Lyon", Modes: []string{"rocket"}},
		{From: "Paris", To: "Lyon", MaxTransfers: new(-1)},
	} {
		_, err := transit.Journeys(ctx, req)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), req)
	}
	assert.Empty(t, site.Sent)
}
