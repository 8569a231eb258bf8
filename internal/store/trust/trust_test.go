package trust_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func accepted(dir, value string) string {
	return `{"projects":{` + string(hook.Quote(dir)) + `:{"hasTrustDialogAccepted":` + value + `}}}`
}

func TestClientDialog(t *testing.T) {
	for _, test := range []struct {
		name, file, content string
		configDir, want     bool
	}{
		{"accepted", "~/.claude.json", accepted("DIR", "true"), false, true},
		{"with a BOM", "~/.claude.json", "\ufeff" + accepted("DIR", "true") + "\r\n", false, true},
		{"declined", "~/.claude.json", accepted("DIR", "false"), false, false},
		{"a string", "~/.claude.json", accepted("DIR", `"true"`), false, false},
		{"cut off", "~/.claude.json", strings.TrimSuffix(accepted("DIR", "true"), "}"), false, false},
		{"a folder above the project", "~/.claude.json", accepted("HOME", "true"), false, false},
		{"a longer name", "~/.claude.json", accepted("DIR-2", "true"), false, false},
		{"the project's own copy", ".claude.json", accepted("DIR", "true"), false, false},
		{"under ~/.claude", "~/.claude/.claude.json", accepted("DIR", "true"), false, false},
		{"CLAUDE_CONFIG_DIR", "~/config/.claude.json", accepted("DIR", "true"), true, true},
		{"home despite CLAUDE_CONFIG_DIR", "~/.claude.json", accepted("DIR", "true"), true, false},
	} {
		box := hooktest.New(t, hook.Hook{})
		box.WriteFile(test.file, strings.NewReplacer("DIR", box.Dir, "HOME", box.Home).Replace(test.content))
		if test.configDir {
			box.Env = append(box.Env, "CLAUDE_CONFIG_DIR="+box.Home+"/config")
		}
		if got := trust.Trusted(box.Env, box.Dir+"/sub", box.Dir); got != test.want {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestGrantFollowsLinksAndWorktrees(t *testing.T) {
	box := hooktest.New(t, hook.Hook{})
	if err := trust.Grant(box.Env, box.Dir); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(box.Dir, box.Home+"/link"); err != nil {
		t.Fatal(err)
	}
	admin := box.Dir + "/.git/worktrees/feature"
	box.WriteFile(admin+"/gitdir", box.WriteFile("~/feature/.git", "gitdir: "+admin+"\n")+"\n")
	box.WriteFile(admin+"/commondir", "../..\n")
	box.WriteFile("~/forged/.git", "gitdir: "+admin+"\n")
	for name, want := range map[string]bool{"project": true, "link": true, "feature": true, "forged": false, "project/clone": false} {
		if dir := filepath.Join(box.Home, name); trust.Trusted(box.Env, dir, dir) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
	if undone, err := trust.Revoke(box.Env, box.Dir); !undone || err != nil || trust.Trusted(box.Env, box.Dir, box.Dir) {
		t.Errorf("Revoke = %v, %v", undone, err)
	}
}
