package sys

// GrowStack grows the calling goroutine's stack in one step to the size that an analysis needs.
// Left alone, the runtime doubles it several times, and reads the tables of every frame each time.
func GrowStack() { largeFrame(0) }

// largeFrame is only called with 0. The branch keeps the compiler from dropping the frame.
//
//go:noinline
func largeFrame(touch int) {
	if touch > 0 {
		var frame [40 << 10]byte
		largeFrame(int(frame[touch]))
	}
}
