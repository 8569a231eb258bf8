package hook_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// ruleHook is a guard with a -cmd flag and one preset.
func ruleHook() hook.Hook {
	return hook.Hook{Name: "demo", Flags: func(flags *flag.FlagSet) hook.Build {
		rules := hook.NewRuleFlags(flags)
		rules.Define("cmd", hook.Deny, "", func(string, *hook.Rule) error { return nil })
		flags.Bool("strict", false, "")
		return func() (hook.Policy, error) {
			var builtIn []hook.Rule
			if len(rules.Presets) > 0 {
				builtIn = []hook.Rule{{ID: "git-a"}, {ID: "git-b"}, {ID: "rm"}}
			}
			policy := answering(hook.Decision{})
			policy.Rules = func() []hook.Rule { return rules.InForce(slices.Values(builtIn)) }
			return policy, rules.Check([]string{"default"}, slices.Values(builtIn))
		}
	}}
}

// load returns the ids of the rules in force, or the error.
func load(env utils.Env, args ...string) string {
	in, err := ruleHook().Load(args, env)
	if err != nil {
		return "error: " + err.Error()
	}
	var ids []string
	for _, rule := range in.Rules() {
		ids = append(ids, rule.ID)
	}
	return strings.Join(ids, "|")
}

func TestConfigAsPeopleSaveIt(t *testing.T) {
	const clean = "-cmd git push\n-strict\n-cmd café\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	box := hooktest.New(t, ruleHook())
	for name, text := range map[string]string{
		"clean":            clean,
		"BOM":              "\ufeff" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":           utf16,
		"no final newline": strings.TrimSpace(clean),
		"blank and padded": "\n" + strings.ReplaceAll(clean, "\n", " \t\n\n  "),
		"long comment":     "# " + strings.Repeat("x", 100_000) + "\n" + clean,
		"quotes":           "-cmd 'git push' # why\n-cmd \"café\"\n",
		"other spellings":  "--cmd=git push\nstrict = false\ncmd\u00a0café\n",
		"# in a reason":    clean + "-reason see #12 # really\n",
	} {
		if got := load(box.Env, "-cmd", "a", "-config", box.WriteFile("rules", text), "-cmd", "z"); got != "cmd:a|cmd:git push|cmd:café|cmd:z" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestConfigErrorsNameTheLine(t *testing.T) {
	box := hooktest.New(t, ruleHook())
	for line, want := range map[string]string{
		"-cmnd x":             "rules:2: -cmnd is not a flag",
		"–cmd x":              "rules:2: –cmd has a typographic dash",
		"\u200b-cmd x":        "invisible character U+200B",
		"-Cmd x":              "in lower case",
		"// why":              "rules:2: a comment starts with #",
		"; why":               "a comment starts with #",
		"-version":            "-version is not a flag",
		`-cmd git push \`:     "does not continue the line",
		"-list":               "rules:2: -list is not a flag",
		"-cmd":                "rules:2: -cmd: the value is empty",
		"-cmd 'git push":      "rules:2: -cmd: a quoted value must end the line",
		"-cmd 'a' -cmd 'b'":   "one flag per line",
		"-cmd a -reason b":    "write -reason on its own line",
		"-cmd git push # why": "put the comment on its own line",
		"-cmd git push #why":  "put the comment on its own line",
		"-cmd “git push”":     "typographic quotes",
		"-on-unknown allow":   "rules:2: -on-unknown: use ask, deny or pass",
		"-reason why":         "must follow the rule flag",
		"-cmd caf\xe9":        "save it as UTF-8",
		"-config .":           "not a regular file",
	} {
		if got := load(box.Env, "-config", box.WriteFile("rules", "# rules\n"+line)); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestListReportsABadFileForEveryRole(t *testing.T) {
	for _, list := range []string{"-list", "--list"} {
		approver := ruleHook()
		approver.Role = hook.Approver
		var stderr strings.Builder
		args := []string{"-log", "off", "-config", hooktest.New(t, approver).WriteFile("rules", "-cmnd x"), list}
		status := approver.Main(hook.Process{Args: args, Stdin: strings.NewReader(""), Stdout: &stderr, Stderr: &stderr})
		if status != 2 || !strings.Contains(stderr.String(), "rules:1: -cmnd") {
			t.Errorf("%s: status %d, %q", list, status, stderr.String())
		}
	}
}

func TestConfigPaths(t *testing.T) {
	box := hooktest.New(t, ruleHook())
	box.WriteFile("conf/a", "-cmd a\n-config b\n-config ~/c\n")
	box.WriteFile("conf/b", "-cmd b\n-config ../conf/a\n")
	box.WriteFile("~/c", "-cmd c\n")
	box.WriteFile("d", "-cmd d\n")
	if got := load(box.Env, "-config", "conf/a", "-config", "d"); got != "cmd:a|cmd:b|cmd:c|cmd:d" {
		t.Errorf("got %s", got)
	}
}

func TestRuleFlags(t *testing.T) {
	for args, want := range map[string]string{
		"-preset default -off git-*":     "rm",
		"-cmd a -id mine -cmd b":         "mine|cmd:b",
		"-cmd [ab] -cmd c -off cmd:[ab]": "cmd:c",
		"-preset default -off gti-*":     "git-a|git-b|rm",
		"-nope":                          "error: flag provided but not defined: -nope",
		"-preset default,nope":           "error: -preset nope: no such preset; use default",
	} {
		if got := load(nil, strings.Fields(args)...); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("\ufeff-cmd 'a b' # c\r\n--id=x\n-off x\n")
	f.Add("-\n=\ncmd \"")
	path := filepath.Join(f.TempDir(), "rules")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "config") {
			t.Skip("it would name a file outside the test")
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := load(nil, "-cmd", "first", "-config", path); !strings.Contains(got, "error: ") && !strings.Contains(got, "cmd:first") &&
			!strings.Contains(text, "id") && !strings.Contains(text, "off") && !strings.Contains(text, "\x00") {
			t.Errorf("the file dropped a rule of the command line: %s", got)
		}
	})
}
