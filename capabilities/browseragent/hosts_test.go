package browseragent

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHostsNamed(t *testing.T) {
	t.Parallel()
	for task, want := range map[string][]string{
		"Find tea on www.Example.com.":                          {"example.com"},
		"Open http://localhost:8080/a, then (shop.example.org)": {"localhost:8080", "shop.example.org"},
		"Write to ann.co@example.com about notes.txt on co.uk":  {},
	} {
		assert.Equal(t, want, hostsNamed(task).names(), task)
	}
}

func TestAllowedHosts(t *testing.T) {
	t.Parallel()
	hosts, err := parseHosts("", []string{"Example.com", "example.org:443", "other.example"})
	require.NoError(t, err)
	g := &gate{hosts: hosts, ceiling: hosts[:2]}
	for address, want := range map[string]bool{
		"https://example.com/": true, "http://a.example.com:81/": true, "https://example.org/": true,
		"http://example.org/": false, "https://notexample.com/": false, "https://example.com.test/": false,
		"https://example.com@shop.test/": false, "https://other.example/": false,
	} {
		u, err := url.Parse(address)
		require.NoError(t, err)
		assert.Equal(t, want, g.allows(u), address)
	}
}
