package hookctl

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
)

// listedHook is one row of hookctl list.
type listedHook struct {
	ID int `json:"id"`
	settings.File
	Hook     string          `json:"hook"`
	Args     []string        `json:"args"`
	Program  string          `json:"program"`
	Triggers []listedTrigger `json:"triggers"`
	Error    string          `json:"error,omitempty"`
}

type listedTrigger struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher,omitempty"`
}

func (a *App) listCommand() *ffcli.Command {
	flags := newFlags("list")
	target, asJSON := targetFlags(flags), jsonFlag(flags)
	rules := flags.Bool("rules", false, "list each instance's rules, whose ids -off takes")
	return &ffcli.Command{
		Name:       "list",
		ShortUsage: "hookctl list [OPTIONS]",
		ShortHelp:  "List the installed hooks",
		LongHelp:   "It reads every client's settings for you and for this project, and the enabled plugins.",
		FlagSet:    flags,
		Exec: func(_ context.Context, operands []string) error {
			if err := wantOperands(operands, 0, 0); err != nil {
				return err
			}
			all, unreadable := a.installer().List()
			all = slices.DeleteFunc(all, func(n install.Numbered) bool { return !inTarget(*target, n) })
			if *rules && len(all) > 0 {
				return cmp.Or(a.printRules(all, *asJSON), unreadable)
			}
			var rows []listedHook
			for _, n := range all {
				rows = append(rows, listed(n))
			}
			header := []string{"ID", "CLIENT", "SCOPE", "EVENTS", "HOOK"}
			if len(rows) > 0 || *asJSON {
				return cmp.Or(printRows(a, *asJSON, rows, header, listedHook.cells), unreadable)
			}
			if unreadable == nil {
				a.printf("No hook is installed; `hookctl install` registers the default ones.\n")
			}
			return unreadable
		},
	}
}

type listedRule struct {
	ID      int    `json:"id"`
	Hook    string `json:"hook"`
	Rule    string `json:"rule"`
	Verdict string `json:"verdict"`
	Preset  string `json:"preset,omitempty"`
	Reason  string `json:"reason"`
}

func (a *App) printRules(instances []install.Numbered, asJSON bool) error {
	var rows []listedRule
	for _, n := range instances {
		if n.Err != nil {
			a.warnf("%s: %v", n.Name, n.Err)
		} else {
			n.Hook = n.In(a.place())
		}
		for _, rule := range n.Rules() {
			rows = append(rows, listedRule{n.ID, n.Name, rule.ID, rule.Verdict.String(), rule.Preset, rule.Reason})
		}
	}
	return printRows(a, asJSON, rows, []string{"ID", "HOOK", "RULE", "VERDICT", "PRESET", "REASON"}, func(r listedRule) []string {
		return []string{strconv.Itoa(r.ID), r.Hook, r.Rule, r.Verdict, cmp.Or(r.Preset, "-"), r.Reason}
	})
}

func listed(n install.Numbered) listedHook {
	row := listedHook{ID: n.ID, File: n.File, Hook: n.Name, Args: n.Call.Args(), Program: n.Program}
	for _, h := range n.Handlers {
		row.Triggers = append(row.Triggers, listedTrigger{h.Event, h.Matcher})
	}
	if n.Err != nil {
		row.Error = n.Err.Error()
	}
	return row
}

func (l listedHook) cells() []string {
	var events []string
	for _, trigger := range l.Triggers {
		if !slices.Contains(events, trigger.Event) {
			events = append(events, trigger.Event)
		}
	}
	if len(events) > 2 {
		events = []string{events[0] + " and " + strconv.Itoa(len(events)-1) + " more"}
	}
	command := settings.Spell(l.Hook, l.Args)
	if l.Error != "" {
		command += "  (broken: " + l.Error + ")"
	}
	return []string{strconv.Itoa(l.ID), string(l.Client), string(l.Scope), strings.Join(events, ", "), command}
}
