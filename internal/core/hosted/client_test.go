package hosted

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach/fault"
)

const testKey = "bmk_0123456789abcdef"

func clientOf(t *testing.T, rt http.RoundTripper) *Client {
	t.Helper()
	c, err := New(Config{URL: "https://service.test/", Key: testKey, Transport: rt, NoWait: true})
	require.NoError(t, err)
	return c
}

// answering gives every request one answer, and lists the requests.
func answering(status int, body string, seen *[]string) http.RoundTripper {
	return testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		*seen = append(*seen, r.URL.Path)
		w.Header().Set("Location", "https://elsewhere.test/")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
}

func TestErrors(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		name        string
		status      int
		body        string
		read, write fault.Code
		reads       int
	}{
		{"bad key", 401, `{"ok":false,"status":"needs_user","error":"no such key: ` + testKey +
			`","meta":{"accountRequired":{"keyRejected":true}}}`, BadKey, BadKey, 1},
		{"no credit", 402, `{"ok":false,"error":"cap"}`, PaymentRequired, PaymentRequired, 1},
		{"edge limit", 429, `slow down`, fault.RateLimited, fault.RateLimited, 3},
		{"service limit", 429, `{"ok":false,"code":"rate_limited","error":"busy"}`, fault.RateLimited, fault.RateLimited, 1},
		{"gateway", 502, `<html>` + testKey, fault.Unreachable, fault.OutcomeUnknown, 3},
		{"redirect", 307, ``, BadResponse, BadResponse, 1},
		{"portal", 200, `<html>`, BadResponse, fault.OutcomeUnknown, 1},
		{"not an envelope", 200, `{}`, fault.Unknown, fault.Unknown, 1},
		{"throw", 200, `{"ok":false,"status":"error","error":"Error: no"}`, fault.Unknown, fault.Unknown, 1},
		{"fixable", 200, `{"ok":false,"status":"error","error":"Error: no","incomplete":{"failures":[{"fixable":true,"path":["odd"]}]}}`,
			fault.BadArgument, fault.BadArgument, 1},
		{"no such function", 400, `{"ok":false,"error":"Refused before running: x"}`, fault.UnknownFunction, fault.UnknownFunction, 1},
		{"sign-in", 200, `{"ok":false,"status":"needs_user","needs":[{"provider":"shop"}]}`, fault.NeedsUser, fault.NeedsUser, 1},
		{"cut off", 200, `{"ok":true,"status":"partial","result":null,"incomplete":{"cutOff":{"by":"time"}}}`, fault.Timeout,
			fault.OutcomeUnknown, 1},
		{"new code", 200, `{"ok":false,"status":"paused","code":"novel","error":"?"}`, "novel", "novel", 1},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var seen []string
			c := clientOf(t, answering(tt.status, tt.body, &seen))
			_, err := c.Call(t.Context(), Invocation{Path: "a.b", Read: true})
			assert.Equal(t, tt.read, fault.CodeOf(err))
			assert.NotContains(t, err.Error(), testKey)
			assert.Len(t, seen, tt.reads)

			seen = nil
			_, err = c.Call(t.Context(), Invocation{Path: "a.b"})
			assert.Equal(t, tt.write, fault.CodeOf(err))
			assert.Len(t, seen, 1, "a write is sent once")
		})
	}
}

func TestBrokenConnections(t *testing.T) {
	t.Parallel()
	write := func(ctx context.Context, fail func() error) error {
		rt := testkit.RoundTripFunc(func(*http.Request) (*http.Response, error) { return nil, fail() })
		_, err := clientOf(t, rt).Call(ctx, Invocation{Path: "a.b"})
		return err
	}
	assert.Equal(t, fault.OutcomeUnknown, fault.CodeOf(write(t.Context(), func() error { return io.ErrUnexpectedEOF })))
	assert.Equal(t, fault.Unreachable, fault.CodeOf(write(t.Context(), func() error {
		return &net.OpError{Op: "dial", Err: errors.New("refused")}
	})))

	ctx, cancel := context.WithCancel(t.Context())
	err := write(ctx, func() error { cancel(); return ctx.Err() })
	assert.Equal(t, fault.OutcomeUnknown, fault.CodeOf(err))
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, fault.Canceled, fault.CodeOf(write(ctx, nil)), "it was never sent")
}

