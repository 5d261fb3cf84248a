package forums_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/forums"
	"github.com/bowmark/bowmark/reach/fixture"
)

func Example() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())

	found, err := forums.Search(ctx, forums.Request{Query: "backup", Forum: "meta.discourse.org"})
	if err != nil || len(found.Topics) == 0 {
		log.Fatal("no topic: ", err)
	}
	thread, err := forums.Thread(ctx, forums.ThreadRequest{URL: found.Topics[0].URL})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(thread.Topic.Title)
	for _, post := range thread.Posts {
		fmt.Println(post.Body, post.Accepted)
	}
	// Output:
	// Sample backup & restore
	// How do I restore? See [the FAQ](https://meta.discourse.org/faq). false
	// Which version? false
	// Restore the backup first. true
}
