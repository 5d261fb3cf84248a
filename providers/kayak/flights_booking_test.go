package kayak_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/kayak"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/flight"
)

func TestBookingConformance(t *testing.T) {
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := providers.Kayak.GetBookingOptions(ctx, flight.ExampleRow(bowmark.DateOf(samples.Now())))
			return err
		},
		Rows:          samples.Transport{},
		NoResults:     polling(noFlights),
		NoResultsCode: bowmark.CodeNotFound,
	})
}

func TestRealFareTerms(t *testing.T) {
	poll := testkit.Corpus(t, "kayak/poll_mia_tyo_roundtrip.json")
	ctx := providertest.Bind(t, polling(string(poll)), nil)
	res, err := providers.Kayak.Search(ctx, kayak.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
	require.NoError(t, err)

	first, err := providers.Kayak.GetBookingOptions(ctx, res.Flights[0])
	require.NoError(t, err)
	require.Len(t, first.Options, 1)
	o := first.Options[0]
	assert.Equal(t, []string{"Kiwi.com", "KIWIVI", "1020", "Economy Cabin + Saver", "Economy", "Included", "Not Included (+$176)", "176"},
		[]string{o.Provider, o.ProviderCode, o.Price.String(), o.FareType, *o.Cabin, *o.CarryOn, *o.CheckedBag, o.CheckedBagFee.String()})
	assert.Equal(t, []bool{true, false, false}, []bool{*o.CarryOnIncluded, *o.CheckedBagIncluded, *o.FreeCancellation})

	second, err := providers.Kayak.GetBookingOptions(ctx, res.Flights[1])
	require.NoError(t, err)
	o = second.Options[0]
	assert.Equal(t, "Mytrip 1153", o.Provider+" "+o.Price.String())
	assert.True(t, *o.FreeCancellation)
	assert.Nil(t, o.CheckedBagIncluded, "the site calls it unknown")
	assert.Nil(t, o.CheckedBag)
}

func TestAnUnfinishedSearchIsNotSoldOut(t *testing.T) {
	poll := testkit.Corpus(t, "kayak/poll_gru_lis_oneway.json")
	_, err := providers.Kayak.GetBookingOptions(providertest.Bind(t, polling(string(poll)), nil), flight.ExampleRow("2027-02-08"))
	assert.Equal(t, bowmark.CodeTimeout, bowmark.CodeOf(err))
}
