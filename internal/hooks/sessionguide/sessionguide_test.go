package sessionguide

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestGuide(t *testing.T) {
	box := hooktest.New(t, Hook())
	guide := box.Event(hook.SessionStart, `"source":"startup"`).Context
	if words := len(strings.Fields(guide)); words >= 200 || !strings.Contains(guide, "scratch files in /tmp,") ||
		!strings.Contains(guide, secrets.Marker("rule")) {
		t.Errorf("%d words:\n%s", words, guide)
	}
	if got := box.With("-text", "One {SCRATCH}.", "-text", "Two.").Event(hook.SessionStart, "").Context; got != guide+"\nOne {SCRATCH}.\nTwo." {
		t.Errorf("got %s", got)
	}
	if result := box.Bash("ls"); result.Stdout != "" {
		t.Errorf("got %s", result.Stdout)
	}
}

func TestScratchFolder(t *testing.T) {
	box := hooktest.New(t, Hook())
	box.WriteFile("~/.claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"/opt/path-guard -scratch '/tmp/my files'"}]}]}}`)
	for want, args := range map[string][]string{"'/tmp/my files'": nil, box.Home + "/tmp": {"-scratch", "~/tmp"}} {
		if guide := box.With(args...).Event(hook.SessionStart, "").Context; !strings.Contains(guide, "scratch files in "+want+",") {
			t.Errorf("%s is missing from:\n%s", want, guide)
		}
	}
}

func TestNobodyIsThere(t *testing.T) {
	box := hooktest.New(t, Hook(), "-unattended")
	guide := box.Event(hook.SessionStart, "").Context
	if words := len(strings.Fields(guide)); words >= 200 || strings.Contains(guide, "and wait") || !strings.Contains(guide, "never wait") {
		t.Errorf("%d words:\n%s", words, guide)
	}
	store, _ := approval.Open(box.Env)
	for _, session := range []string{"test-session", "another"} {
		share := store.Share(approval.Call{Session: session, Dir: "/web", Tool: "Bash", Summary: "deploy " + session})
		if err := share.AskOvernight("why"); err != nil {
			t.Fatal(err)
		}
		if _, err := store.Approve(share.Code); err != nil {
			t.Fatal(err)
		}
	}
	resumed := strings.TrimPrefix(box.Event(hook.SessionStart, `"source":"resume"`).Context, guide)
	if !strings.HasSuffix(resumed, "from the folder /web: Bash deploy test-session") || strings.Contains(resumed, "another") {
		t.Errorf("got %s", resumed)
	}
}
