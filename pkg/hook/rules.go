package hook

import (
	"errors"
	"flag"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// ErrNoRules is what a guard's [Build] returns when it was given nothing to enforce.
var ErrNoRules = errors.New("no rules: add -preset default, or a rule flag")

// BuiltIn is the preset of a rule that is on without being named.
const BuiltIn = "built-in"

// Rule describes a rule to the user and the model.
type Rule struct {
	ID      string
	Preset  string // "" for a rule from the user's flags
	Verdict Verdict
	Reason  string // why, or what would be lost
	Instead string // the alternative
	Project string // for a rule from a project's policy file, that project's folder
}

// RuleFlags are the flags that every guard shares.
type RuleFlags struct {
	Own       []*Rule // the user's rules, in order
	Presets   []string
	OnUnknown Verdict

	flags   *flag.FlagSet
	off     []off
	project string // set while the flags come from a project's policy file
	notices []string
}

// off is one value of -off.
type off struct {
	utils.Glob
	byProject bool
}

// offFlag is -off. An [Instance] finds its hook's RuleFlags through it.
type offFlag struct{ rules *RuleFlags }

func (offFlag) String() string { return "" }

func (f offFlag) Set(id string) error {
	pattern, err := utils.WordGlob(id)
	f.rules.off = append(f.rules.off, off{pattern, f.rules.project != ""})
	return err
}

func (in *Instance) ruleFlags() *RuleFlags {
	if defined := in.flags.Lookup("off"); defined != nil {
		value, _ := defined.Value.(offFlag)
		return value.rules
	}
	return nil
}

// NewRuleFlags defines -preset, -off, -reason, -instead, -id and -on-unknown.
func NewRuleFlags(flags *flag.FlagSet) *RuleFlags {
	r := &RuleFlags{OnUnknown: Ask, flags: flags}
	utils.ListFlag(flags, &r.Presets, "preset", "turn on the rule set `NAME`; repeatable, or comma-separated")
	flags.Var(&r.OnUnknown, "on-unknown", "give `VERDICT` (ask, deny or pass) when something unknown could hide a match")
	flags.Var(offFlag{r}, "off", "drop the rule `ID`; globs are allowed")
	r.describe("reason", "give `TEXT` as the reason for the rule before it", func(rule *Rule) *string { return &rule.Reason })
	r.describe("instead", "give `TEXT` as the alternative to the rule before it", func(rule *Rule) *string { return &rule.Instead })
	r.describe("id", "name the rule before it `ID`", func(rule *Rule) *string { return &rule.ID })
	return r
}

func (r *RuleFlags) describe(name, usage string, field func(*Rule) *string) {
	r.flags.Func(name, usage, func(text string) error {
		if len(r.Own) == 0 || r.Own[len(r.Own)-1].Project != r.project {
			return errors.New("it must follow the rule flag that it describes")
		}
		*field(r.Own[len(r.Own)-1]) = text
		return nil
	})
}

// Define adds a repeatable rule flag. add compiles its value and keeps the rule, whose
// id is "name:value" until a later -id, -reason or -instead describes it.
func (r *RuleFlags) Define(name string, verdict Verdict, usage string, add func(value string, rule *Rule) error) {
	r.flags.Func(name, usage, func(value string) error {
		if strings.TrimSpace(value) == "" {
			return errors.New("the value is empty")
		}
		owner := "user"
		if r.project != "" {
			owner = "project"
		}
		rule := &Rule{ID: name + ":" + value, Verdict: verdict, Reason: "the " + owner + "'s -" + name + " rule names it", Project: r.project}
		r.Own = append(r.Own, rule)
		return add(value, rule)
	})
}

// IsOff reports whether -off drops the rule id. A project's policy file cannot drop one of the user's own rules.
func (r *RuleFlags) IsOff(id string) bool {
	isUsers := func(rule *Rule) bool { return rule.ID == id && rule.Project == "" }
	return slices.ContainsFunc(r.off, func(o off) bool { return o.matches(id) && (!o.byProject || !slices.ContainsFunc(r.Own, isUsers)) })
}

// IsOffByUser is IsOff for a rule that no project's policy file may drop.
func (r *RuleFlags) IsOffByUser(id string) bool {
	return slices.ContainsFunc(r.off, func(o off) bool { return !o.byProject && o.matches(id) })
}

// A user's rule has its own pattern in its id, which must also work as plain text.
func (o off) matches(id string) bool { return o.String() == id || o.Match(id) }

// Check refuses a -preset that is not in presets. An -off that matches neither a user's rule nor one of
// builtIn loosens nothing, and may be meant for another version, so it only adds to [Instance.Notices].
func (r *RuleFlags) Check(presets []string, builtIn iter.Seq[Rule]) error {
	if err := checkPresets(r.Presets, presets); err != nil {
		return err
	}
	for _, o := range r.off {
		found := slices.ContainsFunc(r.Own, func(rule *Rule) bool { return o.matches(rule.ID) })
		for rule := range builtIn {
			if found = found || o.matches(rule.ID); found {
				break
			}
		}
		if !found {
			r.notices = append(r.notices, "-off "+o.String()+" does nothing, since no rule has this id in this version; `hookctl list --rules` prints the ids")
		}
	}
	return nil
}

type unknownPresetError struct {
	name  string
	known []string
}

func (e unknownPresetError) Error() string {
	return fmt.Sprintf("-preset %s: no such preset; use %s", e.name, strings.Join(e.known, ", "))
}

func checkPresets(names, known []string) error {
	for _, name := range names {
		if name = strings.TrimSpace(name); !slices.Contains(known, name) {
			return unknownPresetError{name, known}
		}
	}
	return nil
}

// InForce returns the user's rules and then those of builtIn, less what -off drops.
func (r *RuleFlags) InForce(builtIn iter.Seq[Rule]) []Rule {
	var rules []Rule
	for _, rule := range r.Own {
		rules = append(rules, *rule)
	}
	return slices.DeleteFunc(slices.AppendSeq(rules, builtIn), func(rule Rule) bool { return r.IsOff(rule.ID) })
}

// Explain builds a guard's message: the rule and its reason, one line for each detail
// that is not empty, and the alternative.
func (r Rule) Explain(hook string, details ...string) string {
	lines := []string{fmt.Sprintf("%s [%s]: %s", hook, r.ID, r.Reason)}
	lines = append(lines, slices.DeleteFunc(details, func(line string) bool { return line == "" })...)
	if r.Instead != "" {
		lines = append(lines, "Instead: "+r.Instead)
	}
	for i, line := range lines {
		lines[i] = utils.Printable(line)
	}
	return strings.Join(lines, "\n")
}
