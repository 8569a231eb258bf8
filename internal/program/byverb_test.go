package program

import (
	"testing"

	"github.com/hookrail/hookrail/internal/lang/word"
)

func TestMirrorIntoVariableIsLocalOnlyForTheTempFolder(t *testing.T) {
	for name, want := range map[string]bool{"TMPDIR": true, "TARGET": false} {
		args := []word.Word{word.Plain("rclone"), word.Plain("sync"), word.Plain("remote:site")}
		target := new(word.Table).New(word.Hole{Origin: word.Variable, Name: name})
		if _, isLocal := Parse(append(args, target)).MirrorsInto(); isLocal != want {
			t.Errorf("a mirror into $%s: local is %t, want %t", name, isLocal, want)
		}
	}
}
