package music_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/music"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleSearch() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	res, err := music.Search(client.Bind(context.Background()), music.Request{Query: "clair de lune"})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range res.Tracks {
		fmt.Printf("%s, by %s, on %s\n", t.Title, t.Artist, t.Source)
	}
	// Output:
	// Clair de Lune (night remix), by Sample DJ, on soundcloud
	// Clair de Lune, by Sample Pianist, on soundcloud
	// Clair de Lune, by Sample Pianist, on deezer
}
