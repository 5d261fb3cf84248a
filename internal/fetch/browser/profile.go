package browser

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	profilePrefix = "bowmark-browser-"
	lockName      = "in-use"

	// preferences turn off what has no flag: guessing at connections, and
	// asking Google about errors, addresses and passwords.
	preferences = `{"net":{"network_prediction_options":2},"alternate_error_pages":{"enabled":false},` +
		`"safebrowsing":{"enabled":false},"search":{"suggest_enabled":false},"credentials_enable_service":false}`
)

// profile is the temporary folder of one browser. A held lock file tells other
// processes that it is in use; a process id would not, across containers.
type profile struct {
	dir  string
	lock *flock.Flock
}

func newProfile() (*profile, error) {
	sweep(os.TempDir())
	dir, err := os.MkdirTemp("", profilePrefix)
	if err != nil {
		return nil, err
	}
	p := &profile{dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
	if err := p.prepare(); err != nil {
		p.remove()
		return nil, err
	}
	return p, nil
}

// prepare takes the lock before it writes the preferences. Where locks do not
// work, no sweep can take the lock either.
func (p *profile) prepare() error {
	_, _ = p.lock.TryLock()
	if err := os.Mkdir(filepath.Join(p.dir, "Default"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(p.dir, "Default", "Preferences"), []byte(preferences), 0o600)
}

// env keeps the browser's other files inside the profile, so that it needs no
// home folder and leaves nothing behind.
func (p *profile) env(headful bool) []string {
	var env []string
	if len(p.dir) < 55 { // Chromium puts a socket there, and a socket's path is short
		env = append(env, "TMPDIR="+p.dir)
	}
	if !headful {
		env = append(env, "XDG_CONFIG_HOME="+p.dir, "XDG_CACHE_HOME="+p.dir)
	}
	if info, err := os.Stat(os.Getenv("HOME")); err != nil || !info.IsDir() {
		env = append(env, "HOME="+p.dir)
	}
	return env
}

func (p *profile) remove() {
	_ = p.lock.Close()
	// A dying child may still write a file, or on Windows hold one.
	for try := 0; os.RemoveAll(p.dir) != nil && try < 20; try++ {
		time.Sleep(50 * time.Millisecond)
	}
}

// sweep removes the profiles of processes that were killed.
func sweep(root string) {
	entries, _ := os.ReadDir(root) // what cannot be listed cannot be swept
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), profilePrefix) {
			continue
		}
		dir := filepath.Join(root, entry.Name())
		if _, err := os.Lstat(filepath.Join(dir, "Default")); err != nil {
			continue // its owner may not have taken the lock yet
		}
		lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDWR))
		abandoned, _ := lock.TryLock()
		_ = lock.Close() // Windows does not remove a file that is open
		if abandoned {
			_ = os.RemoveAll(dir) // the next sweep tries again
		}
	}
}
