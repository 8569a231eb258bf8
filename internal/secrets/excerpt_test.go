package secrets

import (
	"strings"
	"testing"
)

// Masking shortens the text before it, which pulls the end of the scanned part into view.
func TestExcerptHidesASecretAtTheEndOfWhatItScans(t *testing.T) {
	const limit = 300
	long, short := strings.Repeat("Gf5sHu8e", 500), "Vq7kZp2mXw9RtL4bNc8YhJ3d"
	masker := Scanner{Known: []Known{{Level: Certain, Value: long}, {Level: Certain, Value: short}}}
	for offset := range len(short) + 1 {
		text := strings.Repeat(long+" ", 4) + strings.Repeat(" ", offset) + strings.Repeat(short+" ", 100)
		if got := masker.Excerpt(text, limit); len(got) > limit || strings.Contains(got, short[:3]) {
			t.Fatalf("offset %d: %q", offset, got)
		}
	}
}
