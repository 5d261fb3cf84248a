package jar_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/fetch/jar"
)

var (
	names  = []string{"a%d", "u[%d]", " s p%d ", "é%d", `"q%d"`, "$v%d", "__Host-%d", "__Secure-%d", "__secure-%d", "a,b%d", "a:%d@/"}
	values = []string{"1", "", "a b", "a,b", `"a"`, `""`, `"a`, `{"k":[1,"\n"]}`, "a=b==", " x ", "日本", "%zz", `"a;b"`}
	attrs  = []string{
		"Secure", "secure=no", "HttpOnly", "Path=/", "path=/a", "Path=/a/", "Path=/b", "Path=", "Path=a", `Path="/"`, "", "Version=1",
		"Domain=shop.test", "domain=.SHOP.test", "Domain=www.shop.test", "Domain=x.www.shop.test", "Domain=test", "Domain=shop.test.",
		"Max-Age=0", "Max-Age=-1", "max-age=600", "Max-Age=x", "Max-Age=", "Max-Age = 600", "SameSite=Lax", "SameSite=odd",
		"Expires=Thu, 01-Jan-70 00:00:01 GMT", "Expires=Fri, 31 Dec 2099 23:59:59 GMT", "expires=Mon, 1 Jan 01 1:1:1", "Expires=never",
		"Expires=Sat, 15-Apr-68 21:01:22 GMT", "Expires=Apr 15 1999 21:01:22", `Expires="Sat, 15 Apr 2017 21:01:22 UTC"`, "Expires=-1",
	}
)

func TestTheJarAgreesWithChromium(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	random, header := rand.New(rand.NewPCG(1, 2)), http.Header{}
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	sent := make(chan string, 1)
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/a/set" {
			w.Header()["Set-Cookie"] = header["Set-Cookie"]
		} else {
			sent <- r.Header.Get("Cookie")
		}
		fmt.Fprint(w, "<html>")
	})
	pool := browser.NewPool(browser.Config{})
	defer pool.Close()

	for range 4 {
		header = http.Header{}
		for i := range 150 {
			line := fmt.Sprintf(pick(names), i) + "=" + pick(values)
			for range random.IntN(4) {
				// Of two dates, Chromium takes the last even if it is malformed, and the RFC does not.
				if attr := pick(attrs); strings.Count(strings.ToLower(line+attr), "expires") < 2 {
					line += "; " + attr
				}
			}
			header.Add("Set-Cookie", line)
		}
		tab, err := pool.Open(t.Context(), browser.Options{Transport: testkit.Transport(site)})
		require.NoError(t, err)
		from := &url.URL{Scheme: "https", Host: "www.shop.test", Path: "/a/set"}
		require.NoError(t, tab.Navigate(t.Context(), from.String()))
		j := jar.New()
		j.SetCookies(from, jar.Parse(header))

		for _, address := range []string{"https://www.shop.test/a/b", "https://www.shop.test/ab", "http://x.shop.test/a"} {
			require.NoError(t, tab.Navigate(t.Context(), address))
			to, err := url.Parse(address)
			require.NoError(t, err)
			ours := http.Header{}
			jar.Send(ours, j.Cookies(to))
			assert.ElementsMatch(t, strings.Split(<-sent, "; "), strings.Split(ours.Get("Cookie"), "; "), address)
		}
		require.NoError(t, tab.Close())
	}
}
