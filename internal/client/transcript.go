package client

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Transcript declares a client's record of a conversation.
type Transcript struct {
	// Folder holds the transcripts. It is relative to the client's own folder, and may hold a wildcard.
	Folder string

	// StartDir finds the folder that the client was started in, for a client that has no variable for it.
	StartDir func(event *Event) string

	// AddedDirs finds the further folders that the user has added, as JSON strings.
	AddedDirs func(path string) []jsontext.JSON

	// Calls returns the tool calls in one entry, for hookctl replay. Only an entry that holds one of the
	// space-separated CallMarkers can have any.
	Calls       func(entry jsontext.JSON) []PastCall
	CallMarkers string

	// ProjectOf finds a conversation's folder from the path of its transcript, for a client whose entries lack it.
	ProjectOf func(path string) string

	// Failures and Node are for a client that [HoldsFailedOutput]. Failures reads a line that holds no call.
	Failures func(line []byte) (failed []PastFailure, endedByHook bool)
	Node     func(line string) (node Node, ok bool)
}

// PastFailure is the result of a call that failed.
type PastFailure struct {
	CallID string
	Output jsontext.JSON
}

// Node is an entry of the main conversation. A transcript is a tree of them that only grows.
type Node struct {
	ID, Parent  string // the first entry has no Parent
	IsMessage   bool   // the model wrote it
	Message     string // the id of that message, which may span several entries
	CallIDs     []string
	EndedByHook bool
}

// PastCall is a tool call in a transcript, as the model wrote it. One without a Tool only gives the
// Cwd or the Session of the calls after it.
type PastCall struct {
	Client                 Name
	ID, Tool, Cwd, Session string
	Workdir                string // where this one call ran, if that is not Cwd
	Input                  jsontext.JSON
	Time                   time.Time
}

// Event returns the event that a hook would have got before the call.
func (c PastCall) Event(env utils.Env) (*Event, error) {
	event := &Event{
		Name: PreToolUse, Client: c.Client, Cwd: utils.Abs(c.Cwd, c.Workdir), Env: env, Replayed: true,
		Tool: Tool{Name: c.Tool, Input: c.Input},
	}
	return event, event.readTool(&event.Tool)
}

// timeOf reads an entry's time. An entry without one counts as old.
func timeOf(entry jsontext.JSON) time.Time {
	at, _ := time.Parse(time.RFC3339, entry.Field("timestamp").Text())
	return at
}

// Of a long transcript only the start and the end are searched. Longer lines hold content, not settings.
const (
	transcriptHead = 4 << 20
	transcriptTail = 60 << 20
	maxLine        = 256 << 10
)

// eachEntry visits, in order, the entries of a JSON Lines file that hold marker.
func eachEntry(path, marker string, visit func(entry jsontext.JSON)) {
	file, size, err := utils.OpenRegular(path)
	if err != nil {
		return // a conversation that is not saved has no record
	}
	defer file.Close()
	var text io.Reader = io.NewSectionReader(file, 0, size)
	if size > transcriptHead+transcriptTail {
		// The two lines that are cut join into one, which is not JSON.
		text = io.MultiReader(io.NewSectionReader(file, 0, transcriptHead), io.NewSectionReader(file, size-transcriptTail, transcriptTail))
	}
	reader, wanted := bufio.NewReaderSize(text, int(min(size+1, maxLine))), []byte(marker)
	for err == nil {
		var line []byte
		line, err = reader.ReadSlice('\n')
		for errors.Is(err, bufio.ErrBufferFull) {
			line = nil
			_, err = reader.ReadSlice('\n')
		}
		if !bytes.Contains(line, wanted) {
			continue
		}
		if entry, malformed := jsontext.Parse(string(line)); malformed == nil {
			visit(entry)
		}
	}
}

// headOf returns the first bytes of a file, or "".
func headOf(path string, size int) string {
	file, _, err := utils.OpenRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, size)
	n, _ := io.ReadFull(file, head) // a shorter file is all head
	return string(head[:n])
}

// IsInTranscripts reports whether a path, relative to a home, lies in some client's folder of transcripts.
func IsInTranscripts(inHome string) bool {
	return slices.ContainsFunc(all, func(a *Adapter) bool {
		return a.Transcript.Folder != "" && strings.HasPrefix(inHome, a.Settings.Folder+"/"+a.Transcript.Folder+"/")
	})
}
