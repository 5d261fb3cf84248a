// Read prints the main content of each URL as markdown.
//
//	go run ./examples/read https://go.dev/blog/range-functions
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/bowmark/bowmark/read"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: read URL...")
	}
	status := 0
	for page, err := range read.Stream(context.Background(), slices.Values(os.Args[1:]), nil) {
		if err != nil {
			log.Printf("%s: %v", page.RequestedURL, err)
			status = 1
			continue
		}
		for _, w := range page.Warnings {
			log.Printf("%s: %s", page.RequestedURL, w)
		}
		fmt.Printf("<!-- %s -->\n%s\n\n", page.URL, page.Content)
	}
	os.Exit(status)
}
