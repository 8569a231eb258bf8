package readonly

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// cosmeticVariables change only how output looks.
	cosmeticVariables = "LANG LC_ALL LC_COLLATE LC_CTYPE LC_TIME TZ NO_COLOR CLICOLOR FORCE_COLOR COLUMNS LINES CI"
	// Variables with these names steer the shell or a program, even where we cannot see that they are exported.
	steeringNames = "IFS ENV HOME SHELL PS4 PROMPT_COMMAND GLOBIGNORE NULLCMD READNULLCMD " +
		"SHELLOPTS POSIXLY_CORRECT EDITOR VISUAL BROWSER TMPDIR PWD OLDPWD ARGV0 STTY EXECIGNORE " +
		"ARGV COMMANDS DIRSTACK NAMEDDIRS MAPFILE TMPPREFIX USERNAME" // zsh has most of these in lower case
	steeringPrefixes = "LD_ DYLD_ GIT_ GH_ GITHUB_ GO CGO_ BASH XDG_ LESS DOCKER_ SSH_ SSL_ NODE_ PYTHON PERL ZDOT TEXTDOMAIN"
	steeringSuffixes = "PATH PAGER OPTIONS OPTS FLAGS PROXY CONFIG FUNCTIONS ALIASES"
)

// setsOnlyOwnVariables reports whether the command sets only variables that no program will see.
func (p *Proof) setsOnlyOwnVariables() bool {
	// With such a PATH, a bare name may be a file in the project.
	if slices.ContainsFunc(filepath.SplitList(p.Env.Get("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) }) {
		return false
	}
	var names []string
	for _, assignment := range p.Assignments {
		switch {
		case assignment.InChild: // only a trusted script gets this far
		case assignment.Kind != facts.OfVariable:
			return false
		default:
			names = append(names, assignment.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name == "" || utils.HasField(cosmeticVariables, name) || name == "IFS" && p.setsIFSOnlyForRead() {
			continue
		}
		_, inherited := p.Env.Lookup(name)
		if inherited || !isVariable(name) || steers(strings.ToUpper(name)) ||
			slices.ContainsFunc(p.Calls, func(call *facts.Call) bool { return isGiven(call, name) }) {
			return false
		}
	}
	return true
}

func isGiven(call *facts.Call, name string) bool {
	_, exported := call.World.Getenv(name)
	return exported && !call.InScript()
}

// setsIFSOnlyForRead reports whether each assignment to IFS is that of an IFS= read.
func (p *Proof) setsIFSOnlyForRead() bool {
	given := slices.DeleteFunc(slices.Clone(p.Calls), func(call *facts.Call) bool { return !isGiven(call, "IFS") })
	assigned := slices.DeleteFunc(slices.Clone(p.Assigned), func(name string) bool { return name != "IFS" })
	return len(given) >= len(assigned) && !slices.ContainsFunc(given, func(call *facts.Call) bool { return call.Name != "read" })
}

func steers(name string) bool {
	for prefix := range strings.FieldsSeq(steeringPrefixes) {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	for suffix := range strings.FieldsSeq(steeringSuffixes) {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return utils.HasField(steeringNames, name)
}

// isVariable refuses a positional parameter, and a name that only a program such as env can set.
func isVariable(name string) bool {
	isPositional := '0' <= name[0] && name[0] <= '9'
	return !isPositional && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}
