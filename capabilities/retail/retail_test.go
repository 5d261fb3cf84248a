package retail_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/retail"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleSearch() {
	client, err := bowmark.New(fixture.SampleConfig()) // made-up answers; Config{} is the real web
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	res, err := retail.Search(client.Bind(context.Background()), retail.Request{Query: "portable charger"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, l := range res.Results {
		fmt.Println(l.Price.Fixed(2), l.Condition, l.Store, l.Title)
	}
	// Output:
	// 12.50 used ebay Voltlet Portable Charger 10000mAh Black
	// 18.88 new walmart Amperly Portable Charger 10000mAh
	// 19.99 new amazon Voltlet Portable Charger, 10000mAh Power Bank
	// 21.50 used walmart Restored Voltlet Portable Charger 20000mAh
	// 22.00 new ebay Amperly Slim Portable Charger
	// 24.99 new target Voltlet 10000mAh Portable Charger with USB-A & USB-C
	// 27.99 new amazon Amperly Portable Charger with Built-in Cables
	// 7.99 new target Voltlet Travel Case for Portable Charger
}

func TestAnyOneStoreMayFail(t *testing.T) {
	for _, store := range []string{"target", "walmart", "ebay", "amazon"} {
		res, err := retail.Search(fixture.Samples(t, fixture.Timeout(store)), retail.Request{Query: "portable charger"})
		require.NoError(t, err)
		assert.Len(t, res.Results, 6)
		require.Len(t, res.Warnings, 1)
		assert.Equal(t, []any{store, bowmark.CodeTimeout}, []any{res.Warnings[0].Site, res.Warnings[0].Code})
	}
}

func TestWire(t *testing.T) {
	raw, err := retail.Functions()[0].CallJSON(fixture.Samples(t), json.RawMessage(`{"query":"portable charger"}`))
	require.NoError(t, err)
	assert.JSONEq(t, `["ebay",12.5,null,"https://www.ebay.com/itm/300000000001",true,"used",true]`,
		gjson.GetBytes(raw, "results.0.[store,price,wasPrice,url,inStock,condition,marketplace]").Raw)
}

func TestOwnSourceInAnotherCurrency(t *testing.T) {
	row := retail.Listing{Title: "Portable Charger", URL: "https://corner.test/1", Price: new(bowmark.NewAmount(1, 0)), Currency: "EUR",
		InStock: true}
	corner := retail.Source{Name: "corner", Ask: func(context.Context, goods.Query) (*goods.Result, error) {
		return &goods.Result{Listings: []retail.Listing{row, row}}, nil
	}}
	res, err := retail.Search(fixture.Samples(t),
		retail.Request{Query: "portable charger", Sites: []string{"ebay"}, Sources: []retail.Source{corner}})
	require.NoError(t, err)
	require.Len(t, res.Results, 3)
	assert.Equal(t, "corner", res.Results[2].Store)
	assert.Contains(t, fmt.Sprint(res.Warnings), `corner: priced in currency "EUR"`)
}

func TestRealAdvertsAndEndedListingsAreDropped(t *testing.T) {
	search := func(store, file, query string) *retail.Result {
		res, err := retail.Search(providertest.Bind(t, retailertest.Corpus(t, store+"/"+file), nil),
			retail.Request{Query: query, Sites: []string{store}})
		require.NoError(t, err)
		return res
	}
	assert.Len(t, search("amazon", "search.html.gz", "portable charger").Results, 22-6)
	assert.Contains(t, fmt.Sprint(search("amazon", "search.html.gz", "kettle").Warnings), "no title is an exact match")
	sold := search("ebay", "search-sold-fewer-words.html.gz", "cold air intake")
	assert.Empty(t, sold.Results)
	assert.Contains(t, fmt.Sprint(sold.Warnings), "ended listings")
}
