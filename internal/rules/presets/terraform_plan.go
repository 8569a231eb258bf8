package presets

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/lang/tfplan"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// appliesDestroyPlan reads the plan that a call applies. Where there is none to read, only its name is left to go by.
func appliesDestroyPlan(_ *Case, call *facts.Call) Finding {
	plan, read := call.Operand(0), tfplan.Destroyed
	if call.Name == "pulumi" {
		plan, _ = call.Value("--plan")
		read = pulumiDestroyed
	}
	if plan.Text == "" {
		return Finding{}
	}
	path := word.Under(call.Dir, plan)
	if !path.Known() || call.Remote {
		return Finding{Match: facts.Maybe}
	}
	data, err := utils.ReadFile(path.Text, tfplan.MaxSize)
	var destroyed []string
	if err == nil {
		destroyed, err = read(data)
	}
	switch {
	case sys.IsMissing(err), errors.Is(err, tfplan.ErrNotAPlan):
		name := strings.ToLower(plan.Base().Text)
		return when(strings.Contains(name, "destroy") || strings.Contains(name, "teardown") || strings.Contains(string(data), "will be destroyed"))
	case err != nil:
		return Finding{Match: facts.Maybe, Limit: plan.String() + " cannot be read: " + err.Error()}
	case len(destroyed) == 0:
		return Finding{}
	}
	return found("%s: %s", utils.Plural(len(destroyed), "resource"), firstFew(destroyed, ", "))
}

// pulumiDestroyed returns the names of the resources that a plan of Pulumi deletes or replaces.
func pulumiDestroyed(file []byte) (names []string, err error) {
	plan, err := jsontext.Parse(string(file))
	for urn, resource := range plan.Field("resourcePlans").Members() {
		if slices.ContainsFunc(jsontext.Elements(resource.Field("steps")), func(step jsontext.JSON) bool { return strings.HasPrefix(step.Text(), "delete") }) {
			names = append(names, urn[strings.LastIndexByte(urn, ':')+1:])
		}
	}
	return names, err
}

// firstFew joins the start of a list, for a message.
func firstFew(items []string, separator string) string {
	const shown = 3
	return strings.Join(items[:min(len(items), shown)], separator)
}
