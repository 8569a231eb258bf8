package loss

import (
	"slices"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// IsFile reports whether the item is one file on this machine.
func (i Item) IsFile() bool {
	return i.Form == ModifiedFile || i.Form == UntrackedFile || i.Form == IgnoredFile || i.Form == PlainFile
}

// IsOnly reports whether the loss is certain, is known in full, and consists of files that each pass a test.
func (l Loss) IsOnly(passes func(path string) bool) bool {
	isKnown := l.Match == facts.Yes && l.Cut == nil && len(l.Items) > 0
	if !isKnown || l.Kind != Uncommitted && l.Kind != Outside {
		return false
	}
	return !slices.ContainsFunc(l.Items, func(item Item) bool { return !item.IsFile() || !passes(item.Path) })
}

// CheckoutOf returns the top of the existing working tree that a call of git acts on, or "". It starts no git.
func (j *Judge) CheckoutOf(call *facts.Call) string {
	if at, err := j.calls.Place(call); err == nil && !at.IsNew {
		return at.Root
	}
	return ""
}

// Uncommitted returns the edited files among paths, and if asked the untracked ones. No paths means the whole tree.
func (r Repository) Uncommitted(paths []word.Word, withUntracked bool) Loss {
	var all Loss
	r.sweepOf(&all, r.call, r.at.Root, nil).addTree(r.tree(r.at.Root))
	spec, _ := r.calls.Pathspec(r.call, r.at, paths)
	return all.Without(func(item Item) bool {
		counts := item.Form == ModifiedFile || item.Form == UntrackedFile && withUntracked
		return !counts || !spec.Matches(item.Path)
	})
}

// Without returns what is left of the loss without some items.
func (l Loss) Without(drops func(Item) bool) Loss {
	if l.Items = slices.DeleteFunc(slices.Clone(l.Items), drops); len(l.Items) == 0 && l.Cut == nil {
		return Loss{}
	}
	return l
}
