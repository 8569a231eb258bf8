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
	For  int    // the index of the instance that needs it, or -1 if none is installed
	Root string // of the project whose policy file should have it, or "" for the instance itself
}

// Suggest proposes the narrowest flag that ends each repeated question: -allow for one subject, then for what
// like subjects have in common, and last a broader flag. Questions from one project get it in that project's policy
// file; rootOf returns the project around a folder, or "". It offers only flags that the hook accepts and lacks.
func (s *Summary) Suggest(ctx context.Context, installed catalog.Chain, place settings.Place, rootOf func(dir string) string) (suggestions []Suggestion) {
	for _, count := range s.Rules() {
		if count.Ask < OftenAsked {
			continue
		}
		a := adviser{ctx: ctx, count: count, place: place, rootOf: rootOf, at: owner(installed, count)}
		a.instance = catalog.Trial(count.Hook, []string{"-preset", "default"}, place)
		if a.at >= 0 {
			isRule := strings.Contains(count.Rule, ":") || hasRule(a.instance, count.Rule)
			if a.instance = installed[a.at]; isRule && !hasRule(a.instance, count.Rule) && !hasRule(a.inProject(place), count.Rule) {
				continue // it has since been dropped
			}
		}
		a.advise()
		suggestions = append(suggestions, a.suggestions...)
	}
	slices.SortStableFunc(suggestions, func(a, b Suggestion) int { return cmp.Compare(b.Asks, a.Asks) })
	return suggestions
}

// adviser makes the suggestions for one rule.
type adviser struct {
	ctx         context.Context
	count       *RuleCount
	instance    catalog.Loaded
	at          int
	place       settings.Place
	rootOf      func(dir string) string
	suggestions []Suggestion
}

func (a *adviser) advise() {
	open := slices.SortedFunc(maps.Values(a.count.asks), func(x, y *asked) int {
		return cmp.Or(x.last.Time.Compare(y.last.Time), cmp.Compare(x.last.Subject, y.last.Subject), cmp.Compare(x.last.Cwd, y.last.Cwd))
	})
	for _, q := range open {
		a.addTarget(&q.last)
	}
	open = a.allowEach(open, func(ask audit.Record) string {
		if strings.HasPrefix(ask.Subject, "./") {
			return ask.Subject + "\x00" + cmp.Or(a.rootOf(ask.Cwd), ask.Cwd) // in another project it is another file
		}
		return ask.Subject
	})
	open = a.allowEach(open, func(ask audit.Record) string {
		stem, _ := stemOf(ask.Subject)
		return stem
	})
	// Questions about one cluster or account are no reason to drop the rule for all.
	open = slices.DeleteFunc(open, func(q *asked) bool {
		_, hasTarget := stemOf(q.last.Subject)
		return hasTarget
	})
	if total(open) < OftenAsked {
		return
	}
	// Dropping a rule that also denies would lose more than the questions.
	if flags := broader(a.ctx, a.instance, open[len(open)-1].last, a.place); flags[0] != "-off" || a.count.Deny == 0 {
		a.offer(open, flags...)
	}
}

// addTarget judges a call again whose subject names no cluster or account, since earlier releases logged none.
func (a *adviser) addTarget(ask *audit.Record) {
	if stem, hasTarget := stemOf(ask.Subject); stem == "" || hasTarget || ask.Tool != "Bash" {
		return
	}
	if d, err := a.instance.Judge(a.ctx, hook.NewCommandEvent(ask.Call, ask.Cwd, a.place.Env)); err == nil && d.Rule == ask.Rule {
		ask.Subject = d.Subject
	}
}

// allowEach offers an -allow for each frequent group of questions with one key, and returns the other questions.
func (a *adviser) allowEach(questions []*asked, keyOf func(audit.Record) string) []*asked {
	groups, ended := map[string][]*asked{}, map[*asked]bool{}
	for _, q := range questions {
		key := keyOf(q.last)
		groups[key] = append(groups[key], q)
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		var subjects []string
		for _, q := range groups[key] {
			subjects = append(subjects, q.last.Subject)
		}
		if key == "" || total(groups[key]) < OftenAsked {
			continue
		}
		pattern := subjects[0]
		if len(slices.Compact(subjects)) > 1 {
			pattern = commonPattern(slices.DeleteFunc(subjects, func(subject string) bool { return subject == "" }))
		}
		if isNarrow(pattern) && a.offer(groups[key], "-allow", pattern) {
			for _, q := range groups[key] {
				ended[q] = true
			}
		}
	}
	return slices.DeleteFunc(questions, func(q *asked) bool { return ended[q] })
}

func total(questions []*asked) (sum int) {
	for _, q := range questions {
		sum += q.count
	}
	return sum
}

// offer suggests flags for some questions, in the narrowest scope in which they work. It reports whether there is one.
func (a *adviser) offer(questions []*asked, flags ...string) bool {
	ask := questions[len(questions)-1].last
	root, place := a.rootOf(ask.Cwd), settings.PlaceAt(ask.Cwd, a.place.Env)
	if slices.ContainsFunc(questions, func(q *asked) bool { return a.rootOf(q.last.Cwd) != root }) {
		root = ""
	}
	if tried := a.instance.With(a.place, flags...); !isVerbatim(flags[1]) || tried.Err != nil || isIdleOff(a.inProject(place), tried, flags) {
		return false
	}
	for _, scope := range ScopesFor(a.instance, place, root) {
		given := slices.Concat(flags[:1], []string{scope.anchored(flags[1])}, flags[2:])
		if a.has(given, place) || a.has(flags, place) {
			return true
		}
		isOutside := strings.HasPrefix(given[1], "/") || strings.HasPrefix(given[1], "~")
		if scope.Root == "" || !isOutside && !asksAgain(a.ctx, scope.with(a.instance, given...), ask, place) {
			a.suggestions = append(a.suggestions, Suggestion{a.count.Hook, a.count.Rule, total(questions), given, a.at, scope.Root})
			return true
		}
	}
	return false
}

// isIdleOff reports whether flags start with an -off of something that is no rule, such as "default".
func isIdleOff(inProject, tried catalog.Loaded, flags []string) bool {
	return flags[0] == "-off" && len(tried.Hook.Notices) > 0 && !hasRule(inProject, flags[1])
}

// inProject returns the instance with the policy file of the project at place.
func (a *adviser) inProject(place settings.Place) catalog.Loaded {
	l := a.instance
	if l.Err == nil {
		l.Hook = l.In(place)
	}
	return l
}

// has reports whether the instance or the project's policy file has the flags already.
func (a *adviser) has(flags []string, place settings.Place) bool {
	here := a.inProject(place)
	wasDropped := flags[0] == "-off" && hasRule(a.instance, flags[1]) && !hasRule(here, flags[1])
	return wasDropped || hasRule(here, flags[0][1:]+":"+flags[1]) || strings.Contains(settings.Spell("", here.Args), settings.Spell("", flags))
}

// asksAgain reports whether a logged command would still meet the same rule.
func asksAgain(ctx context.Context, l catalog.Loaded, ask audit.Record, place settings.Place) bool {
	if ask.Tool != "Bash" {
		return l.Err != nil
	}
	d, err := l.Judge(ctx, hook.NewCommandEvent(ask.Call, ask.Cwd, place.Env))
	return err != nil || d.Verdict >= hook.Ask && d.Rule == ask.Rule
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
