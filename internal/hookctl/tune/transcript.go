package tune

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Transcript is one file of a conversation.
type Transcript struct {
	Path string
	Size int64
}

// FindTranscripts lists the files that paths name, and the .jsonl files under those that are folders.
// It leaves out the files that were last written before since.
func FindTranscripts(paths []string, since time.Time) (found []Transcript, err error) {
	seen := map[string]bool{}
	for _, root := range paths {
		root = utils.Resolve(root)
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			if isTranscript := path == root || filepath.Ext(path) == ".jsonl"; seen[path] || !isTranscript {
				return nil
			}
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !info.ModTime().Before(since) {
				found, seen[path] = append(found, Transcript{path, info.Size()}), true
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// eachLine streams lines of any length. One beyond a hook's input limit is cut short there.
func eachLine(input io.Reader, visit func(line []byte) bool) error {
	reader := bufio.NewReaderSize(input, 256<<10)
	var long []byte
	for {
		line, err := reader.ReadSlice('\n')
		if len(long) > 0 || errors.Is(err, bufio.ErrBufferFull) {
			if len(long) <= hook.MaxInput {
				long = append(long, line...)
			}
			if errors.Is(err, bufio.ErrBufferFull) {
				continue
			}
			line, long = long, long[:0]
		}
		if !visit(line) || errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// callsIn returns the calls on one line of any client's transcript. ok is false for a line
// that is no JSON object, as far as is cheap to tell.
func callsIn(line []byte) (calls []client.PastCall, ok bool) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	for _, c := range client.All() {
		if c.Transcript.Calls == nil || !holdsAny(line, c.Transcript.CallMarkers) {
			continue
		}
		entry, err := hook.ParseJSON(string(line))
		if err != nil || !entry.IsObject() {
			return nil, false
		}
		for _, call := range c.Transcript.Calls(entry) {
			call.Client = c.Name
			calls = append(calls, call)
		}
	}
	return calls, len(line) == 0 || line[0] == '{' && line[len(line)-1] == '}'
}

func holdsAny(line []byte, markers string) bool {
	for marker := range strings.FieldsSeq(markers) {
		if bytes.Contains(line, []byte(marker)) {
			return true
		}
	}
	return false
}

// folderOf returns the folder of a conversation where its client records that beside the transcript, or "".
func folderOf(transcript string) (dir string) {
	for _, c := range client.All() {
		if find := c.Transcript.ProjectOf; find != nil && dir == "" {
			dir = find(transcript)
		}
	}
	return dir
}
