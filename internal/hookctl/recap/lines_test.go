package recap

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// commonLength is the textbook's table for the longest common subsequence.
func commonLength(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, line := range a {
		corner := 0
		for j := range b {
			best := max(row[j], row[j+1])
			if line == b[j] {
				best = corner + 1
			}
			corner, row[j+1] = row[j+1], best
		}
	}
	return row[len(b)]
}

func TestChangedLinesAreTheFewest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (lines []string) {
		for range random.IntN(40) {
			lines = append(lines, string(rune('a'+random.IntN(12)))+"\n")
		}
		return lines
	}
	for range 2000 {
		a, b := text(), text()
		kept := commonLength(a, b)
		if added, removed, ok := changedLines(strings.Join(a, ""), strings.Join(b, "")); !ok || added != len(b)-kept || removed != len(a)-kept {
			t.Fatalf("%q -> %q: +%d -%d, with %d kept", a, b, added, removed, kept)
		}
	}
	if _, _, ok := changedLines("b\n"+strings.Repeat("a\n", maxEdits+9), "a\nb\n"+"c\n"); ok {
		t.Error("counted past the limit")
	}
}
