// Package vault keeps logins and their sessions, encrypted with age.
//
//	store, err := vault.Open(dir, nil)
//	client, err := bowmark.New(bowmark.Config{Secrets: store})
//	err = client.SaveLogin(ctx, bowmark.Login{Name: "wiki", Origins: origins, Username: user, Password: password})
//	res, err := fn.Call(bowmark.WithLogin(client.Bind(ctx), "wiki"), req)
//
// Any number of processes may share a folder.
package vault

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"filippo.io/age"

	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// version is the format that this package writes, and the newest that it reads.
const version = 1

// Options says where a vault's key is. The first of these that is set applies:
// Key, KeyFile, $BOWMARK_VAULT_KEY and $BOWMARK_VAULT_KEY_FILE. With none, a key
// is made when the first value is stored, and is kept in the system's keyring
// or, where there is none, in the file DIR.key beside the folder.
type Options struct {
	// Key is an age identity, as [NewKey] and age-keygen make.
	Key string `json:"-"`
	// KeyFile holds one. It is made for a new vault if it is missing.
	KeyFile string
	// NoKeyring leaves the system's keyring alone.
	NoKeyring bool
}

// Open returns the vault in the folder dir. It writes nothing, and looks for no
// key, until there is a value to store or to read. opts may be nil.
func Open(dir string, opts *Options) (reach.SecretStore, error) {
	if dir == "" {
		return nil, fault.Argument("dir", "name the vault's folder")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fault.Argument("dir", "%w", err)
	}
	keys, err := newKeySource(dir, opts)
	if err != nil {
		return nil, err
	}
	return &sealed{SecretStore: &folder{dir: dir}, identity: keys.identity}, nil
}

// Encrypt returns a store that keeps its values in inner, encrypted with key.
func Encrypt(inner reach.SecretStore, key string) (reach.SecretStore, error) {
	id, err := parseKey(key, "the key")
	if err != nil {
		return nil, err
	}
	return &sealed{SecretStore: inner, identity: func(context.Context) (*age.X25519Identity, error) { return id, nil }}, nil
}

// NewKey returns a new key. Whoever has it can read what it encrypts.
func NewKey() string {
	id, _ := age.GenerateX25519Identity() // it fails only if crypto/rand does, which never returns
	return id.String()
}

// parseKey reads an identity, among comment lines. Its error never quotes text.
func parseKey(text, source string) (*age.X25519Identity, error) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if id, err := age.ParseX25519Identity(strings.TrimSpace(line)); err == nil {
			return id, nil
		}
	}
	return nil, fault.New(fault.BadArgument,
		"%s is not an age identity (AGE-SECRET-KEY-1...); make one with `bowmark login --new-key` or age-keygen", source)
}

// sealed encrypts the values of a store.
type sealed struct {
	reach.SecretStore
	identity func(context.Context) (*age.X25519Identity, error)
}

// record is what is encrypted. It names its key, so that a value which was moved
// to another is refused.
type record struct {
	Version int    `json:"version"`
	Key     string `json:"key"`
	Value   []byte `json:"value"`
}

func (s *sealed) Put(ctx context.Context, key string, value []byte) error {
	id, err := s.identity(ctx)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	w, err := age.Encrypt(&out, id.Recipient())
	if err == nil {
		err = errors.Join(json.NewEncoder(w).Encode(record{version, key, value}), w.Close())
	}
	if err != nil {
		return fault.New(fault.Internal, "encrypting %s: %w", key, err)
	}
	return s.SecretStore.Put(ctx, key, out.Bytes())
}

func (s *sealed) Get(ctx context.Context, key string) ([]byte, error) {
	data, err := s.SecretStore.Get(ctx, key)
	if data == nil || err != nil {
		return nil, err
	}
	id, err := s.identity(ctx)
	if err != nil {
		return nil, err
	}
	in, err := age.Decrypt(bytes.NewReader(data), id)
	if _, other := errors.AsType[*age.NoIdentityMatchError](err); other {
		return nil, custody.Unreadable(fault.BadArgument, "the vault's %s was encrypted with another key; give that one", key)
	}
	if err == nil {
		data, err = io.ReadAll(in)
	}
	var r record
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	switch {
	case r.Version > version:
		return nil, custody.Unreadable(fault.Unsupported,
			"the vault's %s has format version %d, and this bowmark reads up to %d; update bowmark", key,
			r.Version, version)
	case err != nil || r.Key != key:
		return nil, custody.Unreadable(fault.Unknown,
			"the vault's %s is damaged; restore it from a backup, or delete the login and save it again", key)
	}
	return r.Value, nil
}
