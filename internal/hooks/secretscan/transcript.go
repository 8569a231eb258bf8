package secretscan

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A holdStatus is what the transcript says about a held output.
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
func heldStatus(event *client.Event, callID string) holdStatus {
	file, size, err := utils.OpenRegular(event.TranscriptPath)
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
	t := transcript{client: event.Client, callID: callID, lastMessage: map[string]string{}}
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
	client      client.Name
	callID      string
	lastMessage map[string]string // for each entry, the id of the model's last message at or before it
	caller, tip string            // ids of the model's messages
}

func (t *transcript) read(line string) {
	node, ok := client.Of(t.client).Transcript.Node(line)
	if !ok {
		return
	}
	last, known := t.lastMessage[node.Parent]
	if !known && node.Parent != "" {
		last = t.tip // a gap in the file is no evidence of a rewind
	}
	if node.IsMessage {
		last = strings.Clone(node.Message)
	}
	makesCall := t.callID != "" && slices.Contains(node.CallIDs, t.callID)
	isOurStop := t.callID == "" && node.EndedByHook && strings.Contains(line, heldPhrase)
	if makesCall || isOurStop {
		t.caller = last
	}
	t.lastMessage[strings.Clone(node.ID)], t.tip = last, last // a substring would keep its whole line in memory
}
