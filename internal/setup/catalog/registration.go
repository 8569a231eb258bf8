package catalog

import (
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Tools is the set of tools that a hook is called for. The installer spells it in each client's names.
type Tools uint8

// The sets of tools.
const (
	AllTools    Tools = iota // also for an event without a tool
	ShellTools               // those that run a command
	ChangeTools              // those that write a file
	PromptTools              // those that schedule or send a prompt; only Claude Code has them
)

// Trigger is one event that a hook is registered for.
type Trigger struct {
	Event hook.EventName
	Tools Tools
}

// Registration says how the installer registers a hook.
type Registration struct {
	Default  bool     // installed always; otherwise through --with
	Args     []string // the flags that it starts with
	Triggers []Trigger

	// SoleGate holds the flags that --posture sole-gate adds.
	SoleGate []string

	// Single says that instances do not add up, so further flags belong to the installed one.
	// Of two redactions, for one, the client keeps only the later.
	Single bool
}

func registrationOf(name string) Registration {
	preset := []string{"-preset", "default"}
	beforeShell, beforeAll := Trigger{hook.PreToolUse, ShellTools}, Trigger{Event: hook.PreToolUse}
	switch name {
	case "bash-block":
		return Registration{Default: true, Args: preset, Triggers: []Trigger{beforeShell}, SoleGate: []string{"-default", "ask"}}
	case "path-guard":
		return Registration{
			Default: true, Args: preset, Triggers: []Trigger{beforeAll, {Event: hook.ConfigChange}, {Event: hook.SessionStart}},
			SoleGate: []string{"-root", settings.ProjectDir, "-outside", "ask"},
		}
	case "tool-guard":
		return Registration{Default: true, Args: preset, Triggers: []Trigger{beforeAll}, SoleGate: []string{"-preset", "claude", "-default", "ask"}}
	case "secret-scan":
		return Registration{Default: true, Single: true, Triggers: []Trigger{
			beforeAll, {Event: hook.PostToolUse}, {Event: hook.PostToolUseFailure},
			{Event: hook.PostToolBatch}, {Event: hook.UserPromptSubmit}, {Event: hook.PreCompact}, {Event: hook.SessionStart},
		}}
	case "approve-once":
		return Registration{Default: true, Single: true, Triggers: []Trigger{{Event: hook.UserPromptSubmit}, {hook.PreToolUse, PromptTools}}}
	case "session-guide":
		return Registration{Default: true, Single: true, Triggers: []Trigger{{Event: hook.SessionStart}}}
	case "bash-allow":
		return Registration{Triggers: []Trigger{beforeShell}}
	case "file-format":
		return Registration{Args: preset, Triggers: []Trigger{{hook.PostToolUse, ChangeTools}, {Event: hook.Stop}}}
	case "stop-gate":
		return Registration{Triggers: []Trigger{{Event: hook.Stop}}}
	case "llm-judge":
		return Registration{Args: preset, Triggers: []Trigger{beforeShell}}
	}
	return Registration{}
}
