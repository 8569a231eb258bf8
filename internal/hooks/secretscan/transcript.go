package secretscan

import (
	"bufio"
	"io"
	"strings"

	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A holdStatus is what Claude Code's transcript says about a held output.
type holdStatus uint8

const (
	unwritten holdStatus = iota // there is no transcript
	absent                      // the transcript does not have it, or not yet
	waiting                     // the next request would send it
	behind                      // the conversation was rewound to before it, or has gone on
)

// tailSize is how much of a transcript's end is searched when no record says that there is a hold.
const tailSize = 64 << 10

// heldStatus looks for the call with the id, or without one for the last turn that this hook ended.
//
// A transcript is a tree that only grows, and its last entry is the tip of the conversation.
// The output is waiting as long as the model's last message on the way to that tip is the one that made the call.
func heldStatus(path, callID string) holdStatus {
	file, size, err := utils.OpenRegular(path)
	if err != nil {
		return unwritten
	}
	defer file.Close()
	if callID == "" {
		var tail strings.Builder
		tail.Grow(int(min(size, tailSize)))
		_, _ = io.CopyBuffer(&tail, io.NewSectionReader(file, max(size-tailSize, 0), tailSize), make([]byte, 16<<10))
		if !strings.Contains(tail.String(), heldPhrase) {
			return absent
		}
	}
	t := transcript{callID: callID, lastMessage: map[string]string{}}
	for reader := bufio.NewReader(file); ; {
		line, err := reader.ReadString('\n')
		t.read(line)
		if err != nil {
			break
		}
	}
	switch t.caller {
	case "":
		return absent
	case t.tip:
		return waiting
	}
	return behind
}

type transcript struct {
	callID      string
	lastMessage map[string]string // for each entry, the id of the model's last message at or before it
	caller, tip string            // ids of the model's messages
}

func (t *transcript) read(line string) {
	entry, err := hook.ParseJSON(line)
	if err != nil {
		return
	}
	id := entry.Field("uuid").Text()
	if id == "" || entry.Field("isSidechain") == "true" {
		return
	}
	last, known := t.lastMessage[entry.Field("parentUuid").Text()]
	if !known && entry.Field("parentUuid").IsString() {
		last = t.tip // a gap in the file is no evidence of a rewind
	}
	switch entry.Field("type").Text() {
	case "assistant":
		// The client makes up a message of its own when it resumes a turn that was cut short.
		if message := entry.Field("message"); message.Field("model").Text() != "<synthetic>" {
			last = strings.Clone(message.Field("id").Text())
			for _, block := range message.Field("content").Members() {
				if t.callID != "" && block.Field("id").Text() == t.callID {
					t.caller = last
				}
			}
		}
	case "attachment":
		if t.callID == "" && entry.Field("attachment").Field("type").Text() == "hook_stopped_continuation" && strings.Contains(line, heldPhrase) {
			t.caller = last
		}
	}
	t.lastMessage[strings.Clone(id)], t.tip = last, last // a substring would keep its whole line in memory
}
