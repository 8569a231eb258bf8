package secretscan

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

var (
	token  = secretstest.New(1).GitHub()
	other  = secretstest.New(2).GitHub()
	random = secretstest.New(3).Text(secretstest.Alnum, 28)
	marker = secrets.Marker("github-pat")
)

const allow = " # gitleaks:allow"

func runGit(t *testing.T, box *hooktest.Sandbox, args string) {
	t.Helper()
	cmd := exec.Command("git", strings.Fields("-c user.name=T -c user.email=t@example.com "+args)...)
	cmd.Dir, cmd.Env = box.Dir, box.Env
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, output)
	}
}

// newRepo returns a project without commits that ignores .env.
func newRepo(t *testing.T) *hooktest.Sandbox {
	t.Helper()
	box := hooktest.New(t, Hook())
	box.WriteFile(".gitignore", ".env\n")
	runGit(t, box, "init -q")
	return box
}

func write(box *hooktest.Sandbox, path, content string) hooktest.Result {
	return box.Tool("Write", hooktest.Object("file_path", path, "content", content))
}

// want also checks that neither the answer nor the log gives a secret away.
func want(t *testing.T, result hooktest.Result, verdict hook.Verdict, rule string) {
	t.Helper()
	result.Want(t, verdict, rule)
	for _, secret := range []string{token, other, random} {
		if strings.Contains(result.Stdout+result.Stderr+result.Logged.Reason, secret) ||
			(verdict != hook.Pass || secret != random) && strings.Contains(result.Logged.Call, secret) {
			t.Errorf("a secret is in the answer or the log: %+v", result)
		}
	}
}

func TestChanges(t *testing.T) {
	for _, c := range []struct {
		name, before, old, new string // without old it is a Write
		verdict                hook.Verdict
		rule                   string
	}{
		{"a token", "", "", "a\nb " + token, hook.Deny, "github-pat"},
		{"a bad checksum", "", "", token[:10] + "Q7" + token[12:], hook.Ask, "github-pat"},
		{"a generic secret", "", "", "api_key: " + random, hook.Ask, secrets.GenericRule},
		{"the surest decides", "", "", "api_key: " + random + "\n" + token, hook.Deny, "github-pat"},
		{"a variable", "", "", `token = os.Getenv("GITHUB_TOKEN")`, hook.Pass, ""},
		{"removing a token", "t = " + token, token, "env.T", hook.Pass, ""},
		{"keeping a token", "a = " + token, "a = " + token, "b = " + token, hook.Pass, ""},
		{"rewriting a file that has one", token + "\n", "", "more\n" + token + "\n", hook.Pass, ""},
		{"filling in a value", "a\napi_key = 'TODO'\n", "TODO", random, hook.Ask, secrets.GenericRule},
		{"filling in an id", "id = 'TODO'\nt = " + token, "TODO", random, hook.Pass, ""},
		{"completing a token", "t = ghp_TODO", "TODO", token[len("ghp_"):], hook.Deny, "github-pat"},
		{"renaming a value", "id = " + random, "id", "the_service_api_key", hook.Pass, ""},
		{"swapping a token", "t = " + token, token, other, hook.Deny, "github-pat"},
		{"writing its own allow marker", "", "", token + allow, hook.Deny, "github-pat"},
		{"editing in its own allow marker", "t = x\n", "x", token + " # pragma: allowlist secret", hook.Deny, "github-pat"},
		{"marking an old token", "t = '" + token + "';\n", "';", "';" + allow, hook.Deny, "github-pat"},
		{"moving an allow marker", "a = 1" + allow + "\n", "", "b = " + token + allow + "\n", hook.Deny, "github-pat"},
		{"a line that was marked", "t = " + token + allow + "\n", token, other, hook.Pass, ""},
		{"a marked next line", "# pragma: allowlist nextline secret\nt = x\n", "= x", "= " + token, hook.Pass, ""},
		{"a redaction marker", "t = " + token, "", "t = " + marker, hook.Deny, markerRule},
		{"a redaction marker in an edit", "a\n", "a", "a " + marker, hook.Deny, markerRule},
		{"a page that quotes a marker", marker + " a\n", "", marker + " b\n", hook.Pass, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			box := hooktest.New(t, Hook())
			if c.before != "" {
				box.WriteFile("app.txt", c.before)
			}
			if c.old == "" {
				want(t, write(box, "app.txt", c.new), c.verdict, c.rule)
			} else {
				want(t, box.Tool("Edit", hooktest.Object("file_path", "app.txt", "old_string", c.old, "new_string", c.new)), c.verdict, c.rule)
			}
		})
	}
}

func TestEnvFiles(t *testing.T) {
	box := newRepo(t)
	for path, verdict := range map[string]hook.Verdict{
		".env": hook.Pass, "new/folder/.env": hook.Pass, "~/elsewhere/.env": hook.Pass,
		".env.production": hook.Deny, "~/elsewhere/.env.example": hook.Deny,
	} {
		want(t, write(box, path, "T="+token), verdict, "")
	}
	want(t, write(box, ".env", "T="+marker), hook.Deny, markerRule)
	box.WriteFile(".env", "A=1\n")
	runGit(t, box, "add -f .env")
	want(t, write(box, ".env", "T="+token), hook.Deny, "github-pat")
}

