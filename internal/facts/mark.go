package facts

import "github.com/hookrail/hookrail/internal/lang/word"

// Mark records how much of their limits some facts had used at one time. A rule that reads a file
// or expands a wildcard draws on those limits, which must not count against another hook's rules.
type Mark struct {
	facts   *Facts
	gaps    int
	budgets []reading[Budget]
	globs   []reading[word.Globber]
}

// reading is a counter with the value that it had.
type reading[T any] struct {
	counter *T
	value   T
}

// note adds a counter. The calls and accesses of one command stand together and share theirs.
func note[T any](readings []reading[T], counter *T) []reading[T] {
	if counter == nil || len(readings) > 0 && readings[len(readings)-1].counter == counter {
		return readings
	}
	return append(readings, reading[T]{counter, *counter})
}

// Mark returns the present use of the limits.
func (f *Facts) Mark() Mark {
	mark := Mark{facts: f, gaps: len(f.Gaps)}
	for _, call := range f.Calls {
		mark.budgets, mark.globs = note(mark.budgets, call.World.Disk.Budget), note(mark.globs, call.World.Disk.Globs)
	}
	for _, accesses := range [...][]*Access{f.Accesses, f.Indirect} {
		for _, access := range accesses {
			mark.globs = note(mark.globs, access.Globs)
		}
	}
	return mark
}

// Rewind forgets what has been used since the mark, and the gaps that this left.
func (m Mark) Rewind() {
	m.facts.Gaps = m.facts.Gaps[:m.gaps]
	for _, r := range m.budgets {
		*r.counter = r.value
	}
	for _, r := range m.globs {
		*r.counter = r.value
	}
}
