package gitcall

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// TestsForChanges reports whether a call fails if its [Listing] has any name, and prints none, as git diff --quiet does.
func TestsForChanges(call *facts.Call) bool { return IsListing(call) && call.Has("--quiet") }

// IsListing reports whether a call prints names of files or branches, in a form that [Listing] can work out.
func IsListing(call *facts.Call) bool {
	if call.Name != "git" || !program.OnlyOf(call.Globals, "-C -P") || !word.IsPlain(word.Join(call.Args, " ").Raw()) {
		return false
	}
	only := func(options string) bool { return program.OnlyOf(call.Options, options) }
	switch call.Sub() {
	case "diff":
		return call.Has("--name-only --quiet") && only("--name-only --quiet --exit-code --cached --diff-filter --no-renames -z")
	case "diff-index":
		return call.Has("--quiet") && only("--quiet")
	case "status":
		version, _ := call.Value("--porcelain")
		return call.Has("-s --porcelain") && only("-s --porcelain -z -u") && (version.Text == "" || version.Text == "v1")
	case "ls-files":
		return only("-c -d -m -o -i -z --exclude-standard --directory --full-name")
	case "branch":
		return call.Effect == program.ReadOnly && only("-l -v --merged --no-merged --format")
	case "for-each-ref":
		return call.Has("--format") && only("--format")
	}
	return false
}

// Listing returns the lines that a call for which [IsListing] holds would print now. The call itself is not run.
func Listing(ctx context.Context, env utils.Env, call *facts.Call) (lines []string, ok bool) {
	c := Of(&facts.Facts{})
	at, err := c.Place(call)
	if err != nil || at.Root == "" || !utils.Exists(at.Dir) {
		return nil, false
	}
	l := lister{ctx: ctx, env: env, call: call, at: at, command: c}
	switch call.Sub() {
	case "diff", "diff-index":
		return l.diff()
	case "status":
		return l.status()
	case "branch":
		return l.branches()
	case "for-each-ref":
		format, _ := call.Value("--format")
		if !isPlainFormat(format.Text) {
			return nil, false
		}
		return l.query("for-each-ref", []string{"--format=" + format.Text}, call.Operands)
	}
	var options []string
	for _, option := range call.Options {
		if !option.Is("-z") {
			options = append(options, option.Spelled)
		}
	}
	lines, ok = l.query("ls-files", options, call.Operands)
	return lines, ok && !slices.ContainsFunc(lines, needsQuotes)
}

type lister struct {
	ctx     context.Context
	env     utils.Env
	call    *facts.Call
	at      Place
	command *Command
}

func (l lister) query(subcommand string, options []string, operands []word.Word) (lines []string, ok bool) {
	args := slices.Concat([]string{subcommand}, options, []string{"--"})
	for _, operand := range operands {
		args = append(args, operand.Text)
	}
	output, err := git.Query(l.ctx, l.env, l.at.Dir, args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == '\n' }), err == nil
}

