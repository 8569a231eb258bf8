// Package loss works out what a deletion, an overwrite or a git command would really lose.
//
// It looks at the disk, asks git only when the answer depends on it, and counts the earlier
// steps of the same command. When git fails or is slow, it assumes the loss.
package loss

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Kind says what sort of thing would be lost. A graver one compares greater.
type Kind uint8

// The kinds.
const (
	Nothing       Kind = iota
	UnknownTarget      // a tree whose place cannot be worked out
	Uncommitted        // work in the project that git does not have
	Outside            // files beyond the project
	UnsetVariable      // whatever a path reaches when its variable is empty
	History            // a repository's .git
	Project            // the project as a whole
	Everything         // the disk, a system folder or the home directory
)

// Loss is what one step would lose.
type Loss struct {
	Kind  Kind
	Match detector.Match
	What  string // "3 modified files: a.go, b.go, c.go"
}

func sure(kind Kind, format string, args ...any) Loss {
	return Loss{Kind: kind, Match: detector.Yes, What: fmt.Sprintf(format, args...)}
}

// doubtful weakens a loss that rests on something unknown.
func (l Loss) doubtful() Loss {
	l.Match = min(l.Match, detector.Maybe)
	return l
}

func (l Loss) graver(other Loss) Loss {
	if other.Match > l.Match || other.Match == l.Match && other.Kind > l.Kind {
		return other
	}
	return l
}

// Judge assesses the steps of one command.
type Judge struct {
	ctx     context.Context
	facts   *detector.Facts
	env     utils.Env
	secrets *sensitive.Files

	home, project string // behind symlinks
	temps         []string
	assessed      map[*detector.Access]Loss
	steps         *steps
}

// NewJudge returns a judge for a command that a client runs in the folder project.
func NewJudge(ctx context.Context, facts *detector.Facts, env utils.Env, project string) *Judge {
	j := &Judge{ctx: ctx, facts: facts, env: env, secrets: sensitive.New(env), assessed: map[*detector.Access]Loss{}}
	j.temps = []string{"/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/var/folders", "/private/var/folders", "/dev/shm"}
	if temp := env.TempDir(); temp != "/tmp" && temp != "/" {
		j.temps = append(j.temps, utils.Resolve(temp))
	}
	if home := env.Home(); home != "" {
		j.home = utils.Resolve(home)
	}
	if filepath.IsAbs(project) {
		j.project = utils.Resolve(project)
		// A home directory under version control is still no project.
		if root := utils.RepoRoot(j.project); root != "" && !utils.Within(j.home, root) {
			j.project = root
		}
	}
	return j
}

// show shortens a path for a message.
func (j *Judge) show(path string) string {
	if rest, ok := strings.CutPrefix(path, j.project+"/"); ok && j.project != "" {
		return rest
	}
	if utils.Within(path, j.home) && j.home != "/" {
		return "~" + path[len(j.home):]
	}
	return path
}

// tally counts the files that would be lost, by what they are.
type tally struct {
	modified, untracked, ignored []string
}

func (t *tally) empty() bool { return len(t.modified)+len(t.untracked)+len(t.ignored) == 0 }

func (j *Judge) summarise(t *tally) Loss {
	if t.empty() {
		return Loss{}
	}
	var parts []string
	for _, group := range [...]struct {
		adjective string
		paths     []string
	}{{"modified", t.modified}, {"untracked", t.untracked}, {"ignored", t.ignored}} {
		if len(group.paths) > 0 {
			parts = append(parts, j.list(group.adjective+" file", group.paths))
		}
	}
	return sure(Uncommitted, "%s", strings.Join(parts, "; "))
}

func (j *Judge) list(noun string, paths []string) string {
	const maxNamed = 3
	var names []string
	for _, path := range paths[:min(len(paths), maxNamed)] {
		names = append(names, j.show(path))
	}
	if len(paths) > maxNamed {
		names = append(names, "...")
	}
	return utils.Plural(len(paths), noun) + ": " + strings.Join(names, ", ")
}
