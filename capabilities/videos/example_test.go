package videos_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/videos"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleSearch() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	res, err := videos.Search(client.Bind(context.Background()), videos.Request{Query: "sourdough bread"})
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range res.Videos {
		fmt.Println(v.Title, v.URL)
	}
	// Output:
	// Sample Sourdough Lesson https://www.youtube.com/watch?v=sample00001
	// Sample Live Bake https://www.youtube.com/watch?v=sample00002
}
