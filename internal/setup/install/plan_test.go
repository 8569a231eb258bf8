package install

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/renameio/v2"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const usersSettings = bom + "{\r\n\t\"model\": \"opus\",\r\n\t\"hooks\": { \"Stop\": [ ] }\r\n}"

func userTarget() Target { return Target{hook.Claude, settings.User} }

// newMachine returns an installer for a home that has settings, and a release with stand-ins for the binaries.
func newMachine(t *testing.T) Installer {
	t.Helper()
	root := t.TempDir()
	files := map[string]string{"my home/.claude/settings.json": usersSettings}
	for _, name := range append(catalog.Names(), "hookctl") {
		files["release/"+name] = name
	}
	for name, text := range files {
		path := filepath.Join(root, name)
		mustOf(0, os.MkdirAll(filepath.Dir(path), 0o700))(t)
		mustOf(0, os.WriteFile(path, []byte(text), 0o640))(t)
	}
	place := settings.Place{Env: utils.Env{"HOME=" + root + "/my home", "XDG_STATE_HOME=" + root + "/state"}, Project: root}
	return Installer{Place: place, Dir: root, Executable: root + "/release/hookctl"}
}

// homeOf returns everything in the home, with the home's own path left out.
func homeOf(t *testing.T, in Installer) map[string]string {
	t.Helper()
	files := map[string]string{}
	mustOf(0, fs.WalkDir(os.DirFS(in.Env.Home()), ".", func(path string, entry fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(in.Env.Home(), path))
		files[path] = mustOf(entry.Info())(t).Mode().String() + strings.ReplaceAll(string(data), in.Env.Home(), "~")
		return err
	}))(t)
	return files
}

func TestKilledAtAnyStep(t *testing.T) {
	const settingsFile = ".claude/settings.json"
	install, reference := Install{Target: userTarget()}, newMachine(t)
	clean := homeOf(t, reference)
	mustOf(reference.Apply(install))(t)
	installed := homeOf(t, reference)

	for _, test := range []struct {
		first, killed, then Request
		want                map[string]string
	}{
		{Uninstall{}, install, install, installed},
		{Uninstall{}, install, Uninstall{}, clean},
		{install, Uninstall{}, Uninstall{}, clean},
		{install, Uninstall{}, install, installed},
	} {
		t.Run(fmt.Sprintf("%T then %T", test.killed, test.then), func(t *testing.T) {
			t.Parallel()
			for done, total := 0, 1; done < total; done++ {
				in := newMachine(t)
				mustOf(in.Apply(test.first))(t)
				plan := mustOf(in.Plan(test.killed))(t)
				steps := plan.steps()
				total = len(steps)
				for _, step := range steps[:done] {
					mustOf(0, step())(t)
				}
				if _, installing := test.killed.(Install); installing && done == 1 {
					// Killed in the middle of the first copy.
					first := plan.Copies[0].To
					mustOf(0, os.MkdirAll(filepath.Dir(first), 0o755))(t)
					mustOf(renameio.TempFile(filepath.Dir(first), first))(t).File.Close()
				}
				when := fmt.Sprintf("%T killed after %d steps", test.killed, done)
				if text := homeOf(t, in)[settingsFile]; text != clean[settingsFile] && text != installed[settingsFile] {
					t.Fatalf("%s: the settings are neither old nor new: %s", when, text)
				}
				for _, instance := range mustOf(in.Installed(hook.Claude))(t) {
					if !isExecutable(instance.Program) {
						t.Fatalf("%s: %s is registered and missing", when, instance.Program)
					}
				}
				mustOf(in.Apply(test.then))(t)
				if got := homeOf(t, in); !maps.Equal(got, test.want) {
					t.Fatalf("%s, then %T: got %q\nwant %q", when, test.then, got, test.want)
				}
			}
		})
	}
}

func TestParallelAddsLoseNothing(t *testing.T) {
	in := newMachine(t)
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			flags := []Flag{{Name: "cmd", Words: []string{"-cmd", fmt.Sprint("tool", i)}}}
			if _, err := in.Apply(Add{userTarget(), "bash-block", flags}); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if got := len(mustOf(in.Installed(hook.Claude))(t)); got != 8 {
		t.Errorf("%d of 8 instances are registered", got)
	}
}

