package client

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// Tools is a set of tools that a hook is called for, whatever a client calls them.
type Tools uint8

// The sets of tools.
const (
	AllTools    Tools = iota // also for an event without a tool
	ShellTools               // those that run a command
	ChangeTools              // those that write a file
	PromptTools              // those that schedule or send a prompt

	// CommandTools are the ShellTools and those that may amount to a command: every MCP tool, and one that removes a worktree.
	CommandTools
	// ActingTools are all that can change a file: the CommandTools and the ChangeTools.
	ActingTools
)

func (set Tools) holds(spec *ToolSpec) bool {
	switch set {
	case ShellTools:
		return spec.Kind == ShellTool || spec.Kind == PowerShellTool
	case CommandTools:
		return ShellTools.holds(spec) || spec.Traits&RemovesWorktree != 0
	case ActingTools:
		return CommandTools.holds(spec) || ChangeTools.holds(spec)
	case ChangeTools:
		return spec.Kind == ChangeTool
	case PromptTools:
		return spec.Traits&SendsPrompt != 0
	default:
		return true
	}
}

// ToolNames returns the names of the client's built-in tools in a set.
func (a *Adapter) ToolNames(set Tools) (names []string) {
	for i := range a.Tools {
		if set.holds(&a.Tools[i]) {
			names = append(names, strings.Fields(a.Tools[i].Names)...)
		}
	}
	return names
}

// Counterpart returns the name of the client's first tool of the same kind as another client's, or else that tool's own.
func (a *Adapter) Counterpart(tool *Tool) string {
	for i := range a.Tools {
		if a.Tools[i].Kind == tool.Kind && tool.Kind != OtherTool {
			name, _, _ := strings.Cut(a.Tools[i].Names, " ")
			return name
		}
	}
	return tool.Name
}

// importedNames returns what a matcher needs beyond the client's own names, in order to select
// a set of tools in the clients that load its settings too.
func (a *Adapter) importedNames(set Tools) (names []string) {
	for other := range dialects {
		if other.Settings.Imports.From != a.Name {
			continue
		}
		for i := range other.Tools {
			spec := &other.Tools[i]
			name, _, _ := strings.Cut(spec.Names, " ")
			if set.holds(spec) && a.ownSpec(cmp.Or(spec.MatchedAs, name)) == nil {
				names = append(names, name)
			}
		}
		if other.MCPMatcher != "" {
			names = append(names, other.MCPMatcher)
		}
	}
	return names
}

// newShells selects a shell tool that a later version of a client may add, which the hooks then know by its shape.
// "All but the known tools" would need a lookahead, which not every client that loads a matcher has.
const newShells = ".*[Ss]hell.*|.*[Tt]erminal.*|.*[Cc]ommand.*|.*[Ee]xec.*|[Rr]un.*"

// Matcher returns the matcher that selects a set of tools.
func (a *Adapter) Matcher(set Tools) string {
	names := a.ToolNames(set)
	if set == CommandTools || set == ActingTools {
		names = append(names, "mcp_.*") // how each client's names for them start
		names = append(append(names, a.importedNames(set)...), newShells)
	}
	switch list := strings.Join(names, "|"); {
	case set == AllTools || a.Settings.Layout.NoMatchers:
		return ""
	case !a.Settings.Layout.RegexMatchers:
		return list
	case len(names) == 1:
		return "^" + list + "$"
	default:
		return "^(" + list + ")$"
	}
}

// Matches reports whether the client calls an entry with this matcher for a tool.
func (a *Adapter) Matches(matcher, tool string) bool {
	if matcher == "" || matcher == "*" {
		return true
	}
	if a.Settings.Layout.RegexMatchers || strings.ContainsAny(matcher, `.*+?^$()[]{}\`) {
		pattern := compiled(matcher)
		return pattern != nil && pattern.MatchString(tool)
	}
	alias := tool
	if spec := a.ownSpec(tool); spec != nil && spec.MatchedAs != "" {
		alias = spec.MatchedAs
	}
	for name := range strings.FieldsFuncSeq(matcher, func(r rune) bool { return r == '|' || r == ',' }) {
		if name = strings.TrimSpace(name); name == tool || name == alias {
			return true
		}
	}
	return false
}

// compiledMatchers spares a replay from compiling the same few matchers for each of its calls.
var compiledMatchers sync.Map

// compiled returns nil for an invalid matcher, which matches nothing.
func compiled(matcher string) *regexp.Regexp {
	kept, found := compiledMatchers.Load(matcher)
	if !found {
		pattern, _ := regexp.Compile(matcher)
		kept, _ = compiledMatchers.LoadOrStore(matcher, pattern)
	}
	pattern, _ := kept.(*regexp.Regexp)
	return pattern
}
