// Package git reads the commits and the release notes of a repository on GitHub.
// On the wire it is git_commit_history and git_release_notes.
//
// Without a token, GitHub allows an address 60 requests an hour. Past that, a
// call is a rate_limited error whose RetryAfter says when the count starts again.
package git

import (
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/github"
)

// Package github documents the fields of these types.
type (
	// CommitsRequest names a Repo, as "owner/name" or a URL. Ref, Since, Until,
	// Path and Author filter; Limit and Page page; Token is optional.
	CommitsRequest = github.CommitsRequest
	// CommitsResult is one page of Commits, and the NextPage if there is one.
	CommitsResult = github.CommitsResult
	// Commit is a hash, its author, date and message.
	Commit = github.Commit
	// ReleasesRequest names a Repo. Limit and Page page; Token is optional.
	ReleasesRequest = github.ReleasesRequest
	// ReleasesResult is one page of Releases, and the NextPage if there is one.
	ReleasesResult = github.ReleasesResult
	// Release is a tag, its dates, notes and files.
	Release = github.Release
)

// CommitHistory returns one page of a repository's commits, newest first.
func CommitHistory(ctx context.Context, req CommitsRequest) (*CommitsResult, error) {
	return commitHistory.Call(ctx, req)
}

// ReleaseNotes returns one page of a repository's releases, newest first.
func ReleaseNotes(ctx context.Context, req ReleasesRequest) (*ReleasesResult, error) {
	return releaseNotes.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{commitHistory, releaseNotes} }

var args = []bowmark.Arg{{Name: "repo", Field: "repo"}, {Name: "options"}}

var commitHistory = bowmark.Define(bowmark.Def[CommitsRequest, CommitsResult]{
	Path:     "git_commit_history.commitHistory",
	Summary:  "List the recent commits of a git repository, newest first, by branch and date.",
	Keywords: commitHistoryKeywords,
	Unit:     bowmark.Unit{Title: "Commit history", Summary: "A repository's commits.", Sites: []string{"github"}, Hosted: true},
	Args:     args,
	Example:  func(bowmark.Date) CommitsRequest { return CommitsRequest{Repo: "cli/cli", Limit: 2} },
	Check:    (*CommitsRequest).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req CommitsRequest) (*CommitsResult, error) {
		return github.Provider{}.Commits(ctx, req)
	},
})

var releaseNotes = bowmark.Define(bowmark.Def[ReleasesRequest, ReleasesResult]{
	Path:     "git_release_notes.releaseNotes",
	Summary:  "List the releases of a git repository with their notes, newest first.",
	Keywords: releaseNotesKeywords,
	Unit:     bowmark.Unit{Title: "Release notes", Summary: "A repository's releases.", Sites: []string{"github"}, Hosted: true},
	Args:     args,
	Example:  func(bowmark.Date) ReleasesRequest { return ReleasesRequest{Repo: "cli/cli", Limit: 2} },
	Check:    (*ReleasesRequest).Check,
	Run: func(ctx context.Context, _ *bowmark.Call, req ReleasesRequest) (*ReleasesResult, error) {
		return github.Provider{}.Releases(ctx, req)
	},
})
