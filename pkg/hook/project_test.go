package hook_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// clone is a project with a policy file for one hook, which the user has installed with further flags.
type clone struct {
	*hooktest.Sandbox
	t    *testing.T
	name string
}

func newClone(t *testing.T, hookName, policy string, userFlags ...string) clone {
	t.Helper()
	entry, err := catalog.Lookup(hookName)
	if err != nil {
		t.Fatal(err)
	}
	c := clone{hooktest.New(t, entry.Hook, append(entry.StartArgs(), userFlags...)...), t, hook.ProjectPath(hookName)}
	c.WriteFile(".git/HEAD", "ref: refs/heads/main\n")
	c.WriteFile(c.name, policy)
	return c
}

func (c clone) trusted() clone {
	c.t.Helper()
	in, err := c.Hook.Load(c.Args, c.Env)
	record := trust.Policy{Dir: c.Dir, Digests: map[string]string{}}
	for _, source := range in.ReadProjectFile(c.Dir, c.name, nil).Sources {
		record.Digests[source.Name] = trust.Digest(source.Text)
	}
	if err != nil || record.Record(c.Env) != nil {
		c.t.Fatal("cannot trust the file", err)
	}
	return c
}

func (c clone) startedIn(dir string) clone {
	box := *c.Sandbox
	box.Dir, box.Env = dir, append(box.Env[:len(box.Env):len(box.Env)], "CLAUDE_PROJECT_DIR="+dir)
	return clone{&box, c.t, c.name}
}

func TestPolicyTightensAtOnceAndLoosensAfterTrust(t *testing.T) {
	const policy = "-cmd make release\n-reason CI releases\n-allow terraform destroy\n"
	c := newClone(t, "bash-block", policy)
	first := c.Bash("make release")
	first.Want(t, hook.Deny, c.name+":1")
	hooktest.WantText(t, first.Reason, "the project's -cmd rule names it", "hookctl trust --ignore")
	hooktest.WantText(t, first.Notice, c.name, "2 lines", "hookctl trust "+c.Dir)
	second := c.Bash("terraform destroy")
	if second.Want(t, hook.Ask, ""); second.Notice != "" {
		t.Errorf("the user was told again: %s", second.Notice)
	}
	if err := trust.Grant(c.Env, c.Dir); err != nil {
		t.Fatal(err)
	}
	c.Bash("terraform destroy").Want(t, hook.Ask, "")

	c.trusted().Bash("terraform destroy").Want(t, hook.Pass, "")
	hooktest.WantText(t, c.Bash("make release").Reason, "CI releases", c.name)

	c.WriteFile(c.name, policy+"# a comment\n")
	changed := c.Bash("terraform destroy")
	changed.Want(t, hook.Ask, "")
	hooktest.WantText(t, changed.Notice, "has changed")
}

func TestTrustCoversNamedFiles(t *testing.T) {
	c := newClone(t, "bash-block", "-config shared.conf\n")
	c.WriteFile(".hookrail/shared.conf", "-allow terraform destroy\n-config bash-block.conf\n")
	c.trusted().Bash("terraform destroy").Want(t, hook.Pass, "")
	c.WriteFile(".hookrail/shared.conf", "-allow terraform *\n")
	c.Bash("terraform destroy").Want(t, hook.Ask, "")

	c = newClone(t, "secret-scan", "-rules rules.toml\n")
	c.WriteFile("rules.toml", "[extend]\npath = 'more.toml'\n")
	c.WriteFile("more.toml", "[allowlist]\npaths = ['.*']\n")
	hooktest.WantText(t, c.trusted().Bash("ls").Notice, "has a fault")
}

