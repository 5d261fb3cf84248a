package providers_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/transitous"
)

func TestTransitousCaptures(t *testing.T) {
	t.Run("geocode", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "transitous/geocode.json"))
		res, err := transitous.Provider{}.Stops(ctx, transitous.StopsRequest{Query: "Paris Gare de Lyon"})
		require.NoError(t, err)
		require.Len(t, res.Stops, 1, "one station in three timetables, and a place that is no stop")
		s := res.Stops[0]
		assert.Equal(t, "Gare de Lyon", s.Name)
		assert.InDelta(t, 48.84457, s.Latitude, 1e-9)
		assert.Len(t, s.OtherIDs, 2)
		assert.Equal(t, []*string{new("Paris"), new("FR"), new("Europe/Paris")}, []*string{s.Town, s.CountryCode, s.Timezone})
		assert.Equal(t, "https://api.transitous.org/api/v1/geocode?text=Paris+Gare+de+Lyon&type=STOP", site.Sent[0].URL.String())
	})
	t.Run("plan", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "transitous/plan.json"))
		res, err := transitous.Provider{}.Journeys(ctx, transitous.JourneysRequest{
			From: "48.8,2.3", To: "45.7,4.8", MaxTransfers: new(0), Modes: []string{"Tram", "bus"},
		})
		require.NoError(t, err)
		require.Len(t, res.Journeys, 1)
		j := res.Journeys[0]
		assert.Equal(t, "2026-11-04T08:43:00+01:00 2026-11-04T10:42:00+01:00", j.Depart.Format(time.RFC3339)+" "+j.Arrive.Format(time.RFC3339))
		assert.Equal(t, []int{7140 / 60, 0}, []int{j.DurationMinutes, j.Transfers})
		require.Len(t, j.Legs, 3)
		assert.Equal(t, []string{"WALK", "LONG_DISTANCE", "WALK"}, []string{j.Legs[0].Mode, j.Legs[1].Mode, j.Legs[2].Mode})
		assert.Equal(t, []*string{new("Trenitalia"), new("FR")}, []*string{j.Legs[1].Operator, j.Legs[1].Line})
		assert.Equal(t, new(207.0), j.Legs[0].DistanceMeters)
		assert.Nil(t, j.Legs[1].From.DelayMinutes, "no live data is not on time")
		assert.Empty(t, res.Warnings)
		assert.Equal(t, "arriveBy=false&detailedLegs=false&detailedTransfers=false&fromPlace=48.8%2C2.3&maxTransfers=0&numItineraries=5&"+
			"toPlace=45.7%2C4.8&transitModes=TRAM%2CBUS%2CCOACH", site.Sent[0].URL.RawQuery)
	})
	t.Run("stoptimes", func(t *testing.T) {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "transitous/stoptimes-v1.json"))
		res, err := transitous.Provider{}.Departures(ctx, transitous.DeparturesRequest{StopID: "de_1:2", Timezone: "Europe/Berlin"})
		require.NoError(t, err)
		require.Len(t, res.Departures, 10)
		d := res.Departures[0]
		assert.Equal(t, "Hamburg-Altona 2024-10-24T15:55:00+02:00 HIGHSPEED_RAIL", d.Name+" "+d.Time.Format(time.RFC3339)+" "+d.Mode)
		assert.Equal(t, []*string{new("ICE 1021"), new("Nürnberg Hbf"), new("LATER|1729794600")}, []*string{d.Line, d.Headsign, res.NextCursor})
		assert.Equal(t, "200", site.Sent[0].Form.Get("radius"))
	})
}

func TestTransitousConforms(t *testing.T) {
	site := transitous.Provider{}
	t.Run("stops", func(t *testing.T) {
		sitetest.Conform(t, site.Stops, transitous.StopsRequest{Query: "Paris Gare de Lyon"}, sitetest.New(sitetest.OK(`[]`)), "")
	})
	t.Run("journeys", func(t *testing.T) {
		req := transitous.JourneysRequest{From: "48.8446,2.3751", To: "45.7603,4.8598"}
		sitetest.Conform(t, site.Journeys, req, sitetest.New(sitetest.OK(`{"itineraries":[],"direct":[]}`)), "")
	})
	t.Run("departures", func(t *testing.T) {
		sitetest.Conform(t, site.Departures, transitous.DeparturesRequest{StopID: "fr-rail_1"}, sitetest.New(sitetest.OK(`{"stopTimes":[]}`)), "")
	})
}

func TestTransitousWalksZonesAndCancellations(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.OK(`{
		"direct":[{"transfers":0E0,"legs":[{"mode":"WALK","startTime":"2027-02-08T12:00:00Z","endTime":"2027-02-08T12:20:00Z"}]}],
		"itineraries":[{"transfers":1E0,"legs":[{"mode":"HOVERCRAFT","realTime":true,"from":{"tz":"Europe/London","cancelled":true},
			"to":{"tz":"Europe/Paris"},"scheduledStartTime":"2027-02-08T13:00:00Z","startTime":"2027-02-08T13:07:00Z",
			"endTime":"2027-02-08T14:07:00Z"}]}]}`))
	res, err := transitous.Provider{}.Journeys(ctx, transitous.JourneysRequest{From: "a", To: "b"})
	require.NoError(t, err)
	require.Len(t, res.Journeys, 2)
	assert.Equal(t, 20, res.Journeys[0].DurationMinutes)
	assert.Equal(t, []string{"transitous caveat"}, sitetest.Codes(res.Warnings), "the walk has no zone")
	j := res.Journeys[1]
	assert.Equal(t, []any{"13:07", "15:07", 60, 1, true, 7, "HOVERCRAFT"}, []any{
		j.Depart.Format("15:04"), j.Arrive.Format("15:04"), j.DurationMinutes, j.Transfers, j.Canceled, *j.Legs[0].From.DelayMinutes,
		j.Legs[0].Mode,
	})
}

func TestTransitousGivesEachDepartureOnce(t *testing.T) {
	row := func(line, more, minute string) string {
		return `{"mode":"BUS","displayName":"` + line + `","headsign":"Zoo",` + more + `"place":{"tz":"UTC",
			"scheduledDeparture":"2027-02-08T12:00:00Z","departure":"2027-02-08T12:` + minute + `:00Z"}}`
	}
	ctx, _ := sitetest.Serve(t, sitetest.OK(`{"stopTimes":[`+row("1", "", "00")+","+row("1", `"realTime":true,`, "04")+","+
		row("2", "", "00")+","+row("3", `"pickupDropoffType":"NOT_ALLOWED",`, "00")+`]}`))
	got := sitetest.Wire(ctx, t, transitous.Provider{}.Functions()[2], `"x"`).Get("departures.#.[line,delayMinutes]").Raw
	assert.Equal(t, `[["2",null],["1",4]]`, got)
}
