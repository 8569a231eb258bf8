package hook

import (
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Tool is one call of a tool. It has the Name, UseID and Input that the client sent, and the Response after
// the tool ran. Its Kind says which further fields were read from Input. Paths are absolute, with
// symlinks not resolved. Its method Summary returns the call's command, paths or URLs.
type Tool = client.Tool

// ToolKind says what a tool does, whatever its client calls it.
type ToolKind = client.ToolKind

// The kinds of tool, each with the fields of [Tool] that it fills.
const (
	OtherTool      = client.OtherTool
	ShellTool      = client.ShellTool      // Command, Dir; the method Commands adds what the client rewrites it to
	PowerShellTool = client.PowerShellTool // Command, Dir
	ReadTool       = client.ReadTool       // Path
	ChangeTool     = client.ChangeTool     // Changes
	SearchTool     = client.SearchTool     // Path, Pattern, Glob, FileType, OutputMode, MatchCase, SearchesIgnored
	ListTool       = client.ListTool       // Path, Pattern
	FetchTool      = client.FetchTool      // URLs, and the first of them in URL
	MCPTool        = client.MCPTool
)

// Change is one edit to the file at Path. Op says what becomes of the texts Old and New,
// and ReplaceAll whether every Old is replaced.
type Change = client.Change

// ChangeOp says what happens to a file.
type ChangeOp = client.ChangeOp

// The ways in which a tool changes a file.
const (
	WriteFile  = client.WriteFile  // New becomes the whole file
	EditFile   = client.EditFile   // New replaces Old
	DeleteFile = client.DeleteFile // also the source of a move
)

// NewToolEvent builds the PreToolUse event for a call, to judge it outside a client.
// Relative and ~ paths in input are resolved against cwd and the home in env.
func NewToolEvent(name string, input JSON, cwd string, env utils.Env) (*Event, error) {
	return client.NewToolEvent(name, input, cwd, env)
}

// NewCommandEvent builds the PreToolUse event for a Bash command.
func NewCommandEvent(command, cwd string, env utils.Env) *Event {
	return client.NewCommandEvent(command, cwd, env)
}

// ParsePatch reads the text of an apply_patch call as changes: one for each added,
// deleted or moved file, and one for each hunk. abs makes a path absolute.
func ParsePatch(patch string, abs func(path string) string) []Change {
	return client.ParsePatch(patch, abs)
}
