package offer

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
)

func read(tb testing.TB, address string, page []byte) Offer {
	u, err := url.Parse(address)
	require.NoError(tb, err)
	return Read(&reach.Response{URL: u, Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}}, Body: page}, u)
}

// score counts right and wrong answers.
type score struct{ prices, wrongPrices, stocks, wrongStocks int }

func (s *score) add(t *testing.T, file string, o Offer, price, currency, stock string) {
	want, err := bowmark.ParseAmount(price)
	switch {
	case (err != nil && o.Price == nil) || (o.Price != nil && *o.Price == want && o.Currency == currency):
		s.prices++
	case o.Price != nil:
		s.wrongPrices++
		fallthrough
	default:
		t.Logf("%s: got %v %s from %q, want %s %s %q", file, o.Price, o.Currency, o.Source, price, currency, o.Notes)
	}
	switch {
	case stock == "" || o.Availability == "":
	case string(o.Availability) == stock:
		s.stocks++
	default:
		s.wrongStocks++
		t.Logf("%s: got %s from %q, want %s", file, o.Availability, o.StockSource, stock)
	}
}

// The bounds are the figures in docs/performance.md.
func TestRealPages(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	var whole, bare score
	for _, line := range strings.Split(strings.TrimRight(string(testkit.Corpus(t, "product-pages/EXPECTED.tsv")), "\n"), "\n")[1:] {
		f := strings.Split(line, "\t")
		file, price, currency, stock := f[0], f[3], f[4], f[5]
		u, err := url.Parse(f[1])
		require.NoError(t, err)
		p := parse(string(testkit.Corpus(t, "product-pages/"+file)), u, u)
		whole.add(t, file, p.offer(p.jsonLD(), p.microdata(), p.openGraph()), price, currency, stock)
		bare.add(t, file+" without markup", p.offer(), price, currency, stock)
	}
	t.Logf("with markup %+v; without %+v", whole, bare)
	assert.Equal(t, 38, whole.prices, "right prices")
	assert.GreaterOrEqual(t, whole.stocks, 34, "right availabilities")
	assert.LessOrEqual(t, whole.wrongStocks, 1, "wrong availabilities")
	assert.GreaterOrEqual(t, bare.prices, 36, "right prices without markup")
	assert.Zero(t, bare.wrongPrices, "wrong prices without markup")
}
