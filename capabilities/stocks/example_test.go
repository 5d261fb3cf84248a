package stocks_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/stocks"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleQuote() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())
	res, err := stocks.Quote(ctx, stocks.QuoteRequest{Symbol: "AAPL"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Symbol, res.Price.Fixed(2), "after", res.PreviousClose)
	// Output: AAPL 255.10 after 250
}
