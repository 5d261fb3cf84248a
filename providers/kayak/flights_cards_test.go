package kayak

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"
)

const sampleCard = `<div class="nrc6"><ol>
<li class="hJSA-item"><div class="VY2U"><div class="vmXl-mod-variant-large"><span>22:05</span>–<span>0:15<sup>+1</sup></span></div>
<div class="c_cgF">KLM, Eurowings</div></div>
<span class="JWEO-stops-text">1 Stopp</span><div class="xdW8"><div class="vmXl">2:10 Std.</div></div></li>
<li class="hJSA-item"><div class="VY2U"><div class="vmXl-mod-variant-large"><span>12:05 pm</span>–<span>1:00 pm</span></div>
<div class="c_cgF">KLM</div></div>
<span class="JWEO-stops-text">nonstop</span><div class="xdW8"><div class="vmXl">55m</div></div></li>
</ol><div class="e2GB-price-text-container"><div class="e2GB-price-text">1.204 €</div></div></div>`

func TestCards(t *testing.T) {
	q := flight.Query{Depart: "2027-03-10", Return: "2027-03-14", Passengers: 2}
	read := func(page string) ([]flight.Itinerary, bool) {
		list, ok := readCards(&reach.Response{URL: &url.URL{}, Body: []byte(page)}, q, "EUR")
		return q.Result(list.Rows).Flights, ok
	}
	rows, ok := read(sampleCard + strings.Replace(sampleCard, "Eurowings", "Train", 1))
	require.True(t, ok)
	require.Len(t, rows, 1)
	row := rows[0]
	assert.Equal(t, "2408 EUR", row.Price.String()+" "+row.Currency)
	assert.Equal(t, []string{"KLM", "Eurowings"}, row.Airlines)
	assert.Equal(t, []flight.Leg{
		{Depart: "2027-03-10T22:05:00", Arrive: "2027-03-11T00:15:00", DurationMinutes: new(130), Stops: 1},
		{Depart: "2027-03-14T12:05:00", Arrive: "2027-03-14T13:00:00", DurationMinutes: new(55)},
	}, row.Legs)

	_, ok = read(`<div role="progressbar" aria-valuenow="40"></div>` + sampleCard)
	assert.False(t, ok, "the page is still searching")
}
