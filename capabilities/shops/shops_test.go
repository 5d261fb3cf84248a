package shops_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/shops"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleAddToCart() {
	client, err := bowmark.New(fixture.SampleConfig()) // made-up answers; Config{} is the real web
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	session := client.NewSession()
	defer session.Close()

	cart, err := shops.AddToCart(session.Bind(context.Background()), shops.AddRequest{
		Shop:  "www.deathwishcoffee.com",
		Items: []shops.Item{{VariantID: "41000000000001", Quantity: 2}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(cart.ItemCount, cart.Subtotal, cart.Currency)
	// Output: 2 37.98 USD
}

func TestTheEngineIsFound(t *testing.T) {
	for host, want := range map[string]string{"www.deathwishcoffee.com": "Dark Roast Coffee",
		"www.forestwholefoods.co.uk": "Sunflower Seeds"} {
		page, err := shops.ListProducts(fixture.Samples(t), shops.ListRequest{Shop: host})
		require.NoError(t, err)
		assert.Empty(t, page.Warnings)
		p, err := shops.GetProduct(fixture.Samples(t), shops.ProductRequest{Handle: page.Products[0].URL})
		require.NoError(t, err)
		assert.Equal(t, want, p.Title)
		assert.Len(t, p.Variants, 2)
	}
}

func TestNeitherEngine(t *testing.T) {
	req := shops.SearchRequest{Shop: "shop.test", Query: "tea"}
	_, err := shops.Search(providertest.Bind(t, providertest.Answer(200, "text/html", "<p>Welcome</p>"), nil), req)
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
	_, err = shops.Search(fixture.Samples(t, fixture.Block("shopify")), req)
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err), "a wall says nothing of the engine")
	_, err = shops.GetProduct(providertest.Bind(t, providertest.Answer(404, "text/html", ""), nil),
		shops.ProductRequest{Shop: "shop.test", Handle: "tea"})
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	_, err = shops.GetCart(fixture.Samples(t), shops.CartRequest{Shop: "shop.test"})
	assert.Equal(t, bowmark.CodeNoSession, bowmark.CodeOf(err))
}
