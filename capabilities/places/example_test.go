package places_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/places"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleGeocode() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())
	res, err := places.Geocode(ctx, places.GeocodeRequest{Query: "Old Town Square, Prague"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Places[0].Latitude, res.Places[0].Longitude)
	// Output: 50.0875 14.4214
}

func ExampleNearby() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())
	res, err := places.Nearby(ctx, places.NearbyRequest{Location: "Old Town Square, Prague", Category: "cafe"})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range res.Places {
		fmt.Printf("%d m: %s\n", *p.DistanceMeters, p.Label)
	}
	// Output:
	// 72 m: Café Orloj
	// 268 m: Little Lantern, 8 Celetná
}
