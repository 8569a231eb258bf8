package install

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Canary is the command that bash-block's default preset denies, to show that it works. No such program exists.
const Canary = "test-block"

// ErrNoCanary means that no installed instance has the canary's rule.
var ErrNoCanary = errors.New("no installed bash-block has a rule for " + Canary)

// TryCanary hands the canary to the installed bash-block, as the client would, and returns its denial.
func (in Installer) TryCanary(ctx context.Context, client hook.Client) (string, error) {
	input := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"hookctl","cwd":%s,"tool_name":%q,"tool_input":{"command":%q}}`,
		client.NameOf(hook.PreToolUse), hook.Quote(in.Project), shellTool(client), Canary)
	event, err := hook.Decode(input, client, in.Env)
	if err != nil {
		return "", err
	}
	instances, _ := catalog.Installed(in.Place, client) // a broken file holds no hook that runs
	for _, instance := range instances {
		if instance.Name != "bash-block" || !in.trusts(instance.Instance) {
			continue
		}
		if decision, err := instance.Judge(ctx, event); err == nil && decision.Verdict == hook.Deny {
			return in.run(ctx, instance, input)
		}
	}
	return "", ErrNoCanary
}

func shellTool(client hook.Client) string {
	if client == hook.Gemini {
		return "run_shell_command"
	}
	return "Bash"
}

// trusts keeps hookctl from running a program that a cloned repository's settings name.
func (in Installer) trusts(instance settings.Instance) bool {
	if instance.Scope != settings.Project && instance.Scope != settings.Local {
		return true
	}
	state, err := in.Env.StateDir()
	return err == nil && utils.Resolve(instance.Program) == utils.Resolve(filepath.Join(state, settings.SharedLink, instance.Name))
}

func (in Installer) run(ctx context.Context, instance catalog.Loaded, input string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, deadlineOf(instance.Hook)+timeoutMargin)
	defer cancel()
	command := exec.CommandContext(ctx, instance.Program, slices.Concat(instance.Args, []string{"-log", "off"})...)
	command.Dir, command.Env, command.Stdin, command.WaitDelay = in.Project, in.Env, strings.NewReader(input), timeoutMargin
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w: %s", err, strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("%s failed: %w", instance.Program, err)
	}
	answer, _ := hook.ParseJSON(string(output))
	specific := answer.Field("hookSpecificOutput")
	switch {
	case answer.Field("decision").Text() == "block":
		return answer.Field("reason").Text(), nil
	case specific.Field("permissionDecision").Text() == "deny" && instance.Client == hook.Claude:
		return specific.Field("permissionDecisionReason").Text(), nil
	}
	return "", fmt.Errorf("%s did not deny %s", instance.Program, Canary)
}
