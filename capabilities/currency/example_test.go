package currency_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/currency"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleGetRate() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	res, err := currency.GetRate(client.Bind(context.Background()), currency.Request{From: "USD", To: "EUR"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("$250 was €%.2f on %s\n", 250*res.Rate, res.Date)
	// Output: $250 was €200.00 on 2027-02-05
}
