package store

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/bowmark/bowmark/internal/core/health"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/dev/storetest"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/vault"
)

func open(t *testing.T, location string) *DB {
	t.Helper()
	db, err := Open(t.Context(), location)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

func TestStore(t *testing.T) {
	t.Parallel()
	storetest.Both(t, map[string]func(*testing.T, string){
		"opened by several at once": testOpenedTogether,
		"a newer schema":            testNewerSchema,
		"presence":                  testPresence,
		"secrets":                   testSecrets,
		"replicas fetch once":       testReplicasFetchOnce,
		"calls":                     testCalls,
	})
}

func testOpenedTogether(t *testing.T, location string) {
	var g errgroup.Group
	for range 4 {
		g.Go(func() error {
			db, err := Open(t.Context(), location)
			if err != nil {
				return err
			}
			return db.Close()
		})
	}
	require.NoError(t, g.Wait())
}

func testNewerSchema(t *testing.T, location string) {
	require.NoError(t, open(t, location).exec(t.Context(), `INSERT INTO bowmark_migrations (version) VALUES (99)`))
	_, err := Open(t.Context(), location)
	assert.Equal(t, fault.Unsupported, fault.CodeOf(err))
	require.ErrorContains(t, err, "schema version 99")
}

func testPresence(t *testing.T, location string) {
	one, other := open(t, location), open(t, location)
	p, err := one.Appear(t.Context())
	require.NoError(t, err)
	require.NoError(t, p.Renew(t.Context()))
	alive, err := other.Alive(t.Context(), p.ID)
	require.NoError(t, err)
	assert.True(t, alive)

	p.Close()
	alive, err = other.Alive(t.Context(), p.ID)
	require.NoError(t, err)
	assert.False(t, alive)
}

func testSecrets(t *testing.T, location string) {
	ctx, key, db := t.Context(), vault.NewKey(), open(t, location)
	one, err := db.Secrets(key)
	require.NoError(t, err)
	other, err := open(t, location).Secrets(key)
	require.NoError(t, err)

	for _, name := range []string{"login/a", "login/a", "login_b", "session/a"} {
		require.NoError(t, one.Put(ctx, name, []byte("plum & otter")))
	}
	value, err := other.Get(ctx, "login/a")
	require.NoError(t, err)
	assert.Equal(t, "plum & otter", string(value))
	stored, err := (&secrets{db: db}).Get(ctx, "login/a")
	require.NoError(t, err)
	assert.Contains(t, string(stored), "age-encryption.org")
	assert.NotContains(t, string(stored), "otter")
	keys, err := other.Keys(ctx, "login_")
	require.NoError(t, err)
	assert.Equal(t, []string{"login_b"}, keys)
	require.NoError(t, other.Delete(ctx, "login/a"))
	value, err = one.Get(ctx, "login/a")
	require.NoError(t, err)
	assert.Nil(t, value)

	unlock, err := one.Lock(ctx, "login/a")
	require.NoError(t, err)
	brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	_, err = other.Lock(brief, "login/a")
	require.ErrorIs(t, err, context.DeadlineExceeded)
	unlock()
	unlock, err = other.Lock(ctx, "login/a")
	require.NoError(t, err)
	unlock()
}

func testCalls(t *testing.T, location string) {
	db, start := open(t, location), time.UnixMilli(1_800_000_000_000)
	calls := []health.Call{{Path: "rare.call", Start: start, End: start.Add(time.Second), Rung: 2,
		Err: fault.New(fault.Blocked, "a wall\x00")}}
	for range keptCalls + 20 {
		calls = append(calls, health.Call{Path: "common.call", Start: start, End: start})
	}
	require.NoError(t, db.AddCalls(t.Context(), "me", calls))
	kept, err := db.CallsAfter(t.Context(), 0)
	require.NoError(t, err)
	require.Len(t, kept, keptCalls+1)
	assert.Equal(t, calls[0], kept[0].Call)
	later, err := db.CallsAfter(t.Context(), kept[keptCalls-1].ID)
	require.NoError(t, err)
	assert.Len(t, later, 1)
}

func TestPostgresSharesPaceAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	cluster := storetest.Postgres(t)
	location := cluster.Database(t)
	one, other := open(t, location), open(t, location)
	turn := func(db *DB, host string) error {
		client, err := reach.New(reach.Config{
			Transport: testkit.Transport(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})),
			Pace:      reach.Pace{Every: time.Hour, Burst: 2}, PaceStore: db.Peers(slog.New(slog.DiscardHandler)),
		})
		require.NoError(t, err)
		defer client.Close()
		_, err = client.NewVisit().Do(t.Context(), reach.Request{URL: "https://" + host})
		return err
	}
	require.NoError(t, turn(one, "a.test"))
	require.NoError(t, turn(other, "a.test"))
	assert.Equal(t, fault.RateLimited, fault.CodeOf(turn(one, "a.test")))
	require.NoError(t, turn(other, "b.test"))

	p, err := one.Appear(t.Context())
	require.NoError(t, err)
	defer p.Close()
	cluster.Restart(t)
	require.NoError(t, p.Renew(t.Context()))
	alive, err := open(t, location).Alive(t.Context(), p.ID)
	require.NoError(t, err)
	assert.True(t, alive)

	_, err = Open(t.Context(), location+"&password=hunter2")
	assert.Equal(t, hosted.NoStore, fault.CodeOf(err))
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestBadLocations(t *testing.T) {
	t.Parallel()
	notes := filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.WriteFile(notes, []byte("not a database, and to be left as it is"), 0o600))
	for location, code := range map[string]fault.Code{
		"": fault.BadArgument, "mysql://u:hunter2@db.invalid/x": fault.BadArgument, "postgres://u:hunter2%@db.invalid/x": fault.BadArgument,
		notes: hosted.NoStore, filepath.Join(notes, "below"): hosted.NoStore,
	} {
		_, err := Open(t.Context(), location)
		require.Equal(t, code, fault.CodeOf(err), location)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	after, err := os.ReadFile(notes)
	require.NoError(t, err)
	assert.Equal(t, "not a database, and to be left as it is", string(after))
}
