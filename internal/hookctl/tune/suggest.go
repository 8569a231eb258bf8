package tune

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// OftenAsked is the number of asks from which a flag is suggested.
const OftenAsked = 5

// Suggestion is a flag that would end a repeated question.
type Suggestion struct {
	Hook string
	Rule string
	Asks int
	Flag []string
	For  int // the index of the instance that needs it, or -1 if none is installed
}

// Suggest proposes -allow for each subject that a rule often asked about, and broader flags for a rule that
// asked as often about other things. It offers only flags that the hook accepts and does not have yet.
func (s *Summary) Suggest(ctx context.Context, installed catalog.Chain, place settings.Place) (suggestions []Suggestion) {
	for _, count := range s.Rules() {
		if count.Ask < OftenAsked {
			continue
		}
		at, instance := owner(installed, count), catalog.Trial(count.Hook, []string{"-preset", "default"}, place)
		if at >= 0 {
			isRule := strings.Contains(count.Rule, ":") || hasRule(instance, count.Rule)
			if instance = installed[at]; isRule && !hasRule(instance, count.Rule) {
				continue // it has since been dropped
			}
		}
		offer := func(asks int, flags ...string) bool {
			if !isVerbatim(flags[1]) || instance.With(place, flags...).Err != nil {
				return false
			}
			if !hasRule(instance, flags[0][1:]+":"+flags[1]) && !strings.Contains(settings.Spell("", instance.Args), settings.Spell("", flags)) {
				suggestions = append(suggestions, Suggestion{count.Hook, count.Rule, asks, flags, at})
			}
			return true
		}
		rest := count.Ask
		for _, subject := range slices.Sorted(maps.Keys(count.asksBySubject)) {
			if asks := count.asksBySubject[subject]; asks >= OftenAsked && isNarrow(subject) && offer(asks, "-allow", subject) {
				rest -= asks
			}
		}
		if rest < OftenAsked {
			continue
		}
		// Dropping a rule that also denies would lose more than the questions.
		if flags := broader(ctx, instance, count.lastAsk, place); flags[0] != "-off" || count.Deny == 0 {
			offer(rest, flags...)
		}
	}
	slices.SortStableFunc(suggestions, func(a, b Suggestion) int { return cmp.Compare(b.Asks, a.Asks) })
	return suggestions
}

// broader returns the flags that end all questions like ask. The log does not say whether a rule
// asked only because part of a command was unknown, so that is tried on the hook.
func broader(ctx context.Context, l catalog.Loaded, ask audit.Record, place settings.Place) []string {
	off, unknown := []string{"-off", ask.Rule}, []string{"-on-unknown", "pass"}
	both := slices.Concat(off, unknown)
	stops := func(flags ...string) bool {
		d, err := l.With(place, flags...).Judge(ctx, hook.NewCommandEvent(ask.Call, ask.Cwd, place.Env))
		return err != nil || d.Verdict >= hook.Ask
	}
	switch {
	case strings.HasPrefix(ask.Rule, "unknown."):
		return unknown
	case ask.Tool != "Bash" || !stops("-on-unknown", "ask"):
		return off // there is nothing to try, or the disk has changed since
	case !stops(unknown...):
		return unknown
	case stops(off...) && !stops(both...):
		return both
	}
	return off
}

// owner finds the instance that a rule belongs to: one that lists it, or else one with a flag of that name, such as -default, or else any.
func owner(installed catalog.Chain, count *RuleCount) int {
	for _, owns := range []func(catalog.Loaded) bool{
		func(l catalog.Loaded) bool { return hasRule(l, count.Rule) },
		func(l catalog.Loaded) bool { return slices.Contains(l.Args, "-"+count.Rule) },
		func(catalog.Loaded) bool { return true },
	} {
		if at := slices.IndexFunc(installed, func(l catalog.Loaded) bool { return l.Name == count.Hook && owns(l) }); at >= 0 {
			return at
		}
	}
	return -1
}

func hasRule(l catalog.Loaded, id string) bool {
	return slices.ContainsFunc(l.Rules(), func(rule hook.Rule) bool { return rule.ID == id })
}

// isVerbatim reports whether a logged text is whole, and can be printed as it is.
func isVerbatim(text string) bool {
	cut := len(text) > audit.MaxField/2 && strings.HasSuffix(text, "...")
	return text != "" && !cut && !strings.Contains(text, "[masked") && utils.Printable(text) == text
}

// Unfired is a user's rule that never decided.
type Unfired struct {
	Hook string `json:"hook"`
	Rule string `json:"rule"`
}

// Unfired lists the user's own rules that never decided a call. It leaves out helper hooks, whose commands never do.
func (s *Summary) Unfired(installed catalog.Chain) []Unfired {
	unfired, seen := []Unfired{}, map[Unfired]bool{}
	for _, l := range installed {
		if l.Err != nil || l.Hook.Role == hook.Helper || l.Hook.Log == "off" {
			continue
		}
		for _, rule := range l.Rules() {
			entry := Unfired{l.Name, audit.Record{Rule: rule.ID}.Masked(secrets.Scanner{}).Rule}
			if rule.Preset == "" && !seen[entry] && s.rules[[2]string{entry.Hook, entry.Rule}] == nil {
				unfired, seen[entry] = append(unfired, entry), true
			}
		}
	}
	return unfired
}
