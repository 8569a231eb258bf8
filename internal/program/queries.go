package program

import "github.com/hookrail/hookrail/internal/lang/word"

const npmQueryOptions = "--json -p|--parseable -l|--long -g|--global "

var tmuxListings = Spec{Names: "list-sessions|ls list-windows|lsw list-panes|lsp has-session|has", Options: "-a -s -t= -F=", Effect: ReadOnly}

// queries holds the forms that only read, of programs that otherwise do anything. Each lists all of its
// harmless options, which the programs' own grammars have no reason to.
var queries = []Spec{
	{Names: "npm", Subs: []Spec{
		{Names: "ls|list explain|why", Options: npmQueryOptions + "-a|--all --depth= --omit= -w|--workspace= --workspaces", Effect: ReadOnly},
		{Names: "view|info|show root prefix", Options: npmQueryOptions, Effect: ReadOnly},
	}},
	{Names: "pip|pip3", Options: "--disable-pip-version-check", Subs: []Spec{
		{Names: "list freeze", Options: "--format= -e|--editable -l|--local --user --not-required --exclude-editable --all", Effect: ReadOnly},
		{Names: "show check", Options: "-f|--files", Effect: ReadOnly},
	}},
	{Names: "brew", Subs: []Spec{{Names: "list|ls", Options: "--versions --formula --cask -1", Effect: ReadOnly}}},
	{Names: "dpkg", Options: "-l|--list -L|--listfiles -S|--search -s|--status --print-architecture", Effect: ReadOnly},
	{Names: "systemctl", Options: "--user --no-pager --no-legend -a|--all -q|--quiet -t|--type= --state= --failed", Subs: []Spec{
		{Names: "is-active is-enabled is-failed list-units list-unit-files list-timers", Effect: ReadOnly},
	}},
	{Names: "tmux", Style: OwnOptions, Subs: []Spec{
		tmuxListings,
		{Names: "display-message|display", Options: "-p -t=", Effect: ReadOnly},
	}},
}

// ParseQuery reads a command line as one of its program's queries, or returns nil if it is none.
// It is a query only if its options are all listed, which is for the caller to check.
func ParseQuery(args []word.Word) *Invocation {
	spec, name := findSpec(queries, args[0].Base().Text)
	if spec == nil {
		return nil
	}
	if inv := parseWith(spec, name, args); inv.Spec().Effect == ReadOnly {
		return inv
	}
	return nil
}
