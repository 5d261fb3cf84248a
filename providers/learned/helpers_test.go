package learned_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/vault"
)

// mailedCode is what every site that asks for a one-time code is given.
const mailedCode = "246810"

func newClient(tb testing.TB, cfg reach.Config) *bowmark.Client {
	tb.Helper()
	cfg.AllowPrivate, cfg.Proxy = true, "direct"
	c, err := bowmark.New(bowmark.Config{Reach: cfg, Secrets: vault.Memory(),
		SignInCode: func(context.Context, string) (string, error) { return mailedCode, nil }})
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = c.Close() })
	return c
}

// as saves a login for site in the client of ctx, and returns a context that uses it.
func as(ctx context.Context, tb testing.TB, site *learned.Site, username, password string) context.Context {
	tb.Helper()
	client, err := bowmark.ClientFrom(ctx)
	require.NoError(tb, err)
	login := bowmark.Login{Name: "me", Origins: []string{site.Function().Info().Unit.Origin}, Username: username, Password: password}
	require.NoError(tb, client.SaveLogin(ctx, login))
	return bowmark.WithLogin(ctx, login.Name)
}

// column returns the value at a path in each row.
func column(tb testing.TB, res *learned.Result, path string) (values []string) {
	tb.Helper()
	for _, row := range res.Rows {
		data, err := json.Marshal(row)
		require.NoError(tb, err)
		values = append(values, gjson.GetBytes(data, path).String())
	}
	return values
}

// edited returns the site with one text of its recipe replaced.
func edited(tb testing.TB, site *learned.Site, old, replacement string) *learned.Site {
	tb.Helper()
	require.Contains(tb, string(site.YAML()), old)
	changed, err := learned.Parse([]byte(strings.ReplaceAll(string(site.YAML()), old, replacement)))
	require.NoError(tb, err)
	return changed
}

type inputs = map[string]string
