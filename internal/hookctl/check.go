package hookctl

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/rules/permit"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (a *App) checkCommand() *ffcli.Command {
	flags, format := newFlags("check"), "text"
	flags.Func("format", "print `FORMAT`: text or json (default text)", func(value string) error {
		if format = value; value != "text" && value != "json" {
			return errors.New("use text or json")
		}
		return nil
	})
	return a.simulation(flags, "Evaluate an AgentPermit trace against its policy, or against the hooks", func(report permit.Report) error {
		if format == "json" {
			return a.printJSON(report)
		}
		return a.printEffects(report)
	})
}

func (a *App) explainCommand() *ffcli.Command {
	return a.simulation(newFlags("explain"), "Print the outcome of check as a Markdown table", a.printMarkdown)
}

func (a *App) reportCommand() *ffcli.Command {
	return a.simulation(newFlags("report"), "Print the outcome of check as JSON", func(report permit.Report) error { return a.printJSON(report) })
}

// simulation builds a subcommand that evaluates a workspace and prints the report with show.
func (a *App) simulation(flags *flag.FlagSet, help string, show func(permit.Report) error) *ffcli.Command {
	withHooks := flags.Bool("hooks", false, "judge with the installed hooks instead of the policy file")
	policyFile := flags.String("policy", "", "read the policy from `FILE`")
	traceFile := flags.String("trace", "", "read the trace from `FILE`")
	options, asJSON := chainFlags(flags), jsonFlag(flags)
	return &ffcli.Command{
		Name:       flags.Name(),
		ShortUsage: "hookctl " + flags.Name() + " [OPTIONS] [DIR]",
		ShortHelp:  help,
		LongHelp: "It reads " + permit.PolicyFile + " and " + permit.TraceFile + `, and runs no action.
The exit status is 1 for a duplicate id, an action whose effect is not its "expect", or a denial
without one, and 2 for input that is missing or invalid.`,
		FlagSet: flags,
		Exec: func(ctx context.Context, operands []string) error {
			dir, err := a.workspaceDir(operands)
			if err != nil {
				return err
			}
			locate := func(given, usual string) string { return utils.Abs(a.Dir, cmp.Or(given, filepath.Join(dir, usual))) }
			var report permit.Report
			switch trace := locate(*traceFile, permit.TraceFile); {
			case !*withHooks && !options.given():
				report, err = a.checkWithPolicy(locate(*policyFile, permit.PolicyFile), trace)
			case *policyFile != "":
				return usageErrorf("judge with either --policy or the hooks")
			default:
				inWorkspace := *a
				inWorkspace.Dir = dir
				report, err = inWorkspace.checkWithHooks(ctx, trace, options)
			}
			switch {
			case errors.Is(err, fs.ErrNotExist) && strings.Contains(err.Error(), "agentpermit."):
				return fmt.Errorf("%w; `hookctl init` writes a starter", err)
			case err != nil:
			case *asJSON:
				err = a.printJSON(report)
			default:
				err = show(report)
			}
			if err == nil && !report.OK {
				return errFindings
			}
			return err
		},
	}
}

func (a *App) checkWithPolicy(policyFile, traceFile string) (permit.Report, error) {
	policy, policyErr := permit.ReadPolicy(policyFile)
	trace, traceErr := permit.ReadTrace(traceFile)
	if err := cmp.Or(policyErr, traceErr); err != nil {
		return permit.Report{}, err
	}
	if err := policy.Misspelt(); err != nil {
		a.warnf("%s: %v", policyFile, err)
	}
	return policy.Check(trace), nil
}

// checkWithHooks refuses a hook that fails, whose denials would otherwise satisfy an "expect".
func (a *App) checkWithHooks(ctx context.Context, traceFile string, options *chainOptions) (permit.Report, error) {
	trace, err := permit.ReadTrace(traceFile)
	if err != nil {
		return permit.Report{}, err
	}
	chain, err := a.chain(options)
	if err = cmp.Or(err, chain.Err()); err != nil {
		return permit.Report{}, err
	}
	ctx, worlds := git.WithCache(ctx), &worlds{app: a, chain: chain, built: map[string]*world{}}
	defer worlds.remove()
	report := trace.Check("hooks", func(action permit.Action) permit.Rule {
		opinion, failure := worlds.judge(ctx, action)
		if failure == nil && opinion.Rule == hook.FailureRule {
			failure = errors.New(opinion.Reason)
		}
		if failure != nil && err == nil {
			err = fmt.Errorf("action %s: %w", action.ID, failure)
		}
		if opinion.By == nil {
			return permit.Rule{ID: permit.DefaultRule, Effect: permit.Allow, Reason: "No hook objects."}
		}
		return permit.Rule{ID: opinion.By.Name + "/" + opinion.Rule, Effect: permit.EffectOf(opinion.Verdict), Reason: headline(opinion.Reason)}
	})
	return report, err
}

// headline returns the first line of a hook's message, without the hook and rule that it starts with.
func headline(reason string) string {
	line, _, _ := strings.Cut(reason, "\n")
	if _, rest, ok := strings.Cut(line, "]: "); ok {
		return rest
	}
	return line
}
