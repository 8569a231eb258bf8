package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Objects maps the absolute paths of files to the ids of their content.
type Objects map[string]string

// Hash returns the ids that working files would get. It leaves out what is missing or no regular file.
func Hash(ctx context.Context, env utils.Env, root string, paths []string) (Objects, error) {
	var files []string
	var input strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, path)
			input.WriteString(`"` + escape.Replace(path) + "\"\n")
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	listing, err := queryWith(ctx, env, root, strings.NewReader(input.String()), "hash-object", "--stdin-paths")
	objects := make(Objects, len(files))
	for i, object := range strings.Fields(listing) {
		objects[files[i]] = object
	}
	return objects, err
}

// Contents returns the files of a commit or tree. One that does not exist has none.
func Contents(ctx context.Context, env utils.Env, root, revision string) (Objects, error) {
	listing, err := Query(ctx, env, root, "ls-tree", "-r", "-z", "--end-of-options", revision)
	if exitStatus(err) != 0 {
		return nil, nil
	}
	objects := Objects{}
	for _, entry := range fields(listing) {
		head, name, _ := strings.Cut(entry, "\t")
		objects[filepath.Join(root, name)] = head[strings.LastIndexByte(head, ' ')+1:]
	}
	return objects, err
}

// Operation returns the subcommand that has stopped halfway, such as "merge" or "rebase", or "". It starts no git.
func (r Repository) Operation() string {
	for _, sign := range [...]struct{ file, operation string }{
		{"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"}, {"rebase-merge", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if utils.Exists(filepath.Join(r.GitDir, sign.file)) {
			return sign.operation
		}
	}
	return ""
}

// InProgress reports whether a merge, a rebase or the like has stopped halfway.
func (r Repository) InProgress() bool { return r.Operation() != "" }

// CanAbort reports whether a subcommand's --abort or --skip has anything to act on.
func (r Repository) CanAbort(subcommand string) bool {
	switch subcommand {
	case "merge": // a rebase may have stopped at a merge
		return utils.Exists(r.GitDir + "/MERGE_HEAD")
	case "cherry-pick", "revert":
		return utils.Exists(r.GitDir+"/CHERRY_PICK_HEAD") || utils.Exists(r.GitDir+"/REVERT_HEAD") || utils.Exists(r.GitDir+"/sequencer")
	}
	return r.Operation() == subcommand
}

// Branch returns the name of the branch that is checked out, or "". It starts no git.
func (r Repository) Branch() string {
	head, _ := utils.ReadFile(r.GitDir+"/HEAD", maxPointerSize) // without it there is no branch
	name, isBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	if !isBranch {
		return ""
	}
	return name
}
