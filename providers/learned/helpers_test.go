package learned_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
)

func newClient(tb testing.TB, cfg reach.Config) *bowmark.Client {
	tb.Helper()
	cfg.AllowPrivate, cfg.Proxy = true, "direct"
	c, err := bowmark.New(bowmark.Config{Reach: cfg})
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = c.Close() })
	return c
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
