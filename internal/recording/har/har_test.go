package har

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/reach/fault"
)

func exchange(method, url, body string, sent http.Header, answer string, got http.Header) *Entry {
	req := httptest.NewRequest(method, url, nil)
	req.Header = sent
	return NewEntry(req, []byte(body), &http.Response{StatusCode: http.StatusOK, Header: got}, []byte(answer), time.Unix(1e9, 0), time.Second)
}

func TestRoundTrip(t *testing.T) {
	const binary = "\xff\x00\xfe"
	for _, name := range []string{"a.har", "a.har.gz"} {
		path := filepath.Join(t.TempDir(), name)
		e := exchange("PUT", "https://shop.test/a?b=c", binary, http.Header{"X-A": {"1", "2"}}, binary, http.Header{"Content-Encoding": {"br"}})
		require.NoError(t, New(e).WriteFile(path))
		log, err := ReadFile(path)
		require.NoError(t, err)

		req, err := log.Entries[0].HTTPRequest(t.Context())
		require.NoError(t, err)
		sent, _ := io.ReadAll(req.Body)
		assert.Equal(t, binary, string(sent))
		assert.Equal(t, []string{"1", "2"}, req.Header["X-A"])

		res, err := log.Entries[0].HTTPResponse(req)
		require.NoError(t, err)
		got, _ := io.ReadAll(res.Body)
		require.NoError(t, res.Body.Close())
		assert.Equal(t, binary, string(got))
		assert.Empty(t, res.Header)
	}
}

const withSideFiles = `{"log":{"entries":[{"startedDateTime":"2026-01-02T03:04:05.6+0100",
"request":{"method":"POST","url":"https://shop.test/","postData":{"_sha1":"in.txt"}},
"response":{"status":200,"content":{"_file":"out.html"}}}]}}`

func zipped(tb testing.TB, files map[string]string) []byte {
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	for name, text := range files {
		f, err := w.Create(name)
		require.NoError(tb, err)
		_, _ = io.WriteString(f, text)
	}
	require.NoError(tb, w.Close())
	return buf.Bytes()
}

func TestPlaywrightZip(t *testing.T) {
	log, err := Parse(zipped(t, map[string]string{"har.har": withSideFiles, "in.txt": "q=1", "out.html": "<p>hi"}))
	require.NoError(t, err)
	assert.Equal(t, "q=1", string(log.Entries[0].Request.Body()))
	assert.Equal(t, "<p>hi", string(log.Entries[0].Response.Body()))
}

func TestDialects(t *testing.T) {
	assert.Equal(t, "a=x%20y&b=x+%26+100%25", string(formBody("", []Param{{Name: "a", Value: "x%20y"}, {Name: "b", Value: "x & 100%"}})))
	assert.Contains(t, string(formBody("multipart/form-data; boundary=B", []Param{{Name: "a", Value: "1"}})), "name=a\r\n\r\n1\r\n--B--")
	assert.Equal(t, "<p>plain", string(decodeText("<p>plain", "base64")))
	r := Response{Content: Content{MimeType: "text/html; charset=latin1", Text: "café"}}
	assert.Equal(t, "text/html; charset=utf-8", r.Header().Get("Content-Type"))
	r = Response{Content: Content{MimeType: "text/html", Text: "<meta charset=latin1>café"}}
	assert.Equal(t, "text/html; charset=utf-8", r.Header().Get("Content-Type"))
}