func TestAnEditMadeMeanwhileIsKept(t *testing.T) {
	in := newMachine(t)
	edit := mustOf(in.Plan(Install{Target: userTarget()}))(t).Edits[0]
	mustOf(0, os.WriteFile(edit.Old.Path, []byte("{}"), 0o600))(t)
	if err := edit.apply(); err == nil || string(mustOf(os.ReadFile(edit.Old.Path))(t)) != "{}" {
		t.Errorf("the newer settings were overwritten; the error is %v", err)
	}
}

func TestSymlinkAndModeAreKept(t *testing.T) {
	in := newMachine(t)
	link, target := filepath.Join(in.Env.Home(), ".claude", "settings.json"), filepath.Join(in.Env.Home(), "dotfile")
	mustOf(0, os.Rename(link, target))(t)
	mustOf(0, os.Symlink("../dotfile", link))(t)
	mustOf(0, os.Chmod(target, 0o664))(t)
	before := homeOf(t, in)
	backup := mustOf(in.Apply(Install{Target: userTarget()}))(t).Edits[0].Backup
	if now := homeOf(t, in); !strings.HasPrefix(now[".claude/settings.json"], "L") ||
		!strings.HasPrefix(now["dotfile"], "-rw-rw-r--") || !strings.Contains(now["dotfile"], "bash-block") {
		t.Errorf("after install: %q", now)
	}
	if saved := mustOf(os.ReadFile(backup))(t); string(saved) != usersSettings {
		t.Errorf("the backup holds %q", saved)
	}
	mustOf(in.Apply(Uninstall{}))(t)
	if after := homeOf(t, in); !maps.Equal(after, before) {
		t.Errorf("after uninstall: %q, want %q", after, before)
	}
}

func TestANamesakeBesideHookctlIsNotInstalled(t *testing.T) {
	in := newMachine(t)
	mustOf(in.Apply(Install{Target: userTarget()}))(t)
	in.Executable = filepath.Join(in.Env.Home(), ".local/bin/hookctl")
	mustOf(0, os.WriteFile(filepath.Join(filepath.Dir(in.Executable), "bash-block"), []byte("another"), 0o700))(t)
	if plan := mustOf(in.Plan(Install{Target: userTarget()}))(t); !plan.Empty() {
		t.Errorf("a second install would copy %v", plan.Copies)
	}
}

func TestUpgradeWidensOnlyTheReleasedMatcher(t *testing.T) {
	c := client.Of(client.Default)
	shell, wide := c.Matcher(client.ShellTools), c.Matcher(client.CommandTools)
	for _, test := range []struct{ matcher, neighbour, want string }{
		{shell, "", wide},
		{"Bash", "", "Bash"},
		{shell, `,{"type":"command","command":"audit"}`, shell},
	} {
		in := newMachine(t)
		command := hook.Quote(utils.ShellQuote(hooksDirOf(in.Env.Home()+"/.local")+"/bash-block") + " -preset default")
		text := fmt.Sprintf(`{"hooks":{"PreToolUse":[{"matcher":%q,"hooks":[{"type":"command","command":%s}%s]}]}}`, test.matcher, command, test.neighbour)
		mustOf(0, os.WriteFile(in.Env.Home()+"/.claude/settings.json", []byte(text), 0o600))(t)
		mustOf(in.Apply(Install{Target: userTarget()}))(t)
		if got := mustOf(in.Installed(c.Name))(t)[0].Handlers[0].Matcher; got != test.want {
			t.Errorf("%s: the matcher became %q, want %q", text, got, test.want)
		}
	}
}

func TestStartsAtWorkingDir(t *testing.T) {
	for value, want := range map[string]bool{"rules": true, "./off": true, "": false, "off": false, "~/rules": false, registration.ProjectDir + "/rules": false} {
		if got := startsAtWorkingDir(value); got != want {
			t.Errorf("%q: got %t", value, got)
		}
	}
}
