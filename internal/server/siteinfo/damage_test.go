package siteinfo

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/reach/vault"
)

func TestADamagedRecordHarmsNoOtherLogin(t *testing.T) {
	ctx, files := t.Context(), vault.Memory()
	secrets, err := vault.Encrypt(files, vault.NewKey())
	require.NoError(t, err)
	client, err := bowmark.New(bowmark.Config{Secrets: secrets})
	require.NoError(t, err)
	login := func(host string) bowmark.Login {
		return bowmark.Login{Name: host, Origins: []string{host}, Username: "ann", Password: "plum otter"}
	}
	for _, host := range []string{"a.test", "b.test", "c.test"} {
		require.NoError(t, client.SaveLogin(ctx, login(host)))
	}
	for _, key := range []string{"login/a.test", "login/b.test", "session/c.test"} {
		require.NoError(t, files.Put(ctx, key, []byte("cut sh")))
	}

	sound, err := signin.New(secrets).Only(ctx, "https://c.test")
	require.NoError(t, err)
	assert.Equal(t, "c.test", sound.Name)
	_, err = signin.New(secrets).Only(ctx, "https://a.test")
	assert.ErrorContains(t, err, "login/a.test is damaged")
	listed, err := client.Logins(ctx)
	require.NoError(t, err)
	require.Len(t, listed, 3)
	assert.Contains(t, listed[0].Problem, "damaged")
	assert.Empty(t, listed[2].Problem)

	library, err := bowmark.NewLibrary()
	require.NoError(t, err)
	_, err = Index{Client: client, Library: library, Book: NewBook("")}.Forget(ctx, "a.test", "")
	require.NoError(t, err)
	require.NoError(t, client.SaveLogin(ctx, login("b.test")))
	listed, err = client.Logins(ctx)
	require.NoError(t, err)
	require.Len(t, listed, 2)
	assert.Empty(t, listed[0].Problem)
}
