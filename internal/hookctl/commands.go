package hookctl

import "github.com/peterbourgon/ff/v3/ffcli"

// commands lists the subcommands in the order of the help text. Each has a file of its own.
func (a *App) commands() []*ffcli.Command {
	return []*ffcli.Command{
		// Set up.
		a.installCommand(),
		a.addCommand(),
		a.listCommand(),
		a.removeCommand(),
		a.diffCommand(),
		a.doctorCommand(),
		a.uninstallCommand(),

		// Put back.
		a.recapCommand(),
		a.changesCommand(),
		a.undoCommand(),
		a.forgetCommand(),

		// Understand and tune.
		a.whyCommand(),
		a.logCommand(),
		a.auditCommand(),
		a.replayCommand(),

		// Simulate.
		a.initCommand(),
		a.checkCommand(),
		a.explainCommand(),
		a.reportCommand(),

		// Answer a hook.
		a.approveCommand(),
		a.trustCommand(),

		// About hookctl.
		a.completionCommand(),
		a.versionCommand(),
	}
}