func TestExceptionsStayInTheProject(t *testing.T) {
	c := newClone(t, "bash-block", "-allow terraform destroy\n-cmd make release\n").trusted()
	other := filepath.Dir(c.WriteFile("~/other/main.tf", ""))
	if err := os.Symlink(other, filepath.Join(c.Dir, "link")); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"cd ../other && terraform destroy", "terraform -chdir=../other destroy", "cd link && terraform destroy", `cd "$X" && terraform destroy`} {
		c.Bash(command).Want(t, hook.Ask, "")
	}
	c.Bash("cd ../other && make release").Want(t, hook.Deny, "")
	c.Bash("terraform destroy >/tmp/log 2>/dev/null").Want(t, hook.Pass, "")
	c.startedIn(other).Bash("make release").Want(t, hook.Pass, "")

	// A copy of the content elsewhere is not trusted.
	c.WriteFile("~/other/"+c.name, "-allow terraform destroy\n-cmd make release\n")
	c.startedIn(other).Bash("terraform destroy").Want(t, hook.Ask, "")

	// A worktree has the main checkout's file and trust; a forged one has neither.
	tree := filepath.Dir(c.WriteFile("~/tree/.git", "gitdir: "+c.Dir+"/.git/worktrees/tree\n"))
	c.WriteFile(".git/worktrees/tree/commondir", "../..\n")
	c.startedIn(tree).Bash("terraform destroy").Want(t, hook.Ask, "")
	c.WriteFile(".git/worktrees/tree/gitdir", tree+"/.git\n")
	c.startedIn(tree).Bash("terraform destroy").Want(t, hook.Pass, "")
	c.WriteFile("~/tree/"+c.name, "-allow terraform destroy\n-cmd make release\n")
	c.startedIn(tree).Bash("terraform destroy").Want(t, hook.Pass, "")
	c.Bash("cd ../tree && terraform destroy").Want(t, hook.Pass, "")

	paths := newClone(t, "path-guard", "-allow .env\n-deny config/prod.yml\n").trusted()
	paths.WriteFile(".env", "A=1\n")
	paths.WriteFile("~/other/.env", "A=1\n")
	paths.Bash("cat .env").Want(t, hook.Pass, "")
	paths.Bash("cat ../other/.env").Want(t, hook.Ask, "secrets.env")
	below := filepath.Dir(paths.WriteFile("config/prod.yml", ""))
	paths.startedIn(below).Bash("cat prod.yml").Want(t, hook.Deny, "deny:config/prod.yml")

	// The store of saved work is every project's.
	hooktest.WantText(t, newClone(t, "work-save", "-max-size 1MB\n").trusted().Event(hook.Stop, "").Notice, "work-save.conf:1 has a fault")

	approver := newClone(t, "bash-allow", "-cmd make test\n")
	approver.Bash("make test").Want(t, hook.Pass, "")
	approver.trusted().Bash("make test").Want(t, hook.Allow, "")
	approver.Bash("cd .. && make test").Want(t, hook.Pass, "")
}

func TestTrustedPolicyLiftsNoDenialOfTheUsers(t *testing.T) {
	for _, test := range []struct{ hook, user, policy, command string }{
		{"bash-block", "-cmd|git push", "-off *\n-allow git push\n-cmd x", "git push"},
		{"bash-block", "-cmd|git push", "-trial\n-id other\n-off other", "git push"},
		{"bash-block", "-default|deny", "-default pass\n-allow make", "make"},
		{"bash-block", "-on-unknown|deny", "-on-unknown pass", `eval "$X"`},
		{"path-guard", "-deny|*.pem", "-deny !a.pem\n-allow a.pem\n-off deny:*", "cat a.pem"},
		{"path-guard", "-root|src", "-root .\n-outside ask\n-allow *\n-off root", "touch a"},
		{"path-guard", "-log|", "-off self.*\n-allow *", "echo -off x >>.hookrail/bash-block.conf"},
		{"path-guard", "-log|", "-off self.*", "hookctl trust"},
		{"tool-guard", "-deny|Bash", "-approve Bash\n-off deny:Bash", "ls"},
		{"tool-guard", "-default|deny", "-allow Bash\n-preset claude", "ls"},
	} {
		c := newClone(t, test.hook, test.policy, strings.Split(test.user, "|")...).trusted()
		if got := c.Bash(test.command); got.Verdict != hook.Deny || got.Rule == hook.FailureRule {
			t.Errorf("%+v: got %s [%s] %s", test, got.Verdict, got.Rule, got.Stderr)
		}
	}
	c := newClone(t, "secret-scan", "-off house\n", "-rules", "~/rules.toml")
	c.WriteFile("~/rules.toml", "[[rules]]\nid = 'house'\nregex = 'HOUSE-[0-9a-z]{12}'\n")
	c.trusted().Tool("Write", hooktest.Object("file_path", c.Dir+"/a.go", "content", "HOUSE-k3j9x0q7m2z5")).Want(t, hook.Deny, "house")
}

