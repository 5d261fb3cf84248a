package flights_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

func TestMergeProperties(t *testing.T) {
	ctx := offline(t)
	itinerary := rapid.Custom(func(t *rapid.T) flight.Itinerary {
		it := nonstop(fmt.Sprint(rapid.IntRange(1, 8).Draw(t, "number")), rapid.Int64Range(95, 105).Draw(t, "price"))
		it.Legs[0].Segments[0].CarrierName = rapid.SampledFrom([]string{"JetBlue", "JETBLUE AIRWAYS"}).Draw(t, "name")
		if rapid.IntRange(0, 5).Draw(t, "unpriced") == 0 {
			it.Price = nil
		}
		return it
	})
	testkit.Property(t, func(t *rapid.T) {
		var sources []flights.Source
		lowest, sitesOf := map[string]*bowmark.Amount{}, map[string][]string{}
		for i, rows := range rapid.SliceOfN(rapid.SliceOfN(itinerary, 0, 8), 1, 4).Draw(t, "answers") {
			name := fmt.Sprint("site", i)
			sources = append(sources, stub(name, 0, rows...))
			for _, it := range rows {
				if low := lowest[it.ID]; low == nil || (it.Price != nil && it.Price.Compare(*low) < 0) {
					lowest[it.ID] = it.Price
				}
				sitesOf[it.ID] = slices.Compact(append(sitesOf[it.ID], name))
			}
		}
		res, err := flights.Search(ctx, only(sources...))
		require.NoError(t, err)

		require.Len(t, res.Flights, len(lowest), "no itinerary is lost or doubled")
		for i, f := range res.Flights {
			require.Equal(t, lowest[f.ID], f.Price, "a row's price is its lowest")
			require.ElementsMatch(t, sitesOf[f.ID], f.Sites)
			if i > 0 && f.Price != nil {
				require.LessOrEqual(t, res.Flights[i-1].Price.Compare(*f.Price), 0, "cheapest first, unpriced last")
			}
		}

		shuffled, err := flights.Search(ctx, only(rapid.Permutation(sources).Draw(t, "order")...))
		require.NoError(t, err)
		require.Equal(t, res, shuffled, "the order of the answers does not matter")
	})
}

func TestWhatIsNeverMerged(t *testing.T) {
	paired := func(back string, price int64) flight.Itinerary {
		it := nonstop("1", price)
		it.Legs = append(it.Legs,
			flight.NewLeg([]flight.Segment{{Carrier: "B6", Number: back, From: "JFK", To: "SFO", Depart: "2027-03-17T08:00:00"}}, 0))
		return it
	}
	unlisted := nonstop("1", 500)
	unlisted.Legs[0].Segments = nil
	req := only(
		stub("a", 0, paired("2", 100), paired("3", 200), nonstop("1", 300), unlisted),
		stub("b", 0, paired("2", 110), nonstop("1", 400), unlisted),
	)
	req.Return = "2027-03-17"
	res, err := flights.Search(offline(t), req)
	require.NoError(t, err)
	var rows []string
	for _, f := range res.Flights {
		rows = append(rows, fmt.Sprint(f.Price, f.Sites))
	}
	assert.Equal(t, []string{"100 [a b]", "200 [a]", "300 [a]", "400 [b]", "500 [a]", "500 [b]"}, rows)
	assert.Nil(t, unlisted.Legs[0].Segments, "a source's own rows are not written to")
}

func TestOtherCurrenciesRankAfterWithAWarning(t *testing.T) {
	in := func(currency string, it flight.Itinerary) flight.Itinerary { it.Currency = currency; return it }
	res, err := flights.Search(offline(t), only(
		stub("abroad", 0, in("GBP", nonstop("1", 10)), in("EUR", nonstop("2", 20)), in("EUR", nonstop("3", 30))),
		stub("home", 0, nonstop("3", 300)),
	))
	require.NoError(t, err)
	var rows []string
	for _, f := range res.Flights {
		rows = append(rows, fmt.Sprint(f.Price, f.Currency, f.Sites))
	}
	assert.Equal(t, []string{"300USD[home abroad]", "20EUR[abroad]", "10GBP[abroad]"}, rows)
	assert.Equal(t, []string{"abroad not_applied"}, warningCodes(res.Warnings))
}

func TestQueryIsAppliedToASourceThatIgnoresIt(t *testing.T) {
	stopping, nearby := nonstop("1", 100), nonstop("2", 200)
	stopping.Legs[0].Stops, nearby.Legs[0].From = 1, "OAK"
	req := only(stub("a", 0, stopping, nearby))
	req.Stops = flights.Nonstop
	res, err := flights.Search(offline(t), req)
	require.NoError(t, err)
	require.Len(t, res.Flights, 1)
	assert.True(t, res.Flights[0].NearbyAirport)
}
