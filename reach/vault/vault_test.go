package vault_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/club"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/vault"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	_, _ = os.Unsetenv("BOWMARK_VAULT_KEY"), os.Unsetenv("BOWMARK_VAULT_KEY_FILE")
	if dir := os.Getenv("CLUB_VAULT"); dir != "" {
		fmt.Print(readNotice(dir, os.Args[1]))
		return
	}
	m.Run()
}

// readNotice is a user's program.
func readNotice(dir, site string) string {
	store, err := vault.Open(dir, nil)
	if err != nil {
		return err.Error()
	}
	client, err := bowmark.New(bowmark.Config{Secrets: store, Reach: reach.Config{AllowPrivate: true, Proxy: "direct"}})
	if err != nil {
		return err.Error()
	}
	page, err := bowmark.Define(bowmark.Def[struct{}, reach.Response]{
		Path: "club.notice",
		Run: func(ctx context.Context, call *bowmark.Call, _ struct{}) (*reach.Response, error) {
			return call.Do(ctx, reach.Request{URL: site + "/members/form"})
		},
	}).Call(bowmark.WithLogin(client.Bind(context.Background()), "club"), struct{}{})
	if err != nil {
		return err.Error()
	}
	return string(page.Body)
}

func open(t *testing.T, dir string, opts *vault.Options) reach.SecretStore {
	t.Helper()
	store, err := vault.Open(dir, opts)
	require.NoError(t, err)
	return store
}

func clientOf(t *testing.T, store reach.SecretStore) *bowmark.Client {
	t.Helper()
	client, err := bowmark.New(bowmark.Config{Secrets: store})
	require.NoError(t, err)
	return client
}

func TestProcessesShareOneSignIn(t *testing.T) {
	dir, site := filepath.Join(t.TempDir(), "vault"), club.Start(t)
	client := clientOf(t, open(t, dir, &vault.Options{NoKeyring: true}))
	round := func(want string, attempts int) {
		t.Helper()
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				cmd := exec.Command(os.Args[0], site.URL)
				cmd.Env = []string{"CLUB_VAULT=" + dir}
				out, err := cmd.Output()
				assert.NoError(t, err)
				assert.Contains(t, string(out), want)
			})
		}
		wg.Wait()
		assert.Equal(t, attempts, site.Attempts())
	}
	login := site.Login()
	require.NoError(t, client.SaveLogin(t.Context(), login))
	round(club.Notice, 1)
	round(club.Notice, 1)
	site.Expire()
	round(club.Notice, 2)
	club.AssertHiddenOnDisk(t, club.Password, filepath.Dir(dir))

	login.Password = "not the password"
	require.NoError(t, client.SaveLogin(t.Context(), login))
	round("not tried again", 3)
	round("not tried again", 3)
}

func TestStores(t *testing.T) {
	encrypted, err := vault.Encrypt(vault.Memory(), vault.NewKey())
	require.NoError(t, err)
	for _, store := range []reach.SecretStore{encrypted, open(t, t.TempDir(), &vault.Options{Key: vault.NewKey()})} {
		ctx := t.Context()
		for _, key := range []string{"a/Host:1", "a/host:1", "b/../x"} {
			require.NoError(t, store.Put(ctx, key, []byte(key)))
		}
		keys, err := store.Keys(ctx, "a/")
		require.NoError(t, err)
		assert.ElementsMatch(t, []string{"a/Host:1", "a/host:1"}, keys)
		require.NoError(t, store.Delete(ctx, "a/host:1"))
		require.NoError(t, store.Delete(ctx, "never"))
		for key, want := range map[string][]byte{"a/Host:1": []byte("a/Host:1"), "a/host:1": nil} {
			got, err := store.Get(ctx, key)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}

		unlock, err := store.Lock(ctx, "k")
		require.NoError(t, err)
		brief, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
		_, err = store.Lock(brief, "k")
		require.ErrorIs(t, err, context.DeadlineExceeded)
		cancel()
		unlock()
		unlock, err = store.Lock(ctx, "k")
		require.NoError(t, err)
		unlock()
	}
}

func TestWhereTheKeyIs(t *testing.T) {
	ctx, home := t.Context(), t.TempDir()
	dir := filepath.Join(home, "vault")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "mocked")
	_, err := open(t, dir, nil).Get(ctx, "k")
	require.NoError(t, err)
	assert.NoDirExists(t, dir)

	require.NoError(t, open(t, dir, nil).Put(ctx, "k", []byte("v")))
	_, err = open(t, dir, nil).Get(ctx, "k")
	require.NoError(t, err)
	require.ErrorContains(t, open(t, dir, &vault.Options{NoKeyring: true}).Put(ctx, "k", nil), "missing or is another")
	assert.NoFileExists(t, dir+".key")

	t.Setenv("BOWMARK_VAULT_KEY", vault.NewKey())
	require.ErrorContains(t, open(t, dir, nil).Put(ctx, "k", nil), "missing or is another")
	require.NoError(t, open(t, filepath.Join(home, "other"), nil).Put(ctx, "k", nil))
	t.Setenv("BOWMARK_VAULT_KEY", "hunter2")
	_, err = vault.Open(dir, nil)
	require.ErrorContains(t, err, "BOWMARK_VAULT_KEY")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	key, inner := vault.NewKey(), vault.Memory()
	id, err := age.ParseX25519Identity(key)
	require.NoError(t, err)
	store, err := vault.Encrypt(inner, key)
	require.NoError(t, err)
	for record, want := range map[string]string{`{"version":2,"key":"k"}`: "format version 2", `{"version":1,"key":"moved"}`: "damaged",
		`{`: "damaged"} {
		var sealed bytes.Buffer
		w, err := age.Encrypt(&sealed, id.Recipient())
		require.NoError(t, err)
		fmt.Fprint(w, record)
		require.NoError(t, w.Close())
		require.NoError(t, inner.Put(t.Context(), "k", sealed.Bytes()))
		_, err = store.Get(t.Context(), "k")
		assert.ErrorContains(t, err, want)
	}
}

// The sample's key guards nothing: its login is that of the tests' own site.
func TestVersionOneStillOpens(t *testing.T) {
	all, err := clientOf(t, open(t, "testdata/v1", &vault.Options{NoKeyring: true})).Logins(t.Context())
	require.NoError(t, err)
	require.Len(t, all, 1)
	assert.Equal(t, "club", all[0].Name)
	assert.Equal(t, "active", all[0].Session)
	assert.True(t, all[0].Password && !all[0].LastSignIn.IsZero())
}
