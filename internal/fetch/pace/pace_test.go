package pace

import (
	"context"
	"net/http"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/reach/fault"
)

type outcome struct {
	at      time.Duration
	release func()
	err     error
}

// join queues one caller, and returns when it is served or waiting.
func join(ctx context.Context, p *Pacer, l Limit, within time.Duration) <-chan outcome {
	start, done := time.Now(), make(chan outcome, 1)
	var deadline time.Time
	if within > 0 {
		deadline = start.Add(within)
	}
	go func() {
		release, err := p.Acquire(ctx, "a.test", l, deadline)
		done <- outcome{time.Since(start), release, err}
	}()
	synctest.Wait()
	return done
}

func TestBurstThenSpacingInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, l := New(nil), Limit{Every: time.Second, Burst: 2}
		var calls []<-chan outcome
		for range 5 {
			calls = append(calls, join(t.Context(), p, l, 0))
		}
		late := <-join(t.Context(), p, l, 3500*time.Millisecond)
		require.ErrorIs(t, late.err, ErrQueued)
		assert.Zero(t, late.at)
		assert.Equal(t, fault.RateLimited, fault.CodeOf(late.err))
		assert.Equal(t, 4*time.Second, fault.From(late.err).RetryAfter)

		_, err := p.Acquire(t.Context(), "b.test", l, time.Now().Add(time.Millisecond))
		require.NoError(t, err, "another host has its own line")
		for i, want := range []time.Duration{0, 0, 1, 2, 3} {
			assert.Equal(t, want*time.Second, (<-calls[i]).at)
		}
	})
}

func TestCancelledWaiterGivesItsTurnBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, l := New(nil), Limit{Every: time.Second}
		ctx, cancel := context.WithCancel(t.Context())
		join(t.Context(), p, l, 0)
		second, third := join(ctx, p, l, 0), join(t.Context(), p, l, 0)
		cancel()
		err := (<-second).err
		require.ErrorIs(t, err, ErrQueued)
		require.ErrorIs(t, err, context.Canceled)
		assert.Equal(t, time.Second, (<-third).at)
	})
}

func TestConcurrent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, l := New(nil), Limit{Concurrent: 1}
		first := <-join(t.Context(), p, l, 0)
		timed := <-join(t.Context(), p, l, time.Second)
		require.ErrorIs(t, timed.err, ErrQueued)
		assert.Equal(t, fault.Timeout, fault.CodeOf(timed.err))

		second, third := join(t.Context(), p, l, 0), join(t.Context(), p, l, 0)
		first.release()
		first.release()
		synctest.Wait()
		assert.Empty(t, third, "a second release frees nothing")
		(<-second).release()
		(<-third).release()
		assert.Empty(t, p.hosts)
	})
}

func TestHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		p.Hold("a.test", time.Second)
		hurried, patient := join(t.Context(), p, Limit{}, 5*time.Second), join(t.Context(), p, Limit{}, 0)
		p.Hold("a.test", time.Minute)
		p.Hold("a.test", time.Second)
		got := <-hurried
		assert.Zero(t, got.at)
		assert.Equal(t, time.Minute, fault.From(got.err).RetryAfter)
		assert.Equal(t, time.Minute, (<-patient).at)
	})
}

func TestMemoryIsBounded(t *testing.T) {
	t.Parallel()
	p := New(nil)
	p.Hold("held.test", time.Hour)
	for i := range 5 * maxIdle {
		release, err := p.Acquire(t.Context(), strconv.Itoa(i), Limit{Every: time.Hour}, time.Time{})
		require.NoError(t, err)
		release()
	}
	assert.Less(t, len(p.hosts), 3*maxIdle)
	assert.Contains(t, p.hosts, "held.test")
}

func TestRetryAfter(t *testing.T) {
	t.Parallel()
	now := time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)
	date := func(d time.Duration) string { return now.Add(d).Format(http.TimeFormat) }
	for value, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "7": 7 * time.Second, "99999999999999999999": maxRetryAfter,
		date(time.Minute): time.Minute, date(-time.Minute): 0,
	} {
		assert.Equal(t, want, RetryAfter(http.Header{"Retry-After": {value}}, now), value)
	}
	assert.Equal(t, time.Hour, RetryAfter(http.Header{"Retry-After": {date(0)}, "Date": {date(-time.Hour)}}, now))
}
