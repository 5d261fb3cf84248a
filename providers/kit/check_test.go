package kit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
)

func TestCheckText(t *testing.T) {
	text := "\ufeff Côte\r\n d'Azur "
	require.NoError(t, kit.CheckText("query", &text, 11, "a place"))
	assert.Equal(t, "Côte d'Azur", text)
	assert.ErrorContains(t, kit.CheckText("query", new(" \n"), 11, "a place"), "query: is required; want a place")
	assert.ErrorContains(t, kit.CheckText("query", new(strings.Repeat("é", 12)), 11, "a place"), "has 12 characters")
}

func TestCheckInstance(t *testing.T) {
	for given, want := range map[string]string{"": "", "Maps.test/": "https://maps.test", "http://maps.test:81/a/": "http://maps.test:81/a"} {
		require.NoError(t, kit.CheckInstance(&given))
		assert.Equal(t, want, given)
	}
	for _, bad := range []string{"ftp://maps.test", "maps.test/?q=", "maps.test/#a", " "} {
		assert.Error(t, kit.CheckInstance(&bad), bad)
	}
}

func TestRejected(t *testing.T) {
	judge, body := kit.Rejected("errors.0"), []byte(`{"errors":["too long"]}`)
	assert.ErrorContains(t, judge(&reach.Response{Status: 400, Body: body}), "bad_argument: the site refused the request: too long")
	assert.NoError(t, judge(&reach.Response{Status: 500, Body: body}))
	assert.NoError(t, judge(&reach.Response{Status: 400, Body: []byte("<html>")}))
}
