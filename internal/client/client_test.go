package client

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func eventIn(t *testing.T, name Name, cwd, transcript string, env ...string) *Event {
	t.Helper()
	event, err := Decode(fmt.Sprintf(`{"hook_event_name":"SessionStart","cwd":%q,"transcript_path":%q}`, cwd, transcript), name, env)
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func TestProjectDir(t *testing.T) {
	home := t.TempDir()
	writeFile(t, home+"/.git/HEAD", "")
	writeFile(t, home+"/repo/.git/HEAD", "")
	meta := `{"type":"session_meta","payload":{"id":"1","cwd":"/start","base_instructions":{"text":"` + strings.Repeat("words ", 4000) + `"}}}` + "\n"
	started := writeFile(t, home+"/started.jsonl", meta+`{"type":"event_msg","payload":{"type":"exec","cwd":"/call"}}`+"\n")
	resumed := writeFile(t, home+"/resumed.jsonl", meta+`{"type":"turn_context","payload":{"cwd":"/second"}}`+"\n")
	for _, test := range []struct {
		why                   string
		client                Name
		cwd, transcript, vars string
		want                  string
	}{
		{"its own variable", Claude, "/start/sub", "", "CLAUDE_PROJECT_DIR=/start/", "/start"},
		{"its own before another's", Gemini, "/x", "", "CLAUDE_PROJECT_DIR=/outer GEMINI_PROJECT_DIR=/start", "/start"},
		{"another's variable", Codex, "/x", "", "CLAUDE_PROJECT_DIR=/start", "/start"},
		{"a relative variable", Claude, "/x", "", "CLAUDE_PROJECT_DIR=start", "/x"},
		{"a workdir inside", Codex, "/start/config", started, "", "/start"},
		{"a workdir outside", Codex, "/documents", started, "", "/start"},
		{"the transcript before an inherited variable", Codex, "/start", started, "CLAUDE_PROJECT_DIR=/outer", "/start"},
		{"resumed elsewhere", Codex, "/second/sub", resumed, "", "/second"},
		{"no record, in a repository", Codex, home + "/repo/a/b", home + "/none.jsonl", "", home + "/repo"},
		{"a folder as the transcript", Codex, home + "/repo/a", home, "", home + "/repo"},
		{"no record, in a home that is kept in git", Codex, home + "/notes", "", "", home + "/notes"},
	} {
		event := eventIn(t, test.client, test.cwd, test.transcript, append(strings.Fields(test.vars), "HOME="+home)...)
		if got := event.ProjectDir(); got != test.want {
			t.Errorf("%s: got %s, want %s", test.why, got, test.want)
		}
	}
}

func TestAddedDirs(t *testing.T) {
	snapshot := func(dirs string) string {
		return `{"type":"attachment","attachment":{"type":"environment","snapshot":{"additionalWorkingDirectories":[` + dirs + `]}}}` + "\n"
	}
	const settings = `{"permissions":{"additionalDirectories":["../lib","~/docs"]},"context":{"includeDirectories":["/included"]}}`
	for _, test := range []struct {
		why                  string
		client               Name
		transcript, settings string
		want                 string // with the home as ~
	}{
		{"at the start", Claude, snapshot(`"/a","/b"`), "", "/a /b"},
		{"changed later", Claude, snapshot(`"/a","/b"`) + "{}\n" + snapshot(`"/b","/c"`), "", "/b /c"},
		{"after a long line", Claude, `"` + strings.Repeat("x", 3*maxLine) + "\"\n" + snapshot(`"/a"`), "", "/a"},
		{"without a last line end", Claude, strings.TrimSpace(snapshot(`"/a"`)), "", "/a"},
		{"a half-written line", Claude, snapshot(`"/a"`) + snapshot(`"/b"`)[:100], "", "/a"},
		{"in a tool's input", Claude, `{"type":"assistant","input":` + strings.TrimSpace(snapshot(`"/a"`)) + "}\n", "", ""},
		{"the home and above", Claude, snapshot(`"/","~","~/..",5,"/a","/a/"`), "", "/a"},
		{"in the settings", Claude, "", "\ufeff" + settings, "~/lib ~/docs"},
		{"in settings with comments", Gemini, "", "// mine\n" + settings, "/included"},
		{"workspace roots", Codex, `{"type":"session_meta","payload":{"runtime_workspace_roots":["~/project","/a"]}}` + "\n", "", "/a"},
		{"changed roots", Codex, `{"type":"event_msg","payload":{"type":"thread_settings_applied","thread_settings":{"runtime_workspace_roots":["/b"]}}}`, "", "/b"},
	} {
		home := t.TempDir()
		writeFile(t, filepath.Join(home, "project", Of(test.client).Settings.Project), test.settings)
		event := eventIn(t, test.client, home+"/project", writeFile(t, home+"/t.jsonl", test.transcript), "HOME="+home)
		if got := strings.ReplaceAll(strings.Join(event.AddedDirs(), " "), home, "~"); got != test.want {
			t.Errorf("%s: got %q, want %q", test.why, got, test.want)
		}
	}
}

func TestLongTranscriptIsSearchedAtBothEnds(t *testing.T) {
	path := writeFile(t, t.TempDir()+"/t.jsonl", `{"at":"start"}`+"\n")
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for offset, at := range map[int64]string{2 * transcriptHead: "middle", 3*transcriptHead + transcriptTail: "end"} {
		if _, err := file.WriteAt([]byte("\n{\"at\":\""+at+"\"}\n"), offset); err != nil {
			t.Fatal(err)
		}
	}
	var found []string
	eachEntry(path, `"at"`, func(entry jsontext.JSON) { found = append(found, entry.Field("at").Text()) })
	if !slices.Equal(found, []string{"start", "end"}) {
		t.Errorf("found %q", found)
	}
}

func TestGeminiStripsShellWrappers(t *testing.T) {
	for command, want := range map[string]string{
		"git status":                               "",
		"bash -c git reset --hard":                 "git reset --hard",
		" /bin/ZSH\u00a0-C\trm -rf a ":             "rm -rf a",
		`sh -c "bash -c rm \"a b\" \n"`:            `rm "a b" \n`,
		`sh -c 'sh -c rm a'`:                       "rm a",
		`bash -c 'echo "$1"' sh 'rm a'`:            "",
		`bash -c "cd a" && rm "b"`:                 "",
		"bash -lc git reset":                       "",
		"bash -c":                                  "",
		"bash script.sh -c x":                      "",
		`"C:\Windows\cmd.exe" /d /s /c "rm ""a"""`: `rm "a"`,
		"cmd /c 'rm a'":                            "rm a",
		`cmd /c "sh -c \"rm \\\"a b\\\"\""`:        `rm "a b"`,
		"cmd /k rm a":                              "",
		"pwsh -NoProfile -Command rm a":            "rm a",
		"powershell.exe -c ‘rm ''a''’":             "rm 'a'",
		"pwsh -c \"ls`nrm a\"":                     "ls\nrm a",
	} {
		event, err := Decode(string(gemini.ShellCall("/p", command)), Gemini, nil)
		if got := event.Tool.Commands(); err != nil || got[0] != command || got[len(got)-1] != cmp.Or(want, command) {
			t.Errorf("%q: got %q, %v; want %q", command, got, err, want)
		}
	}
}

func TestDropsHooks(t *testing.T) {
	// Each case is variables, a program and arguments, separated by |.
	for line, want := range map[string]bool{
		"claude|-p|hi": false, "claude|--bare": true, "claude|--bare|--help": false, "codex|--bare": false,
		"claude|-p|why does disableAllHooks exist": false, `claude|--settings|{"disableAllHooks": true}`: true,
		"claude|--setting-sources|project": true, "claude|--setting-sources=user,project": false,
		"claude|plugin|disable|hookrail": true, "claude|plugin|disable|other": false, "claude|plugin|disable|--all": true, "claude|plugin|list|--all": false,
		"claude|config|set|hooks|{}": true, "claude|config|set|theme|dark": false, "claude|config|get|disableAllHooks": false,
		"codex|--disable|hooks": true, "codex|--disable=hooks": true, "codex|--disable|apps": false, "codex|-c|features.hooks=false": true,
		"gemini|hooks|disable-all": true, "gemini|hooks|migrate": false,
		"CLAUDE_CODE_SIMPLE=1|claude": true, "CLAUDE_CODE_SAFE_MODE=true|claude": true, "CLAUDE_CODE_SIMPLE=0|claude": false, "CLAUDE_CODE_SIMPLE=1|codex": false,
		"CLAUDE_CONFIG_DIR=/tmp/c|claude": true, "CLAUDE_CONFIG_DIR=/h/.claude/|claude": false, "CLAUDE_CONFIG_DIR=/tmp/c|claude|--version": false,
		"CODEX_HOME=/tmp/c|codex": true, "GEMINI_CLI_HOME=/tmp/c|gemini": true, "GEMINI_CLI_HOME=/h|gemini": false,
	} {
		words := strings.Split(line, "|")
		at := slices.IndexFunc(words, func(word string) bool { return ByProgram(word) != nil })
		if got := ByProgram(words[at]).DropsHooks(words[at+1:], utils.Env{"HOME=/h"}, utils.Env(words[:at]).Lookup); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}

func TestSettingsNames(t *testing.T) {
	for path, want := range map[string]bool{
		"/x/.claude/settings.local.json": true, "/x/.codex/config.toml": true, "/x/.codex/hooks.json": true, "/x/.gemini/settings.json": true,
		"/x/.vscode/settings.json": false, "/x/my.claude/settings.json": false, "/x/.codex/old-config.toml": false, "/x/config.toml": false,
	} {
		if got := IsSettingsName(path); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}

func TestClaudeSwitchedOff(t *testing.T) {
	for root, onlyIfManaged := range map[jsontext.JSON]bool{
		`{"disableAllHooks":true}`: false, `{"allowManagedHooksOnly":true}`: true,
		`{"strictPluginOnlyCustomization":true}`: true, `{"strictPluginOnlyCustomization":["skills", "hooks"]}`: true,
	} {
		if claudeSwitchedOff(root, true) == "" || (claudeSwitchedOff(root, false) == "") != onlyIfManaged {
			t.Errorf("%s is misjudged", root)
		}
	}
	if got := claudeSwitchedOff(`{"disableAllHooks":false,"strictPluginOnlyCustomization":["skills"]}`, true); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestPayloadWithVeryManyKeys(t *testing.T) {
	input := `{"hook_event_name":"Stop",` + strings.Repeat(`"x":1,`, 2*maxIndexed) + `"hook_event_name":"UserPromptSubmit","prompt":"hi"}`
	if event, err := Decode(input, Claude, nil); err != nil || event.Name != UserPromptSubmit || event.Prompt != "hi" {
		t.Errorf("got %+v, %v", event, err)
	}
}
