package hookctl

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/hookctl/tune"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxBranches is how many children of one node the text shows; --json has all.
const maxBranches = 40

type explanation struct {
	Verdict string        `json:"verdict"`
	Grade   int           `json:"grade"`
	Tree    []*tune.Node  `json:"tree"`
	Hooks   []hookVerdict `json:"hooks"`

	command string // masked
}

type hookVerdict struct {
	Hook    string         `json:"hook"`
	Args    []string       `json:"args"`
	Verdict string         `json:"verdict"`
	Rule    string         `json:"rule,omitempty"`
	Reason  string         `json:"reason,omitempty"`
	Change  *verdictChange `json:"change,omitempty"`
}

type verdictChange struct {
	Verdict string `json:"verdict"`
	Flag    string `json:"flag"`
	Command string `json:"command,omitempty"`
	broad   bool   // it drops a rule or loosens a default
	unread  string // the policy file that has the change already, and waits for trust
}

func (a *App) whyCommand() *ffcli.Command {
	flags := newFlags("why")
	options, asJSON := chainFlags(flags), jsonFlag(flags)
	return &ffcli.Command{
		Name:       "why",
		ShortUsage: "hookctl why [OPTIONS] 'COMMAND'",
		ShortHelp:  "Show how a command is unwrapped, and what each hook says about it",
		LongHelp: `The command is judged as if the agent ran it in this folder, and is never run.
With - it is read from standard input. The exit status is 1 if it would be denied.

  hookctl why 'sudo sh -c "git push --force"'`,
		FlagSet: flags,
		Exec: func(ctx context.Context, operands []string) error {
			command, err := a.commandOperand(operands)
			if err != nil {
				return err
			}
			chain, err := a.chainOrDefaults(options)
			if err != nil {
				return err
			}
			why := a.explain(git.WithCache(ctx), command, chain)
			if *asJSON {
				err = a.printJSON(why)
			} else {
				a.printExplanation(why)
			}
			if err == nil && why.Verdict == hook.Deny.String() {
				return errFindings
			}
			return err
		},
	}
}

func (a *App) commandOperand(operands []string) (string, error) {
	if len(operands) != 1 {
		return "", usageErrorf("give the command as one quoted operand")
	}
	if operands[0] != "-" {
		return operands[0], nil
	}
	text, err := io.ReadAll(io.LimitReader(a.Stdin, hook.MaxInput+1))
	if len(text) > hook.MaxInput {
		return "", usageErrorf("the command is larger than the limit of %d MB", hook.MaxInput>>20)
	}
	return string(text), err
}

func (a *App) explain(ctx context.Context, command string, chain catalog.Chain) explanation {
	place := a.place()
	event := hook.NewCommandEvent(command, a.Dir, place.Env)
	found := action.Of(ctx, event)
	opinions, installed := chain.Opinions(ctx, event), a.everyInstance()
	masker := secrets.ForProject(event.Env, event.ProjectDir(), event.Cwd)
	strictest := catalog.Strictest(opinions).Verdict
	why := explanation{strictest.String(), found.Grade(), tune.Tree(found, a.Dir, masker), []hookVerdict{}, masker.Excerpt(strings.TrimSpace(command), 2*cellWidth)}
	for _, opinion := range opinions {
		by := opinion.By
		verdict := hookVerdict{by.Name, flagsInForce(by, place), opinion.Verdict.String(), opinion.Rule, opinion.Reason, changeByTrust(ctx, opinion, event, place)}
		// How to deny it is said once, and only of a command that would run.
		needless := opinion.Verdict == hook.Pass &&
			(strictest >= hook.Ask || slices.ContainsFunc(why.Hooks, func(h hookVerdict) bool { return h.Change != nil }))
		for _, scope := range tune.ScopesFor(*by, place, a.projectFinder()(a.Dir)) {
			if needless || verdict.Change != nil {
				break
			}
			if flags, next := tune.Remedy(ctx, opinion, event, found, scope); flags != nil {
				at := slices.IndexFunc(installed, func(l catalog.Loaded) bool { return l.File == by.File && l.String() == by.String() })
				broad := slices.ContainsFunc(flags, func(word string) bool { return utils.HasField("-off -on-unknown -default", word) })
				how := cmp.Or(a.policyCommand(scope.Root, by.Name, flags), extendCommand(installed, at, flags))
				verdict.Change = &verdictChange{next.String(), settings.Spell(flags[0], flags[1:]), how, broad, ""}
			}
		}
		if opinion.Trial != hook.Pass {
			verdict.Reason = "On trial, and would " + opinion.Trial.String() + ": " + opinion.Reason
		}
		why.Grade, why.Hooks = max(why.Grade, opinion.Grade), append(why.Hooks, verdict)
	}
	return why
}

