package hookchain

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func chain(t *testing.T, args string) *hooktest.Sandbox {
	return hooktest.NewProgram(t, Main, strings.Fields(args)...)
}

func TestEachHookSeesOnlyItsOwnCalls(t *testing.T) {
	box := chain(t, "bash-block -preset default -- path-guard -preset default -- secret-scan -- session-guide")
	seen := 0
	want := func(got hooktest.Result, verdict hook.Verdict, hooks string) {
		t.Helper()
		var ran []string
		for _, record := range box.Records()[seen:] {
			ran = append(ran, record.Hook)
		}
		if seen += len(ran); got.Verdict != verdict || strings.Join(ran, " ") != hooks {
			t.Errorf("got %s from %q, want %s from %s", got.Verdict, ran, verdict, hooks)
		}
	}
	box.WriteFile(".env", "A=1\n")
	want(box.Bash("test-block"), hook.Deny, "bash-block path-guard secret-scan")
	want(box.Tool("mcp__demo__say", `{"text":"hi"}`), hook.Pass, "bash-block path-guard secret-scan")
	want(box.Tool("Read", hooktest.Object("file_path", box.Dir+"/.env")), hook.Ask, "path-guard secret-scan")
	want(box.AfterTool("Bash", `{"command":"ls"}`, `{"stdout":"a"}`), hook.Pass, "secret-scan")
	want(box.Event(hook.SessionStart, ""), hook.Pass, "path-guard secret-scan session-guide")
}

func TestMistakesBlockCalls(t *testing.T) {
	for args, cause := range map[string]string{
		"":                                      "no hook is named",
		"secret-scan -- bashblock":              `"bashblock" is not a hook`,
		"-preset default":                       `"-preset" is not a hook`,
		"secret-scan -- llm-judge":              "needs an entry of its own",
		"session-guide -- bash-block -nope":     "-nope",
		"session-guide -- secret-scan -staged":  "runs only alone",
		"bash-block -preset default path-guard": `unexpected argument "path-guard"`,
	} {
		if got := chain(t, args).Bash("ls"); got.Status != 2 || !strings.Contains(got.Stderr, cause) {
			t.Errorf("%q: status %d, %q", args, got.Status, got.Stderr)
		}
	}
}

func TestOneApprovalAnswersEveryHookOnce(t *testing.T) {
	box := chain(t, "bash-block -ask deploy -- bash-block -ask deploy -- tool-guard -ask Bash -- approve-once")
	call := func() hooktest.Result {
		return box.Event(hook.PreToolUse, `"permission_mode":"auto","tool_name":"Bash","tool_input":{"command":"deploy"},"tool_use_id":"`+t.TempDir()+`"`)
	}
	reply := regexp.MustCompile("approve [^` ]+").FindString(call().Reason)
	box.Event(hook.UserPromptSubmit, `"prompt":"`+reply+`"`)
	if got := call(); got.Verdict != hook.Pass {
		t.Errorf("after %q: %s", reply, got.Reason)
	}
	if got := call(); got.Verdict != hook.Deny {
		t.Error("the approval served twice")
	}
}

func TestTheShellCallsSecretScanBackThroughTheChain(t *testing.T) {
	box := chain(t, "session-guide -- secret-scan -off jwt")
	script := box.WriteFile("~/env.sh", "")
	box.Env = append(box.Env, "CLAUDE_ENV_FILE="+script)
	box.Event(hook.SessionStart, "")
	text, err := os.ReadFile(script)
	if err != nil {
		t.Fatal(err)
	}
	hooktest.WantText(t, string(text), "' secret-scan -failed-command '-off' 'jwt'")
	hooktest.WantText(t, box.With("secret-scan", "-failed-command").Raw("").Stderr, "is for the client's shell to call")
}

func TestLinksNoNetwork(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", "../../cmd/hook-chain").Output()
	if err != nil {
		t.Fatal(err)
	}
	if slices.Contains(strings.Fields(string(packages)), "net") {
		t.Error("hook-chain imports net")
	}
}
