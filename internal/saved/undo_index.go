package saved

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/indexfile"
)

// staged is what an index holds for one path: at 0 its entry, or at 1 to 3 the sides of a conflict.
type staged [4]indexfile.Content

// indexUpdate puts back single entries of an index, and leaves the others as they are now.
type indexUpdate struct {
	gitDir   Name
	entries  map[string]staged
	idLength int // in digits, of the repository's object ids
}

// StagedPaths returns the files whose entries in git's index the plan puts back one by one.
func (plan *Plan) StagedPaths() (paths []string) {
	for _, index := range plan.indexes {
		paths = append(paths, slices.Sorted(maps.Keys(index.entries))...)
	}
	return paths
}

func (c contents) readIndex(v Version) (map[string]staged, error) {
	entries := map[string]staged{}
	if v.Kind == Absent {
		return entries, nil
	}
	return entries, readIndex(c.copyPath(v.ID), func(e *indexfile.Entry) {
		stages := entries[string(e.Path)]
		stages[e.Stage] = e.Content
		entries[string(e.Path)] = stages
	})
}

// considerIndex plans for an index that cannot come back whole, since other files were staged later or only some are chosen.
func (p *planner) considerIndex(w *wish, whole Step) {
	isWholeChosen := p.isChosen(w.Change)
	before, err1 := p.contents.readIndex(w.Before)
	after, err2 := p.contents.readIndex(w.After)
	now, err3 := p.contents.readIndex(whole.Before)
	if errors.Join(err1, err2, err3) != nil || w.isInterrupted || p.damaged[w.GitDir] {
		if isWholeChosen && p.undo.Force {
			p.Steps = append(p.Steps, whole)
		} else if isWholeChosen {
			p.Conflicts = append(p.Conflicts, Obstacle{string(w.Path), changedAgain})
		}
		return
	}
	update := indexUpdate{gitDir: w.GitDir, entries: map[string]staged{}}
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		path := join(filepath.Dir(string(w.GitDir)), name)
		update.idLength = max(update.idLength, len(both[name][0].ID.String()), 2*len(ID{}))
		switch {
		case before[name] == after[name] || now[name] == before[name]:
		case !isWholeChosen && !anyHolds(p.undo.Paths, path):
		case now[name] == after[name] || p.undo.Force:
			update.entries[name] = before[name]
		default:
			p.Conflicts = append(p.Conflicts, Obstacle{path, "has been staged again since"})
		}
	}
	if len(update.entries) > 0 {
		p.indexes = append(p.indexes, update)
	}
}

func (plan *Plan) updateIndex(ctx context.Context, update indexUpdate) error {
	var entries, assumed, skipped strings.Builder
	noID := strings.Repeat("0", update.idLength)
	for name, stages := range update.entries {
		fmt.Fprintf(&entries, "0 %s\t%s\x00", noID, name) // removes the path with all its stages
		for stage, content := range stages {
			if content.Mode != 0 && !content.IntentToAdd {
				fmt.Fprintf(&entries, "%o %s %d\t%s\x00", content.Mode, content.ID, stage, name)
			}
		}
		if stages[0].AssumeUnchanged {
			assumed.WriteString(name + "\x00")
		}
		if stages[0].SkipWorktree {
			skipped.WriteString(name + "\x00")
		}
	}
	run := func(input string, options ...string) error {
		if input == "" {
			return nil
		}
		return git.Write(ctx, plan.project.store.env, string(update.gitDir), strings.NewReader(input), append([]string{"update-index", "-z"}, options...)...)
	}
	if err := run(entries.String(), "--index-info"); err != nil {
		return err
	}
	return errors.Join(run(assumed.String(), "--assume-unchanged", "--stdin"), run(skipped.String(), "--skip-worktree", "--stdin"))
}
