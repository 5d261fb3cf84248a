package address_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/address"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleValidate() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())
	res, err := address.Validate(ctx, address.Request{Address: "350 Fifth Avenue, New York, NY"})
	if err != nil {
		log.Fatal(err)
	}
	if res.Address != nil { // exactly one matched
		fmt.Println(res.Address.Formatted)
	}
	// Output: 350 5TH AVE, NEW YORK, NY, 10118
}
