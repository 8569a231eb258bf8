// Package own tells from work-save's journal which uncommitted work a conversation wrote itself.
//
// It stands apart from package saved because guards use it: that package's hashes would add to their
// start-up. It takes no lock, since work-save runs beside them. Whatever it cannot prove is not own.
package own

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Work answers for one conversation.
type Work struct {
	ctx     context.Context
	env     utils.Env
	session string
	store   string // the project's folder in work-save's store

	journal *journal
	giveUp  time.Time // on waiting for more of it
	repos   map[string]*repository
}

// Of returns the work of a conversation in the project at root. It reads nothing yet.
func Of(ctx context.Context, env utils.Env, session, root string) *Work {
	if main := git.At(root).MainCheckout(); main != "" {
		root = utils.Resolve(main)
	}
	projects, err := state.Open(env, "saved/projects")
	if err != nil {
		session = ""
	}
	return &Work{ctx: ctx, env: env, session: session, store: projects.Path(state.Key(root)), repos: map[string]*repository{}}
}

// Wrote reports whether all that git lacks of a file was written by the conversation, and is saved.
// That is so if its calls, and nobody else, have led from nothing or from the committed version
// to the file's present content, and to what is staged.
func (w *Work) Wrote(path string) bool {
	if w.session == "" {
		return false
	}
	if w.journal == nil {
		w.journal, w.giveUp = readJournal(w.store+journalName), time.Now().Add(patience)
	}
	for !w.isProven(path) {
		// Asked in this order, a scan that ends meanwhile is not missed.
		isDue, hasGrown := w.isScanDue(path), w.journal.size != sizeOf(w.store+journalName)
		switch {
		case time.Now().After(w.giveUp) || !isDue && !hasGrown:
			return false
		case hasGrown:
			w.journal = readJournal(w.store + journalName)
		default:
			time.Sleep(poll)
		}
	}
	return true
}

// In a large project work-save records a program's edits only before the next call, which is the one
// being judged. The answer waits that long for the record, and only for a file that such a program changed.
const (
	patience = time.Second
	poll     = 10 * time.Millisecond
)

// isScanDue reports whether a file changed during a call of the conversation that has had only a quick scan.
func (w *Work) isScanDue(path string) bool {
	const maxSize = 16 << 20
	info, err := os.Lstat(path)
	if err != nil {
		return false
	}
	changed := time.Unix(0, sys.StatOf(info).Ctime)
	states, _ := utils.ReadFile(w.store+"/state.jsonl", maxSize) // without it no call is known
	project := states[bytes.LastIndexByte(states, '\n')+1:]
	return slices.ContainsFunc(gjson.GetBytes(project, "running").Array(), func(call gjson.Result) bool {
		const clockTick = 10 * time.Millisecond // by which a file's time may lag
		isDuring := changed.Add(clockTick).After(call.Get("started").Time()) && !changed.After(call.Get("ended").Time())
		return isDuring && call.Get("deferred").Bool() && call.Get("session").Str == w.session
	})
}

// isProven is [Work.Wrote] by the journal as it was read.
func (w *Work) isProven(path string) bool {
	steps := w.journal.steps[path]
	if len(steps) == 0 {
		return false
	}
	last := steps[len(steps)-1]
	if !last.isOnDisk(path) || !w.holds(last.after) {
		return false
	}
	// The conversation's copy of somebody's file may be all that is left of it.
	if slices.ContainsFunc(w.journal.removals[last.after.id], func(r removal) bool { return w.wasOthers(r, 0) }) {
		return false
	}
	repo := w.repositoryOf(path)
	versions, isOwn := w.ownVersions(path, steps, 0)
	staged := repo.staged[path]
	isStagedByOthers := staged != "" && staged != repo.committed[path] && !slices.Contains(versions, staged)
	return isOwn && repo.err == nil && !isStagedByOthers
}

// maxMoves bounds how often content is followed to the file that it came from.
const maxMoves = 8

// ownVersions follows a file's steps back to where its uncommitted content began, and returns the ids on the way.
func (w *Work) ownVersions(path string, steps []step, moves int) (ids []string, isOwn bool) {
	committed := w.repositoryOf(path).committed[path]
	for i, s := range slices.Backward(steps) {
		if !s.isBy(w.session) || w.bringsOthersWork(s, moves) {
			return nil, false
		}
		ids = append(ids, s.after.id)
		switch {
		case s.before.isAbsent, s.before.id != "" && s.before.id == committed:
			return ids, true
		case i == 0 || s.before.id == "" || steps[i-1].after.id != s.before.id:
			return nil, false
		}
	}
	return nil, false
}

// bringsOthersWork reports whether a step may have taken its content from a stash, or from a file that the same
// call removed and that was not the conversation's. Moving somebody's work does not make it one's own.
func (w *Work) bringsOthersWork(s step, moves int) bool {
	c := s.call
	if !c.isJudged {
		c.isJudged, c.takesFromOthers = true, true // until it is known, since moves may go in a circle
		c.takesFromOthers = c.changesStash || slices.ContainsFunc(c.removed, func(r removal) bool { return w.wasOthers(r, moves) })
	}
	return c.takesFromOthers
}

// wasOthers reports whether a removed file held uncommitted work that was not the conversation's.
func (w *Work) wasOthers(r removal, moves int) bool {
	steps := w.journal.steps[r.path]
	if id := steps[r.at].before.id; id != "" && id == w.repositoryOf(r.path).committed[r.path] {
		return false
	}
	if moves == maxMoves {
		return true
	}
	_, isOwn := w.ownVersions(r.path, steps[:r.at], moves+1)
	return !isOwn
}

// holds reports whether the store can give a version back. It may have dropped a copy to make room.
func (w *Work) holds(v version) bool {
	return v.size == 0 || v.isInGit || v.id != "" && utils.Exists(w.store+"/copies/"+v.id)
}

// isOnDisk reports whether nothing has touched the file since the step was seen.
func (s step) isOnDisk(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || s.after.id == "" {
		return false
	}
	stat := sys.StatOf(info)
	return stat.Size == s.after.size && stat.Mtime == s.after.modified && stat.Ctime <= s.seen.UnixNano()
}

// repository holds the ids of a working tree's files. It is empty for files outside any.
type repository struct {
	committed, staged git.Objects
	err               error
}

func (w *Work) repositoryOf(path string) *repository {
	folder := filepath.Dir(path)
	if w.repos[folder] != nil {
		return w.repos[folder]
	}
	root := utils.RepoRoot(folder)
	if w.repos[root] == nil {
		w.repos[root] = &repository{}
		if root != "" {
			w.repos[root] = w.readRepository(root)
		}
	}
	w.repos[folder] = w.repos[root]
	return w.repos[folder]
}

func (w *Work) readRepository(root string) *repository {
	repo := &repository{staged: git.Objects{}}
	if repo.committed, repo.err = git.Contents(w.ctx, w.env, root, "HEAD"); repo.err != nil {
		return repo
	}
	var listing string
	listing, repo.err = git.Query(w.ctx, w.env, root, "ls-files", "--stage", "-z")
	for entry := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(entry, "\t")
		// The sides of a conflict, whose stage is not 0, come from commits.
		if fields := strings.Fields(head); len(fields) == 3 && fields[2] == "0" {
			repo.staged[filepath.Join(root, name)] = fields[1]
		}
	}
	return repo
}
