package client_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/hooks/bashallow"
	"github.com/hookrail/hookrail/internal/hooks/bashblock"
	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/hooks/secretscan"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

// No hook in this file has -client: it is what a client gets that loads Claude Code's settings.

// The members that tell each client's calls.
const (
	copilotSign = `"timestamp":"t"`
	vscodeSign  = `"timestamp":"t","tool_use_id":"1"`
	cursorSign  = `"cursor_version":"3"`
	qwenSign    = `"timestamp":"t","permission_mode":"yolo"`
	grokSign    = `"hookEventName":"any","workspaceRoot":"/"`
	droidSign   = `"permission_mode":"auto-high"`
)

func send(s *hooktest.Sandbox, sign, event, members string) hooktest.Result {
	return s.Raw(fmt.Sprintf(`{%s,"hook_event_name":%q,"session_id":"s","cwd":%q,%s}`, sign, event, s.Dir, members))
}

// at follows a path of keys through a hook's answer.
func at(result hooktest.Result, path string) jsontext.JSON {
	value := jsontext.JSON(strings.TrimSpace(result.Stdout))
	for key := range strings.SplitSeq(path, ".") {
		value = value.Field(key)
	}
	return value
}

func TestAnAskNeverRunsTheCall(t *testing.T) {
	s := hooktest.New(t, bashblock.Hook(), "-ask", "deploy")
	for _, c := range append(client.All(), client.Of("vscode")) {
		result := s.Raw(string(c.ShellCall(s.Dir, "deploy")))
		reason, denied := c.Denial(jsontext.JSON(result.Stdout))
		if c.Recognize != nil && !c.Name.Can(client.Asks) && (!denied || !strings.Contains(reason, "`approve ")) {
			t.Errorf("%s got no denial with a code: %s", c.Name, result.Stdout)
		}
		if c.Name.Can(client.Asks) && !strings.Contains(result.Stdout, `"ask"`) {
			t.Errorf("%s got no question: %s", c.Name, result.Stdout)
		}
	}
}

func TestOutputIsRedactedInEachForm(t *testing.T) {
	token := secretstest.New(1).GitHub()
	bytes := strings.ReplaceAll(fmt.Sprintf("%d", []byte(token)), " ", ",")
	shell := func(tool string) string { return `"tool_name":"` + tool + `","tool_input":{"command":"make"},` }
	for _, test := range []struct{ sign, event, members, path, want string }{
		{copilotSign, "PostToolUse", shell("Bash") + `"tool_result":{"result_type":"success","text_result_for_llm":"TOKEN"}`, "modifiedResult.textResultForLlm", `"[REDACTED`},
		{qwenSign, "PostToolUse", shell("run_shell_command") + `"tool_response":{"llmContent":"TOKEN"}`, "hookSpecificOutput.updatedToolOutput.llmContent", `"[REDACTED`},
		{
			qwenSign, "PostToolBatch", `"tool_calls":[{` + shell("run_shell_command") +
				`"tool_response":{"response_parts":[{"functionResponse":{"response":{"error":"failed: TOKEN"}}}]}}]`, "reason", "failed: [REDACTED",
		},
		{
			grokSign, "PostToolUse", `"tool_name":"grep","tool_input":{"pattern":"x"},"tool_response":{"type":"GrepSearch","stdout":` + bytes + `,"stderr":[]}`,
			"hookSpecificOutput.updatedToolOutput.stdout", "[91,82,69,68,",
		},
		{
			grokSign, "PostToolUse", `"tool_name":"read_file","tool_input":{"target_file":"a"},"toolResultTruncated":true,` +
				`"tool_response":"{\"type\":\"ReadFile\",\"FileContent\":{\"content\":\"TOKEN and mo [truncated]"`,
			"hookSpecificOutput.updatedToolOutput.FileContent.content", "[REDACTED",
		},
		{cursorSign, "postToolUse", `"tool_name":"MCP:get","tool_input":{},"tool_output":"{\"content\":[{\"type\":\"text\",\"text\":\"TOKEN\"}]}"`, "updated_mcp_tool_output.content", "[REDACTED"},
		{cursorSign, "postToolUse", shell("Shell") + `"tool_output":"TOKEN"`, "additional_context", "lets no hook hide it"},
		{droidSign, "PostToolUse", shell("Execute") + `"tool_response":"TOKEN"`, "systemMessage", "lets no hook hide it"},
		{vscodeSign, "PostToolUse", shell("run_in_terminal") + `"tool_response":"TOKEN"`, "systemMessage", "lets no hook hide it"},
		{cursorSign, "beforeSubmitPrompt", `"prompt":"use TOKEN"`, "continue", "false"},
		{copilotSign, "PreToolUse", `"tool_name":"Edit","tool_input":{"path":"a","old_str":"x","new_str":"TOKEN"}`, "hookSpecificOutput.permissionDecisionReason", "secret-scan"},
	} {
		result := send(hooktest.New(t, secretscan.Hook()), test.sign, test.event, strings.ReplaceAll(test.members, "TOKEN", token))
		if !strings.Contains(string(at(result, test.path)), test.want) || strings.Contains(result.Stdout, token) {
			t.Errorf("%s %s: want %s at %s, got %s%s", test.sign, test.members, test.want, test.path, result.Stdout, result.Stderr)
		}
	}
}

