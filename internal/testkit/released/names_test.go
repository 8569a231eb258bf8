// Package released_test keeps the first release's public Go API compiling: its exported names, and copies
// of its two package examples. Do not edit them to follow a change. A break needs an upgrade step in CHANGELOG.md.
package released_test

import (
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
)

func use(...any) {}

var (
	_ *detector.Gap
	_ *detector.Match
	_ *detector.Pattern
	_ *hook.Build
	_ *hook.ChangeOp
	_ *hook.Client
	_ *hook.EventName
	_ *hook.JSON
	_ *hook.Role
	_ *hook.ToolKind
	_ *hook.Verdict
	_ = (*detector.Access).At
	_ = (*detector.Access).Targets
	_ = (*detector.Call).After
	_ = (*detector.Facts).Grade
	_ = (*detector.Facts).Parent
	_ = (*detector.Facts).Shown
	_ = (*detector.Pattern).Covers
	_ = (*detector.Pattern).Match
	_ = (*detector.Pattern).String
	_ = (*detector.Target).Reaches
	_ = (*detector.Target).Walk
	_ = (*hook.Client).NameOf
	_ = (*hook.Client).Set
	_ = (*hook.Client).String
	_ = (*hook.Decision).Stricter
	_ = (*hook.Event).ProjectDir
	_ = (*hook.Hook).Load
	_ = (*hook.Hook).Main
	_ = (*hook.Instance).Decide
	_ = (*hook.Instance).FlagSet
	_ = (*hook.Instance).PrintHelp
	_ = (*hook.Instance).Record
	_ = (*hook.JSON).Field
	_ = (*hook.JSON).IsArray
	_ = (*hook.JSON).IsObject
	_ = (*hook.JSON).IsString
	_ = (*hook.JSON).MapKeys
	_ = (*hook.JSON).MapStrings
	_ = (*hook.JSON).Members
	_ = (*hook.JSON).Strings
	_ = (*hook.JSON).Text
	_ = (*hook.Rule).Explain
	_ = (*hook.RuleFlags).Check
	_ = (*hook.RuleFlags).Define
	_ = (*hook.RuleFlags).InForce
	_ = (*hook.RuleFlags).IsOff
	_ = (*hook.Tool).Summary
	_ = (*hook.Verdict).Set
	_ = (*hook.Verdict).String
	_ = detector.Analyze
	_ = detector.ErrUnknownPath
	_ = detector.ErrWalkTooLong
	_ = detector.GradeName
	_ = detector.MaxAccesses
	_ = detector.MaxScript
	_ = detector.MaxWalk
	_ = detector.MayHideOptions
	_ = detector.Maybe
	_ = detector.NewAccess
	_ = detector.No
	_ = detector.ParsePattern
	_ = detector.PowerShell
	_ = detector.Route
	_ = detector.Yes
	_ = func(v *detector.Access) { use(v.Spelled, v.Call, v.Step) }
	_ = func(v *detector.Call) { use(v.Number, v.Effect, v.Stdin, v.HasStdin, v.Output, v.Wraps, v.World) }
	_ = func(v *detector.Env) { use(v.Dir, v.Vars) }
	_ = func(v *detector.Facts) { use(v.Calls, v.Accesses, v.Gaps, v.Printed, v.Assigned) }
	_ = func(v *detector.Target) { use(v.Path, v.Real) }
	_ = func(v *hook.Change) { use(v.Op, v.Path, v.Old, v.New, v.ReplaceAll) }
	_ = func(v *hook.Decision) {
		use(v.Verdict, v.Rule, v.Reason, v.Subject, v.Secrets, v.Grade, v.Graded, v.Context, v.Notice, v.UpdatedInput, v.UpdatedOutput)
	}
	_ = func(v *hook.Event) {
		use(v.Name, v.Client, v.SessionID, v.AgentID, v.TranscriptPath, v.Cwd, v.PermissionMode, v.Env, v.Replayed, v.Tool, v.Batch, v.Error, v.Prompt, v.Source, v.FilePath, v.StopHookActive)
	}
	_ = func(v *hook.Hook) { use(v.Name, v.Role, v.Help, v.Flags) }
	_ = func(v *hook.Instance) { use(v.Client, v.Log, v.ConfigFiles, v.ConfirmMarker) }
	_ = func(v *hook.Policy) { use(v.Judge, v.Rules, v.Loaded, v.Timeout, v.Standalone) }
	_ = func(v *hook.Process) { use(v.Args, v.Env, v.Stdin, v.Stdout, v.Stderr) }
	_ = func(v *hook.Rule) { use(v.ID, v.Preset, v.Verdict, v.Reason, v.Instead) }
	_ = func(v *hook.RuleFlags) { use(v.Own, v.Presets, v.OnUnknown) }
	_ = func(v *hook.Tool) {
		use(v.Name, v.Kind, v.UseID, v.Input, v.Response, v.Command, v.Dir, v.Path, v.Changes, v.Pattern, v.Glob, v.FileType, v.OutputMode, v.URL, v.URLs)
	}
	_ = hook.Allow
	_ = hook.Approver
	_ = hook.Ask
	_ = hook.BuiltIn
	_ = hook.ChangeTool
	_ = hook.Claude
	_ = hook.Codex
	_ = hook.ConfigChange
	_ = hook.Decode
	_ = hook.DefaultTimeout
	_ = hook.DeleteFile
	_ = hook.Deny
	_ = hook.EditFile
	_ = hook.ErrNoRules
	_ = hook.FailureRule
	_ = hook.FetchTool
	_ = hook.FilesFlag
	_ = hook.FlagPath
	_ = hook.Gemini
	_ = hook.Guard
	_ = hook.Helper
	_ = hook.IsMedia
	_ = hook.ListTool
	_ = hook.MCPTool
	_ = hook.MaxDepth
	_ = hook.MaxInput
	_ = hook.NewCommandEvent
	_ = hook.NewRuleFlags
	_ = hook.NewToolEvent
	_ = hook.OtherTool
	_ = hook.ParseJSON
	_ = hook.ParsePatch
	_ = hook.Pass
	_ = hook.PostToolBatch
	_ = hook.PostToolUse
	_ = hook.PostToolUseFailure
	_ = hook.PowerShellTool
	_ = hook.PreCompact
	_ = hook.PreToolUse
	_ = hook.Quote
	_ = hook.ReadTool
	_ = hook.Redactor
	_ = hook.Run
	_ = hook.SearchTool
	_ = hook.SessionStart
	_ = hook.ShellTool
	_ = hook.SplitConfigLine
	_ = hook.Stop
	_ = hook.UserPromptSubmit
	_ = hook.Withhold
	_ = hook.WriteFile
)
