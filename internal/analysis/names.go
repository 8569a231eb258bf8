package analysis

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A list of files is usually followed as the wildcard that stands for it. Where a filter or a test picks among
// the files, their real names are taken from the disk.

// MaxNames is the number of files in a list whose real names are followed.
const MaxNames = 2000

// MaxSearched is the number of entries that one search looks at to find those names.
const MaxSearched = 20_000

// Names returns the files that a known word stands for, unless the command has moved some by then.
func (a *analysis) Names(at facts.Scope, glob word.Word) (names []string, ok bool) {
	if !word.Under(at.Dir, glob).Known() || at.Dir.IsGlob() || at.Remote || a.movesFiles {
		return nil, false
	}
	matches := a.disk.Matches(at, glob)
	for _, match := range matches {
		if !match.IsGlob() {
			names = append(names, match.Text)
		}
	}
	if len(names) > MaxNames {
		return nil, false
	}
	a.noteListed(at.Dir.Text, names)
	return names, true
}

func (a *analysis) noteListed(dir string, names []string) {
	if a.listed == nil {
		a.listed = map[string]bool{}
	}
	for _, name := range names {
		a.listed[utils.Abs(dir, name)] = true
	}
}

// isListed reports whether a path has come out of a list of real names. One that the command also spells out is meant.
func (a *analysis) isListed(access *facts.Access) bool {
	if access.Role != program.Delete {
		return false
	}
	mayBeFromList := access.OverFiles || a.lists.areReal && !access.InScript()
	if !mayBeFromList && (a.listed == nil || !a.listed[filepath.Clean(access.Path.Text)]) {
		return false
	}
	if isTooLong := len(a.command) > 4096; isTooLong {
		return true
	}
	for field := range strings.FieldsFuncSeq(a.command, func(r rune) bool { return strings.ContainsRune(" \t\n;&'\"", r) }) {
		if field == access.Spelled.Text {
			return false
		}
	}
	return true
}

// Listed returns the real names behind the output of ls or find, if that was the latest call.
func (a *analysis) Listed(output word.Word) (names []string, ok bool) {
	if len(a.facts.Calls) == 0 {
		return nil, false
	}
	if !output.IsGlob() {
		return a.found(output)
	}
	ls := a.facts.Calls[len(a.facts.Calls)-1]
	if ls.Name != "ls" || strings.TrimSuffix(ls.Output.Raw(), "\n") != strings.TrimSuffix(output.Raw(), "\n") {
		return nil, false
	}
	at, listsFolder := ls.Scope, len(ls.Operands) <= 1 && !ls.Operand(0).IsGlob()
	if listsFolder && len(ls.Operands) == 1 {
		at.Dir = a.disk.Folder(at, ls.Operand(0))
	}
	for raw := range strings.SplitSeq(strings.TrimSuffix(output.Raw(), "\n"), "\n") {
		matches, ok := a.Names(at, output.With(raw))
		if !ok {
			return nil, false
		}
		names = append(names, matches...)
	}
	opensFolders := !listsFolder && !ls.Has("-d")
	isOdd := func(name string) bool {
		return strings.Contains(name, "\n") || opensFolders && a.IsDir(utils.Abs(at.Dir.Text, name))
	}
	return names, !slices.ContainsFunc(names, isOdd)
}

// found returns the names that the latest call, if it is a find, may have printed.
func (a *analysis) found(output word.Word) (names []string, ok bool) {
	find, printed := a.facts.Calls[len(a.facts.Calls)-1], strings.TrimSuffix(output.Raw(), "\n")
	search := output.With(printed).Hole()
	if find.Name != "find" || search == nil || search.Origin != word.Paths || search.Filter == nil {
		return nil, false
	}
	if find.Remote || a.movesFiles || len(search.Roots) != 1 {
		return nil, false
	}
	return a.search(search.Path, search.Roots[0], search.Filter)
}