func TestBadFiles(t *testing.T) {
	for data, want := range map[string]string{
		"":                           "empty",
		`{"log":{"entries":[`:        "unexpected end",
		`{"a":1}`:                    "no log.entries",
		`{"log":{"entries":[null]}}`: "entry 1",
		withSideFiles:                "separate file",
		string(zipped(t, nil)):       "no .har",
	} {
		_, err := Parse([]byte(data))
		assert.ErrorContains(t, err, want)
		assert.Equal(t, fault.BadArgument, fault.CodeOf(err))
	}
	_, err := ReadFile(filepath.Join(t.TempDir(), "none.har"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestScrub(t *testing.T) {
	log := New(
		exchange("GET", "https://me:hunter22@shop.test/?key=AIzaSy0123456789abcd&q=tea", "", nil,
			`<input value='f0rm&#43;t0ken' name=csrf><html lang=en> 55501234567`,
			http.Header{"Set-Cookie": {"sid=c00kie%3Dvalue; Path=/", "lang=en"}}),
		exchange("POST", "https://shop.test/in", "t=f0rm%2Bt0ken&p=plum+%26+otter&pwd=ab",
			http.Header{"Cookie": {"lang=en; sid=c00kie%3Dvalue"}, "X-Echo": {"c00kie=value"}},
			`{"accessToken":"bear\/er-1234","echo":"plum \u0026 otter","author":"Ann","sessionId":55501234567}`, nil),
		exchange("POST", "https://shop.test/up", "--B\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\nmulti part\r\n--B--",
			http.Header{"Authorization": {"Bearer bear/er-1234"}}, "hunter22, multi part", nil),
	)
	log.Scrub("plum & otter")
	first, second, third := log.Entries[0], log.Entries[1], log.Entries[2]

	assert.Equal(t, "https://shop.test/?key=REDACTED_5&q=tea", first.Request.URL)
	assert.Equal(t, []string{"sid=REDACTED_3; Path=/", "lang=REDACTED_4"}, first.Response.Header()["Set-Cookie"])
	assert.Equal(t, `<input value='REDACTED_6' name=csrf><html lang=en> 90909090009`, string(first.Response.Body()))
	assert.Equal(t, "t=REDACTED_6&p=REDACTED_1&pwd=REDACTED_7", string(second.Request.Body()))
	assert.Equal(t, Pairs{{"Cookie", "lang=REDACTED_4; sid=REDACTED_3"}, {"X-Echo", "REDACTED_3"}}, second.Request.Headers)
	assert.JSONEq(t, `{"accessToken":"REDACTED_8","echo":"REDACTED_1","author":"Ann","sessionId":90909090009}`, string(second.Response.Body()))
	assert.Equal(t, "Bearer REDACTED_8", third.Request.Headers.Get("authorization"))
	assert.Equal(t, "REDACTED_2, REDACTED_10", string(third.Response.Body()))

	once, err := log.Marshal()
	require.NoError(t, err)
	log.Scrub()
	twice, err := log.Marshal()
	require.NoError(t, err)
	assert.Equal(t, string(once), string(twice))
}

func FuzzParse(f *testing.F) {
	sample, err := New(exchange("POST", "https://shop.test/?token=abcdefgh", "a=1", nil, "{}", nil)).Marshal()
	require.NoError(f, err)
	f.Add(sample)
	f.Add(zipped(f, map[string]string{"har.har": withSideFiles, "in.txt": "", "out.html": ""}))
	f.Fuzz(func(t *testing.T, data []byte) {
		log, err := Parse(data)
		if err != nil {
			require.Equal(t, fault.BadArgument, fault.CodeOf(err))
			return
		}
		log.Scrub()
		if out, err := log.Marshal(); err == nil {
			again, err := Parse(out)
			require.NoError(t, err)
			require.Len(t, again.Entries, len(log.Entries))
		}
	})
}

func TestScrubJudgesValuesToo(t *testing.T) {
	const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.c2lnbmF0dXJlLWJ5dGVz"
	far := strings.Repeat("tea, ", 20000)
	for body, want := range map[string]string{
		`{"blob":"` + jwt + `"}`:                          `{"blob":"REDACTED_1"}`,
		`next=Bearer%20` + jwt + `&q=tea`:                 `next=Bearer%20REDACTED_1&q=tea`,
		`<p>use ghp_` + strings.Repeat("a1", 18) + `.`:    `<p>use REDACTED_1.`,
		`{"session":"9f8e7d6c5b"}`:                        `{"session":"REDACTED_1"}`,
		`{"secret":"correct horse battery"}`:              `{"secret":"REDACTED_1"}`,
		`{"member":"A-1234"}`:                             `{"member":"REDACTED_1"}`,
		far + `{"token":"abc"}` + far + `{"pwd":"xy"}`:    far + `{"token":"REDACTED_1"}` + far + `{"pwd":"REDACTED_2"}`,
		`{"session":"Morning keynote","sortKey":"price"}`: "",
		`{"session":"Keynote","signature":"Best, Ann"}`:   "",
		`{"pageToken":"` + jwt + `"}`:                     "",
		`<a class="sk-fading-circle-of-the-spinner">`:     "",
	} {
		log := New(exchange("GET", "https://shop.test/", "", nil, body, nil))
		log.ScrubWith(Rules{Names: []string{"Member"}, Keep: []string{"pageToken"}})
		assert.Equal(t, cmp.Or(want, body), string(log.Entries[0].Response.Body()))
	}

	sent := http.Header{"X-Upstream-Key": {"k-4471-aa"}, "Idempotency-Key": {"order-4471-aa"}, "Cookie": {"lang=en; id=7"}}
	log := New(exchange("GET", "https://shop.test/", "", sent, "", nil))
	log.ScrubWith(Rules{Keep: []string{"lang"}})
	headers := log.Entries[0].Request.Headers
	assert.Regexp(t, `^REDACTED_\d$`, headers.Get("X-Upstream-Key"))
	assert.Equal(t, "order-4471-aa", headers.Get("Idempotency-Key"))
	assert.Regexp(t, `^lang=en; id=9090909\d+$`, headers.Get("Cookie"))
}