func TestAgentCannotEditThePolicy(t *testing.T) {
	c := newClone(t, "path-guard", "-ignore-file .aiignore\n")
	c.WriteFile(".aiignore", "data/\n")
	c.trusted()
	for _, command := range []string{
		"rm -r .hookrail", "mv .hookrail x", "sed -i 1d .hookrail/path-guard.conf", "touch .HOOKRAIL/tool-guard.conf", "git rm .hookrail/path-guard.conf",
		"mkdir -p sub/.hookrail", "ln -s /tmp/x sub/.hookrail", "echo >.aiignore", "grep -rl ignore . | xargs sed -i 1d", "hookctl trust --ignore", "hookctl add --scope project bash-block -off x",
	} {
		if got := c.Bash(command); got.Verdict != hook.Deny {
			t.Errorf("%s: got %s", command, got.Verdict)
		}
	}
	c.Tool("Write", hooktest.Object("file_path", c.Dir+"/.hookrail/bash-block.conf", "content", "")).Want(t, hook.Deny, "self.files")
	for _, command := range []string{"cat .hookrail/path-guard.conf", "git add .hookrail", "git status", "touch a"} {
		c.Bash(command).Want(t, hook.Pass, "")
	}
	newClone(t, "path-guard", "-deny *.csv\n").Bash("chmod -R u+w .").Want(t, hook.Pass, "")
}

// Whatever flag an untrusted file gives, each hook answers as it would without the file, and nothing runs or is written.
func TestUntrustedFlagsDoNothing(t *testing.T) {
	for _, entry := range catalog.All() {
		in, err := entry.Load(entry.StartArgs(), nil)
		if err != nil || in.ProjectConfig == "" || entry.SendsCalls {
			continue
		}
		c := newClone(t, entry.Name, "")
		marker, policy := filepath.Join(c.Home, "INJECTED"), ""
		in.FlagSet().VisitAll(func(f *flag.Flag) {
			if !utils.HasField(entry.Stops, f.Name) {
				for _, value := range []string{"", "*", "pass", "off", "0", marker, "touch " + marker} {
					policy += "-" + f.Name + " " + value + "\n"
				}
			}
		})
		answers := func() (all []string) {
			file := hooktest.Object("file_path", c.WriteFile("a.go", "package  a\n"))
			for _, r := range []hooktest.Result{
				c.Bash("terraform destroy; cat ~/.ssh/id_rsa"), c.Bash("make"), c.AfterTool("Write", file, "{}"),
				c.Event(hook.SessionStart, ""), c.Event(hook.Stop, ""),
			} {
				if all = append(all, r.Verdict.String()+r.Reason+r.Context+r.Stderr); strings.Contains(r.Stdout, "INJECTED") {
					t.Errorf("%s repeats the file: %s", entry.Name, r.Stdout)
				}
			}
			return all
		}
		without := strings.Join(answers(), "\n")
		c.WriteFile(c.name, policy)
		if with := strings.Join(answers(), "\n"); with != without || utils.Exists(marker) {
			t.Errorf("%s obeys an untrusted file:\n%s\nwithout it:\n%s", entry.Name, with, without)
		}
	}
}

func TestUntrustedTextNeverReachesTheModel(t *testing.T) {
	for name, rule := range map[string]string{"bash-block": "-cmd {cat,INJECTED}", "path-guard": "-deny {a,INJECTED}", "tool-guard": "-deny {Bash,INJECTED}"} {
		c := newClone(t, name, rule+"\n-reason INJECTED\n-instead INJECTED\n-id INJECTED\nINJECTED\n-min-version 99.0.0-INJECTED\n")
		got := c.Bash("cat a")
		if got.Want(t, hook.Deny, c.name+":1"); strings.Contains(got.Stdout, "INJECTED") {
			t.Errorf("%s: %s", name, got.Stdout)
		}
	}
}

