package vulnerabilities_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/vulnerabilities"
	"github.com/bowmark/bowmark/reach/fixture"
)

func Example() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())

	res, err := vulnerabilities.Lookup(ctx, vulnerabilities.Request{ID: "CVE-2021-44228"})
	if err != nil {
		log.Fatal(err)
	}
	if cve := res.Result; cve != nil && cve.CVSSScore != nil {
		fmt.Println(cve.ID, "scores", *cve.CVSSScore)
	}

	known, err := vulnerabilities.ForPackage(ctx, vulnerabilities.Package{Ecosystem: "npm", Name: "lodash", Version: "4.17.20"})
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range known.Vulnerabilities {
		fmt.Println(v.ID, v.Aliases, "is fixed in", v.FixedIn)
	}
	// Output:
	// CVE-2021-44228 scores 10
	// GHSA-0000-0000-0001 [CVE-2021-0001] is fixed in [4.17.21]
}
