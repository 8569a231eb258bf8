package secrets

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestNextRunFindsEveryLongRun(t *testing.T) {
	const least = 11
	random, longRun := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`[\w+/-]{11,}`)
	for range 2000 {
		var text string
		for range random.IntN(6) {
			text += strings.Repeat(" ", random.IntN(3)) + strings.Repeat("a", random.IntN(2*least))
		}
		var got [][]int
		for start, end := nextRun(text, 0, least); start >= 0; start, end = nextRun(text, end, least) {
			got = append(got, []int{start, end})
		}
		if want := longRun.FindAllStringIndex(text, -1); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}
