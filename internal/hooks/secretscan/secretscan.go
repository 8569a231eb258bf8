// Package secretscan is the policy of secret-scan. Before a tool runs it stops a secret from being
// written or sent; afterwards it redacts the output, and holds back what cannot be redacted.
package secretscan

import (
	"cmp"
	"context"
	"flag"
	"os"
	"time"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/secrets/lint"
	"github.com/hookrail/hookrail/pkg/hook"
)

const name = "secret-scan"

// scannerTimeout leaves room for another scanner, which can be a hundred times slower.
const scannerTimeout = 20 * time.Second

const help = `secret-scan keeps credentials out of files, commands, commits and the model's context.

As a hook it needs no flags. It stops a call that would write, send or commit a secret,
redacts secrets in a tool's output, and holds back output and prompts that cannot be redacted.

  secret-scan -allow-path testdata -off jwt
  secret-scan -rules ~/gitleaks.toml -scanner auto

With a path (- for standard input), -staged or -history it is a linter.
It exits with 0 when all is clean, 1 on findings and 2 on an error.

  secret-scan .
  secret-scan -staged -personal -terms ~/private-words.txt
  secret-scan -history -format sarif`

// Hook returns the secret-scan hook.
func Hook() hook.Hook { return newHook(nil, false) }

// Chained returns the hook for hook-chain, whose binary takes the hook's name before its flags.
func Chained() hook.Hook { return newHook(nil, true) }

// newHook returns the hook. Given the output file of a failed command, it only redacts that.
func newHook(failedOutput *os.File, chained bool) hook.Hook {
	return hook.Hook{Name: name, Role: hook.Redactor, Help: help, Tries: "rules", Leaves: action.WorksOutside, Flags: func(flags *flag.FlagSet) hook.Build {
		options := checker.Define(flags)
		linter := lint.Define(flags, options)
		failed := flags.Bool(failedFlag, false, "redact the output file of a command that failed; the client's shell calls this")
		return func() (hook.Policy, error) {
			if *failed && failedOutput == nil {
				return hook.Policy{Standalone: func(p hook.Process) int { return redactFailedCommand(p, flags.Args()) }}, nil
			}
			if linter.Wanted() {
				return hook.Policy{Standalone: linter.Run}, nil
			}
			var args []string
			policy := hook.Policy{Rules: options.Rules, Args: func(given []string) { args = given }}
			policy.Judge = func(ctx context.Context, event *hook.Event) (hook.Decision, error) {
				in := &inspection{options: options, args: args, started: time.Now(), timeout: cmp.Or(policy.Timeout, hook.DefaultTimeout), event: event}
				in.chained = chained
				if failedOutput != nil {
					return in.redactOutputFile(ctx, failedOutput)
				}
				return in.judge(ctx)
			}
			if options.Scanner != "" {
				policy.Timeout = scannerTimeout
			}
			err := options.Load()
			policy.MoreFiles = options.Extended()
			return policy, err
		}
	}}
}

// inspection is the judging of one event.
type inspection struct {
	options *checker.Options
	args    []string // the flags that options came from
	chained bool     // the binary is hook-chain
	started time.Time
	timeout time.Duration
	event   *hook.Event
	exitDir string // where the shell of a failed command ended
	project *checker.Checker
}

func (in *inspection) judge(ctx context.Context) (hook.Decision, error) {
	switch in.event.Name {
	case hook.PreToolUse:
		if len(in.options.SharedRules()) > 0 {
			in.shareRules() // the file may have changed since the session started
		}
		return in.beforeTool(ctx)
	case hook.PostToolUse:
		return in.redactOutput(ctx)
	case hook.PostToolUseFailure:
		return in.noteFailure(ctx), nil
	case hook.PostToolBatch:
		return in.holdBatch(ctx), nil
	case hook.UserPromptSubmit:
		return in.checkPrompt(ctx), nil
	case hook.PreCompact:
		return in.checkHold(), nil
	case hook.SessionEnd:
		return in.reportHoldAtExit(), nil
	case hook.SessionStart:
		return in.startSession(), nil
	}
	return hook.Decision{}, nil
}

func (in *inspection) startSession() hook.Decision {
	switch in.event.Source {
	case "fork":
		in.inheritHold()
	case "clear":
		in.release() // whichever id the new conversation has, it holds nothing
	}
	in.shareRules()
	if err := in.installExitScript(); err != nil {
		return hook.Decision{Notice: name + ": a secret in a failing command's output will hold the conversation instead of being redacted: " + err.Error()}
	}
	return hook.Decision{}
}

// shareRules lets the other hooks mask what -rules finds. hookctl's trials have no session, and leave nothing behind.
func (in *inspection) shareRules() {
	if in.event.SessionID != "" && !in.event.Replayed {
		_ = secrets.Share(in.event.Env, in.event.ProjectDir(), in.options.SharedRules()) // the log shares the folder's fate
	}
}

// checker returns a checker that is ready for the sources. It is usable after an error too.
func (in *inspection) checker(ctx context.Context, sources ...checker.Source) (checker.Checker, error) {
	return in.projectChecker().Consult(ctx, sources...)
}

// projectChecker returns a checker that has not consulted the other scanner.
func (in *inspection) projectChecker() *checker.Checker {
	if in.project == nil {
		project := in.options.For(in.event.Env, in.event.ProjectDir(), in.event.Cwd)
		in.project = &project
	}
	return in.project
}
