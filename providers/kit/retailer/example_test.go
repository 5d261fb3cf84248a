package retailer_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/retailer"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/goods"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

var mugs = retailer.Define(retailer.Store{
	Name: "mugs", Host: "mugs.example.de", Currency: "EUR",
	Unit:         bowmark.Unit{Title: "Mugs"},
	ProductPath:  regexp.MustCompile(`^/p/(\d+)`),
	ExampleQuery: "blue", ExampleURL: "https://mugs.example.de/p/7",
	Search: func(ctx context.Context, call *bowmark.Call, q goods.Query) (*goods.Result, error) {
		doc, err := kit.GetDOM(ctx, call, reach.Request{URL: "https://mugs.example.de/?" + retailer.Params("q", q.Query, "page", q.Page)})
		if err != nil {
			return nil, err
		}
		if doc.Find("#results li, #no-results").Length() == 0 {
			return nil, fault.Changed("neither results nor word that there are none")
		}
		res := &goods.Result{}
		for _, tile := range doc.Find("#results li").EachIter() {
			l := goods.Listing{ID: tile.AttrOr("id", ""), Title: kit.Text(tile.Find("b")), Availability: retailer.Stock(kit.Text(tile))}
			l.Price, l.Currency = kit.Price(kit.Text(tile.Find("i")), "EUR")
			res.Listings = append(res.Listings, l)
		}
		return res, nil
	},
	Product: func(ctx context.Context, call *bowmark.Call, ref retailer.Ref) (goods.Product, error) {
		page, err := kit.GetPage(ctx, call, reach.Request{URL: ref.URL.String()})
		return retailer.Product(page), err
	},
})

func ExampleDefine() {
	madeUp := providertest.Answer(http.StatusOK, "text/html; charset=utf-8", `
		<ul id="results"><li id="7"><b>Blue mug</b> <i>12,50</i> Only 2 left</ul>
		<script type="application/ld+json">{"@type": "Product", "name": "Blue mug", "offers": {"price": "12.50"}}</script>`)
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: madeUp}})
	if err != nil {
		panic(err)
	}
	defer client.Close()
	ctx := client.Bind(context.Background())

	found, err := mugs.Search(ctx, goods.Query{Query: "blue"})
	if err != nil {
		panic(err)
	}
	l := found.Listings[0]
	fmt.Println(l.Store, l.Title, l.Price, l.Currency, l.InStock)

	one, err := mugs.GetProduct(ctx, goods.ProductRequest{URL: "mugs.example.de/p/7"})
	if err != nil {
		panic(err)
	}
	fmt.Println(one.Product.URL, one.Product.Price, one.Product.Currency)
	// Output:
	// mugs Blue mug 12.5 EUR true
	// https://mugs.example.de/p/7 12.5 EUR
}
