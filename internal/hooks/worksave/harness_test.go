package worksave_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/hookrail/hookrail/internal/hookctl"
	"github.com/hookrail/hookrail/internal/hooks/worksave"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// opaque is a command of which nobody can tell what it changes. Like every command in an event, it is never run:
// the tests do the damage themselves, in the folder that they have made.
const opaque = "./bin/tool"

const asHook = "WORK_SAVE_TEST_AS_HOOK"

func TestMain(m *testing.M) {
	if os.Getenv(asHook) != "" {
		hook.Run(worksave.Hook())
	}
	os.Exit(m.Run())
}

// agent is one conversation in a throwaway project.
type agent struct {
	testrepo.Repo
	t       *testing.T
	box     *hooktest.Sandbox
	session string
	calls   *int
}

// newAgent makes a repository whose first commit holds the files.
func newAgent(t *testing.T, files ...string) *agent {
	t.Helper()
	repo := testrepo.New(t, files...)
	box := hooktest.New(t, worksave.Hook())
	box.Home, box.Dir = repo.Home, repo.Dir
	box.Env = append(slices.Clone(repo.Env), "CLAUDE_PROJECT_DIR="+repo.Dir, "TMPDIR="+t.TempDir())
	return &agent{Repo: repo, t: t, box: box, session: "first", calls: new(int)}
}

// other returns another conversation, which was started in dir.
func (a *agent) other(session, dir string) *agent {
	b := *a
	b.Repo, b.session, b.box = a.In(dir), session, a.box.With(a.box.Args...)
	b.box.Dir, b.box.Env = b.Dir, append(slices.Clone(a.box.Env), "CLAUDE_PROJECT_DIR="+b.Dir)
	return &b
}

// call is a tool call that has begun.
type call struct {
	*agent
	fields string
	before hooktest.Result
}

func (a *agent) payload(name hook.EventName, fields string) string {
	head := hooktest.Object("session_id", a.session, "cwd", a.Dir, "hook_event_name", string(name))
	return strings.TrimSuffix(string(head), "}") + fields + "}"
}

func (a *agent) newCall(tool string, input hook.JSON) *call {
	*a.calls++
	return &call{agent: a, fields: fmt.Sprintf(`,"tool_use_id":"use-%d","tool_name":%q,"tool_input":%s`, *a.calls, tool, input)}
}

func (a *agent) beginTool(tool string, input hook.JSON) *call {
	a.t.Helper()
	c := a.newCall(tool, input)
	c.before = a.box.Raw(a.payload(hook.PreToolUse, c.fields))
	return c
}

func (a *agent) begin(command string) *call {
	a.t.Helper()
	return a.beginTool("Bash", hooktest.Object("command", command))
}

func (c *call) end() hooktest.Result {
	c.t.Helper()
	return c.box.Raw(c.payload(hook.PostToolUse, c.fields+`,"tool_response":{"stdout":""}`))
}

// do makes a call that passes in silence, with effect between its two events.
func (a *agent) do(command string, effect func()) hooktest.Result {
	a.t.Helper()
	c := a.begin(command)
	if c.before.Stdout != "" || c.before.Status != 0 {
		a.t.Fatalf("before %s: %s%s", command, c.before.Stdout, c.before.Stderr)
	}
	effect()
	return c.end()
}

// process returns the hook as a process of its own, with an event as its input.
func (a *agent) process(payload string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], a.box.Args...)
	cmd.Env, cmd.Stdin = append(slices.Clone(a.box.Env), asHook+"=1"), strings.NewReader(payload)
	return cmd
}

func (a *agent) hookctl(args ...string) (output string, status int) {
	var text strings.Builder
	app := hookctl.App{Env: a.box.Env, Dir: a.Dir, Stdout: &text, Stderr: &text}
	status = app.Run(a.t.Context(), args)
	return text.String(), status
}

func (a *agent) mustHookctl(args ...string) string {
	a.t.Helper()
	output, status := a.hookctl(args...)
	if status != 0 {
		a.t.Fatalf("hookctl %s: status %d\n%s", strings.Join(args, " "), status, output)
	}
	return output
}

type listedCall struct {
	ID, Session, Command         string
	Added, Changed, Removed, Git []string
}

func (a *agent) changes(args ...string) (calls []listedCall) {
	a.t.Helper()
	must(a.t, json.Unmarshal([]byte(a.mustHookctl(append([]string{"changes", "--json", "--limit", "0"}, args...)...)), &calls))
	return calls
}

// undoID returns the id in a message that says how to undo something.
func undoID(t *testing.T, message string) string {
	t.Helper()
	match := regexp.MustCompile(`hookctl undo ([0-9a-f]{8})\b`).FindStringSubmatch(message)
	if match == nil {
		t.Fatalf("no undo in %q", message)
	}
	return match[1]
}

func (a *agent) remove(names ...string) {
	for _, name := range names {
		must(a.t, os.RemoveAll(a.Path(name)))
	}
}

func (a *agent) rename(from, to string) { must(a.t, os.Rename(a.Path(from), a.Path(to))) }

func (a *agent) wantFile(name, want string) {
	a.t.Helper()
	if got, err := os.ReadFile(a.Path(name)); err != nil || string(got) != want {
		a.t.Errorf("%s holds %.80q (%v), want %.80q", name, got, err, want)
	}
}

func (a *agent) wantGone(name string) {
	a.t.Helper()
	if utils.Exists(a.Path(name)) {
		a.t.Errorf("%s exists", name)
	}
}

func (a *agent) storeDir() string {
	dir, _ := a.box.Env.StateDir()
	return dir + "/saved"
}

// storeHolds reports whether any of the store's own files has the text.
func (a *agent) storeHolds(text string) (found bool) {
	must(a.t, filepath.WalkDir(a.storeDir(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			found = found || strings.Contains(string(content), text)
		}
		return err
	}))
	return found
}

// settle lets enough time pass for the store to trust file times.
func settle() { time.Sleep(25 * time.Millisecond) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// snapshot is the state of a tree as the system and git tell it, without any help from the store.
type snapshot map[string]string

func (a *agent) snapshot(roots ...string) snapshot {
	a.t.Helper()
	state := snapshot{}
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // a root that is gone has no entries
		}
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git":
			state[path] = a.describeRepository(filepath.Dir(path))
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Name() == "node_modules":
			return fs.SkipDir
		case entry.IsDir():
			state[path] = info.Mode().String()
		case entry.Type()&fs.ModeSymlink != 0:
			state[path], err = os.Readlink(path)
		default:
			var content []byte
			content, err = os.ReadFile(path)
			state[path] = fmt.Sprintf("%s %d %x", info.Mode(), len(content), sha256.Sum256(content))
		}
		return err
	}
	for _, root := range append(roots, a.Dir) {
		must(a.t, filepath.WalkDir(a.Path(root), visit))
	}
	return state
}

func (a *agent) describeRepository(dir string) (text string) {
	for _, query := range [...]string{"ls-files --stage -v", "rev-parse --symbolic-full-name HEAD", "log -g --format=%H refs/stash --", "show-ref --head", "rev-list --all --objects --count"} {
		output, _ := a.In(dir).Try(strings.Fields(query)...)
		text += query + ":\n" + output
	}
	return text
}

func (want snapshot) check(t *testing.T, got snapshot, context string) {
	t.Helper()
	all := maps.Clone(want)
	maps.Copy(all, got)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if want[path] != got[path] {
			t.Fatalf("%q differs:\n%s\n%s", path, diff.Diff("want", []byte(want[path]+"\n"), "got", []byte(got[path]+"\n")), context)
		}
	}
}
