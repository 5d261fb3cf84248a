// Package filelock has a lock between processes, which the system releases when
// its holder dies.
package filelock

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

// Lock waits for the lock of the file at path, or until ctx ends. It makes the
// file and its folder if they are missing. The file stays: were it removed, two
// processes could each lock a file of that name.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	// It polls, because a blocking lock cannot be cancelled.
	for pause := time.Millisecond; err == nil; pause = min(2*pause, 50*time.Millisecond) {
		var got bool
		if got, err = tryLock(f); got {
			return func() { _ = f.Close() }, nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	_ = f.Close()
	return nil, err
}
