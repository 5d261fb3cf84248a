package compile

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIntentOf(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		method, path, body string
		want               Intent
	}{
		{"GET", "/blog/how-to-add-numbers?q=delete", "", Reads},
		{"GET", "/items/3/delete.php", "", Writes},
		{"GET", "/index.php?action=remove", "", Writes},
		{"POST", "/order", "", Writes},
		{"POST", "/api/search", `{"q": "tea"}`, Reads},
		{"POST", "/api/search", `{"action": "save"}`, Writes},
		{"POST", "/search/alerts", `{}`, Writes},
		{"POST", "/graphql", `{"query": "query Teas { teas }"}`, Reads},
		{"POST", "/graphql", `[{"query": "{ teas }"}, {"query": "mutation { order }"}]`, Writes},
		{"POST", "/v1/collect", `{}`, Reports},
		{"DELETE", "/search", "", Writes},
	} {
		u, err := url.Parse(c.path)
		require.NoError(t, err)
		assert.Equal(t, c.want, IntentOf(c.method, u, "application/json", []byte(c.body)), "%+v", c)
	}
}
