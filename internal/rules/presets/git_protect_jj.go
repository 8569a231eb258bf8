package presets

import (
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// ofJj judges a call of Jujutsu, whose bookmarks become branches when it pushes them.
func (p *push) ofJj() (match facts.Match) {
	call, isPush := p.call.AsJjPush()
	if !isPush || call.Has("--dry-run --help") {
		return facts.No
	}
	// Unless the call names its bookmarks, jj chooses them, and may choose the protected one.
	// --change counts as naming one, since it makes a bookmark under a new name.
	jjChoosesBookmarks := call.Has("--all --tracked --deleted --revision") || !call.Has("--bookmark --named --change")
	if jjChoosesBookmarks {
		match = facts.Maybe
	}
	for _, named := range call.Values("--named") {
		name, _, _ := strings.Cut(named.Text, "=")
		match = max(match, p.ofName(named.With(name)))
	}
	for _, pattern := range call.Values("--bookmark") {
		match = max(match, p.ofBookmarkPattern(pattern))
	}
	return match
}

func (p *push) ofBookmarkPattern(pattern word.Word) facts.Match {
	text := strings.TrimPrefix(strings.TrimPrefix(pattern.Text, "exact:"), "glob:")
	if isExpression := strings.ContainsAny(text, `:|&~()"' `); isExpression {
		return facts.Maybe
	}
	if start, isGlob := word.CutAtWildcard(text); isGlob {
		return p.ofNameStarting(pattern.With(start).Prefix())
	}
	return p.ofName(pattern.With(text))
}
