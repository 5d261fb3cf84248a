package git_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/git"
	"github.com/bowmark/bowmark/reach/fixture"
)

func ExampleCommitHistory() {
	client, err := bowmark.New(fixture.SampleConfig()) // leave the client out to go live
	if err != nil {
		log.Fatal(err)
	}
	res, err := git.CommitHistory(client.Bind(context.Background()), git.CommitsRequest{Repo: "cli/cli", Limit: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range res.Commits {
		fmt.Println(c.ShortSHA, c.Message)
	}
	// Output:
	// 1111111 Retry a failed upload
	// 2222222 Mend a link in the manual
}

func ExampleReleaseNotes() {
	client, err := bowmark.New(fixture.SampleConfig())
	if err != nil {
		log.Fatal(err)
	}
	res, err := git.ReleaseNotes(client.Bind(context.Background()), git.ReleasesRequest{Repo: "cli/cli", Limit: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range res.Releases {
		fmt.Println(r.Tag, r.Notes)
	}
	// Output:
	// v9.1.0-rc.1 A sample candidate.
	// v9.0.0 A sample release.
}
