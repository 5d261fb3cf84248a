package papers_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/papers"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleSearch() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	res, err := papers.Search(client.Bind(context.Background()), papers.Request{Query: "attention mechanism"})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range res.Papers {
		fmt.Println(p.Title, p.URL, p.Source, p.AlsoIn)
	}
	// Output:
	// A Sample Review of Attention https://doi.org/10.1038/nature14539 openalex [crossref]
	// A Sample Preprint on Attention https://arxiv.org/abs/1706.03762v7 arxiv [openalex]
	// A Sample Chapter https://doi.org/10.5555/sample-chapter crossref []
}
