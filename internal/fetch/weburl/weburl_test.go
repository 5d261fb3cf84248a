package weburl

import (
	"net/url"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResolve(t *testing.T) {
	base, err := Parse("https://site.test/a/b?c")
	require.NoError(t, err)
	for ref, want := range map[string]string{
		"/s?q=green tea":                  "https://site.test/s?q=green%20tea",
		"/100%-cotton?off=5%#10%":         "https://site.test/100%25-cotton?off=5%#10%25",
		" \thttps://SITE.test:443/x\n/y ": "https://site.test/x/y",
		`\\other.test\x\..\y`:             "https://other.test/y",
		"https:c":                         "https://site.test/a/c",
		"http:///other.test":              "http://other.test/",
		"/a%2Fb|c/%2e%2e/d%2Fe^[1]":       "https://site.test/d%2Fe%5E[1]",
		"//bücher.test/é?é=\"x\"":         "https://xn--bcher-kva.test/%C3%A9?%C3%A9=%22x%22",
		"//u:p@ss@other.test/":            "https://u:p%40ss@other.test/",
		"?":                               "https://site.test/a/b?",
		"ftp://other.test/x":              "ftp://other.test/x",
	} {
		got, err := Resolve(base, ref)
		require.NoError(t, err, ref)
		assert.Equal(t, want, got.String(), ref)
	}
	for _, bad := range []string{"", "site.test/a", "https://", "https://a b.test/", "https://site.test:99999/"} {
		_, err := Parse(bad)
		assert.Error(t, err, bad)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"https://site.test", "https://a.site.test/x.y/z/?q=%&r=*", "http://site.test/./a b", "https://xn--a.test/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		got, err := Parse(raw)
		if err != nil || !strings.HasPrefix(got.Scheme, "http") || got.Opaque != "" {
			return
		}
		assert.NotContains(t, got.RequestURI(), " ")
		_, err = url.Parse(got.String())
		require.NoError(t, err)
		if slow, err := convert(whatwg.Parse(raw)); err == nil {
			assert.Equal(t, slow.String(), got.String())
		}
	})
}
