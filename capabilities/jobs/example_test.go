package jobs_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/jobs"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleAtCompany() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	res, err := jobs.AtCompany(client.Bind(context.Background()), jobs.Request{Company: "Stripe", Query: "engineer"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Total, "jobs on", res.ATS)
	for _, j := range res.Jobs {
		fmt.Println(j.Title, j.URL)
	}
	// Output:
	// 2 jobs on greenhouse
	// Sample Backend Engineer https://stripe.com/jobs/search?gh_jid=8023929
}
