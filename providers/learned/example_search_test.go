package learned_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
)

// townLibrary stands in for a site with a search form.
var townLibrary = testkit.Transport(libraryWith(searchForm))

func ExampleLearnSearch() {
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: townLibrary}})
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())

	site, err := learned.LearnSearch(ctx, "https://library.example.com", learned.SearchOptions{Name: "books"})
	if err != nil {
		log.Fatal(err) // it names the step that failed
	}
	res, err := site.Call(ctx, learned.Request{"q": "owl"})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range res.Rows {
		fmt.Println(row["title"], row["url"])
	}
	// Output:
	// Barn owl boxes https://library.example.com/books/8
	// Tawny owl calls https://library.example.com/books/9
}
