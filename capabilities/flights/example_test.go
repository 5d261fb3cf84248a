package flights_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/reach/fixture"
)

// onSamples binds a client that answers from made-up samples. With a plain
// context, the same calls go to the sites.
func onSamples() context.Context {
	client, err := bowmark.New(fixture.SampleConfig())
	if err != nil {
		log.Fatal(err)
	}
	return client.Bind(context.Background())
}

func ExampleSearch() {
	res, err := flights.Search(onSamples(), flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range res.Flights[:2] {
		fmt.Println(f.Price, f.Currency, f.Depart, f.Airlines, f.Sites)
	}
	for _, w := range res.Warnings {
		fmt.Println("warning:", w)
	}
	// Output:
	// 142 USD 6:10 AM [Frontier Airlines JetBlue Airways] [kiwi]
	// 168 USD 6:00 AM [American Airlines] [kayak google_flights]
}

func ExampleStream() {
	for res, err := range flights.Stream(onSamples(), flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"}) {
		if err != nil {
			log.Fatal(err)
		}
		if len(res.Pending) == 0 {
			fmt.Println(len(res.Flights), "itineraries in the end")
		}
	}
	// Output: 6 itineraries in the end
}

func ExampleSweep() {
	first := flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"}
	res, err := flights.Sweep(onSamples(), flights.SweepRequest{Request: first, Until: "2027-03-11"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(res.Days), "days; cheapest on", res.Cheapest.Date)
	// Output: 2 days; cheapest on 2027-03-10
}

func ExampleReturns() {
	client, _ := bowmark.New(fixture.SampleConfig())
	defer client.Close()
	ctx := client.Bind(context.Background())

	res, _ := flights.Search(ctx, flights.Request{
		From: "San Francisco", To: "JFK", Depart: "2027-03-10", Return: "2027-03-17", Passengers: 2, ChildAges: []int{8},
	})
	trips, _ := flights.Returns(ctx, flights.ReturnsRequest{Flight: res.Flights[0]})
	for _, f := range trips.Flights {
		fmt.Println(f.Price, f.Currency, "back at", f.Legs[1].Segments[0].DepartAt)
	}
	// Output:
	// 1044 USD back at 2027-03-17 09:00:00 -0400 EDT
	// 1119 USD back at 2027-03-17 18:10:00 -0400 EDT
}

func ExampleExplore() {
	client, _ := bowmark.New(fixture.SampleConfig())
	defer client.Close()

	res, _ := flights.Explore(client.Bind(context.Background()), flights.ExploreRequest{
		From: "Dublin", Depart: "2027-03-10", Until: "2027-03-16", Currency: "EUR",
	})
	for _, d := range res.Destinations {
		fmt.Println(d.Price, d.Currency, d.City, d.To, d.Depart.Date(), d.Sites)
	}
	// Output:
	// 19 EUR Edinburgh EDI 2027-03-11 [kiwi]
	// 24.99 EUR London STN 2027-03-10 [ryanair kiwi]
	// 36.5 EUR Bergamo BGY 2027-03-15 [ryanair]
	// 48 EUR Lisbon LIS 2027-03-16 [kiwi]
}
