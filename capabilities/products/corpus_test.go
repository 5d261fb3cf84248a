package products_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/products"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

// labels are the values that Zyte's labellers accept for a page.
type labels struct {
	URL                      string
	Price, Availability, SKU []string
}

// tally counts as the benchmark does: a wrong value is both a false one and a missed one.
type tally struct{ right, wrong, missed int }

func (s *tally) add(t *testing.T, page, got string, accepted []string) {
	if got != "" && slices.Contains(accepted, got) {
		s.right++
		return
	}
	if got != "" {
		s.wrong++
	}
	if len(accepted) > 0 {
		s.missed++
	}
	if got != "" || len(accepted) > 0 {
		t.Logf("%s: got %q, want %q", page, got, accepted)
	}
}

func (s *tally) f1() float64 { return float64(2*s.right) / float64(2*s.right+s.wrong+s.missed) }

// mislabelled has the pages whose price is labelled with a thousands dot read as a decimal point.
var mislabelled = []string{"0bf9a333844e", "8cb33a3e85d7", "bddc08f52959"}

// The figures are in docs/performance.md.
func TestShopPages(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	var truth map[string]labels
	require.NoError(t, json.Unmarshal(testkit.Corpus(t, "shop-pages/truth.json"), &truth))
	var price, stock, sku tally
	for _, id := range slices.Sorted(maps.Keys(truth)) {
		want := truth[id]
		res, _ := get(t, retailertest.Page(shopPage(t, id)), want.URL) // a failure states nothing
		for i, label := range want.Price {
			amount, err := bowmark.ParseAmount(strings.TrimSpace(label))
			require.NoError(t, err)
			want.Price[i] = amount.String()
		}
		gotPrice, gotStock, gotSKU := scored(res)
		if !slices.Contains(mislabelled, id) {
			price.add(t, want.URL, gotPrice, want.Price)
		}
		stock.add(t, want.URL, gotStock, want.Availability)
		sku.add(t, want.URL, gotSKU, want.SKU)
	}
	t.Logf("F1 on %d pages: price %.3f %+v, availability %.3f %+v, SKU %.3f %+v",
		len(truth), price.f1(), price, stock.f1(), stock, sku.f1(), sku)
	assert.GreaterOrEqual(t, price.f1(), 0.94, "price")
	assert.GreaterOrEqual(t, stock.f1(), 0.92, "availability")
	assert.GreaterOrEqual(t, sku.f1(), 0.80, "SKU")
}

// scored gives a result in the labels' terms, which know only two availabilities.
func scored(res *products.AvailabilityResult) (price, stock, sku string) {
	if res.Price != nil {
		price = res.Price.Amount().String()
	}
	if a := res.Availability; a != nil {
		stock = "InStock"
		if *a == goods.OutOfStock || *a == goods.Discontinued {
			stock = "OutOfStock"
		}
	}
	if res.SKU != nil {
		sku = *res.SKU
	}
	return price, stock, sku
}

// shopPage returns a page of the set, whose files may be packed twice.
func shopPage(t *testing.T, id string) string {
	page := testkit.Corpus(t, "shop-pages/pages/"+id+".html.gz")
	if r, err := gzip.NewReader(bytes.NewReader(page)); err == nil {
		page, err = io.ReadAll(r)
		require.NoError(t, err)
	}
	return string(page)
}