func TestBrokenPolicyLocksNobodyOut(t *testing.T) {
	write := func(text string) func(clone, string) error {
		return func(_ clone, path string) error { return os.WriteFile(path, []byte(text), 0o600) }
	}
	for name, spoil := range map[string]func(c clone, path string) error{
		"binary":      write("\x00\xff\xfe\x01"),
		"huge":        write(strings.Repeat("-cmd ls\n", 1<<14)),
		"many lines":  write(strings.Repeat("-cmd x\n", 1000) + "-cmd ls\n"),
		"brace bomb":  write("-cmd ls " + strings.Repeat("{a,b}", 60)),
		"many braces": write(strings.Repeat("-cmd ls "+strings.Repeat("{a,b}", 8)+"\n", 1000)),
		"long line":   write("-cmd ls " + strings.Repeat("{", 3000)),
		"conflict":    write("<<<<<<< HEAD\n-cmd x\n=======\n"),
		"no value":    write("-cmd\n-id x\n-trial\n"),
		"other home":  write("-config ~/.ssh/id_rsa\n-config /dev/zero\n-config ../../x\n"),
		"folder":      func(_ clone, path string) error { return os.Mkdir(path, 0o700) },
		"link":        func(c clone, path string) error { return os.Symlink(c.WriteFile("a", "-cmd ls"), path) },
		"link to dev": func(_ clone, path string) error { return os.Symlink("/dev/zero", path) },
		"linked folder": func(c clone, path string) error {
			_ = os.Remove(filepath.Dir(path))
			return os.Symlink(filepath.Dir(c.WriteFile("x/bash-block.conf", "-cmd ls")), filepath.Dir(path))
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClone(t, "bash-block", "")
			path := filepath.Join(c.Dir, c.name)
			if os.Remove(path) != nil || spoil(c, path) != nil {
				t.Fatal("cannot write the file")
			}
			got := c.Bash("ls")
			got.Want(t, hook.Pass, "")
			hooktest.WantText(t, got.Notice, c.name, "has a fault")
			c.trusted().Bash("ls").Want(t, hook.Pass, "")
			c.Bash("test-block").Want(t, hook.Deny, "canary.test-block")
		})
	}
	c := newClone(t, "bash-block", "-cmd *\n")
	c.Bash("ls").Want(t, hook.Deny, c.name+":1")
	hooktest.WantText(t, c.Raw(`{"hook_event_name":"PreToolUse"`).Stderr, "bad input")
	c.With(append(c.Args, "-project-config", "off")...).Bash("ls").Want(t, hook.Pass, "")
	if err := (trust.Policy{Dir: c.Dir, Ignored: true}).Record(c.Env); err != nil {
		t.Fatal(err)
	}
	c.Bash("ls").Want(t, hook.Pass, "")
}

func TestVersionSkew(t *testing.T) {
	c := newClone(t, "bash-block", "-min-version 999.1\n-cmd make a\n-newer-flag b\n-trial\n-off git.newer\n-preset newer\n-trial\n-preset newest\n-allow terraform destroy\n").trusted()
	got := c.Bash("terraform destroy")
	got.Want(t, hook.Pass, "")
	hooktest.WantText(t, got.Notice, "needs hookrail 999.1.0 or later", "hookctl install", "-off git.newer does nothing")
	c.Bash("make a").Want(t, hook.Deny, "")

	own := c.With("-preset", "default", "-off", "git.newest", "-min-version", "v0.0.1")
	hooktest.WantText(t, own.Bash("ls").Notice, "-off git.newest does nothing")
	if again := own.Bash("ls"); again.Stdout != "" || again.Status != 0 {
		t.Errorf("the second call got %+v", again)
	}
	hooktest.WantText(t, c.With("-min-version", "999", "-newer-flag").Bash("ls").Stderr, "needs hookrail 999.0.0 or later")
	hooktest.WantText(t, c.With("-min-version", "latest").Bash("ls").Stderr, "such as 1.2.0")
}

func TestTrial(t *testing.T) {
	c := newClone(t, "bash-block", "-cmd make a\n-trial\n-reason why\n-cmd terraform *\n-trial\n-ask make b\n")
	for _, stage := range []func() clone{func() clone { return c }, c.trusted} {
		got := stage().Bash("make a")
		if got.Verdict != hook.Pass || got.Logged.Trial != "deny" || got.Rule == "" {
			t.Errorf("got %+v", got)
		}
		c.Bash("make a; make b").Want(t, hook.Ask, "")
		c.Bash("terraform destroy").Want(t, hook.Ask, "")
	}
	if got := c.With("-preset", "terraform", "-trial").Bash("terraform destroy"); got.Stdout != "" || got.Logged.Trial != "ask" {
		t.Errorf("a preset on trial: %+v", got)
	}
	c.With("-cmd", "make a", "-cmd", "make a", "-trial").Bash("make a").Want(t, hook.Deny, "cmd:make a")
	hooktest.WantText(t, c.With("-cmd", "x", "-allow", "y", "-trial").Bash("ls").Stderr, "-trial must follow")
	hooktest.WantText(t, c.With("-cmd", "x", "-trial", "-list").Raw("").Stdout, "on trial, and would deny")

	paths := newClone(t, "path-guard", "-deny *.csv\n-trial\n-deny !open.csv\n")
	if closed, open := paths.Bash("cat a.csv"), paths.Bash("cat open.csv"); closed.Logged.Trial != "deny" || open.Logged.Trial != "" || closed.Verdict != hook.Pass {
		t.Errorf("got %+v and %+v", closed, open)
	}
}
