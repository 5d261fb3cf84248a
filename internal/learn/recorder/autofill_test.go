package recorder_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/club"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recorder"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/vault"
)

func TestAutofill(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	site, other := club.Start(t), club.Start(t)
	client, err := bowmark.New(bowmark.Config{Secrets: vault.Memory(), Reach: reach.Config{AllowPrivate: true, Proxy: "direct"}})
	require.NoError(t, err)
	defer client.Close()
	ctx := client.Reach().NewVisit().Bind(client.Bind(t.Context()))
	require.NoError(t, client.SaveLogin(ctx, site.Login()))
	s, err := recorder.Start(ctx, false)
	require.NoError(t, err)
	defer s.Close()
	do := func(action, value string) error { return s.Do(ctx, recipe.Action{Do: action, Value: value}, nil) }

	require.NoError(t, do("open", other.URL+"/login"))
	assert.Equal(t, bowmark.CodeNeedsUser, bowmark.CodeOf(do("autofill", "")))
	require.Error(t, do("autofill", "club"), "the login is another origin's")
	require.NoError(t, do("press", "Enter"))
	assert.Zero(t, other.Attempts())

	require.NoError(t, do("open", site.URL+"/login"))
	require.NoError(t, do("autofill", ""))
	require.Error(t, do("press", "Control+c"))
	require.NoError(t, do("press", "Enter"))
	require.NoError(t, do("open", site.URL+"/echo"))
	snapshot, err := s.Snapshot(ctx)
	require.NoError(t, err)
	assert.Contains(t, snapshot, "REDACTED")
	club.AssertHidden(t, club.Password, "the snapshot", snapshot)
}
