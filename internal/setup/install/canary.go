package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Canary is the command that bash-block's default preset denies, to show that it works. No such program exists.
const Canary = "test-block"

// ErrNoCanary means that no installed instance has the canary's rule.
var ErrNoCanary = errors.New("no installed bash-block has a rule for " + Canary)

// TryCanary hands the canary to the installed bash-block, as the client would, and returns its denial.
func (in Installer) TryCanary(ctx context.Context, clientName hook.Client) (string, error) {
	input := string(client.Of(clientName).ShellCall(in.Project, Canary))
	event, err := hook.Decode(input, clientName, in.Env)
	if err != nil {
		return "", err
	}
	instances, _ := catalog.Installed(in.Place, clientName) // a broken file holds no hook that runs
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

// trusts keeps hookctl from running a program that a cloned repository's settings name.
func (in Installer) trusts(instance settings.Instance) bool {
	if instance.Scope != settings.Project && instance.Scope != settings.Local {
		return true
	}
	state, err := in.Env.StateDir()
	return err == nil && utils.Resolve(instance.Program) == utils.Resolve(filepath.Join(state, settings.SharedLink, filepath.Base(instance.Program)))
}

func (in Installer) run(ctx context.Context, instance catalog.Loaded, input string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, deadlineOf(instance.Hook)+timeoutMargin)
	defer cancel()
	var output strings.Builder
	complaint, err := child.Command{
		Argv: append(instance.Argv(), "-log", "off"),
		Dir:  in.Project, Env: in.Env, Stdin: strings.NewReader(input), Stdout: &output,
	}.Run(ctx)
	if err != nil {
		return "", fmt.Errorf("%s failed: %w: %s", instance.Program, err, cmp.Or(strings.TrimSpace(complaint), "it printed no error"))
	}
	answer, _ := hook.ParseJSON(output.String()) // the client ignores what is not JSON
	if reason, denied := instance.Adapter().Denial(answer); denied {
		return reason, nil
	}
	return "", fmt.Errorf("%s did not deny %s", instance.Program, Canary)
}
