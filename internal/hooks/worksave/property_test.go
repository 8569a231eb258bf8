package worksave_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

var (
	runs      = flag.Int("runs", 20, "the number of random projects")
	firstSeed = flag.Int("seed", 1, "the seed of the first one")
)

var oddNames = []string{
	"main.go", "notes.md", "data.csv", "with space.txt", "-rf", "new\nline", "quote\"'$(x)", "ünï.txt", "\xff\xfe.bin", "*", "a\\b",
	".hidden", "crlf.txt", "weights.big", "debug.secret", strings.Repeat("long", 60), "HEAD", "index",
}

// world is a random project, with the means to damage it at random.
type world struct {
	*agent
	random *rand.Rand
	isRepo bool
	log    []string
}

func (w *world) chance(percent int) bool { return w.random.IntN(100) < percent }

func pick[T any](w *world, items []T) T { return items[w.random.IntN(len(items))] }

func (w *world) content() string {
	size := pick(w, []int{0, 1, 30, 30, 900, 900, 5000})
	if w.chance(2) {
		size = 300 << 10
	}
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, "line %d%s", w.random.Int(), pick(w, []string{"\n", "\n", "\r\n"}))
	}
	return text.String()
}

// paths lists what is there now, apart from git's own files.
func (w *world) paths(wanted func(fs.DirEntry) bool) (paths []string) {
	_ = filepath.WalkDir(w.Dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && !entry.IsDir(), entry.Name() == ".gitattributes":
		case entry.Name() == ".git" || entry.Name() == "node_modules":
			return fs.SkipDir
		case path != w.Dir && wanted(entry):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func isFile(entry fs.DirEntry) bool { return entry.Type().IsRegular() }
func isAny(fs.DirEntry) bool        { return true }

func (w *world) newPath() string {
	return filepath.Join(w.Dir, pick(w, []string{"", "", "src", "src/deep/er", "docs", "ignored", "odd dir"}), pick(w, oddNames))
}

// addFiles may fail, as when a file stands where a folder should. That is as good as any other outcome.
func (w *world) addFiles(count int) {
	for range count {
		path := w.newPath()
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if _, err := os.Readlink(path); err == nil {
			continue
		}
		if w.chance(10) {
			_ = os.Symlink(pick(w, []string{"main.go", "missing", "\"odd\xff"}), path)
		} else {
			_ = os.WriteFile(path, []byte(w.content()), pick(w, []fs.FileMode{0o644, 0o644, 0o755, 0o600}))
		}
	}
}

func (w *world) git(lines ...string) {
	for _, line := range lines {
		if w.isRepo {
			_, _ = w.Try(strings.Fields(line)...) // one that git refuses changes nothing, or something, which is as good
		}
	}
}

func newWorld(t *testing.T, seed int) *world {
	w := &world{agent: newAgent(t, ".gitignore", "ignored/\n*.secret\nnode_modules/\n"), random: rand.New(rand.NewPCG(uint64(seed), 0))}
	if w.isRepo = w.chance(85); !w.isRepo {
		w.remove(".git")
	}
	w.convertContent()
	w.Write("package.json", "{}", "node_modules/left/index.js", "x")
	for i := range pick(w, []int{0, 40}) { // enough for the store to refer to git's objects
		w.Write(fmt.Sprintf("lib/file%d.txt", i), w.content())
	}
	w.addFiles(12)
	w.git("add -A", "commit -qm first", "tag v1", "switch -qc topic")
	w.addFiles(3)
	w.git("add -A", "commit -qm second", "branch -f side", "switch -q main")
	if w.chance(30) {
		w.git("gc -q")
	}
	if w.isRepo && w.chance(25) {
		w.git("worktree add -q ../linked topic")
		w.agent = w.other("first", "../linked")
	}
	if w.chance(25) {
		w.Init("vendored", "inner.txt", w.content()).Write("draft.txt", w.content())
	}
	for range 2 {
		w.addFiles(2)
		w.git("stash -qu")
	}
	w.addFiles(4)
	w.git("add -A", pick(w, []string{"status", "update-index --index-version 4", "update-index --assume-unchanged .gitignore", "update-index --split-index"}))
	w.addFiles(5)
	if elsewhere, err := os.MkdirTemp("/dev/shm", "store"); err == nil {
		t.Cleanup(func() { _ = os.RemoveAll(elsewhere) })
		if w.chance(25) {
			w.box.Env = append(w.box.Env, "XDG_STATE_HOME="+elsewhere) // on another file system, where nothing can be linked
		}
	}
	return w
}

// convertContent makes working files differ from git's objects: by their line ends, through a pointer as LFS does, or at the same size.
func (w *world) convertContent() {
	switch w.random.IntN(5) {
	case 0:
		w.git("config core.autocrlf true", "config core.safecrlf false")
	case 1:
		w.Write(".gitattributes", "*.txt text eol=crlf\n")
	case 2:
		w.Write(".gitattributes", "*.big filter=big\n*.txt filter=rot\n")
		for key, command := range map[string]string{"big.clean": "cksum", "big.smudge": "cat", "rot.clean": "tr a-z n-za-m", "rot.smudge": "tr a-z n-za-m"} {
			_, _ = w.Try("config", "filter."+key, command)
		}
	}
}

var gitDamage = []string{
	"reset -q --hard", "reset -q --hard HEAD~1", "reset -q --hard v1", "checkout -qf side", "checkout -qf --detach v1", "clean -qfdx -e node_modules", "stash clear", "stash drop",
	"stash pop", "stash -qu", "branch -D side", "branch -m side moved/side", "tag -d v1", "add -A", "commit -qam more", "commit -q --amend -m other", "rm -rqf --cached .",
	"reflog expire --expire=now --all", "gc -q --prune=now", "pack-refs --all", "merge side", "rebase side", "config user.name other", "update-ref -d HEAD",
}

func (w *world) damage() {
	files, all := w.paths(isFile), w.paths(isAny)
	kind := w.random.IntN(14)
	if len(files) == 0 {
		kind = 0
	}
	var path string
	if kind > 0 {
		path = pick(w, files)
	}
	switch kind {
	case 0:
		w.addFiles(3)
	case 1:
		path = pick(w, all)
		_ = os.RemoveAll(path)
	case 2:
		_ = os.Truncate(path, int64(w.random.IntN(2)))
	case 3:
		_ = os.WriteFile(path, []byte(w.content()), 0)
	case 4:
		editInDisguise(path)
	case 5:
		path = pick(w, all)
		_ = os.Rename(path, w.newPath())
	case 6:
		_ = os.Rename(path, pick(w, files))
	case 7:
		_ = os.Chmod(path, pick(w, []fs.FileMode{0o400, 0o777, 0o755 | fs.ModeSetgid}))
		_ = os.Chmod(filepath.Dir(path), pick(w, []fs.FileMode{0o700, 0o775}))
	case 8: // one kind of thing takes the place of another
		path = pick(w, all)
		_ = os.RemoveAll(path)
		pick(w, []func(){
			func() { w.Write(path+"/inside", "x") }, func() { w.Write(path, "x") }, func() { _ = os.Symlink("docs", path) },
		})()
	case 9:
		path = pick(w, []string{".git", ".git", ".git/index", ".git/objects", ".git/HEAD", ".git/refs", w.Dir})
		_ = os.RemoveAll(w.Path(path))
	default:
		path = pick(w, gitDamage)
		w.git(path)
	}
	w.log = append(w.log, fmt.Sprintf("  damage %d: %q", kind, path))
}

// editInDisguise changes a file, and keeps its size and its time.
func editInDisguise(path string) {
	info, statErr := os.Stat(path)
	if content, err := os.ReadFile(path); statErr == nil && err == nil && len(content) > 0 {
		content[0]++
		_ = os.WriteFile(path, content, 0)
		_ = os.Chtimes(path, time.Time{}, info.ModTime())
	}
}

func (w *world) damageSome() {
	for range 1 + w.random.IntN(3) {
		w.damage()
	}
}

// oneCall lets damage happen in one of the ways that calls come.
func (w *world) oneCall() {
	way := w.random.IntN(7)
	w.log = append(w.log, fmt.Sprintf("call %d", way))
	switch files := w.paths(isAny); {
	case way == 0 && len(files) > 0:
		files = slices.DeleteFunc(files, func(path string) bool { return !utf8.ValidString(path) }) // JSON cannot name those
		path := pick(w, append(files, w.Path("absent")))
		w.do("rm -rf "+utils.ShellQuote(path), func() { w.remove(path) })
	case way == 1:
		path := filepath.Join(w.Dir, pick(w, []string{"main.go", "fresh/er/file", "../outside/plan.md"}))
		c := w.beginTool("Write", hooktest.Object("file_path", path, "content", "x"))
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		_ = os.WriteFile(path, []byte(w.content()), 0o644)
		c.end()
	case way == 2: // two conversations at once
		first := w.begin(opaque)
		second := w.other("second", ".").begin(opaque)
		w.damageSome()
		first.end()
		w.damageSome()
		second.end()
	case way == 3: // a command that goes on after its call has returned
		w.beginTool("Bash", `{"command":"`+opaque+`","run_in_background":true}`).end()
		w.damageSome()
	case way == 4: // the client dies, and no event follows
		w.killDuring(w.newCall("Bash", hooktest.Object("command", opaque)), hook.PreToolUse)
		w.begin(opaque)
		w.damageSome()
		w.changes()
	case way == 5:
		c := w.begin(opaque)
		w.damageSome()
		w.killDuring(c, hook.PostToolUse)
	default:
		c := w.begin(opaque) // it may tell of a background job's loss
		if c.before.Verdict != hook.Pass {
			w.t.Fatalf("before the call: %s", c.before.Stdout)
		}
		w.damageSome()
		c.end()
	}
}

// killDuring starts the hook as a process, and kills it at some moment of its work.
func (w *world) killDuring(c *call, event hook.EventName) {
	process := w.process(w.payload(event, c.fields))
	must(w.t, process.Start())
	time.Sleep(time.Duration(2000+w.random.IntN(12000)) * time.Microsecond)
	_ = process.Process.Kill()
	_ = process.Wait()
}

func TestUndoPutsEverythingBack(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*runs; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, seed)
			w.Write("../outside/plan.md", "plan")
			if w.chance(50) {
				settle()
			}
			if w.chance(50) {
				w.do(opaque, func() {})
				w.addFiles(3) // the user's own edits between calls
				for _, path := range w.paths(isFile)[:2] {
					editInDisguise(path)
				}
			}
			before := w.snapshot("../outside")
			for range 1 + w.random.IntN(3) {
				if w.oneCall(); w.chance(30) {
					settle()
				}
				if !utils.Exists(w.Path(".git/HEAD")) {
					break // this may be another project now
				}
			}
			after, calls := w.snapshot("../outside"), w.changes("--all")
			if len(calls) == 0 {
				before.check(t, after, "no call is listed\n"+strings.Join(w.log, "\n"))
				return
			}
			output, status := w.hookctl("undo", "--since", calls[0].ID)
			context := strings.Join(w.log, "\n") + "\n" + output
			if status != 0 {
				t.Fatalf("status %d\n%s", status, context)
			}
			before.check(t, w.snapshot("../outside"), context)
			// An undo never takes git's objects away from a repository that stays, so it does not break one again.
			wasRepaired := strings.Contains(context, `9: ".git/objects"`) || strings.Contains(context, `9: ".git/refs"`) || strings.Contains(context, `9: ".git/HEAD"`)
			if strings.Contains(output, "take this back") && !wasRepaired {
				context += w.mustHookctl("undo", undoID(t, output))
				after.check(t, w.snapshot("../outside"), "after undoing the undo\n"+context)
			}
		})
	}
}
