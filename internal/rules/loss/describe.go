package loss

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// maxNamed is the number of items of one form that a message names.
const maxNamed = 3

// Describe words a loss: "3 modified files: a.go, b.go, c.go; 1 untracked file: d.go".
func (j *Judge) Describe(l Loss) string {
	if l.Kind == Nothing {
		return ""
	}
	items := slices.Clone(l.Items)
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(a.Form, b.Form), cmp.Compare(a.Path, b.Path)) })
	items = slices.Compact(items)
	var parts []string
	for len(items) > 0 {
		end, _ := slices.BinarySearchFunc(items, items[0].Form+1, func(item Item, form Form) int { return cmp.Compare(item.Form, form) })
		parts, items = append(parts, j.describeGroup(items[:end])), items[end:]
	}
	switch {
	case errors.Is(l.Cut, errLongList):
		parts = append(parts, "and more")
	case l.Cut != nil:
		parts = append(parts, fmt.Sprintf("%s, since it could not be checked (%v)", cutOff(l.Kind), l.Cut))
	}
	if l.Unset != "" {
		return l.Unset + " is not set, so this reaches " + strings.Join(parts, "; ")
	}
	return strings.Join(parts, "; ")
}

func cutOff(kind Kind) string {
	if kind == Uncommitted {
		return "any uncommitted work"
	}
	return "whatever is there"
}

// describeGroup words items of one form.
func (j *Judge) describeGroup(items []Item) string {
	var shown []string
	for _, item := range items[:min(len(items), maxNamed)] {
		name := j.places.Show(item.Path)
		if item.Unverified {
			name += " (unless it was only touched, which git status would settle)"
		}
		shown = append(shown, name)
	}
	if len(items) > maxNamed {
		shown = append(shown, "...")
	}
	names, first := strings.Join(shown, ", "), items[0]
	counted := func(noun string) string { return utils.Plural(len(items), noun) + ": " + names }
	switch first.Form {
	case Folder:
		return "everything in " + names
	case WholeProject:
		return "the whole project in " + names + ", with its history"
	case Records:
		return "the commits, branches and stashes in " + names
	case SharedTemp:
		return "every program's files in " + names
	case MovedAway:
		return names + " is moved away"
	case Unseen:
		return "whatever is in " + names
	case RemoteFolder:
		return "everything in " + names + " on another machine"
	case RemotePath:
		return names + " on another machine, which cannot be checked from here"
	case UnpushedRepo:
		return "the repository " + names + ", whose commits are not all pushed"
	case Unstashed:
		return "the stashed changes to " + names
	case ModifiedFile:
		return counted("modified file")
	case UntrackedFile:
		return counted("untracked file")
	case IgnoredFile:
		return counted("ignored file")
	case Branch:
		if first.Commits == 0 {
			return "the commits on " + names + ", if they are nowhere else"
		}
		return utils.Plural(first.Commits, "commit") + " that only " + names + " has"
	case RemoteBranch:
		return "the remote's commits on " + names
	case Stash:
		return names
	case PlainFile:
	}
	return counted("file")
}
