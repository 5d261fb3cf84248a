package ipaddress_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/ipaddress"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleLookup() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	for _, ip := range []string{"8.8.8.8", "192.168.1.1"} {
		res, err := ipaddress.Lookup(client.Bind(context.Background()), ipaddress.Request{IP: ip})
		switch {
		case err != nil:
			log.Fatal(err)
		case res.Result.Bogon:
			fmt.Println(ip, "is private")
		case res.Result.ISP != nil:
			fmt.Println(ip, "belongs to", *res.Result.ISP)
		}
	}
	// Output:
	// 8.8.8.8 belongs to Sample Network LLC
	// 192.168.1.1 is private
}
