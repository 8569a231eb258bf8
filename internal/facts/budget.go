package facts

import "fmt"

// MaxBytes is how much text one analysis may build and read.
const MaxBytes = 128 << 20

// Budget bounds the work on one command, whichever language or rule does it. Passing a limit ends
// that work and leaves one gap that names the limit. A rule that reads files through a call's
// [World] draws on it too, so a policy looks at the gaps last.
type Budget struct {
	Bytes int
	Spent bool
	Gaps  *[]Gap // where that gap goes
}

// Spend charges for text that is about to be built, and reports whether the budget covers it.
func (b *Budget) Spend(at *Scope, bytes int) bool {
	if b.Bytes += bytes; b.Bytes > MaxBytes && !b.Spent {
		b.Exhaust(at, fmt.Sprintf("the command expands to more than the limit of %d MB", MaxBytes>>20))
	}
	return !b.Spent
}

// Exhaust ends the work, and names the limit that was passed.
func (b *Budget) Exhaust(at *Scope, detail string) {
	if !b.Spent {
		*b.Gaps, b.Spent = append(*b.Gaps, Gap{Scope: *at, Kind: Limit, Detail: detail}), true
	}
}
