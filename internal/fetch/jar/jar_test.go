package jar

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func set(t *testing.T, j *Jar, address string, lines ...string) {
	t.Helper()
	u, err := url.Parse(address)
	require.NoError(t, err)
	j.SetCookies(u, Parse(http.Header{"Set-Cookie": lines}))
}

func sent(t *testing.T, j *Jar, address string) string {
	t.Helper()
	req, err := http.NewRequest(http.MethodGet, address, nil)
	require.NoError(t, err)
	Send(req.Header, j.Cookies(req.URL))
	return req.Header.Get("Cookie")
}

func TestRoundTrip(t *testing.T) {
	t.Parallel()
	j := New()
	set(t, j, "https://www.shop.co.uk/cart/view", "host=1; Path=/", "wide=2; Domain=Shop.co.uk; Path=/; Secure; HttpOnly",
		`user="2|1:0|YQ==|ab"`, "suffix=3; Domain=co.uk")
	set(t, j, "https://evil.test/", "wide=stolen; Domain=shop.co.uk; Path=/")
	set(t, j, "http://[::1]:8080/", "six=6")
	set(t, j, "http://127.0.0.1:8080/", "four=4; Domain=127.0.0.1")
	require.Len(t, j.All(), 5)
	assert.Equal(t, &http.Cookie{Name: "wide", Value: "2", Domain: ".shop.co.uk", Path: "/", Secure: true, HttpOnly: true}, j.All()[1])

	loaded := New()
	loaded.Load(j.All())
	assert.Equal(t, j.All(), loaded.All())
	for address, want := range map[string]string{
		"https://www.shop.co.uk/cart/x": `user="2|1:0|YQ==|ab"; host=1; wide=2`,
		"https://a.www.shop.co.uk/":     "wide=2",
		"http://www.shop.co.uk/":        "host=1",
		"https://other.co.uk/":          "",
		"http://[::1]:8080/":            "six=6",
		"http://127.0.0.1/":             "four=4",
	} {
		assert.Equal(t, want, sent(t, j, address), address)
		assert.Equal(t, want, sent(t, loaded, address), address)
	}
	j.Clear()
	assert.Empty(t, j.All())
	assert.Empty(t, sent(t, j, "https://www.shop.co.uk/"))
}

func TestCookiesComeBackAsABrowserSendsThem(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"user[id]=7":                       "user[id]=7",
		"sid=a1,b2 c3":                     "sid=a1,b2 c3",
		`consent={"ok":true,"a":"\u00e9"}`: `consent={"ok":true,"a":"\u00e9"}`,
		" my name = Zoë ; Path = /":        "my name=Zoë",
		`q="a b"`:                          `q="a b"`,
		"bare":                             "bare",
		"=":                                "",
		"a=b\x00c":                         "",
		"big=" + strings.Repeat("x", 4096): "",

		"a=1; Expires=Thu, 01-Jan-70 00:00:01 GMT":       "",
		"a=1; expires=Sunday, 06-Nov-94 08:49:37 GMT":    "",
		"a=1; Expires=Sun Nov  6 8:49:37 1994":           "",
		"a=1; Expires=1 JANUARY 2001 0:0:0 +0000":        "",
		"a=1; Expires=Tue, 01-Jan-69 00:00:01 GMT":       "a=1",
		"a=1; Expires=31 Feb 2001 00:00:00":              "a=1",
		"a=1; Expires=0":                                 "a=1",
		"a=1; Max-Age=060; Expires=01 Jan 1970 00:00:00": "a=1",
		"a=1; Max-Age=99999999999999999999":              "a=1",
		"a=1; Max-Age=-99999999999999999999":             "",
		"a=1; Max-Age=00":                                "",
		"a=1; Max-Age=1.5":                               "a=1",
		"a=1; Path=/caf%C3%A9":                           "a=1",
		"a=1; Path=/caf":                                 "",
		"a=1; Path=/other; Path=relative":                "a=1",
		"a=1; Domain=":                                   "a=1",
		"a=1; Domain=test":                               "",
		"a=1; Domain=hop.test":                           "",
		"__Host-a=1; Secure; Path=/":                     "__Host-a=1",
		"__Host-a=1; Secure; Path=/; Domain=shop.test":   "",
		"__Secure-a=1":                                   "",
	} {
		j := New()
		set(t, j, "https://www.shop.test/café/menu", line)
		assert.Equal(t, want, sent(t, j, "https://www.shop.test/café/tea"), line)
	}
}

func TestAValueCannotAddACookie(t *testing.T) {
	t.Parallel()
	j := New()
	j.Load([]*http.Cookie{{Name: "a", Value: "1; admin=1", Domain: "a.test"}, {Name: "b", Value: "1\r\nX: y", Domain: "a.test"}})
	assert.Empty(t, j.All())
}

func TestAJarIsBounded(t *testing.T) {
	t.Parallel()
	j := New()
	for i := range 2 * maxSites {
		set(t, j, fmt.Sprintf("https://www.site%d.test/", i), "a=1")
		set(t, j, "https://busy.test/", fmt.Sprintf("c%d=1", i))
	}
	assert.Len(t, j.All(), maxSites-1+maxPerSite)
	assert.Empty(t, sent(t, j, "https://www.site0.test/"))
	assert.Len(t, j.OfSite(&url.URL{Host: fmt.Sprintf("api.site%d.test", 2*maxSites-1)}), 1)
}

func TestLoadAsABrowserGives(t *testing.T) {
	t.Parallel()
	j := New()
	j.Load([]*http.Cookie{nil, {Name: "nowhere"}, {Name: "user", Value: `"a|b"`, Domain: "a.test"}})
	assert.Len(t, j.All(), 1)
	assert.Equal(t, `user="a|b"`, sent(t, j, "https://a.test/"))
}

func TestExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := New()
		set(t, j, "https://a.test/", "brief=1; Max-Age=60", "gone=1", "gone=; Max-Age=0")
		require.Len(t, j.All(), 1)
		<-time.After(time.Minute)
		assert.Empty(t, j.All())
		assert.Empty(t, sent(t, j, "https://a.test/"))
	})
}

func TestConcurrentUse(t *testing.T) {
	t.Parallel()
	j := New()
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			j.Clear()
			set(t, j, "https://a.test/", "a=1")
			j.Load(j.All())
		})
	}
	wg.Wait()
	assert.Equal(t, "a=1", sent(t, j, "https://a.test/"))
}
