package domain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/domain"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleCheckAvailability() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"example.com", "unclaimed-example.com", "example.io"} {
		res, err := domain.CheckAvailability(client.Bind(context.Background()), domain.Request{Name: name})
		switch {
		case err != nil:
			log.Fatal(err)
		case res.Available == nil:
			fmt.Println(name, "is unknown")
		case *res.Available:
			fmt.Println(name, "is free")
		default:
			fmt.Println(name, "is taken")
		}
	}
	// Output:
	// example.com is taken
	// unclaimed-example.com is free
	// example.io is unknown
}
