package saved

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/sys"
)

// stateName is the file whose last whole line is the project's state. Appending a line costs a tenth of what replacing a file does.
const stateName = "state.jsonl"

// projectState is the small part of a project's store that every call changes.
type projectState struct {
	Version  int       `json:"v"`
	Name     Name      `json:"name"`
	Roots    []Name    `json:"roots,omitempty"` // the checkouts in which calls were made
	LastUsed time.Time `json:"last_used"`
	Limits   Limits    `json:"limits"` // of the latest call, for hookctl

	Used       int64     `json:"used"`                 // bytes
	UsedByRest int64     `json:"used_by_rest"`         // bytes of the other projects,
	CountedAt  int64     `json:"counted_at"`           // as they were when Used had this value
	Squeezed   time.Time `json:"squeezed,omitzero"`    // when room was last made
	HugeSince  time.Time `json:"huge_since,omitzero"`  // when a scan last met too many files
	WasSlow    bool      `json:"was_slow,omitempty"`   // the last scan of the whole project ran out of time
	Forgotten  []Name    `json:"forgotten,omitempty"`  // paths that the user does not want saved
	WasInGit   []Name    `json:"was_in_git,omitempty"` // those of them that git still had

	Running []*running `json:"running,omitempty"`
}

// readState treats a missing or damaged file as that of a new project: the journal and the copies do not depend on it.
func readState(dir string) (projectState, error) {
	data, err := sys.ReadPlain(dir+"/"+stateName, math.MaxInt32)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return projectState{}, err
	}
	for _, text := range slices.Backward(bytes.Split(data, []byte("\n"))) {
		var read projectState
		err := json.Unmarshal(text, &read)
		if read.Version > formatVersion {
			return read, fmt.Errorf("%s was written by a newer hookrail", dir)
		}
		if err == nil && read.Version == formatVersion {
			return read, nil
		}
	}
	return projectState{Version: formatVersion}, nil
}

func (p *Project) writeState() { p.fail(p.appendState()) }

func (p *Project) appendState() error {
	const maxSize = 16 << 10
	if p.unrecorded != nil {
		return p.unrecorded
	}
	data, err := json.Marshal(&p.state)
	if err != nil || p.manifest.path == "" {
		return err
	}
	size, err := appendLines(p.path(stateName), data)
	if size > maxSize {
		p.rewriteState()
	}
	return err
}

// rewriteState is writeState that leaves no trace of earlier states.
func (p *Project) rewriteState() {
	data, err := json.Marshal(&p.state)
	if err == nil {
		err = replaceFile(p.path(stateName), onePiece(data))
	}
	p.fail(err)
}
