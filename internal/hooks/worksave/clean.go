package worksave

import (
	"context"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
)

// cleanedBy returns the files that a command's calls of git clean would remove. The command names them
// as surely as rm would, but only git knows which they are.
func (v *visit) cleanedBy(ctx context.Context, found *facts.Facts) map[string]bool {
	cleaned, command := map[string]bool{}, gitcall.Of(found)
	for _, call := range command.Calls() {
		at, err := command.Place(call)
		if call.Sub() != "clean" || !gitcall.Acts(call) || err != nil || at.Root == "" {
			continue
		}
		args := []string{"ls-files", "-z", "--others"}
		switch {
		case call.Has("-X"):
			args = append(args, "--exclude-standard", "--ignored")
		case !call.Has("-x"):
			args = append(args, "--exclude-standard")
		}
		for _, pattern := range call.Values("-e") {
			args = append(args, "--exclude="+pattern.Text)
		}
		paths, _ := command.Pathspec(call, at, call.Operands)
		listing, _ := git.Query(ctx, v.event.Env, at.Root, args...) // bash-block asks about a repository that git cannot read
		for name := range strings.SplitSeq(listing, "\x00") {
			if path := at.Root + "/" + name; paths.Matches(path) {
				cleaned[path] = true
			}
		}
	}
	return cleaned
}
