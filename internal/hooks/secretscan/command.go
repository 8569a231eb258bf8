package secretscan

import (
	"context"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (in *inspection) checkCommand(ctx context.Context) (hook.Decision, error) {
	tool := &in.event.Tool
	source := checker.Source{Text: tool.Command}
	c, err := in.callChecker(ctx, tool, source)
	hits := c.Find(source)
	if err != nil {
		return hook.Decision{}, err
	}
	ctx = git.WithCache(ctx)
	known := action.Of(ctx, in.event)
	if d := checkCommandForStandIns(c, known, tool.Command); d.Verdict != hook.Pass {
		return d, nil
	}
	if tool.Kind == hook.ShellTool {
		hits = in.withoutKept(ctx, known, hits)
	}
	var found sightings
	found.add("the command", hits)
	d := found.decide(found.useVariable())
	// What is staged today says nothing about a past commit.
	if d.Verdict == hook.Deny || in.event.Replayed {
		return d, nil
	}
	if tool.Kind == hook.PowerShellTool {
		// PowerShell spells calls of git as a POSIX shell does, which is enough to find a commit.
		known = action.OfCommand(ctx, in.event, tool.Command, tool.Dir)
	}
	commit, err := in.checkCommits(ctx, known)
	return d.Stricter(commit), err
}

// textOf returns what is known of a word, and of the text that flows into it.
func textOf(w *word.Word) string {
	if w == nil {
		return ""
	}
	texts := []string{w.Text}
	for hole := range w.Sources() {
		for _, from := range hole.From {
			texts = append(texts, from.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// writtenBy returns the text that an access may put into its file. For an edit that is the editor's script.
func writtenBy(access *facts.Access) string {
	if access.Role == program.Edit && access.Call != nil {
		return word.Join(access.Call.Args, " ").Text
	}
	return textOf(access.Content)
}

// withoutKept drops the secrets that the command does nothing with but put into a git-ignored .env file.
func (in *inspection) withoutKept(ctx context.Context, found *facts.Facts, hits []checker.Hit) []checker.Hit {
	if len(hits) == 0 {
		return nil
	}
	var kept, elsewhere strings.Builder
	for _, access := range found.Accesses {
		if !access.Role.Changes() {
			continue
		}
		targets, err := access.Targets()
		if err == nil && len(targets) == 1 && in.keepsSecrets(ctx, targets[0].Real) {
			kept.WriteString(writtenBy(access) + "\n")
		} else {
			elsewhere.WriteString(writtenBy(access) + "\n")
		}
	}
	if kept.Len() == 0 {
		return hits
	}
	for _, call := range found.Calls {
		if !call.Wraps && !utils.HasField("cat tee", call.Name) {
			elsewhere.WriteString(textOf(&call.Stdin) + "\n")
		}
	}
	return slices.DeleteFunc(hits, func(hit checker.Hit) bool {
		times := strings.Count(kept.String(), hit.Value)
		return times > 0 && times >= strings.Count(in.event.Tool.Command, hit.Value) && !strings.Contains(elsewhere.String(), hit.Value)
	})
}
