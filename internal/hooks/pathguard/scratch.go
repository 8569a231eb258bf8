package pathguard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const scratchID = "scratch"

// checkScratch refuses a folder that another user could read or redirect. A missing one is fine.
func checkScratch(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return fmt.Errorf("-scratch: %w", err)
	}
	if !info.IsDir() || !sys.IsOwn(info) {
		return fmt.Errorf("-scratch %s: it must be a folder of your own, and no symlink; remove it or name another", dir)
	}
	return nil
}

// inScratch reports whether a real path lies in a sound scratch folder.
func (j *judgement) inScratch(real string) bool {
	dir := j.flagPath(j.scratch)
	return j.scratch != "" && checkScratch(dir) == nil && utils.Within(real, utils.Resolve(dir))
}

// strays returns the accesses that belong in the scratch folder, each with its place there: those under
// a new name in a temp folder, if the call makes that name or an earlier call has made it in the scratch folder.
func (j *judgement) strays() (accesses []*detector.Access, moved map[string]string) {
	scratch := j.flagPath(j.scratch)
	moved = map[string]string{}
	for _, access := range j.facts.Accesses {
		path := filepath.Clean(access.Path.Prefix())
		root := j.here.TempRoot(path)
		if root == "" || path == root || access.Remote || access.Script != "" || utils.Within(scratch, path) || utils.Within(path, scratch) {
			continue
		}
		name, _, _ := strings.Cut(path[len(root)+1:], "/")
		top := root + "/" + name
		makes := access.Role == program.Create || access.Role == program.Write || access.Role == program.Append
		if moved[top] != "" || !utils.Exists(top) && (makes || utils.Exists(scratch+"/"+name)) {
			accesses, moved[top] = append(accesses, access), scratch+"/"+name
		}
	}
	return accesses, moved
}

// funnel steers a call's new temp files into the scratch folder.
func (j *judgement) funnel() (hook.Decision, error) {
	scratch := j.flagPath(j.scratch)
	strays, moved := j.strays()
	if len(strays) == 0 && !slices.ContainsFunc(j.facts.Accesses, func(a *detector.Access) bool { return utils.Within(a.Path.Text, scratch) }) {
		return hook.Decision{}, nil
	}
	if err := checkScratch(scratch); err != nil {
		return hook.Decision{}, err
	}
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return hook.Decision{}, fmt.Errorf("-scratch: %w", err)
	}
	if len(strays) == 0 {
		return hook.Decision{}, nil
	}
	if input, certain := j.rewrite(strays, moved); certain {
		// The other guards see only the original, so the new call must not lead anywhere else.
		if event, err := hook.NewToolEvent(j.event.Tool.Name, input, j.event.Cwd, j.event.Env); err == nil && j.isFunnelled(event) {
			note := "path-guard keeps temp files in " + scratch + ", so this call used that folder in place of " + j.here.TempRoot(strays[0].Path.Text) + ". Use it from now on."
			return hook.Decision{Rule: scratchID, UpdatedInput: input, Context: utils.Printable(note)}, nil
		}
	}
	described := hook.Rule{ID: scratchID, Verdict: hook.Deny, Reason: "temp files belong in " + scratch, Instead: "make the same call with the file under " + scratch + "/"}
	return described.Decision(hook.Detail{Label: "File", Text: strays[0].Path.String()}), nil
}

// isFunnelled reports whether a rewritten call leaves no stray, follows no link out, and replaces nothing there unawares.
func (j *judgement) isFunnelled(event *hook.Event) bool {
	again := j.begin(j.ctx, event)
	again.judgeFacts(action.Of(j.ctx, event))
	strays, _ := again.strays()
	return again.strictest.Verdict == hook.Pass && len(strays) == 0 && len(again.facts.Accesses) == len(j.facts.Accesses) &&
		!slices.ContainsFunc(again.facts.Accesses, func(a *detector.Access) bool {
			return utils.Within(a.Path.Text, j.flagPath(j.scratch)) && !j.inScratch(utils.Resolve(a.Path.Prefix()))
		})
}

// rewrite returns the call's input with the strays moved, and whether nothing else has changed with them.
func (j *judgement) rewrite(strays []*detector.Access, moved map[string]string) (input hook.JSON, certain bool) {
	const maxMoved = 32
	tool, scratch := &j.event.Tool, j.flagPath(j.scratch)
	if len(moved) > maxMoved || utils.ShellQuote(scratch) != scratch && tool.Kind == hook.ShellTool {
		return "", false
	}
	keys, before, prefix := "file_path notebook_path path", strays[0].Path.Text, ""
	if tool.Kind == hook.ShellTool {
		keys, before = "command", tool.Command
	}
	after, spelledOut := before, 0
	for _, access := range strays {
		if access.Call != nil && access.Call.Name == "mktemp" {
			prefix = "export TMPDIR=" + scratch + "; "
		} else if _, isMade := moved[access.Spelled.Text]; isMade || strings.HasPrefix(access.Spelled.Text, "/") {
			spelledOut += min(strings.Count(before, access.Spelled.Text), 1)
		}
	}
	replaced := 0
	for from, to := range moved {
		var count int
		after, count = replacePath(after, from, to)
		replaced += count
	}
	// A mention that is no access, in a message or a file's text, must stay as it is.
	input = tool.Input.MapStrings(func(key, text string) string {
		if utils.HasField(keys, key) && text == before {
			return prefix + after
		}
		return text
	})
	return input, input != tool.Input && replaced <= spelledOut
}

// replacePath replaces a path where it stands as a whole word, or as the start of a longer path.
func replacePath(text, from, to string) (result string, count int) {
	const boundaries = " \t\n'\"<>=;|&()"
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, from)
		out.WriteString(before)
		if !found {
			return out.String(), count
		}
		starts := out.Len() == 0 || before != "" && strings.IndexByte(boundaries, before[len(before)-1]) >= 0
		if starts && (after == "" || strings.IndexByte(boundaries+"/", after[0]) >= 0) {
			out.WriteString(to)
			count++
		} else {
			out.WriteString(from)
		}
		text = after
	}
}

// isFolderOfItsOwn refuses a relative path, and a top folder such as /tmp or the home, where anything could then be deleted.
func isFolderOfItsOwn(dir string) bool {
	isFull := strings.HasPrefix(dir, "/") || strings.HasPrefix(dir, "~/")
	return isFull && strings.Contains(strings.Trim(dir, "/"), "/") && !utils.HasField("/var/tmp /private/tmp /dev/shm", filepath.Clean(dir))
}
