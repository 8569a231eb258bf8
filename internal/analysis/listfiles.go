package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// listFiles returns the files on disk that tell the command what to delete or discard, as in xargs rm < old.txt.
func (a *analysis) listFiles() (paths []string) {
	for _, call := range a.lists.acting {
		if !discards(call) {
			continue
		}
		for hole := range word.Join(call.Operands, " ").Sources() {
			if path := filepath.Clean(hole.Path.Raw()); hole.Origin == word.File && word.IsPlain(path) && utils.Exists(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func discards(call *facts.Call) bool {
	return call.Name == "rm" || call.Name == "git" && utils.HasField("reset checkout switch restore clean", call.Sub())
}

// peekAtList reads a file that listFiles has found. One that looks like settings or holds a secret stays a hole, so that
// its text is still followed to where it is shown or sent, and never enters a message.
func (a *analysis) peekAtList(at facts.Scope, path word.Word) (text string, ok bool) {
	if !slices.Contains(a.lists.files, filepath.Clean(path.Text)) || !a.isAsOnDisk(at, path) {
		return "", false
	}
	data, err := utils.ReadFile(path.Text, program.MaxReplayed)
	text = string(data)
	isHidden := strings.Contains(strings.TrimPrefix(utils.Resolve(path.Text), utils.Resolve(a.env.Dir)), "/.")
	return text, err == nil && !isHidden && !strings.Contains(text, "=") && !a.HoldsSecret(text)
}
