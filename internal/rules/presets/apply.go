package presets

import (
	"iter"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Hit is a rule that matches some part of a command.
type Hit struct {
	hook.Rule
	Finding
	Grade int
	Scope facts.Scope
	What  string // the part, where it is no call
}

// Apply yields what the selected rules find in a command.
func (s Selection) Apply(c *Case) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		for _, preset := range all {
			a := application{Case: c, preset: preset, selection: s, yield: yield}
			if a.everywhere = s.has(preset); !a.everywhere && (preset.OptIn || !s.hasScopedPreset()) {
				continue
			}
			for i := range preset.Rules {
				if a.rule = &preset.Rules[i]; !a.apply() {
					return
				}
			}
		}
	}
}

// application applies one rule after another.
type application struct {
	*Case
	preset     *Preset
	rule       *Rule
	selection  Selection
	everywhere bool // and not only behind ssh or another language
	yield      func(Hit) bool
	compiled   map[string]*detector.Pattern
}

func (a *application) applies(scope *facts.Scope) bool {
	return (a.everywhere || a.selection.coversScope(scope)) && !a.selection.IsOff(a.rule.ID) && a.Ctx.Err() == nil
}

// report returns false when the caller wants no more.
func (a *application) report(finding Finding, scope facts.Scope, what string) bool {
	return finding.Match == facts.No || a.yield(Hit{Rule: a.rule.describe(a.preset), Finding: finding, Grade: a.rule.Grade, Scope: scope, What: what})
}

func (a *application) apply() bool {
	switch rule := a.rule; {
	case rule.Access != nil:
		for _, access := range a.judgedAccesses() {
			if !a.applies(&access.Scope) || access.Call != nil && access.Call.AsksForHelp() {
				continue
			}
			if finding := rule.Access(a.Case, access); finding.Match != facts.No {
				if finding.Call = access.Call; !a.report(finding, access.Scope, "> "+access.Spelled.String()) {
					return false
				}
			}
		}
	case rule.Gap != nil:
		for _, gap := range a.Gaps {
			if a.applies(&gap.Scope) && !a.report(rule.Gap(a.Case, gap), gap.Scope, gap.Detail) {
				return false
			}
		}
	case rule.Command != nil && !a.selection.IsOff(rule.ID):
		finding, scope := rule.Command(a.Case), facts.Scope{}
		if finding.Call != nil {
			scope = finding.Call.Scope
		}
		return !a.applies(&scope) || a.report(finding, scope, "")
	case rule.Command == nil:
		return a.applyToCalls()
	}
	return true
}

// judgedAccesses adds the filtered deletions to the direct accesses.
func (a *application) judgedAccesses() []*facts.Access {
	accesses := slices.Clip(a.Accesses)
	for _, access := range a.Indirect {
		if access.Means == program.Filtering {
			accesses = append(accesses, access)
		}
	}
	return accesses
}

func (a *application) applyToCalls() bool {
	for _, call := range a.Calls {
		match := a.match(call)
		if match == facts.No || !a.applies(&call.Scope) || a.isExempt(call) {
			continue
		}
		finding := Finding{Match: match}
		if a.rule.Call != nil {
			finding = a.rule.Call(a.Case, call)
			finding.Match = min(finding.Match, match)
		}
		if finding.Match != facts.No && !a.rule.ReadsStatements && a.destroysOnlyNew(call) {
			continue
		}
		if finding.Call = call; !a.report(finding, call.Scope, "") {
			return false
		}
	}
	return true
}

// isExempt reports whether a call does nothing, or is one of the rule's exceptions.
func (a *application) isExempt(call *facts.Call) bool {
	covers := func(pattern string) bool { return a.pattern(pattern).Covers(call) }
	return call.DryRunIn(call.World) || call.AsksForHelp() || slices.ContainsFunc(a.rule.Unless, covers)
}

func (a *application) match(call *facts.Call) facts.Match {
	if a.rule.AnyCall || utils.HasField(a.rule.Programs, call.Name) || a.rule.Domain != program.General && a.rule.Domain == call.Domain() {
		return facts.Yes
	}
	best := facts.No
	for _, pattern := range a.rule.Match {
		if isFiledUnder(pattern, call.Invocation) {
			best = max(best, a.pattern(pattern).Match(call))
		}
	}
	return best
}

// isFiledUnder looks a rule's pattern up by its leading names: the program's, and then any subcommands'.
// Compiling every pattern of git or npm would add a third to the cost of a hook. A test checks this against
// [detector.Pattern.Match], which alone decides what a pattern means.
func isFiledUnder(pattern string, call *program.Invocation) bool {
	if !strings.Contains(pattern, call.Name) { // the quickest way to rule out most patterns
		return false
	}
	programs, rest, _ := strings.Cut(pattern, " ")
	if !isAmong(call.Name, programs) {
		return false
	}
	for names := range strings.FieldsSeq(rest) {
		if !isListOfNames(names) {
			break
		}
		isNamed := func(name string) bool { return isAmong(name, names) }
		mayBeNamed := func(w word.Word) bool { return isNamed(w.Text) || !word.IsPlain(w.Raw()) }
		if !slices.ContainsFunc(call.Subs, isNamed) && !slices.ContainsFunc(call.Operands, mayBeNamed) {
			return false
		}
	}
	return true
}

// isListOfNames reports whether a word of a pattern is push or {push,pull}, and no option, path or wildcard.
func isListOfNames(patternWord string) bool {
	list := "," + strings.TrimSuffix(strings.TrimPrefix(patternWord, "{"), "}")
	return !strings.Contains(list, ",-") && !strings.ContainsAny(list, `{}*?[/'"`)
}

func isAmong(name, list string) bool {
	for listed := range strings.SplitSeq(strings.Trim(list, "{}"), ",") {
		if listed == name {
			return true
		}
	}
	return false
}

func (a *application) pattern(source string) *detector.Pattern {
	if a.compiled[source] == nil {
		pattern, err := detector.ParsePattern(source)
		if err != nil {
			panic(err) // a test compiles every pattern
		}
		if a.compiled == nil {
			a.compiled = map[string]*detector.Pattern{}
		}
		a.compiled[source] = pattern
	}
	return a.compiled[source]
}