func TestAdvice(t *testing.T) {
	t.Parallel()
	var seen []string
	call := func(status int, body string) *fault.Error {
		_, err := clientOf(t, answering(status, body, &seen)).Call(t.Context(), Invocation{Path: "a.b"})
		return fault.From(err)
	}
	assert.Equal(t, 3*time.Second, call(429, `{"meta":{"concurrency":{"retryAfterSeconds":3}}}`).RetryAfter)
	e := call(200, `{"status":"needs_user","needs":[{"provider":"shop"}],"meta":{"handoff":{"url":"https://service.test/h/1"}}}`)
	assert.Equal(t, "shop", e.Site)
	assert.Contains(t, e.Message, "https://service.test/h/1")
}

func TestRequest(t *testing.T) {
	t.Parallel()
	c := clientOf(t, testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "POST https://service.test/v1/run", r.Method+" "+r.URL.String())
		assert.Equal(t, "Bearer "+testKey, r.Header.Get("Authorization"))
		assert.Equal(t, userAgent, r.UserAgent())
		var body RunRequest
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&body))
		assert.Equal(t, `return await bowmark["sites"]["shop.test"]["find"](...JSON.parse("[\"\\\"));x()//\"]"))`, body.Script)
		_, _ = io.WriteString(w, `{"ok":true,"result":[1],"ms":1.5,"trace":"new shape","notes":[{"path":"p","notes":["n"]}]}`)
	})))
	a, err := c.Call(t.Context(), Invocation{Path: "sites.shop.test.find", Args: []json.RawMessage{quote(`"));x()//`)}})
	require.NoError(t, err)
	assert.Equal(t, &Answer{Result: json.RawMessage("[1]"), Notes: []string{"n"}}, a)
}

func TestSettings(t *testing.T) {
	t.Setenv("BOWMARK_API_KEY", "")
	t.Setenv("BOWMARK_API_URL", "https://env.test//")
	var seen []string
	c, err := New(Config{Transport: answering(200, `{"library":"text"}`, &seen)})
	require.NoError(t, err)
	assert.Equal(t, "https://env.test", c.base)
	_, err = c.Library(t.Context(), "flights")
	assert.Equal(t, NoKey, fault.CodeOf(err))
	assert.Empty(t, seen)

	text, err := c.WithKey(testKey+"\r\n").Library(t.Context(), "flights")
	require.NoError(t, err)
	assert.Equal(t, "text", text)

	for _, bad := range []string{"service.test", "ftp://service.test", "https://me:" + testKey + "@service.test"} {
		_, err = New(Config{URL: bad})
		assert.Equal(t, fault.BadArgument, fault.CodeOf(err))
		assert.NotContains(t, err.Error(), testKey)
	}
}

func TestSession(t *testing.T) {
	t.Parallel()
	var seen []string
	s := clientOf(t, testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, r.URL.EscapedPath())
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `["vision","ask"]`) {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, `{"ok":false,"status":"error","code":"rung_undeclared","error":"run only"}`)
			return
		}
		_, _ = io.WriteString(w, `{"sessionId":"a/b","ok":true,"status":"ok","result":1}`)
	}))).NewSession()
	for _, path := range []string{"read.page", "cart.add", "cart.get", "vision.ask"} {
		_, err := s.Call(t.Context(), Invocation{Path: path})
		require.NoError(t, err)
	}
	require.NoError(t, s.Close())
	require.NoError(t, s.Close())
	const call = "/v1/session/a%2Fb/call"
	assert.Equal(t, []string{"/v1/run", "/v1/session", call, call, call, "/v1/run", "/v1/session/a%2Fb/close"}, seen)
	_, err := s.Call(t.Context(), Invocation{Path: "cart.get"})
	assert.Equal(t, fault.Closed, fault.CodeOf(err))
}
