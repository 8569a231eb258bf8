package recap

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The journal says which refs a call has moved. git's reflogs say why: a commit or a reset, a push or a fetch.

// move is one line of a reflog.
type move struct {
	from, to string
	at       time.Time
	action   string // such as "commit (amend)" or "update by push"
	subject  string
}

// reflogs holds the files that have been read, by their paths.
type reflogs map[string][]move

func (l reflogs) read(path string) []move {
	const maxSize = 64 << 20
	if _, known := l[path]; known {
		return l[path]
	}
	data, _ := utils.ReadFile(path, maxSize) // a branch that is gone has none
	var moves []move
	for line := range strings.Lines(string(data)) {
		head, message, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if fields := strings.Fields(head); len(fields) >= 4 { // FROM TO NAME... SECONDS ZONE
			seconds, _ := strconv.ParseInt(fields[len(fields)-2], 10, 64)
			action, subject, _ := strings.Cut(message, ": ")
			moves = append(moves, move{fields[0], fields[1], time.Unix(seconds, 0), action, subject})
		}
	}
	l[path] = moves
	return moves
}

// behind returns the moves that took a ref through a change, oldest first.
func (l reflogs) behind(path string, change saved.Change, call *saved.Call) (found []move) {
	tip, start := string(change.After.Target), string(change.Before.Target)
	for _, m := range slices.Backward(l.read(path)) {
		switch isLater := !call.Ended.IsZero() && m.at.After(call.Ended); {
		case tip == start:
			return found
		case m.to != tip || m.from == m.to || isLater:
		case strings.HasPrefix(m.action, "checkout"):
			// HEAD's own log goes on into the branch that was left.
			if len(found) > 0 {
				return found
			}
		case m.at.Before(call.Started.Truncate(time.Second)):
			return found
		default:
			found, tip = slices.Insert(found, 0, m), m.from
		}
	}
	return found
}

// makesCommit reports whether a move is a new commit, and not a step to one that was there.
func (m move) makesCommit() bool {
	verb, _, _ := strings.Cut(m.action, " ")
	isMerge := utils.HasField("merge pull", verb) && strings.HasPrefix(m.subject, "Merge made")
	return isMerge || utils.HasField("commit cherry-pick revert am", verb)
}

func (c *Conversation) addCommits(record *saved.Record, logs reflogs, mask func(string) string) {
	for _, change := range record.Changes {
		if change.Part != saved.GitRef || change.Removed() {
			continue
		}
		moves := logs.behind(string(change.GitDir)+"/logs/"+change.RefName(), change, &record.Call)
		if remote, isRemote := strings.CutPrefix(change.RefName(), "refs/remotes/"); isRemote {
			for _, m := range moves {
				if m.action == "update by push" {
					c.Pushes = append(c.Pushes, Push{Branch: mask(remote), ID: m.to})
				}
			}
		} else if branch, isBranch := strings.CutPrefix(change.RefName(), "refs/heads/"); isBranch {
			if len(moves) == 0 {
				moves = logs.behind(git.At(string(record.Root)).GitDir+"/logs/HEAD", change, &record.Call)
			}
			for _, m := range moves {
				c.addCommit(m, mask(branch), mask(m.subject))
			}
		}
	}
}

func (c *Conversation) addCommit(m move, branch, subject string) {
	if !m.makesCommit() {
		return
	}
	isAmended := m.action == "commit (amend)"
	c.Commits = slices.DeleteFunc(c.Commits, func(earlier Commit) bool { return earlier.ID == m.to || isAmended && earlier.ID == m.from })
	c.Commits = append(c.Commits, Commit{m.to, branch, subject})
}
