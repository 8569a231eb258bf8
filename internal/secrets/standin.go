package secrets

import (
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// standInWords are what a model writes where it was not shown a value.
var standInWords = [...]string{
	"redact", "masked", "hidden", "omitted", "removed", "censored", "placeholder", "your", "change", "replace", "insert",
	"todo", "fixme", "dummy", "example", "here", "xxx", "***", "...", "…", "•••", "<",
}

// MayHoldStandIn is a quick filter: a text that fails it has no marker and no other stand-in.
func MayHoldStandIn(text string) bool {
	folded := strings.ToLower(text)
	for _, word := range standInWords {
		if strings.Contains(folded, word) {
			return true
		}
	}
	return false
}

// IsStandIn reports whether a value only marks the place of a secret, like your-token-here, <token>
// or ****. A reference to a variable is none: it leads to the real value.
func IsStandIn(value string) bool {
	isCode := strings.ContainsAny(value, "$%({") || isVariablePath(value)
	return !isCode && MayHoldStandIn(value) && !looksRandom(value)
}

// isVariablePath recognises process.env.NAME, settings.NAME, ENV["NAME"] and their kind.
func isVariablePath(value string) bool {
	head := class{alnum, "_"}.runEnd(value, 0, maxName)
	if head == 0 || head+1 >= len(value) {
		return false
	}
	isMember := value[head] == '.' && letter.has(value[head+1])
	return isMember || value[head] == '[' && utils.HasField("env environ", strings.ToLower(value[:head]))
}
