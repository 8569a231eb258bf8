package recap

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The bounds on counting lines, in bytes: of one version, and of a whole report.
const (
	maxCountedFile  = 2 << 20
	maxCountedTotal = 64 << 20
)

// AddHistory adds the calls that have changed files since a time.
func (r *Report) AddHistory(history []*saved.Record, since time.Time) {
	for _, record := range history {
		if record.Session != "" && !record.Abandoned && !record.Started.Before(since) {
			c := r.of(record.Session, string(record.Root), record.Started)
			c.saved = append(c.saved, record)
		}
	}
}

// AddWork fills in what conversations have changed, committed and lost. history has every call, the user's undos too.
func AddWork(ctx context.Context, store *saved.Store, history []*saved.Record, conversations []*Conversation, mask func(string) string) error {
	latest := map[saved.Name]saved.Version{}
	for _, record := range history {
		for _, change := range record.Changes {
			latest[nameOf(change)] = change.After
		}
	}
	counter, logs := lineCounter{byRoot: map[saved.Name]*comparisons{}}, reflogs{}
	for _, c := range slices.Backward(conversations) { // the latest get their lines counted first
		for _, record := range c.saved {
			c.addLoss(record, latest, mask)
			pushes := len(c.Pushes)
			if c.addCommits(record, logs, mask); len(c.Pushes) > pushes {
				c.explainPush(&record.Call)
			}
		}
		c.addPushCalls()
		c.addFiles(&counter, mask)
	}
	return counter.count(ctx, store)
}

// nameOf spells a change as the list of what a call has lost does.
func nameOf(change saved.Change) saved.Name {
	if change.Part == saved.GitRef {
		return saved.Name(change.RefName())
	}
	return change.Path
}

func (c *Conversation) addLoss(record *saved.Record, latest map[saved.Name]saved.Version, mask func(string) string) {
	undo := "hookctl undo " + record.ID
	for i := range c.Discarded {
		d := &c.Discarded[i]
		const bothHooks = 30 * time.Second // bash-block and work-save see a call at about the same time
		if d.Undo == "" && d.Time.Sub(record.Started).Abs() < bothHooks && isSameCommand(d.Call, record.Command) {
			d.Undo = undo
			// work-save calls this a loss too. It is one only if more went than the guard foresaw.
			if isForeseen(record.Lost, d.What) {
				return
			}
			break
		}
	}
	if len(record.Lost) == 0 {
		return
	}
	loss, lost := Loss{Time: record.Started, Call: record.Command, Undo: undo, Restored: true}, map[saved.Name]bool{}
	for _, name := range record.Lost {
		lost[name] = true
		loss.Paths = append(loss.Paths, mask(utils.Relative(string(name), string(record.Root))))
	}
	for _, change := range record.Changes {
		if lost[nameOf(change)] && !latest[nameOf(change)].SameContent(change.Before) {
			loss.Restored = false
		}
	}
	c.Lost = append(c.Lost, loss)
}

// isForeseen reports whether bash-block's words for a discard, such as "2 modified files: a, b", count all that was lost.
func isForeseen(lost []saved.Name, what string) bool {
	foreseen := 0
	for group := range strings.SplitSeq(what, "; ") {
		first, _, _ := strings.Cut(group, " ")
		count, _ := strconv.Atoi(first) // a name with a semicolon counts as nothing
		foreseen += count
	}
	return len(lost) <= foreseen
}

// isSameCommand compares two texts of a command, which the log and the journal cut in different places.
func isSameCommand(a, b string) bool {
	const enough = 200
	a, _, _ = strings.Cut(a, "\n")
	b, _, _ = strings.Cut(b, "\n")
	return strings.TrimSuffix(a[:min(len(a), enough)], " ...") == b[:min(len(b), enough)]
}

// addFiles adds each file's change from before the conversation's first call to after its last.
func (c *Conversation) addFiles(counter *lineCounter, mask func(string) string) {
	net, recordOf := map[saved.Name]saved.Change{}, map[saved.Name]*saved.Record{}
	for _, record := range c.saved {
		for _, change := range record.Changes {
			if earlier, found := net[change.Path]; found {
				change.Before = earlier.Before
			}
			if change.Part == saved.Work {
				net[change.Path], recordOf[change.Path] = change, record
			}
		}
	}
	isFile := func(v saved.Version) bool { return v.Kind == saved.File || v.Kind == saved.Link }
	maps.DeleteFunc(net, func(_ saved.Name, change saved.Change) bool {
		return change.Before.Same(change.After) || !isFile(change.Before) && !isFile(change.After)
	})
	c.Files = make([]File, len(net))
	folder := utils.Resolve(c.Folder)
	for i, path := range slices.Sorted(maps.Keys(net)) {
		c.Files[i] = File{Path: mask(utils.Relative(string(path), folder)), Change: net[path].Verb()}
		counter.add(recordOf[path], net[path], &c.Files[i])
	}
}

// lineCounter reads all the versions of a project at once, since reading them may start git.
type lineCounter struct {
	byRoot map[saved.Name]*comparisons
	bytes  int64
}

type comparisons struct {
	record   *saved.Record  // any one of the project
	versions []saved.Stored // two for each file
	files    []*File
}

func (l *lineCounter) add(record *saved.Record, change saved.Change, file *File) {
	size := change.Before.Size + change.After.Size
	isLink := change.Before.Kind == saved.Link || change.After.Kind == saved.Link
	if isLink || max(change.Before.Size, change.After.Size) > maxCountedFile || l.bytes+size > maxCountedTotal {
		return
	}
	l.bytes += size
	if l.byRoot[record.Root] == nil {
		l.byRoot[record.Root] = &comparisons{record: record}
	}
	group := l.byRoot[record.Root]
	group.versions = append(group.versions, saved.Stored{Path: change.Path, Version: change.Before}, saved.Stored{Path: change.Path, Version: change.After})
	group.files = append(group.files, file)
}

func (l *lineCounter) count(ctx context.Context, store *saved.Store) error {
	isText := func(content []byte) bool { return content != nil && bytes.IndexByte(content, 0) < 0 }
	for _, group := range l.byRoot {
		texts, err := store.Read(ctx, group.record, group.versions)
		if err != nil {
			return err
		}
		for i, file := range group.files {
			before, after := texts[2*i], texts[2*i+1]
			if !isText(before) || !isText(after) {
				continue
			}
			if added, removed, ok := changedLines(string(before), string(after)); ok {
				file.Added, file.Removed = &added, &removed
			}
		}
	}
	return nil
}
