package sys

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 5 * time.Millisecond

// ErrLocked means that somebody else holds a lock. Other errors of [Lock] and [TryLock] mean that the
// path cannot be opened, or that its file system has no locks.
var ErrLocked = errors.New("another process holds the lock")

// TryLock takes the exclusive lock on a file or a folder without waiting. If path is missing, it becomes an empty file.
// The lock is advisory, and ends with unlock or with the process, however that dies.
func TryLock(path string) (unlock func(), err error) {
	flags := os.O_RDONLY | os.O_CREATE
	if _, err := os.Stat(path); err == nil {
		flags = os.O_RDONLY // a folder cannot be opened with O_CREATE
	}
	lock := flock.New(path, flock.SetFlag(flags))
	taken, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !taken {
		return nil, ErrLocked
	}
	return func() { _ = lock.Close() }, nil
}

// Lock is [TryLock] that waits until ctx ends. The error then wraps [ErrLocked] and the cause of ctx.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	for {
		if unlock, err = TryLock(path); !errors.Is(err, ErrLocked) {
			return unlock, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", ErrLocked, context.Cause(ctx))
		case <-time.After(lockRetry):
		}
	}
}
