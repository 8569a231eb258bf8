package hook_test

import (
	"context"
	"flag"
	"fmt"

	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A reason that quotes the call is given in parts, so that each is masked before it is cut.
func ExampleRule_Decision() {
	rule := hook.Rule{ID: "deploy", Verdict: hook.Ask, Reason: "deployments need a second look", Instead: "open a pull request"}
	judge := func(_ context.Context, event *hook.Event) (hook.Decision, error) {
		return rule.Decision(hook.Detail{Label: "Command", Text: event.Tool.Command}), nil
	}
	review := hook.Hook{Name: "review", Flags: func(*flag.FlagSet) hook.Build {
		return func() (hook.Policy, error) { return hook.Policy{Judge: judge}, nil }
	}}

	instance, err := review.Load(nil, utils.Env{})
	if err != nil {
		fmt.Println(err)
		return
	}
	decision, err := instance.Decide(context.Background(), hook.NewCommandEvent("deploy --password hunter2", "/project", nil))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(decision.Reason)
	// Output:
	// review [deploy]: deployments need a second look
	// Command: deploy --password [masked]
	// Instead: open a pull request
}
