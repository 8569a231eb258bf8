package secretscan

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/secrets/gitdiff"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (in *inspection) checkChanges(ctx context.Context, changes []hook.Change) (hook.Decision, error) {
	var sources []checker.Source
	for _, change := range changes {
		sources = append(sources, checker.Source{Path: change.Path, Text: change.New})
	}
	c, err := in.checker(ctx, sources...)
	if err != nil {
		return hook.Decision{}, err
	}
	var found sightings
	for i, change := range changes {
		if change.Op == hook.DeleteFile {
			continue
		}
		hits := c.Find(sources[i])
		mayReplace, marks := mayReplaceSecret(change), checker.CountMarkers(change.New) > 0
		plain := len(hits) == 0 && !marks
		if plain && !mayReplace && !mayCompleteSecret(change) {
			continue
		}
		before, _ := checker.ReadFile(change.Path) // all is new in a file that is missing or cannot be read
		if mayReplace {
			if d := checkChangeForStandIns(c, change, before); d.Verdict != hook.Pass {
				return d, nil
			}
		}
		if plain && !completesSecret(c, change, before) {
			continue
		}
		if hits = introduced(c, change, before, hits); len(hits) > 0 && !in.keepsSecrets(ctx, change.Path) {
			found.addLines(c.Relative(change.Path), hits)
		}
	}
	instead := found.useVariable()
	if len(changes) == 1 && sensitive.IsEnvFile(filepath.Base(changes[0].Path)) {
		instead = "git would commit this file. Add it to .gitignore first; if it is tracked, use an ignored .env.local"
	}
	return found.decide(instead), nil
}

// mayReplaceSecret reports whether a change has a marker, or rewrites a file with what may be another stand-in.
func mayReplaceSecret(change hook.Change) bool {
	return anyMarker(change.New) != "" || change.Op == hook.WriteFile && utils.Exists(change.Path) && secrets.MayHoldStandIn(change.New)
}

// mayCompleteSecret reports whether an edit's new text could be a value, or the rest of a token.
func mayCompleteSecret(change hook.Change) bool {
	return change.Old != "" && len(change.New) <= maxNamedValue && secrets.MayHoldKnown(change.New)
}

func completesSecret(c checker.Checker, change hook.Change, before string) bool {
	return mayCompleteSecret(change) && len(c.Find(checker.Source{Path: change.Path, Text: inPlace(change, before)})) > 0
}

// inPlace returns an edit's new text with some of what will surround it. The name that makes
// a value a secret, or the start of a token, may be in the file already.
func inPlace(change hook.Change, before string) string {
	const margin, maxPlaces = 256, 32
	var text strings.Builder
	for from, place := 0, 0; place == 0 || change.ReplaceAll && place < maxPlaces; place++ {
		at := strings.Index(before[from:], change.Old)
		if at < 0 {
			break
		}
		start := from + at
		from = start + len(change.Old)
		text.WriteString(before[max(start-margin, 0):start] + change.New + before[from:min(from+margin, len(before))] + "\n")
	}
	return text.String()
}

// maxReported is how many new secrets of each level are looked for in one file. A message lists fewer.
const maxReported = 16

// introduced returns the first secrets that a change brings into a file, or newly marks as harmless there.
// hits are those of the change's new text.
func introduced(c checker.Checker, change hook.Change, before string, hits []checker.Hit) []checker.Hit {
	after := change.New
	switch {
	case change.Op == hook.WriteFile:
	case change.Old == "" || !strings.Contains(before, change.Old):
		before += "\n" + change.Old // a notebook's cell, or a patch that the client fits in loosely
	default:
		count := 1
		if change.ReplaceAll {
			count = -1
		}
		after = strings.Replace(before, change.Old, change.New, count)
		// The new text can read differently in its place.
		if placed := c.Find(checker.Source{Path: change.Path, Text: after}); len(placed) > 0 {
			hits = placed
		} else {
			after = change.New
		}
	}
	had := map[string]bool{}
	wasMarked := map[string]bool{}
	for _, hit := range c.Find(checker.Source{Path: change.Path, Text: before}) {
		// A rule for paths alone also matches a file that does not exist yet.
		had[hit.Value], wasMarked[hit.Value] = before != "", wasMarked[hit.Value] || hit.Marked
	}
	addsMarkers := checker.CountMarkers(after) > checker.CountMarkers(before)
	// Checking one hit reads the whole old file. The first few new secrets settle the verdict, so the rest are dropped unchecked.
	var certain, likely int
	return slices.DeleteFunc(hits, func(hit checker.Hit) bool {
		reported := &likely
		if hit.Level == secrets.Certain {
			reported = &certain
		}
		if hit.Marked && wasMarked[hit.Value] || !hit.Marked && had[hit.Value] {
			return true
		}
		if *reported >= maxReported {
			return true
		}
		isOld := hit.End > hit.Start && strings.Contains(before, hit.Value)
		if hit.Marked {
			isOld = !addsMarkers && wasMarkedLine(before, after, hit)
		}
		if !isOld {
			*reported++
		}
		return isOld
	})
}

// wasMarkedLine reports whether the hit replaces a value on a line that was already marked.
func wasMarkedLine(before, after string, hit checker.Hit) bool {
	start, _ := secrets.LineAt(after, hit.Start)
	lead, previous := strings.TrimSpace(after[start:hit.Start]), ""
	for line := range strings.Lines(before) {
		if strings.HasPrefix(strings.TrimSpace(line), lead) && checker.CountMarkers(previous+line) > 0 {
			return true
		}
		previous = line
	}
	return false
}

// keepsSecrets reports whether path is the right place for a secret: a .env file that git cannot commit.
func (in *inspection) keepsSecrets(ctx context.Context, path string) bool {
	path = utils.Resolve(path)
	if !sensitive.IsEnvFile(filepath.Base(path)) {
		return false
	}
	dir := filepath.Dir(path)
	for ; dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); err == nil {
			break
		}
	}
	return utils.RepoRoot(dir) == "" || gitdiff.Repo{Dir: dir, Env: in.event.Env}.Ignores(ctx, path)
}
