package pace_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/fetch/pace"
	"github.com/bowmark/bowmark/reach/fault"
)

type accounts map[string]pace.Account

func (m accounts) Change(_ context.Context, host string, change func(pace.Account, time.Time) pace.Account) {
	m[host] = change(m[host], time.Now())
}

func TestPeersShareAPaceAndAHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, peers, start := t.Context(), accounts{}, time.Now()
		pacers, limit := []*pace.Pacer{pace.New(peers), pace.New(peers)}, pace.Limit{Every: time.Second, Burst: 2, Concurrent: 1}
		for i, want := range []time.Duration{0, 0, 1, 2, 3} {
			release, err := pacers[i%2].Acquire(ctx, "a.test", limit, time.Time{})
			require.NoError(t, err)
			release()
			assert.Equal(t, want*time.Second, time.Since(start))
		}

		pacers[0].HoldAll(ctx, "a.test", time.Minute)
		_, err := pacers[1].Acquire(ctx, "a.test", limit, time.Now().Add(10*time.Second))
		require.ErrorIs(t, err, pace.ErrQueued)
		assert.Equal(t, time.Minute, fault.From(err).RetryAfter)

		_, err = pacers[1].Acquire(ctx, "a.test", limit, time.Time{})
		require.NoError(t, err, "the refused caller left its place")
		assert.Equal(t, 63*time.Second, time.Since(start))
	})
}
