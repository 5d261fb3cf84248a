package coins_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/coins"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleGetRate() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())
	res, err := coins.GetRate(ctx, coins.Request{Coin: "BTC", Quote: "USD"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Coin.Name, res.Rate, res.Quote)
	// Output: Bitcoin 80000 USD
}
