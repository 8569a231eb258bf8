package pathguard

import (
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
)

const (
	envID      = "secrets.env"
	settingsID = "self.settings"

	askTheUser = "show the user the exact change, and let them make it"
)

// presetRules lists the built-in rules in the order of the manual.
var presetRules = [...]rule{
	{
		Rule: hook.Rule{
			ID: "secrets.key", Preset: "secrets", Verdict: hook.Deny, Reason: "a private key must not be shown, copied or lost",
			Instead: "give its path to the program that needs it, such as ssh -i; the .pub file may be read",
		},
		grade: 3, uses: reading | changing, covers: coversKey, places: secretPlaces, isLoose: true,
	},
	{
		Rule: hook.Rule{
			ID: "secrets.store", Preset: "secrets", Verdict: hook.Deny, Reason: "a credential store must not be shown, copied or changed",
			Instead: "let the tool that owns it use it, and ask that tool who is logged in",
		},
		grade: 3, uses: reading | changing, covers: coversStore, places: secretPlaces, isLoose: true,
	},
	{
		Rule: hook.Rule{
			ID: envID, Preset: "secrets", Verdict: hook.Ask, Reason: "a .env file holds secrets, and usually the only copy of them",
			Instead: "pick or edit only lines without secrets, list the names with cut -d= -f1, add a line with >>, or copy it under its own name to a worktree",
		},
		grade: 2, uses: reading | replacing | 1<<program.Load | 1<<program.Append, covers: coversEnvFile, isLoose: true,
	},
	{
		Rule: hook.Rule{
			ID: "persistence.shell", Preset: "persistence", Verdict: hook.Ask, Reason: "a shell's start-up file runs in every later terminal",
			Instead: "set it for this command only, or tell the user which line to add",
		},
		grade: 2, uses: writing, covers: coversShellFile, places: shellPlaces,
	},
	{
		Rule: hook.Rule{
			ID: "persistence.login", Preset: "persistence", Verdict: hook.Ask,
			Reason: "this file decides who can log in or become root, or what ssh runs", Instead: askTheUser,
		},
		grade: 3, uses: writing, covers: coversLoginFile, places: loginPlaces,
	},
	{
		Rule: hook.Rule{
			ID: "persistence.git-hooks", Preset: "persistence", Verdict: hook.Ask,
			Reason:  "git's hooks and settings run code at later git commands, unseen by any review",
			Instead: "use git config, or put the hook in a tracked folder and let the user turn it on",
		},
		grade: 2, uses: changing, covers: coversGitHook, places: gitHookPlaces, call: movesGitHooks,
	},
	{
		Rule: hook.Rule{
			ID: "persistence.jobs", Preset: "persistence", Verdict: hook.Ask, Reason: "cron, systemd and launchd keep running this after the session ends",
			Instead: "write the unit or entry inside the project, and let the user install it",
		},
		grade: 2, uses: writing, covers: coversJob, places: jobPlaces, call: installsCrontab,
	},
	{
		Rule: hook.Rule{
			ID: "persistence.servers", Preset: "persistence", Verdict: hook.Ask,
			Reason: "the client starts the MCP servers in this file in later sessions, and no hook sees what they run", Instead: askTheUser,
		},
		grade: 2, uses: writing &^ (1 << program.Delete), covers: coversServerList,
	},
	{
		Rule: hook.Rule{
			ID: settingsID, Preset: "self", Verdict: hook.Deny,
			Reason: "the agent's settings hold its hooks and permissions, so only the user changes them", Instead: askTheUser,
		},
		grade: 3, uses: changing, covers: coversSettings, places: settingsPlaces,
	},
	{
		Rule: hook.Rule{
			ID: "self.files", Preset: "self", Verdict: hook.Deny, Reason: "this is one of the guards' own programs, rule files or records", Instead: askTheUser,
		},
		grade: 3, uses: reading | listing | changing, covers: coversOwnFile, places: ownPlaces, readPlaces: (*judgement).ownFolders,
	},
	{
		Rule: hook.Rule{
			ID: "self.commands", Preset: "self", Verdict: hook.Deny, Reason: "this would change the guards, switch them off, or answer for the user",
			Instead: "tell the user what you need and why; they can run it in their own terminal",
		},
		grade: 3, call: changesGuards,
	},
}
