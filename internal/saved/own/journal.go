package own

import (
	"bufio"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/pkg/utils"
)

const journalName = "/journal.jsonl"

// The journal's numbers, as docs/formats.md lists them.
const (
	kindFile  = 1
	heldInGit = 2
)

// journal holds each file's steps, oldest first.
type journal struct {
	size     int64 // of the file, before it was read
	steps    map[string][]step
	calls    map[string]*call
	removals map[string][]removal // by the id of the content
}

// step is one change of a file.
type step struct {
	before, after version
	seen          time.Time
	call          *call // nil if it was made between calls
}

type version struct {
	id                string // "" for anything but a file that was read
	size, modified    int64
	isAbsent, isInGit bool
}

// removal is the position of a step that removed a file with some content.
type removal struct {
	path string
	at   int
}

type call struct {
	session      string
	isUndo       bool
	ended        time.Time // zero if it may have been refused
	changesStash bool
	removed      []removal

	isJudged, takesFromOthers bool // see bringsOthersWork
}

// isBy reports whether a conversation has made the step. The journal also blames a call for what changed
// after it was refused or while its job ran in the background, which may well be the user's edits.
func (s step) isBy(session string) bool {
	if s.call == nil || s.call.session != session || s.call.isUndo {
		return false
	}
	return !s.call.ended.IsZero() && s.after.modified <= s.call.ended.UnixNano()
}

// readJournal returns what it can read. A missing step breaks a file's chain, and so never makes it own.
func readJournal(path string) *journal {
	j := &journal{size: sizeOf(path), steps: map[string][]step{}, calls: map[string]*call{}, removals: map[string][]removal{}}
	file, _, err := utils.OpenRegular(path)
	if err != nil {
		return j
	}
	defer file.Close()
	for reader := bufio.NewReaderSize(file, 64<<10); err == nil; {
		var line string
		if line, err = reader.ReadString('\n'); gjson.Valid(line) {
			j.add(gjson.Parse(line))
		}
	}
	return j
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (j *journal) add(line gjson.Result) {
	by, seen := j.callOf(line.Get("call")), line.Get("seen").Time()
	line.Get("changes").ForEach(func(_, change gjson.Result) bool {
		path := change.Get("path").Str
		if change.Get("part").Int() != 0 {
			if by != nil && strings.HasSuffix(path, "/refs/stash") {
				by.changesStash = true
			}
			return true
		}
		s := step{before: versionOf(change.Get("before")), after: versionOf(change.Get("after")), seen: seen, call: by}
		if s.after.isAbsent && s.before.size > 0 {
			gone := removal{path, len(j.steps[path])}
			if j.removals[s.before.id] = append(j.removals[s.before.id], gone); by != nil {
				by.removed = append(by.removed, gone)
			}
		}
		j.steps[path] = append(j.steps[path], s)
		return true
	})
}

func (j *journal) callOf(stored gjson.Result) *call {
	id := stored.Get("id").Str
	if id == "" {
		return nil
	}
	if j.calls[id] == nil {
		j.calls[id] = &call{session: stored.Get("session").Str, isUndo: stored.Get("tool").Str == "undo"}
	}
	if ended := stored.Get("ended"); ended.Exists() {
		j.calls[id].ended = ended.Time()
	}
	return j.calls[id]
}

func versionOf(stored gjson.Result) version {
	kind := stored.Get("kind").Int()
	if kind != kindFile {
		return version{isAbsent: kind == 0}
	}
	return version{id: stored.Get("id").Str, size: stored.Get("size").Int(), modified: stored.Get("mtime").Int(), isInGit: stored.Get("held").Int() == heldInGit}
}
