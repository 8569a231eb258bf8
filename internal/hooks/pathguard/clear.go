package pathguard

import (
	"context"
	"path/filepath"

	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Clears reports whether the default preset has no objection to a command, after searching every folder to its end.
// A recursive read must not show a file with a suspect name either.
func Clears(ctx context.Context, event *hook.Event, facts *detector.Facts, isSuspect func(name string) bool) bool {
	p := &policy{RuleFlags: &hook.RuleFlags{OnUnknown: hook.Ask}}
	for i := range presetRules {
		p.rules = append(p.rules, &presetRules[i])
	}
	p.rules = append(p.rules, &rule{Rule: hook.Rule{Verdict: hook.Ask}, uses: reading, isLoose: true, covers: func(_ *judgement, f file) bool {
		return !f.named && !f.isDir && isSuspect(filepath.Base(f.path))
	}})
	j := p.begin(ctx, event)
	j.isSuspect = isSuspect
	j.judgeFacts(facts)
	return j.strictest.Verdict == hook.Pass
}
