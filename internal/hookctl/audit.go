package hookctl

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/hookctl/tune"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

type auditReport struct {
	Decisions   int               `json:"decisions"`
	Since       time.Time         `json:"since,omitzero"`
	Rules       []*tune.RuleCount `json:"rules"`
	Suggestions []auditSuggestion `json:"suggestions"`
	NeverFired  []tune.Unfired    `json:"neverFired"`
}

type auditSuggestion struct {
	Hook    string `json:"hook"`
	Rule    string `json:"rule"`
	Asks    int    `json:"asks"`
	Flag    string `json:"flag"`
	Command string `json:"command,omitempty"`
}

func (a *App) auditCommand() *ffcli.Command {
	flags := newFlags("audit")
	source, asJSON := logFlags(flags), jsonFlag(flags)
	return &ffcli.Command{
		Name:       "audit",
		ShortUsage: "hookctl audit [OPTIONS]",
		ShortHelp:  "Sum up the decisions by rule, and suggest flags",
		LongHelp:   "It suggests a flag for whatever asked five times or more, and lists your rules that never fired.\nIt changes nothing.",
		FlagSet:    flags,
		Exec: func(ctx context.Context, operands []string) error {
			if err := wantOperands(operands, 0, 0); err != nil {
				return err
			}
			var summary tune.Summary
			installed := a.everyInstance()
			if err := a.readLogs(source, installed, summary.Add); err != nil {
				return err
			}
			report := auditReport{summary.Decisions, summary.First, summary.Rules(), []auditSuggestion{}, summary.Unfired(installed)}
			for _, s := range summary.Suggest(ctx, installed, a.place(), a.projectFinder()) {
				report.Suggestions = append(report.Suggestions, auditSuggestion{
					s.Hook, s.Rule, s.Asks, settings.Spell(s.Flag[0], s.Flag[1:]), cmp.Or(a.policyCommand(s.Root, s.Hook, s.Flag), extendCommand(installed, s.For, s.Flag)),
				})
			}
			if *asJSON {
				return a.printJSON(report)
			}
			return a.printAudit(report)
		},
	}
}

// projectFinder returns a function that gives the folder of the policy files for a repository around dir, or "" outside one.
func (a *App) projectFinder() func(dir string) string {
	roots := map[string]string{}
	return func(dir string) string {
		root, known := roots[dir]
		if known {
			return root
		}
		if top := utils.RepoRoot(dir); top != "" && !utils.Within(a.Env.Home(), top) {
			root = a.policyRoot(dir)
		}
		roots[dir] = root
		return root
	}
}

// policyCommand returns the command that puts flags into the policy file of the project at root, or "" without one.
func (a *App) policyCommand(root, name string, flags []string) string {
	if root == "" {
		return ""
	}
	command := settings.Spell("hookctl add --scope project "+name, flags)
	if root != a.policyRoot(a.Dir) {
		command = settings.Spell("cd", []string{root}) + " && " + command
	}
	return command
}

// extendCommand returns the command that gives flags to one of every installed instance, or "" if hookctl cannot edit it.
func extendCommand(installed catalog.Chain, at int, flags []string) string {
	if at < 0 || !installed[at].Scope.Writable() {
		return ""
	}
	operand := installed[at].Name
	for i, other := range installed {
		if i != at && other.Name == installed[at].Name {
			operand = strconv.Itoa(at + 1)
		}
	}
	return settings.Spell("hookctl add --extend "+operand, flags)
}

func (a *App) printAudit(report auditReport) error {
	if report.Decisions == 0 {
		a.printf("No decision has been logged.\n")
	} else {
		a.printf("%s since %s.\n", utils.Plural(report.Decisions, "decision"), localTime(report.Since))
	}
	if err := a.printRuleCounts(report.Rules); err != nil {
		return err
	}
	for _, rule := range report.Rules {
		if rule.Trial > 0 {
			a.printf("On trial, %s [%s] would have stopped %s.\n", utils.Printable(rule.Hook), utils.Printable(rule.Rule), utils.Plural(rule.Trial, "call"))
		}
	}
	if len(report.Suggestions) > 0 {
		a.printf("\n%s\n", a.paint(bold, "Asked often. If you always agree:"))
	}
	for _, s := range report.Suggestions {
		a.printf("  # %s [%s] asked %d times\n  %s\n", utils.Printable(s.Hook), utils.Printable(s.Rule), s.Asks, cmp.Or(s.Command, s.Flag))
	}
	if len(report.NeverFired) > 0 {
		a.printf("\n%s\n", a.paint(bold, "Your rules that never fired:"))
	}
	return printRows(a, false, report.NeverFired, nil, func(u tune.Unfired) []string { return []string{"  " + u.Hook, u.Rule} })
}

func (a *App) printRuleCounts(rules []*tune.RuleCount) error {
	if len(rules) == 0 {
		return nil
	}
	a.printf("\n")
	return printRows(a, false, rules, []string{"HOOK", "RULE", "DENY", "ASK", "ALLOW", "PASS", "LAST CALL"}, func(c *tune.RuleCount) []string {
		return []string{
			c.Hook, cmp.Or(c.Rule, "-"), strconv.Itoa(c.Deny), strconv.Itoa(c.Ask), strconv.Itoa(c.Allow), strconv.Itoa(c.Pass),
			utils.Truncate(c.Example, cellWidth),
		}
	})
}
