package worksave

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A program most often only reads what it is given, so that is saved only while it is little.
const (
	maxGivenFiles = 2000
	maxGivenBytes = 64 << 20
)

var errTooMuch = errors.New("too much to save on a guess")

// nameArguments adds the paths beyond the saved folders that a program is given or runs in, since nobody knows what it does to them.
func (v *visit) nameArguments(ctx context.Context, s *scope, found *facts.Facts) {
	seen, walker := map[string]bool{}, place.Walker{Limit: 5 * maxGivenFiles}
	for _, call := range found.Calls {
		if call.Effect == program.ReadOnly || call.Remote || !call.Dir.Known() || call.NamesItsChanges() {
			continue
		}
		for _, path := range v.pathsGivenTo(call) {
			if path = v.places.Real(path); seen[path] || s.covers(path) {
				continue
			}
			seen[path] = true
			holdsNoWork := isDevice(path) || v.places.IsSystem(path) || v.places.IsScratch(path)
			switch {
			case holdsNoWork || v.store.IsTooWide(path):
			case slices.Contains(v.places.Worktrees(), path):
				v.addCheckout(s, path)
			case isLittle(ctx, &walker, path):
				s.Named = append(s.Named, saved.Target{Path: saved.Name(path)})
			}
		}
	}
}

// pathsGivenTo returns a call's folder, and each of its arguments read as a path.
func (v *visit) pathsGivenTo(call *facts.Call) []string {
	paths := []string{call.Dir.Text}
	for _, arg := range call.Args[min(1, len(call.Args)):] {
		text := arg.Text
		if strings.HasPrefix(text, "-") {
			_, text, _ = strings.Cut(text, "=")
		}
		switch {
		case !arg.Known() || text == "":
		case arg.IsGlob():
			for _, match := range call.World.Matches(arg) {
				paths = append(paths, utils.Abs(call.Dir.Text, match.Text))
			}
		default:
			paths = append(paths, utils.Abs(call.Dir.Text, text))
		}
		// git also finds a worktree by the end of its path.
		if call.Name == "git" && slices.Contains(call.Subs, "worktree") {
			paths = append(paths, slices.DeleteFunc(slices.Clone(v.places.Worktrees()), func(root string) bool { return filepath.Base(root) != text })...)
		}
	}
	return paths
}

// isLittle reports whether something is at a path, and not much.
func isLittle(ctx context.Context, walker *place.Walker, path string) bool {
	var files, bytes int64
	err := walker.Walk(ctx, path, func(_ string, entry fs.DirEntry) error {
		if info, err := entry.Info(); err == nil {
			files, bytes = files+1, bytes+info.Size()
		}
		if files > maxGivenFiles || bytes > maxGivenBytes {
			return errTooMuch
		}
		return nil
	})
	return err == nil && files > 0
}