// needsQuotes reports whether git may print a name otherwise than as it is.
func needsQuotes(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\`, r) })
}

// changes returns what git shows as changed among paths. It fails where git would pair files as renamed, or may list a submodule.
func (l lister) changes(paths []word.Word) (changes []git.Change, ok bool) {
	all, err := git.Status(l.ctx, l.env, l.at.Root)
	if err != nil || git.At(l.at.Root).MayHideEdits() {
		return nil, false
	}
	spec, _ := l.command.Pathspec(l.call, l.at, paths)
	var adds, deletes bool
	for _, change := range all {
		if needsQuotes(utils.Relative(change.Path, l.at.Root)) || change.Unverified {
			return nil, false
		}
		if !change.Ignored() && spec.Matches(change.Path) {
			changes = append(changes, change)
			adds, deletes = adds || change.Index == 'A', deletes || change.Index == 'D'
		}
	}
	return changes, !adds || !deletes
}

func (l lister) diff() (names []string, ok bool) {
	call := l.call
	paths, sinceHead := call.Operands, call.DashDash != 0 && call.Operand(0).Text == "HEAD"
	if sinceHead {
		paths = paths[1:]
	}
	mayNameCommit := len(paths) > len(call.Operands)-max(call.DashDash, 0) || call.DashDash < 0 && slices.ContainsFunc(paths, l.isMissing)
	changes, ok := l.changes(paths)
	if mayNameCommit || !ok {
		return nil, false
	}
	filter, _ := call.Value("--diff-filter")
	for _, change := range changes {
		letter := change.Tree
		switch {
		case change.Untracked():
			continue
		case call.Has("--cached"), sinceHead && change.Tree == ' ':
			letter = change.Index
		case sinceHead && change.Index != ' ':
			return nil, false // the second change may undo the first
		}
		if letter != ' ' && passesFilter(filter.Text, string(letter)) {
			names = append(names, utils.Relative(change.Path, l.at.Root))
		}
	}
	return names, true
}

func (l lister) isMissing(path word.Word) bool { return !utils.Exists(utils.Abs(l.at.Dir, path.Text)) }

// passesFilter applies --diff-filter, whose capitals select kinds of change, and whose small letters leave them out.
func passesFilter(filter, letter string) bool {
	selectsSome := filter != strings.ToLower(filter)
	return !strings.Contains(filter, strings.ToLower(letter)) && (!selectsSome || strings.Contains(filter, letter))
}

func (l lister) status() (lines []string, ok bool) {
	changes, ok := l.changes(nil)
	if !ok || len(l.call.Operands) > 0 || l.at.Dir != l.at.Root && !l.call.Has("--porcelain") {
		return nil, false
	}
	var untracked []string
	shown, _ := l.call.Value("-u")
	for _, change := range changes {
		name := utils.Relative(change.Path, l.at.Root)
		if change.Untracked() && shown.Text == "no" {
			continue
		}
		// Only here does git quote a name with a space.
		if opensFolder := change.IsDir && l.call.Has("-u"); opensFolder || strings.Contains(name, " ") {
			return nil, false
		}
		if change.IsDir {
			name += "/"
		}
		if line := fmt.Sprintf("%c%c %s", change.Index, change.Tree, name); change.Untracked() {
			untracked = append(untracked, line)
		} else {
			lines = append(lines, line)
		}
	}
	return append(lines, untracked...), true
}

// isPlainFormat reports whether a format only names a ref and its upstream. Other fields can make git start a program.
func isPlainFormat(format string) bool {
	return !strings.Contains(strings.NewReplacer("%(refname)", "", "%(refname:short)", "", "%(upstream:track)", "").Replace(format), "%")
}

// The parts of a line of git branch, as formats of for-each-ref.
const (
	branchMark     = "%(if)%(HEAD)%(then)* %(else)%(if)%(worktreepath)%(then)+ %(else)  %(end)%(end)"
	branchName     = "%(refname:lstrip=2)"
	branchWorktree = "%(if)%(HEAD)%(then)%(else)%(if)%(worktreepath)%(then)(%(worktreepath)) %(end)%(end)"
	branchUpstream = "%(if)%(upstream)%(then)[%(upstream:short)%(if)%(upstream:track)%(then): %(upstream:track,nobracket)%(end)] %(end)"
)

func (l lister) branches() (lines []string, ok bool) {
	call, patterns := l.call, l.call.Operands
	format, hasFormat := call.Value("--format")
	isVerbose := slices.ContainsFunc(call.Args, func(arg word.Word) bool { return arg.Text == "-vv" })
	if git.At(l.at.Root).Branch() == "" || !isPlainFormat(format.Text) || call.Has("-v") && !isVerbose {
		return nil, false
	}
	var options []string
	for _, option := range call.Options {
		if !option.Is("--merged --no-merged") {
			continue
		}
		commit := word.Plain("HEAD")
		if option.HasValue {
			commit = option.Value
		} else if len(patterns) > 0 {
			commit, patterns = patterns[0], patterns[1:]
		}
		options = append(options, option.Spelled+"="+commit.Text)
	}
	list := func(format string) ([]string, bool) {
		return l.query("for-each-ref", append(options, "--format="+format), []word.Word{word.Plain("refs/heads")})
	}
	names, hasNames := list(branchName)
	isListed := func(name string) bool {
		return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern word.Word) bool { return word.Match(word.Wild(pattern.Text), name) })
	}
	width := 0
	for _, name := range names {
		if isListed(name) {
			width = max(width, len(name))
		}
	}
	layout := branchMark + branchName
	if hasFormat {
		layout = format.Text
	} else if isVerbose {
		layout = fmt.Sprintf("%s%%(align:%d)%s%%(end) %%(objectname:short) %s%s%%(subject)", branchMark, width, branchName, branchWorktree, branchUpstream)
	}
	all, ok := list(layout)
	if !ok || !hasNames || len(all) != len(names) {
		return nil, false
	}
	for i, name := range names {
		if isListed(name) {
			lines = append(lines, all[i])
		}
	}
	return lines, true
}
