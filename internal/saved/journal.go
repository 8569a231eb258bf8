package saved

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/sys"
)

const journalName = "journal.jsonl"

// line is one line of the journal: some of the changes that one scan put down to one call.
type line struct {
	Seen    time.Time `json:"seen"`
	Call    *Call     `json:"call,omitempty"` // nil for changes that were made between calls
	Named   bool      `json:"named,omitempty"`
	Lost    []Name    `json:"lost,omitempty"` // the paths whose loss the agent was told of
	Changes []Change  `json:"changes,omitempty"`
}

// group is the same for the lines of one call, and for those of one scan between calls.
func (l *line) group() string {
	if l.Call == nil {
		return l.Seen.String()
	}
	return l.Call.ID
}

func encodeLines(lines []line) ([]byte, error) {
	const changesPerLine = 1000 // so that a reader needs little memory for one
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	for _, l := range lines {
		for rest, isFirst := l.Changes, true; isFirst || len(rest) > 0; isFirst = false {
			count := min(len(rest), changesPerLine)
			l.Changes, rest = rest[:count], rest[count:]
			if err := encoder.Encode(l); err != nil {
				return nil, err
			}
		}
	}
	return data.Bytes(), nil
}

func (p *Project) appendToJournal(lines []line) error {
	if len(lines) == 0 {
		return nil
	}
	data, err := encodeLines(lines)
	if err != nil {
		return err
	}
	if _, err = appendLines(p.path(journalName), data); err == nil {
		p.state.Used += int64(len(data))
	}
	return err
}

// appendLines returns the file's new size. It starts with a line break, to end what a kill or a full disk may have left of the last line.
func appendLines(path string, data []byte) (size int64, err error) {
	return sys.Append(path, append([]byte("\n"), data...))
}

// readJournal returns a project's journal, oldest first. If mention is not "", only lines that hold it are decoded.
// Half-written lines are passed over.
func readJournal(dir, mention string) (lines []line, err error) {
	file, err := os.Open(dir + "/" + journalName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	for reader := bufio.NewReaderSize(file, 64<<10); err == nil; {
		var text []byte
		var l line
		text, err = reader.ReadBytes('\n')
		if len(text) > 1 && bytes.Contains(text, []byte(mention)) && json.Unmarshal(text, &l) == nil {
			lines = append(lines, l)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}

// Record is a call with all that it has changed.
type Record struct {
	Call
	Changes []Change // one for each path, from its first version to its last
	Lost    []Name   // the paths whose loss the agent was told of

	// Abandoned says that its agent went on without the call having ended. Most likely it was refused,
	// and the changes are the user's.
	Abandoned bool

	dir string // of the project's store
}

// recordsOf gathers each call's lines, in the order in which the calls started.
func recordsOf(dir string, lines []line) (records []*Record) {
	byID := map[string]*Record{}
	for _, l := range lines {
		if l.Call == nil {
			continue
		}
		record := byID[l.Call.ID]
		if record == nil {
			record = &Record{dir: dir}
			byID[l.Call.ID], records = record, append(records, record)
		}
		record.Call, record.Changes, record.Lost = *l.Call, append(record.Changes, l.Changes...), append(record.Lost, l.Lost...)
	}
	for _, record := range records {
		record.Changes = merge(record.Changes)
	}
	slices.SortStableFunc(records, func(a, b *Record) int { return a.Started.Compare(b.Started) })
	return records
}

// merge joins the changes of each path into one, and drops those that end where they began.
func merge(changes []Change) (merged []Change) {
	at := make(map[key]int, len(changes))
	for _, change := range changes {
		if i, found := at[change.key()]; found {
			merged[i].After = change.After
		} else {
			at[change.key()], merged = len(merged), append(merged, change)
		}
	}
	return slices.DeleteFunc(merged, func(c Change) bool { return c.Before.Same(c.After) })
}

// Shown returns the changes that a person would care about, without git's bookkeeping and generated folders.
func (r *Record) Shown() []Change {
	repacked := repackedBy(r.Changes)
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool {
		isRoutineObject := c.Part == GitObject && (c.Added() || c.Before.Kind != File || repacked[c.GitDir])
		involvesOnlyGenerated := (c.Before.Kind == Generated || c.Added()) && (c.After.Kind == Generated || c.Removed())
		return c.Part == GitDetail || isRoutineObject || involvesOnlyGenerated
	})
}
