package hookctl

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (a *App) trustCommand() *ffcli.Command {
	flags := newFlags("trust")
	list := flags.Bool("list", false, "print the folders that were trusted this way")
	remove := flags.Bool("remove", false, "withdraw the trust")
	ignore := flags.Bool("ignore", false, "switch the project's policy files off, their deny and ask rules too")
	asJSON := jsonFlag(flags)
	return &ffcli.Command{
		Name:       "trust",
		ShortUsage: "hookctl trust [--remove | --ignore] [DIR] | --list",
		ShortHelp:  "Accept a project's policy files, and let its own gate and formatters run",
		LongHelp: "DIR is the current repository by default. Trust covers its folders and linked worktrees, but no\n" +
			"other repository inside it. It prints the files in .hookrail/ and records their content, so a\n" +
			"changed file needs new trust. Claude Code's trust dialog counts for the gate and formatters, but not for those.",
		FlagSet: flags,
		Exec: func(_ context.Context, operands []string) error {
			if err := wantOperands(operands, 0, 1); err != nil {
				return err
			}
			dir := cmp.Or(utils.RepoRoot(utils.Resolve(a.Dir)), a.Dir)
			if len(operands) > 0 {
				dir = utils.Abs(a.Dir, operands[0])
			}
			switch {
			case *remove && *ignore:
				return usageErrorf("use either --remove or --ignore")
			case *list && (*remove || *ignore || len(operands) > 0):
				return usageErrorf("--list stands alone")
			case *list:
				return a.listTrusted(*asJSON)
			case *asJSON:
				return usageErrorf("--json goes with --list")
			case !strings.HasPrefix(dir, "/"):
				return usageErrorf("the current folder is gone; name one by its full path")
			}
			roots := a.policyRoots(a.Dir)
			if len(operands) > 0 {
				roots = a.policyRoots(dir)
			}
			switch {
			case *ignore:
				return forEachRoot(roots, a.ignorePolicy)
			case *remove:
				return a.revokeTrust(utils.Resolve(dir), roots)
			}
			return a.grantTrust(utils.Resolve(dir), roots)
		},
	}
}

func forEachRoot(roots []string, do func(root string) error) error {
	for _, root := range roots {
		if err := do(root); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) grantTrust(dir string, policyRoots []string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	if err := forEachRoot(policyRoots, a.trustPolicy); err != nil {
		return err
	}
	if err := trust.Grant(a.Env, dir); err != nil {
		return err
	}
	a.printf("Trusted %s: stop-gate and file-format may run its own commands.\n", utils.Printable(dir))
	return nil
}

func (a *App) forgetPolicy(policyRoot string) error {
	forgotten, err := trust.ForgetPolicy(a.Env, policyRoot)
	if err != nil {
		return err
	}
	if inherited := trust.PolicyOf(a.Env, policyRoot); inherited.Dir != "" {
		a.warnf("what you have said of the policy files in %s still holds for this worktree", inherited.Dir)
	} else if forgotten {
		a.printf("Of the policy files in %s, only the deny and ask rules apply.\n", utils.Printable(policyRoot))
	}
	return nil
}

func (a *App) revokeTrust(dir string, policyRoots []string) error {
	if err := forEachRoot(policyRoots, a.forgetPolicy); err != nil {
		return err
	}
	revoked, err := trust.Revoke(a.Env, dir)
	switch {
	case err != nil:
		return err
	case trust.Trusted(a.Env, dir, cmp.Or(utils.RepoRoot(dir), dir)):
		a.warnf("%s is still trusted, through its repository or through the trust dialog of your client", dir)
		return errFindings
	case revoked:
		a.printf("%s is no longer trusted.\n", utils.Printable(dir))
	default:
		a.printf("%s was not trusted.\n", utils.Printable(dir))
	}
	return nil
}

func (a *App) listTrusted(asJSON bool) error {
	dirs, err := trust.Granted(a.Env)
	if err != nil {
		return err
	}
	if len(dirs) == 0 && !asJSON {
		a.warnf("no folder is trusted, apart from those whose dialog you accepted in Claude Code")
	}
	slices.Sort(dirs)
	return printRows(a, asJSON, dirs, nil, func(dir string) []string { return []string{dir} })
}
