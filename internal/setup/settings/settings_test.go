package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func withEntry(entry string) string {
	return `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[` + entry + `]}]}}`
}

func withCommand(command string) string {
	return withEntry(`{"type":"command","command":` + string(hook.Quote(command)) + `}`)
}

func TestInstancesAreReadAsTheShellWould(t *testing.T) {
	place := Place{Env: utils.Env{"HOME=/h"}, Project: "/p"}
	for text, want := range map[string]string{
		withCommand(`'/a b/bash-block' -cmd 'git push' -cmd "x \"y\" \z" -cmd a\ b`):            `/a b/bash-block ["-cmd" "git push" "-cmd" "x \"y\" \\z" "-cmd" "a b"]`,
		withCommand(`~/bin/path-guard -root "${CLAUDE_PROJECT_DIR}" -deny '~/x' || exit 2`):     `/h/bin/path-guard ["-root" "/p" "-deny" "~/x"]`,
		withCommand(`A=1 timeout 5 env B=2 "${X:-$HOME}/tool-guard" 2>/dev/null`):               `/h/tool-guard []`,
		withCommand(`command -v bash-block >/dev/null || exit 0; exec bash-block -preset x`):    `bash-block ["-preset" "x"]`,
		withCommand(`sh -c '$CLAUDE_PROJECT_DIR/bin/stop-gate -cmd make'`):                      `/p/bin/stop-gate ["-cmd" "make"]`,
		withEntry(`{"command":"/a b/bash-block","args":["-config","${CLAUDE_PROJECT_DIR}/f"]}`): `/a b/bash-block ["-config" "/p/f"]`,
		"\ufeff" + withCommand(`/x/secret-scan`) + "\r\n":                                       `/x/secret-scan []`,
		withCommand(`echo /x/bash-block`):                                                       ``,
		withCommand(strings.Repeat("(", 100_000) + `/x/bash-block`):                             ``,
		withEntry(`5`): ``,
	} {
		document, err := Parse(File{hook.Claude, User, "f"}, text)
		got := ""
		for _, in := range place.Instances(document) {
			got += fmt.Sprintf("%s %q", in.Program, in.Args)
		}
		if err != nil || got != want {
			t.Errorf("%.200s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestInstalledReadsEveryScopeAndEnabledPlugins(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"config/settings.json":                  `{"enabledPlugins":{"on@m":true,"off@m":true},` + withCommand("/x/bash-block")[1:],
		"p/.claude/settings.json":               `{"enabledPlugins":{"off@m":false},` + withCommand("/x/tool-guard")[1:],
		"p/.claude/settings.local.json":         `{,}`,
		"config/plugins/installed_plugins.json": `{"plugins":{"on@m":[{"installPath":"` + root + `/on"}],"off@m":[{"installPath":"` + root + `/off"}]}}`,
		"on/hooks/hooks.json":                   withCommand(`"${CLAUDE_PLUGIN_ROOT}/path-guard"`),
		"off/hooks/hooks.json":                  withCommand("/x/secret-scan"),
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	instances, err := Place{Env: utils.Env{"CLAUDE_CONFIG_DIR=" + root + "/config"}, Project: root + "/p"}.Installed(hook.Claude)
	var got []string
	for _, in := range instances {
		if in.Scope != Managed {
			got = append(got, string(in.Scope)+" "+in.Program)
		}
	}
	if want := []string{"user /x/bash-block", "project /x/tool-guard", "plugin " + root + "/on/path-guard"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if err == nil || !strings.Contains(err.Error(), "settings.local.json: not valid JSON") {
		t.Errorf("got the error %v, want one that names the broken file", err)
	}
}

func TestMatchers(t *testing.T) {
	for _, test := range []struct {
		matcher, tool string
		want          bool
	}{
		{"", "Read", true}, {"*", "Read", true}, {"Bash|Read", "Read", true}, {"Bash,Read", "Read", true},
		{"Bash", "Monitor", true}, {"Bash", "PowerShell", false}, {"Edit", "NotebookEdit", false},
		{"Edit|mcp__.*", "NotebookEdit", true}, {"mcp__demo", "mcp__demo__x", false}, {"(", "(", false},
	} {
		if got := client.Of(hook.Claude).Matches(test.matcher, test.tool); got != test.want {
			t.Errorf("%q on %s: got %v", test.matcher, test.tool, got)
		}
	}
}

func FuzzCommand(f *testing.F) {
	f.Add(`A=1 exec "${X:-~/a}/bash-block" -cmd 'a b' \x || sh -c 'env -i x'`)
	f.Fuzz(func(t *testing.T, command string) {
		for _, call := range (variables{}).parse(command) {
			if last := call[len(call)-1]; last.Start > last.End || last.End > len(command) {
				t.Errorf("the word %+v lies outside the command", last)
			}
		}
	})
}

func TestPlaceAt(t *testing.T) {
	home := t.TempDir()
	for _, dir := range []string{".git", "plain/sub", "repo/.git", "repo/sub", "repo/app/.claude", "repo/app/sub"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for dir, want := range map[string]string{"plain/sub": "plain/sub", "repo/sub": "repo", "repo/app/sub": "repo/app"} {
		place := PlaceAt(filepath.Join(home, dir), utils.Env{"HOME=" + home})
		if want = filepath.Join(home, want); place.Project != want || hook.FlagPath("f", place.Env) != want+"/f" {
			t.Errorf("%s: got %+v, want %s", dir, place, want)
		}
	}
}
