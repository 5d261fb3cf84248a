package jar

import (
	"net/http"
	"net/url"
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
	j.SetCookies(u, (&http.Response{Header: http.Header{"Set-Cookie": lines}}).Cookies())
}

func sent(t *testing.T, j *Jar, address string) string {
	t.Helper()
	req, err := http.NewRequest(http.MethodGet, address, nil)
	require.NoError(t, err)
	for _, c := range j.Cookies(req.URL) {
		req.AddCookie(c)
	}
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
