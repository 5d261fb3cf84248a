package github_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/github"
	"github.com/bowmark/bowmark/reach/fault"
)

var (
	hub     = providers.GitHub
	example = github.CommitsRequest{Repo: "cli/cli"}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, hub.Commits, example, sitetest.New(sitetest.Reply{Status: 409, Body: `{"message":"Git Repository is empty."}`}), "")
	sitetest.Conform(t, hub.Releases, github.ReleasesRequest{Repo: "cli/cli"}, sitetest.New(sitetest.OK("[]")), "")
	sitetest.Conform(t, hub.Release, github.ReleaseRequest{Repo: "cli/cli"}, sitetest.New(sitetest.Reply{Status: 404}), bowmark.CodeNotFound)
}

func TestRealCommits(t *testing.T) {
	reply := sitetest.Real(t, "github/commits.json")
	reply.Header = http.Header{"Link": {`<https://api.github.com/repositories/1?page=1>; rel="prev",` +
		` <https://api.github.com/repositories/1?page=3&per_page=10>; rel="next"`}}
	ctx, site := sitetest.Serve(t, reply)
	res, err := hub.Commits(ctx,
		github.CommitsRequest{Repo: "stapler/stapler", Path: "pom.xml", Until: "2020-03-01", Limit: 10, Page: 2, Token: "secret"})
	require.NoError(t, err)
	assert.Equal(t, "page=2&path=pom.xml&per_page=10&until=2020-03-01T23%3A59%3A59Z", site.Sent[0].URL.RawQuery)
	assert.Equal(t, "Bearer secret", site.Sent[0].Header.Get("Authorization"))
	assert.Equal(t, new(3), res.NextPage)
	require.Len(t, res.Commits, 10)
	first := res.Commits[0]
	assert.Equal(t, []string{"c8c28eb749937ab239d7b7f94c2254340103f67e", "c8c28eb", "2020-02-10T20:17:31Z",
		"[maven-release-plugin] prepare for next development iteration"},
		[]string{first.SHA, first.ShortSHA, first.Date.Format(time.RFC3339), first.Message})
}

func TestRealReleases(t *testing.T) {
	says := func(r github.Release) string {
		return fmt.Sprintf("%s %s %t %d", r.Name, r.PublishedAt.Format(time.RFC3339), r.Prerelease, len(r.Assets))
	}
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "github/releases.json"), sitetest.Real(t, "github/release-latest.json"),
		sitetest.Real(t, "github/release.json"))
	list, err := hub.Releases(ctx, github.ReleasesRequest{Repo: "github/hub"})
	require.NoError(t, err)
	require.Len(t, list.Releases, 3)
	assert.Equal(t, "v2.12.8", list.Releases[0].Tag)
	assert.Equal(t, "hub 2.12.8 2019-10-03T00:57:23Z false 9", says(list.Releases[0]))
	assert.Nil(t, list.NextPage)

	one, err := hub.Release(ctx, github.ReleaseRequest{Repo: "a/b"})
	require.NoError(t, err)
	assert.Equal(t, "tag1 2023-06-13T14:34:35Z false 0", says(one.Release))

	one, err = hub.Release(ctx, github.ReleaseRequest{Repo: "a/b", ID: 223668595})
	require.NoError(t, err)
	assert.Equal(t, "/repos/a/b/releases/223668595", site.Sent[2].URL.Path)
	assert.Equal(t, "v0.3.0__src_sink_carbon__sink-carbon_cli22.0.1 2025-06-06T14:43:28Z false 1", says(one.Release))
}

func TestRealUnknownRepository(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 404, Body: sitetest.Real(t, "github/not-found.json").Body})
	_, err := hub.Commits(ctx, example)
	require.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	assert.True(t, fault.From(err).Fixable)
}

func TestRateLimit(t *testing.T) {
	for _, status := range []int{403, 429} {
		ctx, site := sitetest.Serve(t,
			sitetest.Reply{Status: status, Body: `{"message":"API rate limit exceeded for 192.0.2.1."}`, Header: http.Header{
				"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(time.Now().Add(40 * time.Minute).Unix())},
			}})
		_, err := hub.Commits(ctx, example)
		require.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err))
		assert.InDelta(t, 40, fault.From(err).RetryAfter.Minutes(), 5)
		assert.NotContains(t, err.Error(), "192.0.2.1")
		assert.Len(t, site.Sent, 1)
	}
}

func TestRepositoryForms(t *testing.T) {
	for text, want := range map[string]string{
		"a/b.js": "a/b.js ", "https://github.com/a/b.git": "a/b ", "git@github.com:a/b.git": "a/b ", "github.com/a/b/": "a/b ",
		"https://www.github.com/a/b/tree/fix/x?tab=1": "a/b fix/x", "https://github.com/a/b/releases/tag/v1": "a/b ",
		"a": " ", "a/..": " ", "https://gitlab.com/a/b": " ", "a/b/c": " ", "github.com/a": " ",
	} {
		req := github.CommitsRequest{Repo: text}
		err := req.Check(time.Time{})
		assert.Equal(t, want, req.Repo+" "+req.Ref, text)
		assert.Equal(t, want == " ", err != nil, text)
	}
}
