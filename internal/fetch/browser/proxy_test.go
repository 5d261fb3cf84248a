package browser

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// lateSender is as slow as net/http's transport may be: it looks for the end of a request's body only once the answer
// has begun, and ends that answer with whatever it meets.
type lateSender struct{ begun chan struct{} }

func (s lateSender) RoundTrip(r *http.Request) (*http.Response, error) {
	if _, err := io.ReadFull(r.Body, make([]byte, r.ContentLength)); err != nil {
		return nil, err
	}
	body, answer := io.Pipe()
	go func() {
		_, _ = io.WriteString(answer, "rows")
		<-s.begun
		_, err := io.Copy(io.Discard, r.Body)
		_ = answer.CloseWithError(err)
	}()
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, ContentLength: -1, Body: body, Request: r}, nil
}

func TestAQuickAnswerToAPostIsWhole(t *testing.T) {
	t.Parallel()
	site := lateSender{make(chan struct{})}
	p, err := startProxy(t.Context(), Options{Forward: site})
	require.NoError(t, err)
	defer p.close()
	via, err := url.Parse(p.url)
	require.NoError(t, err)
	via.User = url.UserPassword(proxyUser, p.password)
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://site.test/", strings.NewReader("q=tea"))
	require.NoError(t, err)

	res, err := (&http.Transport{Proxy: http.ProxyURL(via)}).RoundTrip(req)
	close(site.begun)
	require.NoError(t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	assert.NoError(t, err)
	assert.Equal(t, "rows", string(text))
}
