package gitcall

import (
	"cmp"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// RefKind says what a [RefChange] does.
type RefKind uint8

// The kinds.
const (
	Creates RefKind = iota // it makes a branch, unless there is one of that name
	Forces                 // it makes or moves a branch
	Deletes                // it deletes a branch, whatever that holds
	Extends                // it merges Start into the branch that is checked out
	Commit                 // it adds a new commit to the branch that is checked out
	Enters                 // it checks out Name, which need not be a branch
	Exports                // it keeps Start's commits in a tag, a bundle or a remote
	Renames                // it gives the branch Start the name Name
)

// RefChange is one thing that a call does to the branches.
type RefChange struct {
	Kind  RefKind
	Name  word.Word // a branch, without refs/heads/
	Start string    // a commit as the call names it, or "" for one from elsewhere
}

// Displaced returns the branches that a call deletes or moves by force.
func Displaced(call *facts.Call) (branches []word.Word) {
	for _, change := range RefChanges(call) {
		if change.Kind == Forces || change.Kind == Deletes || change.Kind == Renames {
			branches = append(branches, change.Name)
		}
	}
	return branches
}

// RefChanges returns what a call does to the branches, if it succeeds.
func RefChanges(call *facts.Call) (changes []RefChange) {
	startAt := func(operand int) string { return cmp.Or(call.Operand(operand).Text, "HEAD") }
	switch call.Sub() {
	case "branch":
		changes = branchChanges(call)
	case "checkout", "switch":
		changes = switchChanges(call)
	case "worktree add":
		if name, isForced := call.Value("-B"); isForced {
			changes = []RefChange{{Forces, name, startAt(1)}}
		}
	case "update-ref":
		if changes = []RefChange{{Forces, call.Operand(0), startAt(1)}}; call.Has("-d") {
			changes[0].Kind = Deletes
		}
	case "fetch":
		changes = fetchChanges(call)
	case "commit":
		changes = []RefChange{{Kind: Commit}}
	case "merge":
		if !call.Has("--squash --no-commit") {
			changes = forEach(Extends, call.Operands)
		}
	case "tag":
		if len(call.Operands) > 0 && !call.Has("-d -l") {
			changes = []RefChange{{Kind: Exports, Start: startAt(1)}}
		}
	case "push":
		if changes = forEach(Exports, Refspecs(call)); call.Has("-d") {
			return nil
		}
	case "bundle":
		if call.Operand(0).Text == "create" && len(call.Operands) > 2 {
			changes = forEach(Exports, call.Operands[2:])
		}
	}
	for i, change := range changes {
		changes[i].Name = change.Name.With(strings.TrimPrefix(change.Name.Raw(), "refs/heads/"))
	}
	return changes
}

// Refspecs returns the operands of a push or a fetch that follow the remote.
func Refspecs(call *facts.Call) []word.Word {
	if call.Has("--repo") {
		return call.Operands
	}
	return call.Operands[min(1, len(call.Operands)):]
}

func forEach(kind RefKind, operands []word.Word) (changes []RefChange) {
	for _, operand := range operands {
		source, _, _ := strings.Cut(strings.TrimPrefix(operand.Text, "+"), ":")
		changes = append(changes, RefChange{Kind: kind, Name: operand, Start: source})
	}
	return changes
}

func branchChanges(call *facts.Call) []RefChange {
	count := len(call.Operands)
	switch {
	case count == 0 || call.Has("-r -u --unset-upstream --edit-description"):
		return nil
	case call.Has("-D") || call.Has("-d") && call.Has("-f"):
		return forEach(Deletes, call.Operands)
	case call.Has("-d"):
		return nil // git has checked that another branch has its commits
	case call.Has("-m -M"):
		return []RefChange{{Renames, call.Operand(count - 1), cmp.Or(call.Operand(count-2).Text, "HEAD")}}
	}
	change := RefChange{Creates, call.Operand(0), cmp.Or(call.Operand(1).Text, "HEAD")}
	if call.Has("-c -C") {
		change.Name, change.Start = call.Operand(count-1), cmp.Or(call.Operand(count-2).Text, "HEAD")
	}
	if call.Has("-f -C") {
		change.Kind = Forces
	}
	return []RefChange{change}
}

func switchChanges(call *facts.Call) []RefChange {
	paths, source := CheckedOut(call)
	name, creates := call.Value("-b -c -B -C")
	start := cmp.Or(source.Text, "HEAD")
	switch {
	case call.Has("-B -C"):
		return []RefChange{{Forces, name, start}, {Kind: Enters, Name: name}}
	case creates:
		return []RefChange{{Creates, name, start}, {Kind: Enters, Name: name}}
	case call.Has("-d --orphan"):
		return []RefChange{{Kind: Enters}}
	case len(paths) == 0 && start != "HEAD":
		return []RefChange{{Kind: Enters, Name: source}}
	}
	return nil
}

// fetchChanges returns the local branches that a fetch moves by force.
func fetchChanges(call *facts.Call) (changes []RefChange) {
	for _, refspec := range Refspecs(call) {
		_, local, _ := strings.Cut(refspec.Text, ":")
		isForced := strings.HasPrefix(refspec.Text, "+") || call.Has("-f --force")
		namesBranch := local != "" && refspec.Known() && !strings.Contains(local, "*")
		if isForced && namesBranch {
			changes = append(changes, RefChange{Kind: Forces, Name: word.Plain(local)})
		}
	}
	return changes
}
