package secrets

import (
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// excerptMargin is how far past the cut a text is scanned. It is longer than any credential of a known format.
const excerptMargin = 16 << 10

// Excerpt masks text and then cuts it to limit bytes. The other way round, a cut through a secret
// would leave a part that no rule recognises. Of a long text only the start is scanned.
func (s Scanner) Excerpt(text string, limit int) string {
	const longestEncoding = 4 // bytes for one, as in \x41
	margin := excerptMargin
	for _, known := range s.Known {
		margin = max(margin, longestEncoding*len(known.Value))
	}
	if len(text) <= limit+margin {
		return utils.Truncate(s.Mask(text), limit)
	}
	// Masking can shorten the text, so drop the margin again: it may end in half a secret.
	text = s.Mask(text[:limit+margin])
	return utils.Truncate(text, min(limit, max(len(text)-margin, 0)))
}

// MaskMessage masks a guard's message of the form "hook [rule]: reason". The two sides of the colon
// are masked apart, or "[url-password]: the" would pass for the assignment of a password.
func (s Scanner) MaskMessage(message string) string {
	const separator = "]: "
	head, rest, found := strings.Cut(message, separator)
	name, _, hasRule := strings.Cut(head, " [")
	if !found || !hasRule || strings.ContainsAny(name, " \n") {
		return s.Mask(message)
	}
	return s.Mask(head) + separator + s.Mask(rest)
}
