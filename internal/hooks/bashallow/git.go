package bashallow

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// commandSettings are the parts of the settings through which a repository makes a reading command run its code.
const commandSettings = "fsmonitor external textconv command pager program promisor partialclone " +
	"uploadpack helper askpass proxy vcs protocol :: [filter [include [hook"

func (p *proof) isTameGit(call *detector.Call) bool {
	// --submodule=diff also enters the submodules that only old commits have.
	if len(call.Subs) == 0 || !call.Dir.Known() || call.Dir.IsGlob() || call.Wraps || call.Has("--submodule") ||
		!program.OnlyOf(call.Globals, "-C --no-pager --no-optional-locks") {
		return false
	}
	sub := call.Subs[0]
	// A remote's name leads only to a host that the user has set up.
	if sub == "ls-remote" && len(call.Operands) > 0 && !utils.HasField("origin upstream", call.Operands[0].Text) {
		return false
	}
	// The settings as a whole may hold tokens.
	if sub == "config" && (len(call.Operands) != 1 || call.Has("--get-regexp") || namesSecret(call.Operands[0].Text) || mentionsAny(call.Operands, "http")) {
		return false
	}
	dir := utils.Resolve(call.Dir.Text)
	root := utils.RepoRoot(dir)
	for ; dir != root && dir != "/" && filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		// A bare repository can be checked in, with settings of its own.
		if utils.Exists(dir + "/HEAD") {
			return false
		}
	}
	if root == "" {
		return true
	}
	repo, err := git.Cached(p.ctx, "settings\x00"+root, func() (repository, error) { return openTame(root) })
	switch {
	case err != nil:
		return false
	case utils.HasField("remote config ls-remote", sub):
		return secrets.Mask(repo.settings) == repo.settings
	case utils.HasField("status diff diff-index diff-files describe submodule grep show", sub) || call.Has("--patch"):
		return p.hasTameSubmodules(repo, 0)
	}
	return true
}

// repository is a working tree with its own git settings.
type repository struct {
	root, settings    string
	gitDir, commonDir string // they differ in a linked working tree
}

var errUntame = errors.New("the repository's settings may run code")

// openTame reads a repository's settings, and fails unless git would run none of its code.
func openTame(root string) (repository, error) {
	const maxSize = 1 << 20
	read := func(path string) (string, error) {
		data, err := utils.ReadFile(path, maxSize)
		return strings.TrimSpace(string(data)), err
	}
	r := repository{root: root, gitDir: root + "/.git"}
	if link, err := read(r.gitDir); err == nil {
		r.gitDir = follow(root, strings.TrimPrefix(link, "gitdir: "))
	}
	r.commonDir = r.gitDir
	if common, err := read(r.gitDir + "/commondir"); err == nil {
		r.commonDir = follow(r.gitDir, common)
	}
	own, err := read(r.gitDir + "/config.worktree")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	shared, err := read(r.commonDir + "/config")
	r.settings = shared + "\n" + own
	if err == nil && !r.isTame() {
		err = errUntame
	}
	return r, err
}

// follow resolves a path as the system would: a .. after a symlink leaves the link's target.
func follow(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	return utils.Resolve(path)
}

// isTame reports whether git would run no code of the repository's.
func (r repository) isTame() bool {
	// git status and git diff run this hook when they refresh the index.
	const indexHook = "/post-index-change"
	for line := range strings.Lines(r.settings) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch lower := strings.ToLower(line); {
		case onlyNames(key, value):
		case strings.Contains(lower, "hookspath"):
			if key != "hookspath" || strings.ContainsAny(value, `"\#;~%`) || utils.Exists(follow(r.root, value)+indexHook) {
				return false
			}
		case key == "worktreeconfig":
		case strings.Contains(lower, "worktree"):
			if key != "worktree" || follow(r.gitDir, value) != r.root {
				return false
			}
		default:
			for setting := range strings.FieldsSeq(commandSettings) {
				if strings.Contains(lower, setting) {
					return false
				}
			}
		}
	}
	return !utils.Exists(r.commonDir + "/hooks" + indexHook)
}

// onlyNames recognises the lines that hold the name of a branch or a repository, which may have any word in it.
func onlyNames(key, value string) bool {
	if section, name, _ := strings.Cut(key, ` "`); utils.HasField("[branch [remote [submodule", section) {
		return value == "" && strings.IndexAny(name, `"\]`) == len(name)-2 && strings.HasSuffix(name, `"]`)
	}
	return utils.HasField("url pushurl fetch merge remote pushremote vscode-merge-base gh-merge-base", key) && !strings.Contains(value, "::")
}

// hasTameSubmodules covers the repositories in which git starts itself again, under their own settings.
// The index decides which those are, whatever .gitmodules says.
func (p *proof) hasTameSubmodules(r repository, depth int) bool {
	const maxDepth = 8
	if !mayListSubmodule(r.gitDir + "/index") {
		return true
	}
	listing, err := git.Query(p.ctx, p.event.Env, r.root, "ls-files", "--stage", "-z")
	if err != nil || depth == maxDepth {
		return false
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		_, path, _ := strings.Cut(entry, "\t")
		if !strings.HasPrefix(entry, "160000 ") || !utils.Exists(r.root+"/"+path+"/.git") {
			continue
		}
		if inner, err := openTame(follow(r.root, path)); err != nil || !p.hasTameSubmodules(inner, depth+1) {
			return false
		}
	}
	return true
}

// mayListSubmodule spares most repositories a query: a submodule's mode stands in the index as four plain bytes,
// unless the index is split, and links to a second file.
func mayListSubmodule(index string) bool {
	file, size, err := utils.OpenRegular(index)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	const overlap = 5
	chunkSize := int(min(size+overlap+1, 64<<10))
	reader := bufio.NewReaderSize(file, chunkSize)
	for {
		chunk, err := reader.Peek(chunkSize)
		for _, mark := range [...]string{"\x00\x00\xe0\x00", "link\x00"} {
			if bytes.Contains(chunk, []byte(mark)) {
				return true
			}
		}
		if err != nil {
			return !errors.Is(err, io.EOF)
		}
		_, _ = reader.Discard(chunkSize - overlap) // they have just been peeked at
	}
}
