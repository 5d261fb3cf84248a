package transit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/transit"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleJourneys() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())
	res, err := transit.Journeys(ctx, transit.JourneysRequest{From: "Paris Gare de Lyon", To: "Lyon Part-Dieu", Time: "13:00"})
	if err != nil {
		log.Fatal(err)
	}
	for _, j := range res.Journeys {
		fmt.Printf("%s to %s, %d changes\n", j.Depart.Format("15:04"), j.Arrive.Format("15:04"), j.Transfers)
	}
	// Output:
	// 13:28 to 15:32, 0 changes
	// 14:28 to 16:32, 0 changes
}
