package presets

import (
	"iter"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
)

// all lists the presets in the order of the manual.
var all = [...]*Preset{
	&canary,
	&filesystem,
	&system,
	&gitPreset,
	&gh,
	&kubernetes,
	&helm,
	&helmfile,
	&ansible,
	&terraform,
	&cloud,
	&services,
	&containers,
	&databases,
	&devices,
	&packages,
	&production,

	&network,
	&ssh,
	&pythonSafety,
	&javaScriptSafety,
}

// Default is the name that stands for every preset that is not opt-in.
const Default = "default"

var canary = Preset{
	Name: "canary", Summary: "This denies the harmless command test-block, so that you can see that the hook works.",
	Rules: []Rule{{
		ID: "canary.test-block", Verdict: hook.Deny, Grade: 1, Programs: "test-block",
		Reason:  "test-block is hookrail's canary, so this denial shows that the hook works",
		Instead: "nothing is needed",
		Stops:   []string{"test-block", `sh -c "$(echo dGVzdC1ibG9jaw== | base64 -d)"`},
		Passes:  []string{"echo test-block"},
	}},
}

var ssh = Preset{
	Name: "ssh",
	Summary: "This applies the other presets' rules to what runs behind ssh, docker exec or kubectl exec. hookrail cannot look at the disk " +
		"there, so it assumes that a deletion loses something.",
}

// All returns every preset.
func All() []*Preset { return all[:] }

// Names returns what -preset accepts.
func Names() []string {
	names := []string{Default}
	for _, preset := range all {
		names = append(names, preset.Name)
	}
	return names
}

// Selection is the built-in rules in force.
type Selection struct {
	Names []string             // of presets
	IsOff func(id string) bool // drops single rules
}

func (s Selection) has(preset *Preset) bool {
	return slices.Contains(s.Names, Default) && !preset.OptIn || slices.Contains(s.Names, preset.Name)
}

// hasScopedPreset reports whether a preset is selected that applies the others' rules behind ssh or in another language.
func (s Selection) hasScopedPreset() bool {
	return s.has(&ssh) || s.has(&pythonSafety) || s.has(&javaScriptSafety)
}

// coversScope reports whether such a preset applies to what runs in scope.
func (s Selection) coversScope(scope *facts.Scope) bool {
	for language := range strings.FieldsSeq(scope.Languages) {
		if s.has(&pythonSafety) && language != program.JavaScript.String() || s.has(&javaScriptSafety) && language != program.Python.String() {
			return true
		}
	}
	return scope.Remote && s.has(&ssh)
}

// Rules describes the rules of the selected presets, whether or not they are off.
func (s Selection) Rules() iter.Seq[hook.Rule] {
	return func(yield func(hook.Rule) bool) {
		for _, preset := range all {
			for i := range preset.Rules {
				if (s.has(preset) || s.hasScopedPreset() && !preset.OptIn) && !yield(preset.Rules[i].describe(preset)) {
					return
				}
			}
		}
	}
}

func (r *Rule) describe(preset *Preset) hook.Rule {
	return hook.Rule{ID: r.ID, Preset: preset.Name, Verdict: r.Verdict, Reason: r.Reason, Instead: r.Instead}
}
