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

// InProgress reports whether a merge, a rebase or the like has stopped halfway. It starts no git.
func (r Repository) InProgress() bool {
	for name := range strings.FieldsSeq("MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply") {
		if utils.Exists(filepath.Join(r.GitDir, name)) {
			return true
		}
	}
	return false
}