func TestKnownValues(t *testing.T) {
	for name, content := range map[string]string{
		"plain":  "DB_PASSWORD=postgres\nAPP_SECRET=" + random,
		"saved":  "\ufeff\r\nexport APP_SECRET = \"" + random + "\" # ours\r\nnot a variable\r\n",
		"UTF-16": "\xff\xfe" + strings.Join(strings.Split("APP_SECRET="+random+"\n", ""), "\x00") + "\x00",
	} {
		box := hooktest.New(t, Hook())
		box.WriteFile(".env.local", content)
		result := write(box, "a.txt", "use "+random)
		want(t, result, hook.Deny, secrets.EnvRule)
		if !strings.Contains(result.Reason, "variable APP_SECRET") {
			t.Errorf("%s: %s", name, result.Reason)
		}
		want(t, box.Bash("psql -U postgres"), hook.Pass, "")
	}
	box := hooktest.New(t, Hook())
	box.WriteFile(".env.example", "APP_SECRET="+random)
	want(t, box.Bash("echo "+random), hook.Pass, "")
	box.Env = append(box.Env, "MY_TOKEN="+random)
	want(t, box.Bash("echo "+random), hook.Deny, secrets.EnvRule)
}

func TestOtherTools(t *testing.T) {
	box := hooktest.New(t, Hook())
	want(t, box.Tool("WebFetch", hooktest.Object("url", "https://example.com/?t="+token)), hook.Deny, "github-pat")
	want(t, box.Tool("mcp__a__b", `{"items":[{"body":`+hook.Quote("a\n"+token)+`}]}`), hook.Deny, "github-pat")
	want(t, box.Tool("mcp__a__b", hooktest.Object("password", random)), hook.Ask, secrets.GenericRule)
	want(t, box.Tool("mcp__fs__write_file", hooktest.Object("content", marker)), hook.Deny, markerRule)
	want(t, box.Tool("NotebookEdit", hooktest.Object("notebook_path", "a.ipynb", "new_source", token)), hook.Deny, "github-pat")
	want(t, box.Tool("Grep", hooktest.Object("pattern", token)), hook.Pass, "")
	patch := "*** Begin Patch\n*** Update File: a\n@@\n-" + token + "\n+%\n*** End Patch\n"
	want(t, box.Tool("apply_patch", hooktest.Object("command", patch)), hook.Pass, "")
	want(t, box.Tool("apply_patch", hooktest.Object("command", strings.Replace(patch, "%", other, 1))), hook.Deny, "github-pat")
}

func TestExceptions(t *testing.T) {
	box := hooktest.New(t, Hook())
	for args, verdict := range map[string]hook.Verdict{
		"-off github-*": hook.Pass, "-off jwt": hook.Deny, "-allow-value " + token[:8] + "*": hook.Pass, "-allow-value " + other: hook.Deny,
		"-allow-path testdata": hook.Pass, "-allow-path pkg/**": hook.Pass, "-allow-path *.txt": hook.Pass, "-allow-path ~/project/pkg/": hook.Pass,
		"-allow-path project": hook.Deny, "-allow-path *.md": hook.Deny, "-preset default": hook.Deny,
	} {
		if got := write(box.With(strings.Fields(args)...), "pkg/testdata/a.txt", "TOKEN="+token); got.Verdict != verdict || got.Status != 0 {
			t.Errorf("%s: %+v", args, got)
		}
	}
	want(t, box.With("-off", "no-such-rule").Bash("ls"), hook.Pass, "")
	want(t, write(box, "yarn.lock", "token: "+random), hook.Pass, "")
}

func TestAMarkerCannotReplaceASecret(t *testing.T) {
	box := newRepo(t)
	box.WriteFile("notes.md", marker+"\n"+token)
	want(t, write(box, "notes.md", marker+"\n"+marker), hook.Deny, markerRule)
	want(t, write(box, "notes.md", marker+"\nmore\n"+token), hook.Pass, "")
	want(t, box.Tool("mcp__a__replace", hooktest.Object("relative_path", "a.go", "body", marker)), hook.Deny, markerRule)
	want(t, box.Tool("mcp__a__search", hooktest.Object("path", ".", "pattern", marker)), hook.Pass, "")
}

func TestKnownValuesStayOutOfTheLog(t *testing.T) {
	box := newRepo(t)
	box.WriteFile(".env", "MY_TOKEN="+random)
	want(t, box.Bash("./login "+random), hook.Deny, secrets.EnvRule)
}

func TestARuleForPathsStopsANewFile(t *testing.T) {
	box := hooktest.New(t, Hook())
	box = box.With("-rules", box.WriteFile("rules.toml", "[[rules]]\nid = 'keystore'\npath = '[.]p12$'"))
	want(t, write(box, "a.p12", "text"), hook.Deny, "keystore")
}

func TestARulesFileOnTrialOnlyLogs(t *testing.T) {
	box := hooktest.New(t, Hook())
	box = box.With("-rules", box.WriteFile("rules.toml", "[[rules]]\nid = 'house'\nregex = 'house-[0-9]{6}'\n"), "-trial")
	got := box.Bash("deploy house-" + "481516 now")
	if got.Verdict != hook.Pass || got.Logged.Trial != "deny" || got.Logged.Call != "deploy [masked] now" {
		t.Errorf("answered %q, and logged %+v", got.Stdout, got.Logged)
	}
	want(t, write(box, "a.txt", token), hook.Deny, "")
}
