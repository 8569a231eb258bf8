package recap

import (
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/store/audit"
)

// A push of a tag or to a URL moves no remote-tracking branch, and without work-save no move is known at all.
// Such a push is told by its command, from the log.

// notePush remembers a call that has run git push.
func (c *Conversation) notePush(record *audit.Record) {
	isNoted := len(c.pushCalls) > 0 && c.pushCalls[len(c.pushCalls)-1].IsOfSameCall(record)
	if !isNoted && runsPush(record.Call) {
		c.pushCalls = append(c.pushCalls, *record)
	}
}

// explainPush forgets the command of a call whose pushes are known by the branches that they moved.
func (c *Conversation) explainPush(call *saved.Call) {
	at := slices.IndexFunc(c.pushCalls, func(ended audit.Record) bool {
		return !ended.Time.Before(call.Started.Truncate(time.Second)) && isSameCommand(ended.Call, call.Command)
	})
	if at >= 0 {
		c.pushCalls = slices.Delete(c.pushCalls, at, at+1)
	}
}

// addPushCalls adds the commands that are left.
func (c *Conversation) addPushCalls() {
	for _, record := range c.pushCalls {
		if push := (Push{Call: record.Call}); !slices.Contains(c.Pushes, push) {
			c.Pushes = append(c.Pushes, push)
		}
	}
}

// runsPush reads only what is written out, since the folder and the variables of that time are gone.
func runsPush(command string) bool {
	if !strings.Contains(command, "push") {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return false
	}
	for node := range syntax.Preorder(file) {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
			inv := program.Parse(each(call.Args, func(arg *syntax.Word) word.Word { return word.Plain(arg.Lit()) }))
			if inv.Name == "git" && inv.Sub() == "push" && !inv.Has("-n --dry-run -h --help") {
				return true
			}
		}
	}
	return false
}
