package robots

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAllowed(t *testing.T) {
	t.Parallel()
	const all = "User-agent: *\n"
	tests := []struct{ name, file, allowed, denied string }{
		{"prefix", all + "Disallow: /a", "/ /b /A", "/a /ab /a/b?c"},
		{"longest wins", all + "Allow: /a\nDisallow: /a/b", "/a/c", "/a/b"},
		{"allow wins a tie", all + "Disallow: /a\nAllow: /a", "/a", ""},
		{"empty rule", all + "Disallow:", "/", ""},
		{"wildcards", all + "Disallow: /*.gif$\nDisallow: /*?s=\nDisallow: /x$", "/a.gifs /xy", "/a.gif.gif /p?s=1 /x"},
		{"escapes", all + "Disallow: /%7ea\nDisallow: /é\nDisallow: /b%2fc\nDisallow: /s%2A", "/b/c /st", "/~a /%c3%a9 /b%2Fc /s*"},
		{"own group replaces the general", all + "Disallow: /\nUser-agent: x\n\nUser-agent: BowMark/2\nDisallow: /a", "/b", "/a"},
		{"groups merge", "User-agent: bowmark\nDisallow: /a\nUser-agent: bow\nDisallow: /c\nUser-agent: bowmark\nDisallow: /b", "/c", "/a /b"},
		{"rule before any group", "Disallow: /", "/", ""},
		{"the file itself", all + "Disallow: /", "/robots.txt", "/"},
		{"sloppy", "\ufeffUSER-AGENT : * # all\r<br>\rdisallow /a\r\nDisallow: b", "/c", "/a /b"},
		{"past the size limit", all + strings.Repeat("#\n", maxSize) + "Disallow: /", "/", ""},
	}
	for _, tt := range tests {
		rules := Parse([]byte(tt.file))
		for want, paths := range map[bool]string{true: tt.allowed, false: tt.denied} {
			for path := range strings.FieldsSeq(paths) {
				u, err := url.Parse("https://a.test" + path)
				require.NoError(t, err)
				assert.Equal(t, want, rules.Allowed("bowmark/1.0 (+contact)", u), "%s: %s", tt.name, path)
			}
		}
	}
}

func TestNilDenyAllAndSitemaps(t *testing.T) {
	t.Parallel()
	var none *Rules
	assert.True(t, none.Allowed("a", &url.URL{}))
	assert.Empty(t, none.Sitemaps())
	assert.False(t, DenyAll().Allowed("a", &url.URL{}))
	assert.Equal(t, []string{"https://a.test/s.xml"}, Parse([]byte("sitemap: https://a.test/s.xml # main")).Sitemaps())
}

func TestDelay(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]time.Duration{
		"User-agent: *\nCrawl-delay: 0.5":                                                500 * time.Millisecond,
		"User-agent: *\nCrawl-delay: 9\nDisallow: /a\nUser-agent: bowmark\nDisallow: /b": 0,
		"User-agent: slurp\nCrawl-delay: 30\n\nUser-agent: *\nCrawl-delay: 2":            2 * time.Second,
		"Crawl-delay: 3\nUser-agent: *\nCrawl-delay: soon\nCrawl-delay: -1":              0,
	} {
		assert.Equal(t, want, Parse([]byte(file)).Delay("bowmark"), file)
	}
}

func TestTags(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]Tags{
		"":                                   {},
		"NOINDEX,follow":                     {NoIndex: true},
		"none":                               {NoIndex: true, NoFollow: true},
		"max-image-preview: none, nofollow":  {NoFollow: true},
		"googlebot: noindex, nofollow":       {},
		"otherbot: none, bowmark: nofollow":  {NoFollow: true},
		"max-image-preview:none index other": {},
	} {
		assert.Equal(t, want, ParseTags("bowmark", value), value)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /*a*%2$\nAllow: $", "/a%2")
	f.Fuzz(func(t *testing.T, file, path string) {
		u := &url.URL{Path: "/" + path}
		assert.Equal(t, Parse([]byte("\n"+file)).Allowed("a", u), Parse([]byte("\ufeff# note\n"+file)).Allowed("a", u))
	})
}