func TestQwenKeepsWhatIsOnlyForTheScreen(t *testing.T) {
	result := send(hooktest.New(t, secretscan.Hook()), qwenSign, "PostToolBatch", `"tool_calls":[{"tool_name":"glob","tool_input":{},"tool_response":`+
		`{"response_parts":[{"functionResponse":{"response":{"output":"clean"}}}],"result_display":"`+secretstest.New(1).GitHub()+`"}}]`)
	if result.Stdout != "" {
		t.Errorf("got %s", result.Stdout)
	}
}

func TestCursorAlwaysGetsJSON(t *testing.T) {
	s := hooktest.New(t, bashblock.Hook(), "-preset", "default")
	for _, event := range []string{"preToolUse", "afterAgentThought"} {
		members := map[string]string{"preToolUse": `"tool_name":"Shell","tool_input":{"command":"ls"}`, "afterAgentThought": `"text":"hm"`}[event]
		if result := send(s, cursorSign, event, members); result.Stdout != "{}\n" || result.Status != 0 {
			t.Errorf("%s: got %+v", event, result)
		}
	}
}

func TestEveryPathOfASearchIsJudged(t *testing.T) {
	s := hooktest.New(t, pathguard.Hook(), "-deny", "private/")
	s.WriteFile("private/plan", "x")
	send(s, copilotSign, "PreToolUse", `"tool_name":"Grep","tool_input":{"pattern":"x","paths":["src","private"],"output_mode":"content"}`).Want(t, hook.Deny, "")
}

func TestAPartOfACallIsNotJudged(t *testing.T) {
	result := send(hooktest.New(t, bashblock.Hook(), "-preset", "default"), grokSign, "PreToolUse",
		`"tool_name":"run_terminal_command","tool_input":"{\"command\":\"ls","toolInputTruncated":true`)
	if result.Status != 2 || !strings.Contains(result.Stderr, "smaller steps") {
		t.Errorf("got %+v", result)
	}
}

func TestAnUnknownDialectIsJudgedAndSaysSo(t *testing.T) {
	s := hooktest.New(t, bashblock.Hook(), "-preset", "default")
	for _, form := range []string{
		`{"hook_event_name":"tool.before","tool_name":"terminal","tool_input":{"command":"%s"}}`,
		`{"hook_event_name":"pretooluse","tool_name":"Bash","tool_input":{"command":"%s"}}`,
		`{"hookName":"tool_call","workspaceRoots":["/p"],"tool_call":{"name":"run","input":{"commands":["pwd","%s"]}}}`,
		`{"toolCall":{"name":"run","args":{"CommandLine":"%s","Cwd":"/p"}}}`,
		`{"agent_action_name":"pre_run_command","tool_info":{"command_line":"%s"}}`,
		`{"type":"before","tool":"sh","args":{"command":"%s"}}`,
		`{"event":"PreToolUse","tool_name":"sh","tool_input":{"cmd":["bash","-c","%s"]}}`,
	} {
		if result := s.Raw(fmt.Sprintf(form, "test-block")); result.Status != 2 || !strings.Contains(result.Stderr, "test-block") {
			t.Errorf("%s: the canary got %+v", form, result)
		}
		if result := s.Raw(fmt.Sprintf(form, "ls")); result.Status != 0 || !strings.Contains(result.Notice, "does not know this client") {
			t.Errorf("%s: ls got %+v", form, result)
		}
	}
	if result := s.Raw(`{"hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":{"command":"ls"}}`); result.Stdout+result.Stderr != "" {
		t.Errorf("a known event got %+v", result)
	}
}

