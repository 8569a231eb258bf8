package hookctl

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	maxDiffFile  = 2 << 20  // bytes of one version
	maxDiffTotal = 64 << 20 // bytes of all that one call has changed
)

// fileDiff is one changed path as --json prints it.
type fileDiff struct {
	Path   string `json:"path"`
	Change string `json:"change"`
	Note   string `json:"note,omitempty"` // what a diff cannot say, or why there is none
	Diff   string `json:"diff,omitempty"`
}

func (a *App) showCall(ctx context.Context, store *saved.Store, id, onlyFile string, asJSON bool) error {
	history, at, err := store.Find(ctx, utils.Resolve(a.Dir), id)
	if err != nil {
		return err
	}
	record := history[at]
	changes := slices.DeleteFunc(record.Shown(), func(c saved.Change) bool {
		isElsewhere := onlyFile != "" && !utils.Within(string(c.Path), saved.RealPath(a.Dir, onlyFile))
		return isElsewhere || c.Part == saved.GitObject
	})
	diffs, err := a.diffsOf(ctx, store, record, changes, a.protectedIn(ctx, history, changes))
	if err != nil {
		return err
	}
	call := describeCall(record)
	if asJSON {
		return a.printJSON(struct {
			changedCall
			Files []fileDiff `json:"files"`
		}{call, diffs})
	}
	a.printf("%s  %s  conversation %s\n%s\n", call.ID, localTime(call.Time), utils.Printable(conversation(call.Session)), utils.Printable(call.Command))
	for _, diff := range diffs {
		a.printf("\n%s\n", a.paint(bold, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", diff.Change, diff.Path, diff.Note), ": ")))
		for line := range strings.Lines(diff.Diff) {
			style := map[byte]style{'+': green, '-': red}[line[0]]
			cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
			for i := range cells {
				cells[i] = a.paint(cmp.Or(style, plain), cells[i])
			}
			a.printf("%s\n", strings.Join(cells, "\t"))
		}
	}
	return nil
}

// protectedIn returns a test for the changes whose content the agent may not read, since it can run this command too.
// That is what the installed guards say of reading the path, and it follows the content through moves and copies.
func (a *App) protectedIn(ctx context.Context, history []*saved.Record, changes []saved.Change) func(saved.Change) bool {
	type project struct {
		guards catalog.Chain
		env    utils.Env
	}
	secretFiles, projects, verdicts := sensitive.New(a.Env), map[saved.Name]project{}, map[saved.Name]bool{}
	isProtected := func(root, path saved.Name) bool {
		if verdict, known := verdicts[path]; known {
			return verdict
		}
		p, known := projects[root]
		if !known {
			at := settings.PlaceAt(string(root), a.Env)
			for _, name := range client.Names() {
				installed, _ := catalog.Installed(at, name) // hookctl doctor reports broken settings
				p.guards = append(p.guards, slices.DeleteFunc(installed, func(l catalog.Loaded) bool { return l.Name != "path-guard" })...)
			}
			p.env = client.InProject(a.Env, string(root))
			projects[root] = p
		}
		event, err := hook.NewToolEvent("Read", `{"file_path":`+jsontext.Quote(string(path))+`}`, string(root), p.env)
		verdicts[path] = err != nil || secretFiles.Kind(string(path)) != sensitive.None || catalog.Strictest(p.guards.Opinions(ctx, event)).Verdict >= hook.Ask
		return verdicts[path]
	}
	hidden := map[saved.ID]bool{}
	for _, c := range changes {
		hidden[c.Before.ID], hidden[c.After.ID] = false, false
	}
	delete(hidden, saved.ID{})
	for _, record := range history {
		for _, c := range record.Changes {
			for _, version := range [...]saved.Version{c.Before, c.After} {
				if _, isShown := hidden[version.ID]; isShown && version.Size > 0 && isProtected(record.Root, c.Path) {
					hidden[version.ID] = true
				}
			}
		}
	}
	return func(c saved.Change) bool { return hidden[c.Before.ID] || hidden[c.After.ID] }
}

func (a *App) diffsOf(ctx context.Context, store *saved.Store, record *saved.Record, changes []saved.Change, isProtected func(saved.Change) bool) ([]fileDiff, error) {
	diffs := []fileDiff{}
	var versions []saved.Stored
	var compared []int // for each pair of versions, its place in diffs
	var total int64
	holdsOthers := foldersOf(changes)
	for _, c := range changes {
		diff := fileDiff{Path: utils.Relative(string(c.Path), string(record.Root)), Change: c.Verb(), Note: noteOn(c)}
		hasText := c.Part == saved.Work && (c.Before.Kind == saved.File || c.After.Kind == saved.File) && !c.Before.SameContent(c.After)
		switch {
		case holdsOthers[string(c.Path)] && diff.Change != "changed":
			continue
		case !hasText:
		case isProtected(c):
			diff.Note = "a protected file, whose content is not shown"
		case max(c.Before.Size, c.After.Size) > maxDiffFile || total > maxDiffTotal:
			diff.Note = fmt.Sprintf("%s -> %s, too much to show", utils.Bytes(c.Before.Size), utils.Bytes(c.After.Size))
		default:
			total += c.Before.Size + c.After.Size
			versions = append(versions, saved.Stored{Path: c.Path, Version: c.Before}, saved.Stored{Path: c.Path, Version: c.After})
			compared = append(compared, len(diffs))
		}
		diffs = append(diffs, diff)
	}
	texts, err := store.Read(ctx, record, versions)
	masker := secrets.ForProject(a.Env, string(record.Root), string(record.Root)).ForStorage()
	for pair, at := range compared {
		diff, before, after := &diffs[at], texts[2*pair], texts[2*pair+1]
		switch {
		case before == nil || after == nil:
			diff.Note = "its content is not saved"
		case isBinary(before) || isBinary(after):
			diff.Note = fmt.Sprintf("a binary file, %s -> %s", utils.Bytes(int64(len(before))), utils.Bytes(int64(len(after))))
		default:
			// Whole versions are masked, since a hunk may begin in the middle of a key.
			name := utils.Printable(diff.Path)
			if diff.Diff = unified("a/"+name, "b/"+name, masker.Mask(string(before)), masker.Mask(string(after))); diff.Diff == "" {
				diff.Note = cmp.Or(diff.Note, "the change is in a secret, or the file is empty")
			}
		}
	}
	return diffs, err
}

func isBinary(content []byte) bool { return bytes.IndexByte(content, 0) >= 0 || !utf8.Valid(content) }

// noteOn describes what a diff does not show: a link, a ref, a folder or a mode.
func noteOn(c saved.Change) string {
	describe := func(v saved.Version) string {
		switch v.Kind {
		case saved.Link:
			return "a link to " + secrets.Mask(string(v.Target))
		case saved.Ref:
			return utils.Truncate(string(v.Target), 64)
		case saved.Folder, saved.Generated:
			return "a folder"
		case saved.File:
			return "a file"
		}
		return "nothing"
	}
	switch before, after := describe(c.Before), describe(c.After); {
	case c.Part == saved.GitIndex:
		return "what is staged"
	case c.Before.Kind == c.After.Kind && c.Before.Mode != c.After.Mode:
		return fmt.Sprintf("mode %s -> %s", c.Before.Mode, c.After.Mode)
	case before == after, c.Added() && c.After.Kind == saved.File, c.Removed() && c.Before.Kind == saved.File:
		return ""
	default:
		return before + " -> " + after
	}
}
