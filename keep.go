package bowmark

import (
	"sync"
	"time"

	"github.com/bowmark/bowmark/internal/base/recent"
)

// maxKept bounds the values that one client keeps for its functions.
const maxKept = 256

// Keep remembers a value for the site's later calls through this client, for at
// most ttl; a ttl of zero forgets it. It is for what a site serves to everyone
// and asks to be fetched seldom, such as a public key or a daily table. Calls of
// every session see it, so it must never hold anything of one user's.
func (c *Call) Keep(key, value string, ttl time.Duration) {
	key = c.site + " " + key
	if ttl > 0 {
		c.client.kept.cache().Add(key, keptValue{value, time.Now().Add(ttl)})
	} else {
		c.client.kept.cache().Remove(key)
	}
}

// Kept returns what [Call.Keep] was given for key, or "" if that is gone.
func (c *Call) Kept(key string) string {
	v, ok := c.client.kept.cache().Get(c.site + " " + key)
	if ok && !time.Now().Before(v.until) {
		c.Keep(key, "", 0)
		return ""
	}
	return v.value
}

type keptValue struct {
	value string
	until time.Time
}

type keptValues struct {
	once   sync.Once
	values recent.Cache[string, keptValue]
}

func (k *keptValues) cache() recent.Cache[string, keptValue] {
	k.once.Do(func() { k.values = recent.New[string, keptValue](maxKept, nil) })
	return k.values
}
