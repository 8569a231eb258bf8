//go:build unix

package sys

import (
	"time"

	"golang.org/x/sys/unix"
)

// Nap sleeps in the kernel for about d, or until a signal arrives. [time.Sleep] would set a timer, and
// a process's first timer starts the runtime's network poller, which a short run can do without.
func Nap(d time.Duration) { _, _ = unix.Poll(nil, int(d.Milliseconds())) }

// Reserve returns size zero bytes that are never freed. Only the pages that are written take memory,
// and the garbage collector does not count the rest, as it would on the heap.
func Reserve(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
}
