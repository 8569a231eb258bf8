package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Filter is a command through which git passes a file before it stores it. hookrail never runs one.
type Filter struct{ Name, Command string }

// Encrypts reports whether the filter says of itself that git gets only ciphertext.
func (f Filter) Encrypts() bool {
	return slices.ContainsFunc(utils.NameWords(f.Name+" "+f.Command), func(word string) bool {
		return strings.HasSuffix(word, "crypt") || utils.HasField("sops age agecrypt gpg enc strongbox", word)
	})
}

// Filters returns the filter of each of the files, given by their absolute paths, that has one.
func Filters(ctx context.Context, env utils.Env, root string, paths []string) (map[string]Filter, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	off, err := switchOff(ctx, ownEnv(env), root)
	commands := map[string]string{}
	for _, setting := range off.settings {
		if name := setting.Name(); setting.Section() == "filter" && utils.HasField("clean process", name) && setting.Value != "" {
			commands[strings.TrimSuffix(strings.TrimPrefix(setting.Key, "filter."), "."+name)] = setting.Value
		}
	}
	if err != nil || len(commands) == 0 {
		return nil, err
	}
	listing, err := queryWith(ctx, env, root, terminated(paths), "check-attr", "-z", "--stdin", "filter")
	filters := map[string]Filter{}
	for answer := range slices.Chunk(fields(listing), 3) {
		if path, name := answer[0], answer[len(answer)-1]; commands[name] != "" {
			filters[path] = Filter{name, commands[name]}
		}
	}
	return filters, err
}

// withoutTouched corrects git status for running without filters, when a filtered file that was
// merely touched differs from what git has stored.
func withoutTouched(ctx context.Context, env utils.Env, root string, changes []Change) ([]Change, error) {
	var modified []string
	for _, change := range changes {
		if change.Tree == 'M' {
			modified = append(modified, change.Path)
		}
	}
	filters, err := Filters(ctx, env, root, modified)
	if err != nil || len(filters) == 0 {
		return changes, err
	}
	recorded, err := recordedFiles(ctx, env, root, filters)
	// Past this time the remaining files stay unverified.
	ctx, cancel := context.WithTimeout(ctx, Timeout/2)
	defer cancel()
	for i := range changes {
		change := &changes[i]
		record, ok := recorded[change.Path]
		if !ok {
			continue
		}
		if same, verified := record.describes(ctx, env, root, change.Path, filters[change.Path]); same {
			change.Tree = ' '
		} else {
			change.Unverified = !verified
		}
	}
	return slices.DeleteFunc(changes, func(change Change) bool { return change.Index == ' ' && change.Tree == ' ' }), err
}

// A record is what the index remembers of a working file.
type record struct {
	object               string
	seconds, nanoseconds int64
	size                 uint32 // git keeps only these bits
}

func recordedFiles(ctx context.Context, env utils.Env, root string, wanted map[string]Filter) (map[string]record, error) {
	listing, err := Query(ctx, env, root, "ls-files", "--stage", "--debug", "-z")
	records := map[string]record{}
	// Each entry ends in a NUL, and its details, in whole lines, come before the next entry.
	parts := strings.Split(listing, "\x00")
	entry := parts[0]
	for _, part := range parts[1:] {
		const detailLines = 5
		lines := strings.SplitN(part, "\n", detailLines+1)
		if len(lines) <= detailLines {
			break
		}
		head, name, _ := strings.Cut(entry, "\t")
		if path := filepath.Join(root, name); wanted[path].Name != "" {
			var r record
			var mode, stage int
			if _, err := fmt.Sscanf(head+lines[1]+lines[4], "%d %s %d mtime: %d:%d size: %d", &mode, &r.object, &stage, &r.seconds, &r.nanoseconds, &r.size); err == nil {
				records[path] = r
			}
		}
		entry = lines[detailLines]
	}
	return records, err
}

// describes reports whether a file still has the recorded content, and whether that is certain.
func (r record) describes(ctx context.Context, env utils.Env, root, path string, filter Filter) (same, verified bool) {
	file, size, err := utils.OpenRegular(path)
	if err != nil {
		return false, true
	}
	defer file.Close()
	sizeIsKnown := r.size != 0
	if sizeIsKnown && uint32(size) != r.size {
		return false, true
	}
	// git also looks inside a file that is merely as new as the index.
	if info, err := file.Stat(); err == nil && sizeIsKnown && r.hasTime(info.ModTime()) {
		return true, true
	}
	argv := filter.standIn(At(root))
	if argv == nil {
		return false, false
	}
	var cleaned strings.Builder
	if _, err := (child.Command{Argv: argv, Dir: "/", Env: ownEnv(env), Stdin: file, Stdout: &cleaned}).Run(ctx); err != nil {
		return false, false
	}
	stored, err := Query(ctx, env, root, "cat-file", "blob", r.object)
	return err == nil && stored == cleaned.String(), err == nil
}

// hasTime needs a time that is finer than seconds: two writes easily fall into one.
func (r record) hasTime(modified time.Time) bool {
	return r.nanoseconds != 0 && modified.Equal(time.Unix(r.seconds, r.nanoseconds))
}

// standIn returns a command that does the work of git-lfs's or git-crypt's filter, or nil. The
// program is the user's own, and runs outside the repository, so that it reads none of its settings.
func (f Filter) standIn(repo Repository) []string {
	keyName, hasNamedKey := strings.CutPrefix(f.Name, "git-crypt-")
	switch {
	case f.Name == "lfs":
		return []string{"git-lfs", "pointer", "--file=/dev/stdin"}
	case f.Name == "git-crypt":
		keyName = "default"
	case !hasNamedKey:
		return nil
	}
	return []string{"git-crypt", "clean", "--key-file=" + filepath.Join(repo.GitDir, "git-crypt", "keys", filepath.Base(keyName))}
}
