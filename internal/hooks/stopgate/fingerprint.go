package stopgate

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxWalked bounds the walk of a folder that git cannot list.
const maxWalked = 50_000

// tree identifies the state of a project's files. The zero value means that it is not known.
type tree struct{ tracked, untracked string }

func (t tree) known() bool           { return t != tree{} }
func (t tree) is(stored string) bool { return t.known() && t.String() == stored }
func (t tree) String() string        { return t.tracked + "-" + t.untracked }

// survey describes each file by what any write to it changes, which is far cheaper than reading it.
type survey struct {
	env                utils.Env
	tracked, untracked strings.Builder
	walker             place.Walker
}

func fingerprint(ctx context.Context, root string, env utils.Env) tree {
	s := survey{env: env, walker: place.Walker{Limit: maxWalked, ReportDenied: true}}
	if s.addFolder(ctx, root) != nil {
		return tree{}
	}
	return tree{state.Key(s.tracked.String()), state.Key(s.untracked.String())}
}

func (s *survey) addFolder(ctx context.Context, root string) error {
	return s.walker.Walk(ctx, root, func(path string, entry fs.DirEntry) error {
		switch {
		case !entry.IsDir():
			describe(&s.untracked, path)
		case utils.Exists(filepath.Join(path, ".git")):
			if err := s.addRepository(ctx, path); err != nil {
				return err
			}
			return fs.SkipDir
		case path != root && place.FolderNamed(entry.Name()).IsGenerated(false):
			return fs.SkipDir
		}
		return nil
	})
}

func (s *survey) addRepository(ctx context.Context, root string) error {
	listing, err := git.Query(ctx, s.env, root, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	head, _ := git.Query(ctx, s.env, root, "rev-parse", "HEAD") // there may be no commit yet
	s.tracked.WriteString(head)
	for entry := range strings.SplitSeq(listing, "\x00") {
		tag, name, ok := strings.Cut(entry, " ")
		into, path := &s.tracked, filepath.Join(root, name)
		if tag == "?" {
			into = &s.untracked
		}
		// git lists a submodule or a nested repository as one folder.
		if ok && describe(into, path) && path != root {
			if err := s.addFolder(ctx, path); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func describe(into *strings.Builder, path string) (isDir bool) {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return err == nil
	}
	stat := sys.StatOf(info)
	// A program can put the modification time back, as cp -p does, but not the time of the last change.
	fmt.Fprintf(into, "%s\x00%d %d %d %d\x00", path, stat.Size, stat.Mode, stat.Ctime, stat.ID.Inode)
	return false
}
