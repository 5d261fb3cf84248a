package postcode_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/postcode"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleGeocode() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())
	res, err := postcode.Geocode(ctx, postcode.Request{Postcode: "sw1a1aa"})
	if err != nil {
		log.Fatal(err)
	}
	if p := res.Result; p.Latitude != nil && p.District != nil {
		fmt.Println(p.Postcode, *p.District, *p.Latitude, *p.Longitude)
	}
	// Output: SW1A 1AA Westminster 51.501 -0.1416
}
