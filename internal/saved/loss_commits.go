package saved

import (
	"maps"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
)

// deleted stands in for the blob of a file that a commit removed.
const deleted = ""

// writtenBy returns the newest blob of each path that some commits change. logArgs tell git log which commits those are.
func (j *lossJudge) writtenBy(gitDir Name, logArgs ...string) map[string]string {
	files := map[string]string{}
	args := append([]string{"log", "--root", "--format=", "--raw", "--no-abbrev", "--no-renames", "-z"}, logArgs...)
	for _, change := range git.ParseRaw(strings.Join(j.ask(string(gitDir), nil, args...), "\n")) {
		if _, hasNewer := files[change.Path]; !hasNewer {
			files[change.Path] = change.Object
		}
	}
	return files
}

// checkoutHasWorkOf reports whether the files that some commits wrote are still here, as after git merge --squash.
// Commits that only delete files leave nothing to look for, so the answer for them is no.
func (j *lossJudge) checkoutHasWorkOf(gitDir Name, logArgs []string) bool {
	files := j.writtenBy(gitDir, append([]string{"--topo-order", "-c"}, logArgs...)...)
	maps.DeleteFunc(files, func(_, blob string) bool { return blob == deleted })
	return j.checkoutHasAll(files)
}

// checkoutHasAll reports whether each of the files is on disk, staged or committed, as after git stash apply or git reset --soft.
func (j *lossJudge) checkoutHasAll(files map[string]string) bool {
	root, current := string(j.call.Root), j.project.manifest.lookup()
	var blobs, inHead, inIndex []string
	for path, blob := range files {
		if blob != deleted && current(Change{Path: Name(join(root, path))}).ID.String() != blob {
			blobs = append(blobs, blob)
			inHead, inIndex = append(inHead, objectName("HEAD", path)), append(inIndex, objectName(":0", path))
		}
	}
	found := j.resolve(root, append(inHead, inIndex...)) // one git process answers both
	committed, staged := found[:len(blobs)], found[len(blobs):]
	for i, blob := range blobs {
		if committed[i] != blob && staged[i] != blob {
			return false
		}
	}
	return len(files) > 0
}
