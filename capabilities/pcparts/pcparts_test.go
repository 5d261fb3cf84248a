package pcparts_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/pcparts"
	"github.com/bowmark/bowmark/internal/dev/retailertest"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleSearch() {
	client, err := bowmark.New(fixture.SampleConfig()) // made-up answers; Config{} is the real web
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	res, err := pcparts.Search(client.Bind(context.Background()), pcparts.Request{Query: "RTX 4070"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, o := range res.Offers {
		fmt.Println(o.Match, o.Price.Fixed(2), o.InStock, o.Store, o.Title)
	}
	// Output:
	// exact 549.99 true newegg Kestrel GeForce RTX 4070 12GB GDDR6X Graphics Card
	// exact 559.99 true microcenter Osprey GeForce RTX 4070 Twin 12GB Graphics Card
	// exact 569.00 true bhphoto Kestrel GeForce RTX 4070 OC Graphics Card
	// exact 499.99 false newegg Osprey GeForce RTX 4070 12GB Dual Fan Video Card
	// variant 539.99 true microcenter Osprey GeForce RTX 4070 SUPER 12GB Graphics Card
	// variant 749.99 true newegg Kestrel GeForce RTX 4070 Ti 12GB Graphics Card
	// system 1399.99 true newegg Bastion Gaming PC, Ryzen 7 7700, GeForce RTX 4070, 32GB DDR5, 1TB SSD
	// accessory 14.99 true newegg Linkway 12VHPWR Power Cable for RTX 4070 4080 4090
}

var gpu = pcparts.Request{Query: "RTX 4070"}

func TestAnyOneStoreMayFail(t *testing.T) {
	for _, store := range []string{"newegg", "microcenter", "bhphoto"} {
		res, err := pcparts.Search(fixture.Samples(t, fixture.Block(store)), gpu)
		require.NoError(t, err)
		assert.Equal(t, pcparts.Exact, res.Offers[0].Match)
		require.Len(t, res.Warnings, 1)
		assert.Equal(t, []any{store, bowmark.CodeBlocked}, []any{res.Warnings[0].Site, res.Warnings[0].Code})
	}
	_, err := pcparts.Search(fixture.Samples(t, fixture.Block("newegg"), fixture.Timeout("microcenter"), fixture.Block("bhphoto")), gpu)
	assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err))
}

func TestWire(t *testing.T) {
	ctx := fixture.Samples(t)
	lib, err := bowmark.NewLibrary(pcparts.Functions())
	require.NoError(t, err)
	raw, err := lib.Call(ctx, "pcparts.search", json.RawMessage(`"RTX 4070"`), json.RawMessage(`{"timeoutMs":50000}`))
	require.NoError(t, err)
	assert.JSONEq(t, `["newegg",549.99,[]]`, gjson.GetBytes(raw, "[offers.0.store,offers.0.price,warnings]").Raw)

	raw, err = lib.Call(ctx, "pcparts.getProduct", json.RawMessage(gjson.GetBytes(raw, "offers.0").Raw))
	require.NoError(t, err)
	assert.JSONEq(t, `[549.99,"InStock",{"group":"Memory","name":"Memory Size","value":"12GB"}]`,
		gjson.GetBytes(raw, "product.[price,availability,specs.0]").Raw)
}

func TestGetProductNamesEachNull(t *testing.T) {
	for url, want := range map[string]string{
		"microcenter.com/product/698072/keyboard":                     "[microcenter: the page gives no brand, description, rating]",
		"https://www.bhphotovideo.com/c/product/1769090-REG/eos.html": "[bhphoto: the page gives no description, rating]",
	} {
		res, err := pcparts.GetProduct(fixture.Samples(t), pcparts.ProductRequest{URL: url})
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(res.Warnings))
	}
	_, err := pcparts.GetProduct(fixture.Samples(t), pcparts.ProductRequest{URL: "https://www.amazon.com/dp/B0DR8G428S"})
	assert.ErrorContains(t, err, "products.getAvailability")
}

func TestBadRequests(t *testing.T) {
	for field, req := range map[string]pcparts.Request{
		"query": {Query: " "}, "sites": {Query: "ssd", Sites: []string{"bestbuy"}}, "timeoutMs": {Query: "ssd", Timeout: -1},
	} {
		_, err := pcparts.Search(fixture.Samples(t), req)
		require.Error(t, err)
		assert.Equal(t, field, fault.From(err).Field)
	}
}

func TestRealCardsAreNotTakenForOtherThings(t *testing.T) {
	ctx := providertest.Bind(t, retailertest.Corpus(t, "newegg/listing-gpus.html.gz"), nil)
	res, err := pcparts.Search(ctx, pcparts.Request{Query: "RTX 5070", Sites: []string{"newegg"}})
	require.NoError(t, err)
	for _, o := range res.Offers {
		want := goods.Other
		if strings.Contains(o.Title, "5070 Ti") {
			want = goods.Variant
		} else if strings.Contains(o.Title, "5070") {
			want = goods.Exact
		}
		assert.Equal(t, want, o.Match, o.Title)
	}
	assert.Equal(t, goods.Exact, res.Offers[0].Match)
}