// changeByTrust suggests trusting the project's policy file, if that alone would end a hook's objection.
// Adding the exception to the file a second time would change nothing.
func changeByTrust(ctx context.Context, opinion catalog.Opinion, event *hook.Event, place settings.Place) *verdictChange {
	if opinion.Verdict < hook.Ask || opinion.By.Err != nil {
		return nil
	}
	file := opinion.By.In(place).Project
	if file == nil || file.Trusted {
		return nil
	}
	next, err := opinion.By.Supposing(file.Root).Judge(ctx, event)
	if err != nil || next.Verdict >= hook.Ask {
		return nil
	}
	return &verdictChange{Verdict: next.Verdict.String(), Command: "hookctl trust", unread: file.Name}
}

// flagsInForce returns a hook's flags without the name of a policy file that this project lacks.
func flagsInForce(l *catalog.Loaded, place settings.Place) []string {
	args := l.Call.Args()
	if at := slices.Index(args, "-"+hook.ProjectFlag); at >= 0 && l.Err == nil && l.In(place).Project == nil {
		return slices.Delete(args, at, at+2)
	}
	return args
}

func (a *App) printExplanation(why explanation) {
	a.printf("%s\n", a.paint(bold, shorten(why.command)))
	a.printTree(why.Tree, "")
	a.printf("\nGrade %d: %s\n\n", why.Grade, facts.GradeName(why.Grade))
	for _, h := range why.Hooks {
		a.printf("%s%s  %s\n", a.paint(styleOf(h.Verdict), h.Verdict), strings.Repeat(" ", len("allow")-len(h.Verdict)), shorten(settings.Spell(h.Hook, h.Args)))
		for line := range strings.Lines(h.Reason) {
			a.printf("       %s\n", utils.Printable(strings.TrimSpace(line)))
		}
		if h.Change != nil {
			if h.Change.unread != "" {
				a.printf("       %s has an exception for this, but you have not trusted that file. Read it first.\n", utils.Printable(h.Change.unread))
			}
			what := "it"
			if h.Change.broad {
				what = "it, and all others like it"
			}
			a.printf("       To %s %s: %s\n", h.Change.Verdict, what, cmp.Or(h.Change.Command, "add "+h.Change.Flag))
		}
	}
	a.printf("\nVerdict: %s\n", a.paint(styleOf(why.Verdict), why.Verdict))
}

func (a *App) printTree(nodes []*tune.Node, indent string) {
	if len(nodes) > maxBranches {
		nodes = append(slices.Clip(nodes[:maxBranches-1]), &tune.Node{
			Kind: "and", Text: utils.Plural(len(nodes)-maxBranches+1, "more node"), Notes: []string{"see --json"},
		})
	}
	for i, node := range nodes {
		branch, below := "├─ ", "│  "
		if i == len(nodes)-1 {
			branch, below = "└─ ", "   "
		}
		notes := ""
		if len(node.Notes) > 0 {
			notes = "  (" + shorten(strings.Join(node.Notes, ", ")) + ")"
		}
		a.printf("%s%s%s %s%s\n", indent, branch, a.paint(bold, node.Kind), shorten(node.Text), notes)
		a.printTree(node.Children, indent+below)
	}
}

func shorten(text string) string { return utils.Printable(utils.Truncate(text, 2*cellWidth)) }
