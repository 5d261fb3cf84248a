package vault

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"filippo.io/age"
	"github.com/zalando/go-keyring"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/base/filelock"
	"github.com/bowmark/bowmark/reach/fault"
)

const keyringService = "bowmark vault"

// keySource finds a folder's key, or makes it.
type keySource struct {
	dir, file string
	given     *age.X25519Identity // or nil
	keyring   bool
	found     atomic.Pointer[age.X25519Identity]
}

func newKeySource(dir string, opts *Options) (k *keySource, err error) {
	o, source := *cmp.Or(opts, new(Options)), "Options.Key"
	if o.Key == "" && o.KeyFile == "" {
		o.Key, o.KeyFile, source = os.Getenv("BOWMARK_VAULT_KEY"), os.Getenv("BOWMARK_VAULT_KEY_FILE"), "BOWMARK_VAULT_KEY"
	}
	k = &keySource{dir: dir, file: cmp.Or(o.KeyFile, dir+".key"), keyring: o.KeyFile == "" && !o.NoKeyring && hasKeyring()}
	if o.Key != "" {
		k.given, err = parseKey(o.Key, source)
	}
	return k, err
}

// hasKeyring is false where asking would start a D-Bus daemon.
func hasKeyring() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != ""
}

// identity returns the key. The folder notes the key's public half, so that no
// second key is ever made for it, and no value is written with a wrong one.
func (k *keySource) identity(ctx context.Context) (*age.X25519Identity, error) {
	if id := k.found.Load(); id != nil {
		return id, nil
	}
	note := filepath.Join(k.dir, "recipient")
	noted, err := os.ReadFile(note)
	if errors.Is(err, fs.ErrNotExist) {
		var unlock func()
		if unlock, err = filelock.Lock(ctx, note+".lock"); err != nil {
			return nil, diskError(err)
		}
		defer unlock()
		noted, err = os.ReadFile(note)
		if errors.Is(err, fs.ErrNotExist) {
			noted, err = k.begin(note)
		}
	}
	if err != nil {
		return nil, diskError(err)
	}
	recipient := strings.TrimSpace(string(noted))
	id, err := k.find(recipient)
	if err != nil {
		return nil, diskError(err)
	}
	if id == nil || id.Recipient().String() != recipient {
		return nil, fault.New(fault.BadArgument,
			"the key of the vault in %s is missing or is another; unlock the keyring, or set BOWMARK_VAULT_KEY or BOWMARK_VAULT_KEY_FILE. "+
				"If it is lost, remove the folder and save the logins again", k.dir)
	}
	k.found.Store(id)
	return id, nil
}

// find returns the key that is at hand, or nil.
func (k *keySource) find(recipient string) (*age.X25519Identity, error) {
	if k.given != nil {
		return k.given, nil
	}
	if k.keyring && recipient != "" {
		if text, err := keyring.Get(keyringService, recipient); err == nil {
			return parseKey(text, "the keyring's entry")
		}
	}
	text, err := os.ReadFile(k.file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return parseKey(string(text), k.file)
}

// begin settles the key of a new vault, and notes its public half.
func (k *keySource) begin(note string) ([]byte, error) {
	id, err := k.find("")
	if id == nil && err == nil {
		id, err = k.make()
	}
	if err != nil {
		return nil, err
	}
	noted := []byte(id.Recipient().String() + "\n")
	return noted, atomicfile.Write(note, noted, 0o600)
}

func (k *keySource) make() (*age.X25519Identity, error) {
	id, err := age.GenerateX25519Identity()
	if err != nil || (k.keyring && keyring.Set(keyringService, id.Recipient().String(), id.String()) == nil) {
		return id, err
	}
	return id, atomicfile.Write(k.file, []byte(id.String()+"\n"), 0o600)
}
