package verb

import (
	"strings"
	"testing"
)

func TestEachVerbIsListedOnce(t *testing.T) {
	for _, group := range verbs {
		for word := range strings.FieldsSeq(group.words) {
			if InCommand(word) != group.inCommand || InTool(word) != group.inTool {
				t.Errorf("%s is hidden by an earlier group", word)
			}
		}
	}
	if InCommand("list") != None || InTool("list") != None {
		t.Error("list destroys nothing")
	}
}

func TestCompounds(t *testing.T) {
	for word, want := range map[string]bool{
		"deleteuser": true, "revoketoken": true, "rrpurge": true,
		"deleted": false, "remover": false, "purgeable": false, "undelete": false, "autoremove": false, "user": false,
	} {
		if got := Starts(word) || Ends(word); got != want {
			t.Errorf("%s: got %v", word, got)
		}
	}
}
