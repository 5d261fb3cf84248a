package wall

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

var prose = "<p>" + strings.Repeat("Plenty of words for a reader. ", 200) + "</p>"

func TestDetect(t *testing.T) {
	t.Parallel()
	const incapScript = `<script>var name = /^\s?incap_ses_/; document.cookie.split(";").filter((c) => name.test(c))</script>`
	const cfError = `<title>x</title><div id="cf-error-details">`
	tests := []struct {
		name         string
		status       int
		header, body string
		want         Verdict
	}{
		{"cloudflare header", 200, "Cf-Mitigated: challenge", "", Verdict{Challenge, "cloudflare"}},
		{"aws without a body", 202, "X-Amzn-Waf-Action: challenge", "", Verdict{Challenge, "awswaf"}},
		{"aws puzzle", 405, "X-Amzn-Waf-Action: captcha", "", Verdict{Puzzle, "awswaf"}},
		{"vercel", 429, "X-Vercel-Mitigated: challenge", "", Verdict{Challenge, "vercel"}},
		{"linkedin", 999, "", "", Verdict{Denial, "linkedin"}},
		{"kasada header", 429, "X-Kpsdk-Ct: 1", "", Verdict{Challenge, "kasada"}},
		{"cloudflare body", 403, "", `<SCRIPT>window._cf_chl_opt={}</SCRIPT>`, Verdict{Challenge, "cloudflare"}},
		{"cloudflare denial", 403, "", cfError + "Blocked", Verdict{Denial, "cloudflare"}},
		{"datadome puzzle", 403, "", `<script>var dd={'rt':'c','host':'geo.captcha-delivery.com'}</script>`, Verdict{Puzzle, "datadome"}},
		{"datadome ban", 403, "", `<script>var dd={'rt':'c','t':'bv','host':'geo.captcha-delivery.com'}</script>`, Verdict{Denial, "datadome"}},
		{"datadome JSON", 403, "", `{"url":"https://geo.captcha-delivery.com/captcha/?cid=1"}`, Verdict{Puzzle, "datadome"}},
		{"perimeterx", 200, "", `<div id=px-captcha></div>`, Verdict{Puzzle, "perimeterx"}},
		{"akamai as a DOM", 0, "", `<title>Access Denied</title>Reference #18.1`, Verdict{Denial, "akamai"}},
		{"imperva", 200, "", `<div id="interstitial-inprogress"></div>`, Verdict{Challenge, "imperva"}},
		{"imperva of 2017", 200, "", `<meta name=robots content=noindex>` + incapScript, Verdict{Challenge, "imperva"}},
		{"reddit", 403, "", `<p>You've been blocked by network security.`, Verdict{Denial, "reddit"}},
		{"own captcha", 200, "", `<p>Show that you are human<div class="h-captcha"></div>`, Verdict{Puzzle, "bespoke"}},

		{"failing origin", 522, "", cfError, Verdict{}},
		{"failing origin by its body", 0, "", cfError + "Error code 522", Verdict{}},
		{"bare 429", 429, "", "<h1>Slow down</h1>", Verdict{}},
		{"bare 403", 403, "", "<h1>Forbidden</h1>", Verdict{}},
		{"404", 404, "", `<script>_cf_chl_opt</script>`, Verdict{}},
		{"kasada header on success", 200, "X-Kpsdk-Ct: 1", "{}", Verdict{}},
		{"marker on a long page", 200, "", `<script>_cf_chl_opt</script>` + prose, Verdict{}},
		{"marker in a short note", 200, "", `<p>Look for <code>_cf_chl_opt</code> or gokuProps.</p>`, Verdict{}},
		{"marker in JSON", 200, "Content-Type: application/json", `{"a":"<script>_cf_chl_opt</script>"}`, Verdict{}},
		{"login with a captcha", 200, "", `<input type=password>I am not a robot<div class="g-recaptcha"></div>`, Verdict{}},
		{"shell that knows imperva's cookies", 200, "", `<div id=root></div>` + incapScript, Verdict{}},
		{"shell with a sensor", 200, "", `<div id=root></div><div id=px-captcha></div><script>_pxAppId=1</script>`, Verdict{}},
	}
	for _, tt := range tests {
		header := http.Header{}
		if name, value, ok := strings.Cut(tt.header, ": "); ok {
			header.Set(name, value)
		}
		assert.Equal(t, tt.want, Detect(tt.status, header, nil, []byte(tt.body)), tt.name)
	}
	assert.Equal(t, Verdict{Denial, "google"}, Detect(200, nil, &url.URL{Host: "consent.google.com"}, nil))
}

func TestShell(t *testing.T) {
	t.Parallel()
	const script = `<script src="/app.js"></script>`
	for body, want := range map[string]bool{
		`<div id="root"></div>` + script:                                        true,
		`<h1>Shop</h1><div id="app"><div class="spinner"></div></div>` + script: true,
		`<div id="x">Loading...</div>` + script:                                 true,
		`<noscript>Turn on JavaScript.</noscript><img src="logo.png">` + script: true,
		`<div id="root"></div>`:                                                 false,
		`<div id="root"></div><script type="application/ld+json">{}</script>`:   false,
		`<div id="root"><p>Sold out.</p></div>` + script:                        false,
		`<p>Short, and all there is.</p>` + script:                              false,
		`<img src="comic.png">` + script:                                        false,
		`<div id="app"></div><noscript>` + prose + `</noscript>` + script:       false,
		`<div id="root">Loading</div><div hidden>` + prose + `</div>` + script:  false,
		`{"html":"<div id=root></div><script src=a.js></script>"}`:              false,
	} {
		assert.Equal(t, want, Shell(nil, []byte(body)), "%.90s", body)
	}
}

func TestClearanceCookie(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{"cf_clearance": true, "incap_ses_1_2": true, "session": false, "": false} {
		assert.Equal(t, want, ClearanceCookie(name), name)
	}
}

func FuzzDetect(f *testing.F) {
	f.Add([]byte(`<div id="root" a='>'></div></noscript><!-- x --><script>_cf_chl_opt</script><a b=`))
	f.Fuzz(func(t *testing.T, body []byte) {
		v := Detect(200, nil, nil, body)
		assert.Equal(t, v.Kind == None, v.Vendor == "")
		if Shell(nil, body) {
			assert.Contains(t, string(bytes.ToLower(body)), "<script")
		}
	})
}

// BenchmarkDetect runs on 2.4 MB of script with the text last, the worst order.
func BenchmarkDetect(b *testing.B) {
	script := "<script>" + strings.Repeat(`for(var i=0;i<n;i++){out.push({"id":i,"name":"a row of the state","html":"<b>x</b>"})};`,
		1400) + "</script>"
	body := []byte("<!doctype html><title>Big</title>" + strings.Repeat(script, 20) + prose)
	b.Run("Detect", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			Detect(200, nil, nil, body)
		}
	})
	b.Run("html.Parse", func(b *testing.B) {
		for b.Loop() {
			_, err := html.Parse(bytes.NewReader(body))
			require.NoError(b, err)
		}
	})
}
