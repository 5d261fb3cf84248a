package store

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
)

func testReplicasFetchOnce(t *testing.T, location string) {
	type quote struct{ Price int }
	var fetched atomic.Int32
	get := bowmark.Define(bowmark.Def[struct{}, quote]{
		Path: "providers.shop.quote",
		Run: func(context.Context, *bowmark.Call, struct{}) (*quote, error) {
			return &quote{int(fetched.Add(1))}, nil
		},
	})
	var replicas sync.WaitGroup
	for _, db := range []*DB{open(t, location), open(t, location)} {
		client, err := bowmark.New(bowmark.Config{Cache: db.Cache(), CacheTTL: time.Hour})
		require.NoError(t, err)
		replicas.Go(func() {
			res, err := get.Call(client.Bind(t.Context()), struct{}{})
			assert.NoError(t, err)
			assert.Equal(t, &quote{1}, res)
		})
	}
	replicas.Wait()
	assert.EqualValues(t, 1, fetched.Load())

	cache := open(t, location).Cache()
	for _, fresh := range []string{"first", "second"} {
		value, err := cache.Load(t.Context(), "expired", -time.Second, func() []byte { return []byte(fresh) })
		require.NoError(t, err)
		assert.Equal(t, fresh, string(value))
	}
}
