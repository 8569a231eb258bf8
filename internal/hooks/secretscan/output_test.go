package secretscan

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

const anyInput = hook.JSON(`{"command":"x","file_path":"a"}`)

func TestRedactionKeepsTheShape(t *testing.T) {
	box := hooktest.New(t, Hook())
	for _, c := range [][2]string{
		{"Bash", `{"stdout":"a\n%s` + allow + `","stderr":"","interrupted":false}`},
		{"Read", `{"type":"text","file":{"content":"%s","numLines":1,"x":null}}`},
		{"Read", `{"type":"notebook","file":{"cells":[{"outputs":[{"text":"%s"}]}]}}`},
		{"mcp__a__b", `[{"type":"text","text":"%s"},{"type":"image","data":"iVBORw0KGgo="}]`},
		{"mcp__a__b", `"{\"value\":\"%s\"}"`},
		{"mcp__a__b", `{"token":"%s"}`},
		{"mcp__a__b", `[{"owners":{"%s" :{"id":1}}}]`},
	} {
		result := box.AfterTool(c[0], anyInput, hook.JSON(fmt.Sprintf(c[1], token)))
		if want(t, result, hook.Pass, "github-pat"); string(result.UpdatedOutput) != fmt.Sprintf(c[1], marker) {
			t.Errorf("%s gave %s", c[1], result.UpdatedOutput)
		}
		if again := box.AfterTool(c[0], anyInput, result.UpdatedOutput); again.Stdout != "" {
			t.Errorf("redacting again gave %s", again.Stdout)
		}
	}
	got := box.AfterTool("mcp__a__b", anyInput, hooktest.Object("id", random, "password", random)).UpdatedOutput
	if got != hooktest.Object("id", random, "password", secrets.Marker(secrets.GenericRule)) {
		t.Errorf("a named value gave %s", got)
	}
}

func TestSavedOutput(t *testing.T) {
	box := hooktest.New(t, Hook())
	mcp := func(path string) hook.JSON {
		return hook.Quote("Error: too large. Output has been saved to " + path + ".\nFormat: Plain text")
	}
	for _, c := range []struct {
		tool, file, want string
		response         func(path string) hook.JSON
	}{
		{"Bash", "~/s/tool-results/a.txt", marker, func(path string) hook.JSON { return hooktest.Object("stdout", "a", "persistedOutputPath", path) }},
		{"mcp__a__b", "~/s/tool-results/b.txt", marker, mcp},
		{"mcp__a__b", "the-users-file.txt", token, mcp},
		{"mcp__a__b", "data/tool-results/c.txt", token, mcp},
		{"mcp__a__b", "~/s/notes/d.txt", token, mcp},
	} {
		path := box.WriteFile(c.file, "a\n"+token+"\n\xff")
		box.Event(hook.PostToolUse, transcriptField(box)+`,"tool_name":"`+c.tool+`","tool_input":`+string(anyInput)+`,"tool_response":`+string(c.response(path)))
		if got, _ := os.ReadFile(path); string(got) != "a\n"+c.want+"\n\xff" {
			t.Errorf("%s is now %q", c.file, got)
		}
	}
	result := box.AfterTool("Bash", anyInput, hooktest.Object("stdout", "plain", "persistedOutputPath", box.Dir))
	if want(t, result, hook.Pass, hook.FailureRule); !strings.Contains(result.UpdatedOutput.Field("stdout").Text(), "withheld") {
		t.Errorf("an output that cannot be read gave %s", result.Stdout)
	}
}

func TestAMissingScannerIsAnError(t *testing.T) {
	box := hooktest.New(t, Hook(), "-scanner", "gitleaks")
	box.Env = append(box.Env, "PATH="+box.Dir)
	want(t, box.Bash("ls"), hook.Deny, hook.FailureRule)
	if got := box.AfterTool("Bash", anyInput, hooktest.Object("stdout", "plain")); !strings.Contains(string(got.UpdatedOutput), "withheld") {
		t.Errorf("the output was not withheld: %s", got.Stdout)
	}
	if got := submit(box, "hello"); got.Verdict != hook.Pass || !strings.Contains(got.Notice, "gitleaks") {
		t.Errorf("a prompt gave %s", got.Stdout)
	}
	want(t, submit(box, token), hook.Deny, "github-pat")
	want(t, box.With("-scanner", "auto").Bash("ls"), hook.Pass, "")
}
