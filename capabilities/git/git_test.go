package git_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/capabilities/git"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/reach/fault"
)

func TestWire(t *testing.T) {
	ctx := sitetest.Samples(t, nil)
	out := sitetest.Wire(ctx, t, git.Functions()[0], `"https://github.com/cli/cli/tree/trunk"`, `{"since":"2027-01-01","limit":500}`)
	assert.Equal(t, `["cli/cli",1]`, out.Get("[repo,warnings.#]").Raw)
	assert.Equal(t, `["2222222","Sample Guest",null,"2027-02-04T09:00:00Z"]`, out.Get("commits.1.[shortSha,authorName,authorLogin,date]").Raw)

	out = sitetest.Wire(ctx, t, git.Functions()[1], `"cli/cli"`)
	assert.Equal(t, `["v9.1.0-rc.1","v9.1.0-rc.1",false,true,"A sample candidate."]`,
		out.Get("releases.0.[tag,name,draft,prerelease,notes]").Raw)
}

func TestBadRequests(t *testing.T) {
	for field, req := range map[string]git.CommitsRequest{
		"repo": {Repo: "cli"}, "since": {Repo: "a/b", Since: "last week"}, "page": {Repo: "a/b", Page: -1},
		"until": {Repo: "a/b", Since: "2027-02-01", Until: "2027-01-01"},
	} {
		_, err := git.CommitHistory(sitetest.Samples(t, nil), req)
		require.Error(t, err)
		assert.Equal(t, field, fault.From(err).Field)
	}
}
