package companies_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/companies"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleLookup() {
	client, err := bowmark.New(fixture.SampleConfig()) // to go live, set only Reach.Contact, to your e-mail address
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())
	res, err := companies.Lookup(ctx, companies.LookupRequest{Company: "AAPL"})
	if err != nil {
		log.Fatal(err)
	}
	if f := res.Result.Facts["revenue"].LatestAnnual; f != nil {
		fmt.Printf("%.0f billion %s in the year to %s\n", f.Value/1e9, f.Unit, f.PeriodEnd)
	}
	// Output: 400 billion USD in the year to 2026-09-26
}
