package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/search"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleWeb() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	res, err := search.Web(client.Bind(context.Background()), search.Request{Query: "golang context"})
	if err != nil {
		log.Fatal(err)
	}
	for _, h := range res.Results {
		fmt.Println(h.Rank, h.Title, h.URL)
	}
	// Output:
	// 1 context package - Go Packages https://pkg.go.dev/context
	// 2 Golang context, by example https://blog.example.com/go-context
}

func ExampleNews() {
	client, err := bowmark.New(fixture.SampleConfig())
	if err != nil {
		log.Fatal(err)
	}
	res, err := search.News(client.Bind(context.Background()), search.Request{Query: "solar power", Within: search.Week})
	if err != nil {
		log.Fatal(err)
	}
	for _, h := range res.Results {
		fmt.Println(h.Title, h.URL)
	}
	// Output: Solar power passes coal in the valley https://courier.example/solar-passes-coal
}
