package bowmark

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/bowmark/bowmark/internal/base/deep"
	"github.com/bowmark/bowmark/internal/core/access"
)

// Cache keeps the results of providers for several processes. Keys are hexadecimal digests.
type Cache interface {
	// Load returns the value under key. If there is none, it calls fill, at most once and before it returns, and keeps
	// what that gives for ttl, unless it is nil. Where it can, it has the processes that want one key wait for one fill.
	// After an error, the caller asks the site itself.
	Load(ctx context.Context, key string, ttl time.Duration, fill func() []byte) ([]byte, error)
}

// cacheEntry is a value of a [Cache].
type cacheEntry[Res any] struct {
	Result   *Res            `json:"result"`
	Warnings []WarningRecord `json:"warnings"`
}

// isWhole reports that an answer may be cached.
func (a answer[Res]) isWhole() bool {
	return !slices.ContainsFunc(a.Warnings, func(w Warning) bool { return w.Code == CodeIncomplete })
}

// runCached is run, through the client's [Cache] if it has one. req must be one that may be shared.
func (f *Func[Req, Res]) runCached(ctx context.Context, b binding, req Req) (a answer[Res], err error) {
	c := b.client
	if c.cfg.Cache == nil {
		return f.run(ctx, b, req)
	}
	request, _ := deep.Key(&req) // it has a share key
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %T %s", access.Of(c).Tenant.Lasting(), f.def.Path, f, request))
	ran := false
	data, _ := c.cfg.Cache.Load(ctx, fmt.Sprintf("%x", key), c.cfg.CacheTTL, func() []byte {
		ran = true
		a, err = f.run(ctx, b, req)
		if err != nil || !a.isWhole() {
			return nil
		}
		data, _ := json.Marshal(cacheEntry[Res]{a.Result, WarningRecords(a.Warnings)})
		if back, ok := f.decodeCached(data); !ok || !reflect.DeepEqual(back.Result, a.Result) {
			return nil // JSON does not carry all of this result
		}
		return data
	})
	if ran {
		return a, err
	}
	if cached, ok := f.decodeCached(data); ok {
		return cached, nil
	}
	return f.run(ctx, b, req)
}

func (f *Func[Req, Res]) decodeCached(data []byte) (a answer[Res], ok bool) {
	var entry cacheEntry[Res]
	if json.Unmarshal(data, &entry) != nil || entry.Result == nil {
		return a, false
	}
	a.Result, a.cached = entry.Result, true
	for _, w := range entry.Warnings {
		a.Warnings = append(a.Warnings, Warning(w))
	}
	*f.warningsOf(a.Result, new([]Warning)) = a.Warnings
	deep.FillLists(a.Result)
	return a, true
}