// search returns the names that a filter may pick below a root, which is spelled as seen from dir.
func (a *analysis) search(dir, spelled word.Word, filter *pick.Filter) (names []string, ok bool) {
	root, start := spelled.Text, word.Under(dir, spelled).Raw()
	if !word.IsPlain(start) || filter.FollowLinks {
		return nil, false
	}
	if start = utils.Resolve(start); !utils.Exists(start) {
		return nil, a.isAsOnDisk(facts.Scope{}, word.Plain(start))
	}
	err := (&place.Walker{Limit: MaxSearched}).Walk(a.ctx, start, func(path string, file fs.DirEntry) error {
		entry := pick.Entry{Path: root, Dir: file.IsDir(), Link: file.Type()&fs.ModeSymlink != 0}
		if below := strings.TrimPrefix(path, start); below != "" {
			entry.Path, entry.Depth = strings.TrimSuffix(root, "/")+below, strings.Count(below, "/")
		}
		picked, enter := filter.Select(entry)
		if picked && (filter.Content == nil || utils.MayHold(path, filter.Content)) {
			names = append(names, entry.Path)
		}
		if entry.Dir && !enter {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil || len(names) > MaxNames || strings.Contains(strings.Join(names, ""), "\n") {
		return nil, false
	}
	a.noteListed(dir.Text, names)
	a.lists.mayOvercount = a.lists.mayOvercount || !filter.Exact && len(names) > 0
	return names, true
}

// withRealNames gives a filter that reads a listing the names themselves.
func (a *analysis) withRealNames(cmd *shell.Command, inv *program.Invocation) *shell.Command {
	if !cmd.Stdin.IsGlob() || !utils.HasField("grep rg sed awk", inv.Name) {
		return cmd
	}
	if replay := program.ReplayOf(inv); replay == nil || !replay.PerLine { // the order of a listing is not known
		return cmd
	}
	names, ok := a.Listed(cmd.Stdin)
	if !ok || len(names) == 0 {
		return cmd
	}
	named := *cmd
	named.Stdin = word.Plain(strings.Join(names, "\n") + "\n")
	return &named
}

// noteChanges remembers what makes the disk as it is now a poor guide to later steps.
func (a *analysis) noteChanges(call *facts.Call, effects *program.Effects) {
	a.movesFiles = a.movesFiles || slices.ContainsFunc(effects.Files, func(use program.FileUse) bool { return use.MovedTo.Text != "" })
	const followed = "rm unlink rmdir mv cp mkdir mktemp touch find cd pushd popd continue break read mapfile set shopt setopt"
	runsOwnText := call.Wraps && utils.HasField("sh bash zsh", call.Name) && call.Has("-c")
	isFollowed := call.Effect == program.ReadOnly || runsOwnText || utils.HasField(followed, call.Name)
	waitsForOthers := call.Name == "sleep"
	a.changesUnseen = a.changesUnseen || !isFollowed || waitsForOthers
}

// isAsOnDisk reports whether nothing that the command has done so far can have changed a path.
func (a *analysis) isAsOnDisk(at facts.Scope, path word.Word) bool {
	return a.isUnchanged(at, path, func(inside *facts.Access) bool { return inside.IsDir }) // mkdir -p makes the folders above too
}

// isTreeAsOnDisk is isAsOnDisk for a folder with all that it holds.
func (a *analysis) isTreeAsOnDisk(at facts.Scope, dir word.Word) bool {
	return filepath.IsAbs(dir.Text) && a.isUnchanged(at, dir, func(*facts.Access) bool { return true })
}

// isUnchanged reports whether no step has changed a path or a folder above it. A change inside it matters only if counts says so.
func (a *analysis) isUnchanged(at facts.Scope, path word.Word, counts func(inside *facts.Access) bool) bool {
	if a.changesUnseen || at.Remote || !word.IsPlain(path.Raw()) {
		return false
	}
	own := filepath.Clean(path.Text)
	return !slices.ContainsFunc(a.facts.Accesses, func(access *facts.Access) bool {
		if !access.Role.Changes() {
			return false
		}
		changed := filepath.Clean(access.Path.Text)
		return !word.IsPlain(access.Path.Raw()) || utils.Within(own, changed) || utils.Within(changed, own) && counts(access)
	})
}

// TestFile answers one of test's questions about a file's kind or size.
func (a *analysis) TestFile(at facts.Scope, operator, name string) (holds, known bool) {
	path := word.Under(at.Dir, word.Plain(name))
	if name == "" || !utils.HasField("-e -f -d -s -L -h", operator) || !a.isAsOnDisk(at, path) {
		return false, false
	}
	if operator == "-L" || operator == "-h" {
		info, err := os.Lstat(path.Text)
		return err == nil && info.Mode()&fs.ModeSymlink != 0, true
	}
	info, err := os.Stat(path.Text)
	if err != nil {
		return false, true
	}
	switch operator {
	case "-f":
		return info.Mode().IsRegular(), true
	case "-d":
		return info.IsDir(), true
	case "-s":
		return info.Size() > 0, true
	}
	return true, true
}

// Finds works out whether the latest call succeeds, if it is a grep of known text or of one file, or git's test for changes.
func (a *analysis) Finds(number int) (finds, known bool) {
	call := a.facts.Calls[number-1]
	if call.Name != "grep" {
		return false, a.lists.failedTest == call
	}
	replay, files := program.ReplayOf(call.Invocation), program.SearchedFiles(call.Invocation)
	text := call.Stdin
	switch {
	case replay == nil || len(files) > 1:
		return false, false
	case len(files) == 1:
		path := word.Under(call.Dir, files[0])
		if !a.isAsOnDisk(call.Scope, path) {
			return false, false
		}
		data, err := utils.ReadFile(path.Text, program.MaxReplayed)
		if err != nil || !a.shell.Spend(&call.Scope, len(data)) {
			return false, false
		}
		text = word.Plain(string(data))
	case !call.HasStdin || !word.IsPlain(text.Raw()):
		return false, false
	}
	return replay.Apply(text.Text, "") != "", true
}
