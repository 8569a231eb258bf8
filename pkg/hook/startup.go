package hook

import (
	"context"
	"errors"
	"time"

	"github.com/hookrail/hookrail/internal/sys"
)

// A small call takes about a millisecond, so the runtime's own one-time costs show in it.

var errDeadline = errors.New("no verdict within the deadline")

// withDeadline is [context.WithTimeoutCause], except that it sets its timer only after a first nap
// in the kernel. The first timer starts the network poller, which most calls end without needing.
func withDeadline(timeout time.Duration) (context.Context, func()) {
	end := time.Now().Add(timeout)
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		sys.Nap(2 * time.Millisecond)
		select {
		case <-ctx.Done():
		case <-time.After(time.Until(end)):
			cancel(errDeadline)
		}
	}()
	return ctx, func() { cancel(nil) }
}
