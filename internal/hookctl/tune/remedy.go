package tune

import (
	"context"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxRemedies bounds the flags for a command that meets one objection after another.
const maxRemedies = 8

// Remedy returns flags that change a hook's verdict on a command, and the verdict that they lead to.
// It tries each on the hook itself, the narrowest first, and returns nil if none helps.
func Remedy(ctx context.Context, opinion catalog.Opinion, event *hook.Event, found *facts.Facts, scope Scope) ([]string, hook.Verdict) {
	var flags []string
	d := opinion.Decision
	try := func(flag, value string) bool {
		if !isVerbatim(value) {
			return false
		}
		more := append(slices.Clip(flags), flag, value)
		next, err := scope.with(*opinion.By, more...).Judge(ctx, event)
		if err != nil || next.Verdict == d.Verdict && next.Rule == d.Rule && next.Subject == d.Subject {
			return false
		}
		flags, d = more, next
		return true
	}
	if d.Verdict == hook.Pass {
		try("-cmd", mainPattern(found))
	}
	for i := 0; i < maxRemedies && opinion.Verdict >= hook.Ask && d.Verdict >= hook.Ask; i++ {
		allowed := isNarrow(d.Subject) && try("-allow", scope.anchored(d.Subject))
		if !allowed && !try("-on-unknown", "pass") && !try("-off", d.Rule) && !try("-default", "pass") {
			break
		}
	}
	if d.Verdict == opinion.Verdict {
		return nil, d.Verdict
	}
	return flags, d.Verdict
}

// isNarrow refuses a subject such as "git *", which stands for a call with an unknown first word.
// As an -allow it would beat every rule about that program, denials included.
func isNarrow(subject string) bool {
	words := strings.Fields(subject)
	return !slices.Contains(words[:min(len(words), 2)], "*")
}

// mainPattern names the program and subcommand of the call that reaches furthest.
func mainPattern(found *facts.Facts) string {
	var main *facts.Call
	for _, call := range found.Calls {
		if !call.InScript() && (main == nil || call.Effect.Grade() >= main.Effect.Grade()) {
			main = call
		}
	}
	if main == nil {
		return ""
	}
	sub := main.Sub()
	// A program without a grammar may have subcommands all the same.
	if first := main.Operand(0).Text; sub == "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz-") == "" {
		sub = first
	}
	return strings.TrimSpace(utils.ShellQuote(main.Name) + " " + sub)
}
