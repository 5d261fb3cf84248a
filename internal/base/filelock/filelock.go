// Package filelock has a lock between processes, which the system releases when its holder dies.
package filelock

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// retryEvery is the pause between tries. A lock that blocks could not be cancelled.
const retryEvery = 5 * time.Millisecond

// Lock waits for the lock of the file at path, or until ctx ends. It makes the file and its folder if they are missing.
// The file stays: were it removed, two processes could each lock a file of that name.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	// A free lock is taken even if ctx has ended, so such a context asks whether it is held.
	got, err := lock.TryLock()
	if err == nil && !got {
		_, err = lock.TryLockContext(ctx, retryEvery)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil // at worst it is released with the process
}
