package saved

import (
	"slices"
	"strings"
)

// writtenBy returns the newest blob of each path that some commits change. The selection is in the words of git log.
func (j *lossJudge) writtenBy(gitDir Name, selection ...string) map[string]string {
	files := map[string]string{}
	args := append([]string{"log", "--root", "--format=", "--raw", "--no-abbrev", "--no-renames", "-z"}, selection...)
	output := strings.Join(j.ask(string(gitDir), nil, args...), "\n")
	for pair := range slices.Chunk(strings.Split(output, "\x00"), 2) {
		// The modes, the parents' blobs, the commit's own blob and a status come before the path.
		fields := strings.Fields(pair[0])
		if len(pair) == 2 && len(fields) >= 5 && files[pair[1]] == "" {
			files[pair[1]] = fields[len(fields)-2]
		}
	}
	return files
}

// isDeletion recognises the zeros that git shows in place of a deleted file's blob.
func isDeletion(blob string) bool { return strings.Trim(blob, "0") == "" }

// checkoutHasAll reports whether each of the files is on disk, staged or committed, as after git stash apply or git reset --soft.
func (j *lossJudge) checkoutHasAll(files map[string]string) bool {
	root, current := string(j.call.Root), j.project.manifest.lookup()
	var names, blobs []string
	for path, blob := range files {
		if !isDeletion(blob) && current(Change{Path: Name(join(root, path))}).ID.String() != blob {
			names, blobs = append(names, objectName("HEAD", path), objectName(":0", path)), append(blobs, blob)
		}
	}
	committedAndStaged := j.resolve(root, names)
	for i, blob := range blobs {
		if !slices.Contains(committedAndStaged[2*i:2*i+2], blob) {
			return false
		}
	}
	return len(files) > 0
}
