package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// MaxAccesses is the number of accesses that one command may make.
const MaxAccesses = 20_000

// Read is an input redirection.
func (a *analysis) Read(at facts.Scope, path word.Word) word.Word {
	a.access(at, nil, program.FileUse{Role: program.Read, Path: path})
	return a.disk.Content(at, path)
}

// Write is an output redirection.
func (a *analysis) Write(at facts.Scope, path, content word.Word, appends bool) {
	use := program.FileUse{Role: program.Write, Path: path, Content: &content}
	if appends {
		use.Role = program.Append
	}
	a.access(at, nil, use)
}

// Emptied completes the writes of the redirection that has just been reported.
func (a *analysis) Emptied(opening facts.Opening) (milestone int) {
	for _, access := range slices.Backward(a.facts.Accesses) {
		isOwn := access.Call == nil && access.Role.Changes() && access.Step == len(a.facts.Calls)
		if !isOwn || access.Milestone != 0 {
			break
		}
		milestone = -len(a.facts.Accesses)
		access.Milestone, access.Opening = milestone, opening
	}
	return milestone
}

func (a *analysis) access(at facts.Scope, call *facts.Call, use program.FileUse) {
	if use.Path.Text == "/dev/null" || use.Path.Text == "" || !a.shell.Spend(&at, len(use.Path.Text)) {
		return
	}
	if len(a.facts.Accesses)+len(a.facts.Indirect) == MaxAccesses {
		a.shell.Exhaust(&at, fmt.Sprintf("the command touches more than the limit of %d paths", MaxAccesses))
		return
	}
	for _, name := range a.listedLines(at, use.Path) {
		one := use
		one.Path = name
		a.access(at, call, one)
	}
	if searches, folder := searchesIn(use); len(searches) > 0 {
		for _, found := range searches {
			at.Dir = found.Path
			for _, root := range found.Roots {
				use.Path, use.Filter = word.Join([]word.Word{folder, root}, ""), found.Filter
				use.Path.Splits = root.Splits
				a.access(at, call, use)
			}
		}
		return
	}
	access := &facts.Access{Scope: at, FileUse: use, Spelled: use.Path, Call: call, Step: len(a.facts.Calls), Globs: &a.shell.Globs, Disk: &a.paths}
	if call != nil {
		access.Milestone = call.Number
	}
	access.Path = a.disk.Locate(at, use.Path, access.FollowsLink())
	access.IsListed = a.isListed(access)
	for _, other := range [...]*word.Word{&access.MovedTo, &access.CopiedTo, &access.LinkTo} {
		if other.Text != "" {
			*other = a.disk.Locate(at, *other, false)
		}
	}
	if use.Means != program.Directly {
		a.facts.Indirect = append(a.facts.Indirect, access)
		return
	}
	if use.Role.Changes() {
		a.disk.Apply(access)
	}
	if !isPipe(access.Path.Text) {
		a.facts.Accesses = append(a.facts.Accesses, access)
	}
}

// searchesIn returns the searches whose results make up a path. A quoted "$(ls -A | grep x)" holds one on each
// line, and names a file if just one of them finds something. For a read, a folder may stand before them.
func searchesIn(use program.FileUse) (searches []*word.Hole, folder word.Word) {
	raw := use.Path.Raw()
	if !word.HasHole(raw) {
		return nil, folder
	}
	if prefix := use.Path.Prefix(); use.Role == program.Read && strings.HasSuffix(prefix, "/") && strings.HasPrefix(raw, prefix) {
		folder, raw = word.Plain(prefix), raw[len(prefix):]
	}
	for line := range strings.SplitSeq(raw, "\n") {
		found := use.Path.With(line).Hole()
		if found == nil || found.Origin != word.Paths {
			return nil, folder
		}
		searches = append(searches, found)
	}
	return searches, folder
}

// listedLines returns the files in a path that is several lines of a listing, as "$(ls | grep x)" may be.
// The program would find no such file, but each of them is meant, and one match less would reach it.
func (a *analysis) listedLines(at facts.Scope, path word.Word) (names []word.Word) {
	if a.listed == nil || !strings.Contains(path.Text, "\n") {
		return nil
	}
	for line := range strings.SplitSeq(path.Text, "\n") {
		if a.listed[utils.Abs(at.Dir.Text, line)] {
			names = append(names, word.Plain(line))
		}
	}
	return names
}
