package pathguard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/sys"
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
func (j *judgement) inScratch(path string) bool {
	if j.scratch == "" {
		return false
	}
	dir := j.flagPath(j.scratch)
	return utils.Within(path, j.here.Real(dir)) && checkScratch(dir) == nil
}

// funnel steers a call's new temp files into the scratch folder: by rewriting all of the call, or else by denying it.
func (j *judgement) funnel() (hook.Decision, error) {
	scratch := j.flagPath(j.scratch)
	strays, moves := j.strays()
	usesScratch := slices.ContainsFunc(j.facts.Accesses, func(a *facts.Access) bool { return utils.Within(a.Path.Text, scratch) })
	if len(strays) == 0 && !usesScratch {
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
	denial := hook.Rule{ID: scratchID, Verdict: hook.Deny, Reason: "temp files belong in " + scratch, Instead: "make the same call with the file under " + scratch + "/"}
	if taken := moves.takenPlace(strays); taken != "" {
		denial.Instead = taken + " exists already; name it if it is yours to change, or else choose a new name in that folder"
	} else if input, ok := j.rewrite(strays, moves); ok && j.isWholeRewrite(input, moves) {
		temp := j.here.TempRoot(filepath.Clean(strays[0].Path.Text))
		note := "path-guard keeps temp files in " + scratch + ", so this call used that folder in place of " + temp + ". Use it from now on."
		return hook.Decision{Rule: scratchID, UpdatedInput: input, Context: utils.Printable(note)}, nil
	}
	return denial.Decision(hook.Detail{Label: "File", Text: strays[0].Path.String()}), nil
}

// moves maps entries of temp folders to their places in the scratch folder.
type moves map[string]string

// apply returns the place that a path has after the moves.
func (m moves) apply(path string) string {
	for from, to := range m {
		if utils.Within(path, from) {
			return to + path[len(from):]
		}
	}
	return path
}

// takenPlace returns an existing file in the scratch folder that a stray would land on, or "". It may be another session's.
func (m moves) takenPlace(strays []*facts.Access) string {
	for _, access := range strays {
		if to := m.apply(filepath.Clean(access.Path.Text)); makesFile(access) && utils.Exists(to) {
			return to
		}
	}
	return ""
}

func makesFile(access *facts.Access) bool {
	return access.Role == program.Create || access.Role == program.Write || access.Role == program.Append
}

// strays returns the accesses that belong in the scratch folder: those under a new name in a temp folder,
// if the call makes that name or an earlier call has made it in the scratch folder.
func (j *judgement) strays() (strays []*facts.Access, moved moves) {
	scratch := j.flagPath(j.scratch)
	moved = moves{}
	for _, access := range j.facts.Accesses {
		entry := j.tempEntry(filepath.Clean(access.Path.Prefix()))
		if entry == "" || access.Remote || access.InScript() || utils.Within(scratch, entry) {
			continue
		}
		to := filepath.Join(scratch, filepath.Base(entry))
		if moved[entry] != "" || !utils.Exists(entry) && (makesFile(access) || utils.Exists(to)) {
			strays, moved[entry] = append(strays, access), to
		}
	}
	return strays, moved
}

// tempEntry returns the entry of a temp folder that is or holds path, or "".
func (j *judgement) tempEntry(path string) string {
	root := j.here.TempRoot(path)
	if root == "" || path == root {
		return ""
	}
	name, _, _ := strings.Cut(path[len(root)+1:], "/")
	return root + "/" + name
}

// isFolderOfItsOwn refuses a relative path, and a top folder such as /tmp or the home, where anything could then be deleted.
func isFolderOfItsOwn(dir string) bool {
	isFull := strings.HasPrefix(dir, "/") || strings.HasPrefix(dir, "~/")
	return isFull && strings.Contains(strings.Trim(dir, "/"), "/") && !place.At(nil, "").IsTempRoot(filepath.Clean(dir))
}
