package har

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach/fault"
)

func count(entries []*Entry, f func(*Entry) bool) (n int) {
	for _, e := range entries {
		if f(e) {
			n++
		}
	}
	return n
}

func noBody(e *Entry) bool    { return e.Response.Body() == nil }
func noVersion(e *Entry) bool { return e.Response.HTTPVersion == "" }
func inBase64(e *Entry) bool  { return e.Response.Content.Encoding == "base64" }
func status(code int) func(*Entry) bool {
	return func(e *Entry) bool { return e.Response.Status == code }
}

func TestCorpus(t *testing.T) {
	for name, tc := range map[string]struct {
		entries int
		check   func(t *testing.T, e []*Entry)
	}{
		"chrome-2023.har": {3, func(t *testing.T, e []*Entry) {
			assert.Equal(t, []int{304, 0, 200}, []int{e[0].Response.Status, e[1].Response.Status, e[2].Response.Status})
			assert.Contains(t, string(e[0].Response.Body()), "mitmproxy - an interactive HTTPS proxy")
			assert.NotEmpty(t, e[0].Request.Headers.Get(":authority"))
			req, err := e[2].HTTPRequest(t.Context())
			require.NoError(t, err)
			assert.Len(t, req.Cookies(), 21)
			assert.NotContains(t, req.Header, ":authority")
		}},
		"chrome-2023-bom.har": {1, func(t *testing.T, e []*Entry) {
			body := gjson.ParseBytes(e[0].Request.Body())
			assert.Contains(t, e[0].Request.PostData.MimeType, "text/plain")
			assert.EqualValues(t, 62299, body.Get("metadata.affiliateId").Int())
			assert.Len(t, body.Get("payloads").Array(), 4)
			assert.True(t, status(200)(e[0]) && noBody(e[0]))
		}},
		"chrome-2024-json.har": {2, func(t *testing.T, e []*Entry) {
			assert.Equal(t, "POST PATCH https://reqres.in/api/users/2", e[0].Request.Method+" "+e[1].Request.Method+" "+e[1].Request.URL)
			assert.EqualValues(t, 4, gjson.GetBytes(e[0].Response.Body(), "id").Int())
			assert.JSONEq(t, `{"name":"morpheus","job":"zion resident"}`, string(e[1].Request.Body()))
			assert.Equal(t, "br", e[1].Response.Headers.Get("Content-Encoding"))
			assert.Empty(t, e[1].Response.Header().Get("Content-Encoding"))
			assert.True(t, gjson.ValidBytes(e[1].Response.Body()))
		}},
		"chrome-2017-multipart.har": {2, func(t *testing.T, e []*Entry) {
			assert.True(t, e[0].Request.Method == http.MethodGet && noBody(e[0]))
			req, err := e[1].HTTPRequest(t.Context())
			require.NoError(t, err)
			assert.Equal(t, "NOTES", req.FormValue("note"))
			file := req.MultipartForm.File["upfile"][0]
			assert.Equal(t, "Small.gif", file.Filename)
			assert.Zero(t, file.Size)
			assert.Contains(t, string(e[1].Response.Body()), "File Upload Results")
		}},
		"firefox-2023.har": {14, func(t *testing.T, e []*Entry) {
			assert.Equal(t, []int{4, 5, 5}, []int{count(e, status(304)), count(e, noBody), count(e, noVersion)})
			assert.Equal(t, 304, e[0].Response.Status)
			assert.Contains(t, string(e[0].Response.Body()), "<html")
		}},
		"firefox-2017-redirect-post.har": {2, func(t *testing.T, e []*Entry) {
			assert.True(t, status(303)(e[0]) && status(200)(e[1]))
			assert.Equal(t, "/computers", e[0].Response.RedirectURL)
			assert.Equal(t, "name=NAME&introduced=2015-01-01&discontinued=&company=24", string(e[0].Request.Body()))
			assert.Nil(t, e[1].Request.PostData)
			assert.Empty(t, e[0].Response.Cookies)
			assert.NotEmpty(t, e[0].Response.Header().Get("Set-Cookie"))
		}},
		"safari-2023.har.gz": {19, func(t *testing.T, e []*Entry) {
			assert.Equal(t, []int{19, 0, 7, 16}, []int{count(e, status(200)), count(e, noBody), count(e, inBase64), count(e, noVersion)})
			assert.Equal(t, "gzip", e[0].Response.Headers.Get("Content-Encoding"))
			assert.Contains(t, string(e[0].Response.Body()), "<html")
		}},
		"charles-2021.har": {3, func(t *testing.T, e []*Entry) {
			assert.Equal(t, 3, count(e, func(e *Entry) bool { return inBase64(e) && gjson.ValidBytes(e.Response.Body()) }))
			assert.Empty(t, e[0].Response.RedirectURL)
			assert.Equal(t, "foo1=HDnY8&foo2=12.3", string(e[2].Request.Body()))
			for i, cookie := range []string{"sails.sid=COOKIE_1", "sails.sid=COOKIE_2"} {
				assert.Contains(t, e[i].Response.Headers.Get("Set-Cookie"), cookie)
				assert.Contains(t, e[i+1].Request.Headers.Get("Cookie"), cookie)
			}
		}},
		"mitmproxy-2023.har": {2, func(t *testing.T, e []*Entry) {
			_, err := e[0].HTTPResponse(nil) //nolint:bodyclose // there is no answer
			assert.Equal(t, fault.Unreachable, fault.CodeOf(err))
			assert.Empty(t, e[0].Response.Content.MimeType)
			assert.Equal(t, "key1=value1&key2=value2", string(e[1].Request.Body()))
			assert.Equal(t, 405, e[1].Response.Status)
			assert.NotZero(t, e[0].Started.Nanosecond()%1e6)
		}},
		"playwright-2022-redirect.har": {3, func(t *testing.T, e []*Entry) {
			assert.Equal(t, []int{2, 2}, []int{count(e[:2], status(301)), count(e[:2], noBody)})
			assert.Equal(t, "https://www.theverge.com/", e[2].Request.URL)
			assert.Equal(t, "<h1>hello</h1>", string(e[2].Response.Body()))
			for _, hop := range e {
				assert.Contains(t, strings.Join(hop.Response.Header()["Set-Cookie"], "\n"), "vmidv1=")
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			log, err := ReadFile(filepath.Join(testkit.Shared(t, "corpus/har"), name))
			require.NoError(t, err)
			require.Len(t, log.Entries, tc.entries)
			tc.check(t, log.Entries)

			log.Scrub()
			data, err := log.Marshal()
			require.NoError(t, err)
			assert.NotContains(t, string(data), "COOKIE_")
		})
	}
}
