package reach

import (
	"bytes"
	"net/http"
	"strings"
	"sync"

	"github.com/bowmark/bowmark/internal/base/recent"
)

const validatorBytes = 32 << 20

// validatorCache keeps anonymous answers to ask the site about with
// If-None-Match or If-Modified-Since. It never answers without asking.
type validatorCache struct {
	mu      sync.Mutex
	answers recent.Cache[string, keptAnswer]
	size    int
}

type keptAnswer struct {
	header http.Header
	body   []byte
}

func newValidatorCache() *validatorCache {
	c := new(validatorCache)
	c.answers = recent.New(1024, func(_ string, a keptAnswer) { c.size -= len(a.body) })
	return c
}

// revalidation is one request's use of the cache. The zero value does nothing.
type revalidation struct {
	cache *validatorCache
	key   string
	kept  keptAnswer
}

// prepare makes out conditional if its answer is kept.
func (c *validatorCache) prepare(out *http.Request, req Request) revalidation {
	if c == nil || out.Method != http.MethodGet || req.Write || req.Save != nil {
		return revalidation{}
	}
	for _, name := range []string{"Cookie", "Authorization", "If-None-Match", "If-Modified-Since", "Range"} {
		if out.Header.Get(name) != "" {
			return revalidation{}
		}
	}
	// Every header is in the key, which honours any Vary.
	var key strings.Builder
	key.WriteString(out.URL.String() + "\n")
	_ = out.Header.Write(&key)
	r := revalidation{cache: c, key: key.String()}

	c.mu.Lock()
	r.kept, _ = c.answers.Get(r.key)
	c.mu.Unlock()
	if tag := r.kept.header.Get("ETag"); tag != "" {
		out.Header.Set("If-None-Match", tag)
	} else if date := r.kept.header.Get("Last-Modified"); date != "" {
		out.Header.Set("If-Modified-Since", date)
	}
	return r
}

// finish turns a 304 into the kept answer, or keeps a new one.
func (r revalidation) finish(res *Response) {
	c := r.cache
	if c == nil {
		return
	}
	if res.Status == http.StatusNotModified && r.kept.header != nil {
		res.Status, res.Header, res.Body = http.StatusOK, r.kept.header.Clone(), bytes.Clone(r.kept.body)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answers.Remove(r.key)
	h := res.Header
	if res.Status != http.StatusOK || len(res.Body) > validatorBytes/8 ||
		h.Get("ETag")+h.Get("Last-Modified") == "" || strings.Contains(h.Get("Cache-Control"), "no-store") {
		return
	}
	kept := keptAnswer{h.Clone(), bytes.Clone(res.Body)}
	kept.header.Del("Set-Cookie")
	c.answers.Add(r.key, kept)
	for c.size += len(kept.body); c.size > validatorBytes; {
		c.answers.RemoveOldest()
	}
}
