package hookctl

import "github.com/peterbourgon/ff/v3/ffcli"

// commandGroup is the subcommands that serve one purpose, under their heading in the help text.
type commandGroup struct {
	heading  string
	commands []*ffcli.Command
}

// commandGroups lists the subcommands in the order of the help text. Each has a file of its own.
func (a *App) commandGroups() []commandGroup {
	return []commandGroup{
		{"Set up the hooks", []*ffcli.Command{
			a.installCommand(), a.diffCommand(), a.doctorCommand(), a.uninstallCommand(), a.completionCommand(), a.versionCommand(),
		}},
		{"See what an agent did, and put it back", []*ffcli.Command{
			a.recapCommand(), a.changesCommand(), a.undoCommand(), a.forgetCommand(), a.logCommand(),
		}},
		{"Understand a stop, and let the call run", []*ffcli.Command{
			a.whyCommand(), a.approveCommand(),
		}},
		{"Change the rules", []*ffcli.Command{
			a.listCommand(), a.addCommand(), a.removeCommand(), a.trustCommand(), a.auditCommand(), a.replayCommand(),
		}},
		{"Work with the files of AgentPermit, a separate policy simulator", []*ffcli.Command{
			a.initCommand(), a.checkCommand(), a.explainCommand(), a.reportCommand(),
		}},
	}
}

func (a *App) commands() (all []*ffcli.Command) {
	for _, group := range a.commandGroups() {
		all = append(all, group.commands...)
	}
	return all
}