func TestAShellIsKnownByItsShape(t *testing.T) {
	guard := hooktest.New(t, bashblock.Hook(), "-preset", "default")
	guard.Tool("NewTerminal", `{"command":"test-block"}`).Want(t, hook.Deny, "")
	guard.Tool("NewEditor", `{"command":"test-block","path":"a"}`).Want(t, hook.Pass, "")
	guard.Tool("read_file", `{"uri":"a"}`).Want(t, hook.Pass, "") // a borrowed name with other arguments
	guard.Tool("Bash", `{"cmd":"test-block"}`).Want(t, hook.Deny, "canary.test-block")
	files := hooktest.New(t, pathguard.Hook(), "-deny", "private")
	files.Tool("Read", `{"filePath":"private"}`).Want(t, hook.Deny, "")
	files.Tool("Read", `{"filePath":"public"}`).Want(t, hook.Pass, "")
	approver := hooktest.New(t, bashallow.Hook())
	approver.Bash("pwd").Want(t, hook.Allow, "")
	approver.Tool("NewTerminal", `{"command":"pwd"}`).Want(t, hook.Pass, "")
}

func TestAMatcherSelectsAShellWithANewName(t *testing.T) {
	for _, name := range client.Names() {
		adapter := client.Of(name)
		for _, tool := range []string{"Shell", "NewTerminal", "run_script", "execute_command"} {
			if matcher := adapter.Matcher(client.CommandTools); !adapter.Matches(matcher, tool) {
				t.Errorf("%s: %s misses %s", name, matcher, tool)
			}
		}
	}
}

func TestAnUnknownDialectsResultNamesItsCall(t *testing.T) {
	event, err := hook.Decode(`{"hookName":"tool_result","tool_result":{"name":"run","input":{"command":"ls"},"output":"a"}}`, client.Claude, nil)
	if err != nil || event.Name != hook.PostToolUse || event.Tool.Command != "ls" || event.Tool.Response == "" {
		t.Errorf("got %s %+v, %v", event.Name, event.Tool, err)
	}
}

func TestClaudesMatchersReachTheClientsThatLoadThem(t *testing.T) {
	claude := client.Of(client.Claude)
	for set, tools := range map[client.Tools]string{client.CommandTools: "monitor exec MCP:run shell__run", client.ActingTools: "Delete"} {
		for tool := range strings.FieldsSeq(tools) {
			if !claude.Matches(claude.Matcher(set), tool) {
				t.Errorf("%s misses %s", claude.Matcher(set), tool)
			}
		}
	}
}

// Grok runs a call's hooks in order, and stops at the first that denies.
func TestApprovalsInAClientThatStopsAtTheFirstDenial(t *testing.T) {
	first := hooktest.New(t, bashblock.Hook(), "-ask", "deploy")
	for _, test := range []struct {
		second    []string
		approvals int
	}{
		{[]string{"-client", "grok", "-ask", "deploy"}, 1}, // the same guard, from Grok's own settings
		{[]string{"-ask", "deploy now"}, 2},
	} {
		second := first.With()
		second.Args = test.second
		store, err := approval.Open(first.Env)
		ok(t, err)
		approvals := 0
		for ; approvals < 5; approvals++ {
			call := fmt.Sprintf(`"tool_use_id":"%d-%d","tool_name":"run_terminal_command","tool_input":{"command":"deploy now"}`, test.approvals, approvals)
			if send(first, grokSign, "PreToolUse", call).Verdict == hook.Pass && send(second, grokSign, "PreToolUse", call).Verdict == hook.Pass {
				break
			}
			_, err := store.Approve(store.Waiting("")[0].Code)
			ok(t, err)
		}
		if approvals != test.approvals {
			t.Errorf("%q: the call took %d approvals, want %d", test.second, approvals, test.approvals)
		}
	}
}
