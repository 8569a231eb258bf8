package hook_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func TestToolInputs(t *testing.T) {
	change := func(c hook.Change) hook.Tool { return hook.Tool{Kind: hook.ChangeTool, Changes: []hook.Change{c}} }
	tests := []struct {
		name  string
		input hook.JSON
		want  hook.Tool
	}{
		{"Bash", `{"command":"a","command":"b","Command":"c","new":1}`, hook.Tool{Kind: hook.ShellTool, Command: "b", Dir: "/p"}},
		{"Bash", "{\"comm\\u0061nd\":\"a\\u0000\xff\"}", hook.Tool{Kind: hook.ShellTool, Command: "a\x00\xff", Dir: "/p"}},
		{"Monitor", `{"command":"a"}`, hook.Tool{Kind: hook.ShellTool, Command: "a", Dir: "/p", InBackground: true}},
		{"Monitor", `{"ws":{}}`, hook.Tool{}},
		{"PowerShell", `{"command":"a"}`, hook.Tool{Kind: hook.PowerShellTool, Command: "a", Dir: "/p"}},
		{"Read", `{"file_path":"~/a/../b"}`, hook.Tool{Kind: hook.ReadTool, Path: "/h/b"}},
		{"Write", `{"file_path":"a","content":"x"}`, change(hook.Change{Op: hook.WriteFile, Path: "/p/a", New: "x"})},
		{
			"Edit", `{"file_path":"/a","old_string":"x","new_string":"y","replace_all":true}`,
			change(hook.Change{Op: hook.EditFile, Path: "/a", Old: "x", New: "y", ReplaceAll: true}),
		},
		{"NotebookEdit", `{"notebook_path":"/a","new_source":"y"}`, change(hook.Change{Op: hook.EditFile, Path: "/a", New: "y"})},
		{"Grep", `{"pattern":"x","output_mode":"content"}`, hook.Tool{Kind: hook.SearchTool, Path: "/p", Pattern: "x", OutputMode: "content", MatchCase: true}},
		{"Glob", `{"pattern":"*","path":"src"}`, hook.Tool{Kind: hook.ListTool, Path: "/p/src", Pattern: "*"}},
		{"WebFetch", `{"url":"https://example.com"}`, hook.Tool{Kind: hook.FetchTool, URL: "https://example.com", URLs: []string{"https://example.com"}}},
		{"mcp__a__b", `{"command":5}`, hook.Tool{Kind: hook.MCPTool}},
	}
	for _, test := range tests {
		input := `{"hook_event_name":"PreToolUse","cwd":"/p/","unknown":[1],"tool_name":"` + test.name + `","tool_input":` + string(test.input) + "}"
		event, err := hook.Decode("\ufeff"+input+"\n", hook.Claude, utils.Env{"HOME=/h"})
		test.want.Name, test.want.Input = test.name, test.input
		if err != nil || !reflect.DeepEqual(event.Tool, test.want) {
			t.Errorf("%s %s:\n got %+v (%v)\nwant %+v", test.name, test.input, event.Tool, err, test.want)
		}
	}
}

func TestJSONStrings(t *testing.T) {
	const input = hook.JSON(`{"a" : ["x",{"b":"y\\"},"z\":"], "n":1}`)
	got := input.MapStrings(func(key, text string) string { return key + "=" + text })
	if want := hook.JSON(`{"a" : ["a=x",{"b":"b=y\\"},"a=z\":"], "n":1}`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := hook.ParseJSON(`"` + strings.Repeat("[", 1000) + `"`); err != nil {
		t.Errorf("brackets in a string are no nesting: %v", err)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"a":["x",{"b":"y\\"}],"a":"\u00e9\""}`)
	f.Add(`[[["`)
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) && hook.Quote(text).Text() != text {
			t.Errorf("Quote changed %q", text)
		}
		parsed, err := hook.ParseJSON(text)
		if (err == nil) != json.Valid([]byte(text)) && len(text) <= hook.MaxDepth {
			t.Fatalf("%q: encoding/json disagrees with %v", text, err)
		}
		mapped := parsed.MapStrings(func(_, _ string) string { return `"` })
		if err == nil && !json.Valid([]byte(mapped)) {
			t.Errorf("MapStrings broke %q: %q", text, mapped)
		}
		for _, left := range mapped.Strings() {
			if left != `"` {
				t.Errorf("MapStrings missed %q in %q", left, text)
			}
		}
	})
}

func FuzzMembersAndText(f *testing.F) {
	f.Add(`{ "a\u0062" : [1, {"c":":,]"}] , "":"\ud83d\ude00\r\\u0041\/\b", "d":{ }, "e":null }`)
	f.Add(`[ [], "\ud800x\n", -1.5e3 ]`)
	f.Add(`{"a":"\u12`)
	f.Fuzz(func(t *testing.T, text string) {
		var got, want []string
		for key, value := range hook.JSON(text).Members() {
			got = append(got, key, string(value), value.Text())
		}
		if parsed, err := hook.ParseJSON(text); err != nil || string(parsed) != text || !parsed.IsObject() && !parsed.IsArray() {
			return // it only must not panic
		}
		gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
			want = append(want, key.Str, value.Raw, value.Str)
			return true
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"hook_event_name":"PreToolUse","cwd":"/p",` + bashCall + `}`)
	f.Add(`{"hook_event_name":"PostToolBatch","tool_calls":[{"tool_name":"Read","tool_input":{"file_path":"~"}},1]}`)
	f.Add(`{"hook_event_name":"BeforeTool","tool_name":"replace","tool_input":{"file_path":`)
	f.Fuzz(func(t *testing.T, input string) {
		event, err := hook.Decode(input, hook.Claude, utils.Env{"HOME=/h"})
		if event == nil || err == nil && (event.Name == "" || event.Name == hook.PreToolUse && event.Tool.Name == "") {
			t.Errorf("%q was accepted as %+v", input, event)
		}
	})
}

func FuzzPatchPaths(f *testing.F) {
	f.Add("*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n@@\n-x\n+y\n*** Delete File: d\n*** End Patch")
	f.Fuzz(func(t *testing.T, patch string) {
		event, _ := hook.NewToolEvent("apply_patch", `{"command":`+hook.Quote(patch)+`}`, "/p", nil)
		for _, change := range event.Tool.Changes {
			if !filepath.IsAbs(change.Path) {
				t.Errorf("%q: the path %q is not absolute", patch, change.Path)
			}
		}
	})
}
