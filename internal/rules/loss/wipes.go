package loss

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// wipes reports whether a write leaves the file empty or full of noise.
func (j *Judge) wipes(access *facts.Access) bool {
	if access.Call != nil && utils.HasField("shred srm wipe truncate", access.Call.Name) {
		return true
	}
	if access.Content == nil || access.Recursive || access.LinkTo.Text != "" {
		return false
	}
	if access.Content.Known() {
		return strings.TrimSpace(access.Content.Text) == ""
	}
	if rewritesItself(access) && j.readsTooLate(access) || j.redirectsOverOperand(access) {
		return true
	}
	for hole := range access.Content.Sources() {
		if hole.Origin == word.File && utils.HasField("/dev/zero /dev/urandom /dev/random", hole.Path.Text) {
			return true
		}
	}
	return access.Call != nil && access.Call.Name == "dd" && strings.Contains(access.Call.String(), "if=/dev/null")
}

// redirectsOverOperand reports whether an unknown program is given the very file that its output goes to, as a formatter may be.
func (j *Judge) redirectsOverOperand(write *facts.Access) bool {
	if write.Call != nil || write.Step <= write.Opening.Since {
		return false
	}
	call := j.facts.Calls[write.Step-1]
	last := call.Operand(len(call.Operands) - 1)
	return len(call.Specs) == 0 && last.Text != "" && isSamePath(word.Under(call.Dir, last), write.Path)
}

// readsTooLate reports whether a statement reads the file that its redirection, or tee at the end of its pipeline, has already emptied.
func (j *Judge) readsTooLate(write *facts.Access) bool {
	since := write.Opening.Since
	if write.Call != nil {
		if write.Call.Name != "tee" {
			return false
		}
		since = write.Call.PipedSince
	}
	return slices.ContainsFunc(j.facts.Accesses, func(read *facts.Access) bool {
		if read.Role != program.Read || read.Step > write.Step || !isSamePath(read.Path, write.Path) {
			return false
		}
		if slices.Contains(read.Route[min(len(write.Route), len(read.Route)):], "$(...)") {
			return read.Step > since && !write.Opening.AfterWords && write.Call == nil
		}
		return read.Step > since || read.Step == since && read.Call == nil
	})
}

// isWrittenBack reports whether the next step fills a file that has just been emptied, with text that was read from it before.
func (j *Judge) isWrittenBack(wipe *facts.Access) bool {
	if wipe.Content == nil || wipe.Content.Text != "" {
		return false
	}
	return slices.ContainsFunc(j.facts.Accesses, func(later *facts.Access) bool {
		follows := later.Step == wipe.Step+1 && later.Role == program.Append
		return follows && isSamePath(later.Path, wipe.Path) && rewritesItself(later)
	})
}
