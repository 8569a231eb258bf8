package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/pkg/utils"
)

func TestAnswerDialects(t *testing.T) {
	const input = `{"command":"ls"}`
	tests := []struct {
		name   string
		client Client
		event  EventName
		d      Decision
		want   JSON
	}{
		{"ask blocks", Codex, PreToolUse, Decision{Verdict: Ask, Reason: "why", UpdatedInput: input}, `{"decision":"block","reason":"why"}`},
		{"allow is silence", Codex, PreToolUse, Decision{Verdict: Allow, Reason: "why"}, ""},
		{"allow is silence", Gemini, PreToolUse, Decision{Verdict: Allow, Reason: "why"}, ""},
		{"a block keeps its context", Gemini, PreToolUse, Decision{Verdict: Deny, Reason: "why", Context: "more"},
			`{"decision":"block","reason":"why\n\nmore"}`},
		{"new input", Claude, PreToolUse, Decision{UpdatedInput: input},
			`{"hookSpecificOutput":{"updatedInput":` + input + `,"hookEventName":"PreToolUse"}}`},
		{"new input", Codex, PreToolUse, Decision{UpdatedInput: input},
			`{"hookSpecificOutput":{"permissionDecision":"allow","updatedInput":` + input + `,"hookEventName":"PreToolUse"}}`},
		{"new input", Gemini, PreToolUse, Decision{UpdatedInput: input},
			`{"hookSpecificOutput":{"tool_input":` + input + `,"hookEventName":"BeforeTool"}}`},
		{"new output", Codex, PostToolUse, Decision{UpdatedOutput: `"clean"`}, `{"decision":"block","reason":"clean"}`},
		{"new MCP output", Codex, PostToolUse, Decision{UpdatedOutput: `{"content":[{"type":"text","text":"a"},{"type":"text","text":"b"}]}`},
			`{"decision":"block","reason":"a\nb"}`},
		{"blank output still replaces", Codex, PostToolUse, Decision{UpdatedOutput: `" "`}, `{"decision":"block","reason":"(no text)"}`},
		{"new output", Gemini, PostToolUse, Decision{UpdatedOutput: `{"llmContent":"clean","returnDisplay":"shown"}`, Context: "note"},
			`{"decision":"block","reason":"clean\n\nnote"}`},
		{"feedback keeps the output", Gemini, PostToolUse, Decision{Verdict: Deny, Reason: "lint"},
			`{"hookSpecificOutput":{"additionalContext":"lint","hookEventName":"AfterTool"}}`},
		{"feedback and new output", Codex, PostToolUse, Decision{Verdict: Deny, Reason: "lint", UpdatedOutput: `"clean"`},
			`{"decision":"block","reason":"clean","hookSpecificOutput":{"additionalContext":"lint","hookEventName":"PostToolUse"}}`},
		{"stop", Gemini, Stop, Decision{Verdict: Deny, Reason: "again"}, `{"decision":"block","reason":"again"}`},
	}
	for _, test := range tests {
		if got := answer(&Event{Client: test.client, Name: test.event}, test.d); got != test.want {
			t.Errorf("%s on %s:\n got %s\nwant %s", test.name, test.client, got, test.want)
		}
	}
}

func TestOtherClientsTargets(t *testing.T) {
	cwd := t.TempDir()
	for _, name := range []string{"top.txt", "sub/deep/b.txt", "@types/x.ts", "@real"} {
		path := filepath.Join(cwd, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, nil, 0o600) != nil {
			t.Fatal("cannot create", path)
		}
	}
	tests := []struct {
		tool  string
		input JSON
		want  string // with the project as P
	}{
		{"read_file", `{"file_path":"@.env"}`, "P/.env"},
		{"read_file", `{"file_path":"@/sub/x"}`, "P/sub/x"},
		{"read_file", `{"file_path":"@real"}`, "P/@real"},
		{"write_file", `{"file_path":"@types/new.ts"}`, "P/@types/new.ts"},
		{"read_file", `{"file_path":"sub/%2e%2e/%2Eenv"}`, "P/.env"},
		{"read_file", `{"file_path":"100%/%41"}`, "P/100%/%41"},
		{"write_file", `{"file_path":".e\u0000nv"}`, "P/.env"},
		{"read_file", `{"file_path":"~/../.env"}`, "P/.env"},
		{"Read", `{"file_path":"~/%41"}`, "/home/u/%41"},
		{"grep_search", `{"pattern":"x","dir_path":"%73ub"}`, "P/sub"},
		{"replace", `{"file_path":"top.txt","old_string":"a"}`, "P/top.txt"},
		{"replace", `{"file_path":"b.txt","old_string":"a"}`, "P/sub/deep/b.txt"},
		{"replace", `{"file_path":"@deep/b.txt","old_string":"a"}`, "P/sub/deep/b.txt"},
		{"replace", `{"file_path":"other/b.txt","old_string":"a"}`, "P/other/b.txt"},
		{"replace", `{"file_path":"b.txt","old_string":""}`, "P/b.txt"},
		{"web_fetch", `{"prompt":"compare https://a.example/x\u00a0and\nhttp://b.example"}`, "https://a.example/x http://b.example"},
		{"web_fetch", `{"url":"https://a.example"}`, "https://a.example"},
		{"WebFetch", `{"url":"https://a.example","prompt":"see https://b.example"}`, "https://a.example"},
		{"apply_patch", `{"command":"*** Begin Patch\n*** Add File: ~/../.env\n+x\n*** End Patch"}`, "P/.env"},
	}
	for _, test := range tests {
		event, err := NewToolEvent(test.tool, test.input, cwd, utils.Env{"HOME=/home/u"})
		if got := strings.ReplaceAll(event.Tool.Summary(), cwd, "P"); err != nil || got != test.want {
			t.Errorf("%s %s: got %q, %v; want %q", test.tool, test.input, got, err, test.want)
		}
	}
}

func TestGeminiSearchPrintsContentUnlessNamesOnly(t *testing.T) {
	for input, want := range map[JSON]string{`{"pattern":"x"}`: "content", `{"pattern":"x","names_only":true}`: ""} {
		if event, err := NewToolEvent("grep_search", input, "/p", nil); err != nil || event.Tool.OutputMode != want {
			t.Errorf("%s: got %q, %v; want %q", input, event.Tool.OutputMode, err, want)
		}
	}
}

func TestGeminiPromptIsWhatTheUserTyped(t *testing.T) {
	event, err := Decode(`{"hook_event_name":"BeforeAgent","prompt":"<hook_context>a\n\nb</hook_context>\n\nyes"}`, Claude, nil)
	if err != nil || event.Name != UserPromptSubmit || event.Prompt != "yes" {
		t.Errorf("got %s %q, %v", event.Name, event.Prompt, err)
	}
}

func TestPatchKeepsBareEmptyContextLines(t *testing.T) {
	got := ParsePatch("*** Update File: /a\n@@\n one\n\n-two\n+three\n*** End Patch\n", filepath.Clean)
	if want := []Change{{Op: EditFile, Path: "/a", Old: "one\n\ntwo\n", New: "one\n\nthree\n"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
