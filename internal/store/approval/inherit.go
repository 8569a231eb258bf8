package approval

import (
	"os"
	"slices"
	"strings"
)

// Inherit takes over the approval of the same call and the same rule, if this guard has none of its own.
// A share is named after the guard's flags, and an upgrade or a new exception may have changed those since it asked.
func (s Share) Inherit(reason string) {
	isSettled := func(file string) bool { return !strings.HasSuffix(file, asked) }
	if slices.ContainsFunc(s.folder.Names(s.name), isSettled) {
		return
	}
	for _, earlier := range (Store{s.folder}).list(callOf(s.name)+"-", approved) {
		if ruleIn(earlier.Reason) == ruleIn(reason) && os.Rename(s.folder.Path(earlier.name+approved), s.folder.Path(s.name+approved)) == nil {
			s.Withdraw()
			return
		}
	}
}

// ruleIn returns the start of a reason, which names the guard and its rule. The words after it may change with a release.
func ruleIn(reason string) string {
	rule, _, _ := strings.Cut(reason, "]: ")
	return rule
}
