// Package stack grows a goroutine's stack in one step. Left alone, the runtime doubles it several times, and
// each time it reads the tables of every frame, which faults in parts of the binary that a small call never needs.
//
// The package imports nothing, so that it is initialised before the libraries that would grow the main stack.
package stack

func init() { Grow() }

// Grow grows the calling goroutine's stack to the size that an analysis needs.
func Grow() { largeFrame(0) }

// largeFrame is only called with 0. The branch keeps the compiler from dropping the frame.
//
//go:noinline
func largeFrame(touch int) {
	if touch > 0 {
		var frame [40 << 10]byte
		largeFrame(int(frame[touch]))
	}
}
