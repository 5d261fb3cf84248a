package offer

import (
	"net/http"
	"net/url"
	"regexp"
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
	return Read(&reach.Response{URL: u, Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}}, Body: page})
}

// score reads each real page after change, and counts the right answers.
func score(t *testing.T, change func([]byte) []byte) (prices, wrong, stocks, pages int) {
	lines := strings.Split(strings.TrimRight(string(testkit.Corpus(t, "product-pages/EXPECTED.tsv")), "\n"), "\n")[1:]
	for _, line := range lines {
		f := strings.Split(line, "\t")
		file, address, price, currency, stock, note := f[0], f[1], f[3], f[4], f[5], f[8]
		o := read(t, address, change(testkit.Corpus(t, "product-pages/"+file)))
		want, err := bowmark.ParseAmount(price)
		switch {
		case (err != nil && o.Price == nil) || (o.Price != nil && *o.Price == want && o.Currency == currency):
			prices++
		case o.Price != nil:
			wrong++
			fallthrough
		default:
			t.Logf("%s: got %v %s from %q, want %s %s %q", file, o.Price, o.Currency, o.Source, price, currency, o.Notes)
		}
		if string(o.Availability) == stock || (o.Availability == "" && strings.Contains(note, "no availability in markup")) {
			stocks++
		}
	}
	return prices, wrong, stocks, len(lines)
}

// The bounds of this test and the next are the figures in docs/performance.md.
func TestRealPages(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	prices, wrong, stocks, pages := score(t, func(page []byte) []byte { return page })
	t.Logf("of %d pages: price and currency right on %d and wrong on %d; availability right on %d", pages, prices, wrong, stocks)
	assert.GreaterOrEqual(t, prices, 38, "right prices")
	assert.Zero(t, wrong, "wrong prices")
	assert.GreaterOrEqual(t, stocks, 36, "right availabilities")
}

func TestRealPagesWithoutMarkup(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	markup := regexp.MustCompile(`(?i)ld\+json|itemprop|itemscope|itemtype|:price:|:sale_price:|:availability`)
	prices, wrong, _, pages := score(t, func(page []byte) []byte { return markup.ReplaceAll(page, []byte("gone")) })
	t.Logf("of %d pages: price and currency right on %d and wrong on %d", pages, prices, wrong)
	assert.GreaterOrEqual(t, prices, 33, "right prices")
	assert.Zero(t, wrong, "wrong prices")
}
