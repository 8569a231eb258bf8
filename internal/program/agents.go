package program

import "slices"

const hookctlOptions = "--dry-run --json --client= --scope= --prefix= --with= --without= --posture= --notify= --cmd= --acknowledge --extend --replace"

// agentTools are the coding agents' own command lines, and hookctl.
var agentTools = []Spec{
	{Names: "hookctl", Style: SingleDash, Subs: []Spec{
		{Names: "install uninstall", Options: hookctlOptions, DryRun: "--dry-run"},
		{Names: "add remove", Options: hookctlOptions, DryRun: "--dry-run", Style: OptionsFirst},
		{Names: "trust", Options: "--list --remove --json", DryRun: "--list"},
		{Names: "approve", Options: "--json"},
		{Names: "undo", Options: "--since= --force --dry-run --json", DryRun: "--dry-run"},
		{Names: "forget", Options: "--resume"},
		{Names: "changes", Options: "--file= --limit= --all --json"},
		{Names: "list diff doctor why log recap audit replay init check explain report completion version help", Style: OptionsFirst},
	}},
}

// HookctlOnlyShows reports whether a call of hookctl has an option that keeps it from changing anything.
// With a value, as in --dry-run=false, it may well not.
func HookctlOnlyShows(inv *Invocation) bool {
	return slices.ContainsFunc(inv.Options, func(o Option) bool { return o.Is("--dry-run --list -h -help") }) &&
		!slices.ContainsFunc(inv.Options, func(o Option) bool { return o.Is("--dry-run --list") && o.HasValue })
}

// ListsEnvironment reports whether a call prints all of the variables, with their values.
func ListsEnvironment(inv *Invocation) bool {
	switch inv.Name {
	case "env":
		return !inv.Has("-i -S") && !slices.ContainsFunc(inv.Operands, isNoAssignment)
	case "printenv":
		return len(inv.Operands) == 0
	case "export", "declare", "typeset", "readonly", "local":
		return len(inv.Operands) == 0 && !inv.Has("-f -F")
	case "jq":
		return inv.Operand(0).Text == "env" || inv.Operand(0).Text == "$ENV"
	case "set":
		return len(inv.Args) == 1
	}
	return false
}
