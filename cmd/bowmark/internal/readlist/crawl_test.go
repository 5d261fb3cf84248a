package readlist_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/cmd/bowmark/internal/readlist"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

// chain is a site of pages /0, /1 and so on, each with the only link to the next. The last link is dead.
type chain struct{ length, sent atomic.Int32 }

func (c *chain) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n, err := strconv.ParseInt(r.URL.Path[1:], 10, 32)
	if err != nil || int32(n) >= c.length.Load() {
		http.NotFound(w, r)
		return
	}
	if r.Header.Get("If-Modified-Since") == "" {
		c.sent.Add(1)
	}
	http.ServeContent(w, r, "page.html", time.Unix(1e9, 0), strings.NewReader(fmt.Sprintf(`<h1>Café %d</h1><a href="%d">Next</a>`, n, n+1)))
}

func newChain(t *testing.T) (*chain, context.Context) {
	site := new(chain)
	site.length.Store(4)
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: testkit.Transport(site), NoBrowser: true, NoWait: true}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return site, client.Bind(t.Context())
}

func runCrawl(ctx context.Context, c readlist.Crawl) (readlist.Tally, error) {
	return c.Run(ctx, io.Discard, "https://a.test/0", func(*read.CrawledPage, readlist.Tally) {})
}

func TestCrawlResumesFromAnyByte(t *testing.T) {
	t.Parallel()
	site, ctx := newChain(t)
	c := readlist.Crawl{Out: filepath.Join(t.TempDir(), "pages.jsonl"), ChunkSize: 20}
	tally, err := runCrawl(ctx, c)
	require.NoError(t, err)
	require.Equal(t, readlist.Tally{Read: 4, Failed: 1}, tally)
	whole, err := os.ReadFile(c.Out)
	require.NoError(t, err)

	for size := range len(whole) {
		if nearEnd := bytes.IndexByte(whole[max(size-3, 0):min(size+2, len(whole))], '\n') >= 0; size%97 != 0 && !nearEnd {
			continue
		}
		require.NoError(t, os.WriteFile(c.Out, whole[:size], 0o600))
		site.sent.Store(0)
		tally, err := runCrawl(ctx, c)
		require.NoError(t, err)
		got, err := os.ReadFile(c.Out)
		require.NoError(t, err)
		require.Equal(t, string(whole), string(got), "cut at %d", size)
		require.Equal(t, bytes.Count(whole[:size+1], []byte("\n")), tally.Before)
		require.EqualValues(t, tally.Read, site.sent.Load())
	}

	site.length.Store(6)
	c.Retry = true
	tally, err = runCrawl(ctx, c)
	require.NoError(t, err)
	assert.Equal(t, readlist.Tally{Read: 2, Failed: 1, Before: 4}, tally)
}

func TestCrawlCopiesWhatHasNotChanged(t *testing.T) {
	t.Parallel()
	site, ctx := newChain(t)
	monday, tuesday := filepath.Join(t.TempDir(), "monday.jsonl"), filepath.Join(t.TempDir(), "tuesday.jsonl")
	_, err := runCrawl(ctx, readlist.Crawl{Out: monday, CrawlOptions: read.CrawlOptions{MaxPages: 3}})
	require.Equal(t, bowmark.CodeIncomplete, bowmark.CodeOf(err))
	lines, err := os.ReadFile(monday)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(monday, []byte("\uFEFF"+strings.ReplaceAll(string(lines), "\n", "\r\n")+`{"url":"htt`), 0o600))

	site.sent.Store(0)
	tally, err := runCrawl(ctx, readlist.Crawl{Out: tuesday, Since: monday})
	require.NoError(t, err)
	assert.Equal(t, readlist.Tally{Read: 1, Unchanged: 3, Failed: 1}, tally)
	assert.EqualValues(t, 1, site.sent.Load())

	_, err = runCrawl(ctx, readlist.Crawl{Out: monday, Since: monday})
	assert.ErrorContains(t, err, "write to a new file")
	require.NoError(t, os.WriteFile(monday, []byte(`{"url":"https://a.test/0","requestedUrl":"https://a.test/0"}`), 0o600))
	_, err = runCrawl(ctx, readlist.Crawl{Out: monday})
	assert.ErrorContains(t, err, "not of a crawl")
}
