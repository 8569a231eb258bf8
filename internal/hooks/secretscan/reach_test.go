package secretscan

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func afterBash(box *hooktest.Sandbox, command, output string) string {
	return box.AfterTool("Bash", hooktest.Object("command", command), hooktest.Object("stdout", output)).UpdatedOutput.Field("stdout").Text()
}

func TestEnvFilesWhereACommandGoes(t *testing.T) {
	box := hooktest.New(t, Hook())
	box.WriteFile("api/.env", "DB_PASSWORD="+random)
	box.WriteFile("api/src/main.go", "")
	box.WriteFile("api/app.py", "import dotenv\n")
	for command, redacted := range map[string]bool{
		"cd api && ./app": true, "(cd api/src && go run .)": true, "make -C api": true, "set -a; . api/.env; ./app": true,
		"cut -d= -f2 */.env": true, "cut -d= -f2 api/.env*": true, "grep -rh PASS api | cut -d= -f2": true, "python3 api/app.py": true, "docker compose -f api/compose.yml config": true,
		"./api/server": true, "pytest api": true, "ls api": false,
		"./app": false, "cd web && ./app": false, "ssh host 'cd " + box.Dir + "/api && ./app'": false,
	} {
		if got := afterBash(box, command, "connecting with "+random); (got == "connecting with "+secrets.Marker(secrets.EnvRule)) != redacted {
			t.Errorf("%s: got %q", command, got)
		}
	}
	want(t, box.Bash("cd api && ./login "+random), hook.Deny, secrets.EnvRule)
	box.Dir += "/web" // where the command ended
	if got := afterBash(box, "cd api && ./app; cd ../web", random); got != secrets.Marker(secrets.EnvRule) {
		t.Errorf("from another folder: got %q", got)
	}
}

func madeUpKey() (key string, lines []string) {
	for made := secretstest.New(4); len(lines) < 6; {
		lines = append(lines, made.Text(secretstest.Alnum+"+/", 64))
	}
	return "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Join(lines, "\n") + "\n-----END RSA PRIVATE KEY-----\n", lines
}

func TestTheMiddleOfAKey(t *testing.T) {
	box := hooktest.New(t, Hook())
	key, lines := madeUpKey()
	box.WriteFile("keys/deploy.txt", key)
	box.WriteFile("wide.txt", inUTF16(key))
	box.WriteFile("account.json", string(hook.Quote(key)))
	box.WriteFile("cert.txt", strings.ReplaceAll(key, "RSA PRIVATE KEY", "CERTIFICATE"))
	middle, hidden := strings.Join(lines[1:4], "\n"), strings.TrimSpace(strings.Repeat(secrets.Marker("private-key")+"\n", 3))
	for command, want := range map[string]string{
		"sed -n 3,5p keys/deploy.txt": hidden, "cd keys; head -5 *.txt | tail -3": hidden, "grep -rh / .": hidden, "jq -r . account.json | sed -n 3,5p": hidden,
		"iconv -f utf-16le < wide.txt | sed -n 3,5p": hidden, "sed -n 3,5p cert.txt": "", "ls keys/deploy.txt": "",
	} {
		if got := afterBash(box, command, middle); got != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
	for tool, input := range map[string]hook.JSON{
		"Read": hooktest.Object("file_path", "keys/deploy.txt"), "Grep": hooktest.Object("pattern", ".", "output_mode", "content"),
		"mcp__fs__read_file": hooktest.Object("path", "keys/deploy.txt"),
	} {
		if got := box.AfterTool(tool, input, hooktest.Object("content", middle)).UpdatedOutput.Field("content").Text(); got != hidden {
			t.Errorf("%s: got %q", tool, got)
		}
	}
}

func TestTheMiddleOfAKeyPastTheLimitsOfTheSearch(t *testing.T) {
	box := hooktest.New(t, Hook())
	key, lines := madeUpKey()
	box.WriteFile("large.log", strings.Repeat("x\n", maxKeyFile/2)+key)
	for i := range maxKeySearch {
		box.WriteFile("many/"+strconv.Itoa(i), "")
	}
	box.WriteFile("many/z/deploy.txt", key)
	for _, command := range []string{"tail -5 large.log | head -1", "grep -rh / many"} {
		if got := afterBash(box, command, lines[2]); got != secrets.Marker("private-key") {
			t.Errorf("%s: got %q", command, got)
		}
		if got := afterBash(box, command, lines[2][:44]); got != "" {
			t.Errorf("%s: base64 of another width became %q", command, got)
		}
	}
}

func TestAFailingCommandKnowsWhatItReached(t *testing.T) {
	eachShell(t, func(t *testing.T, s *clientShell) {
		key, lines := madeUpKey()
		s.WriteFile("deploy.txt", key)
		s.WriteFile("api/.env", "DB_PASSWORD="+random)
		s.WriteFile("api/log", random)
		got, _ := s.run("sed -n '3,4p' deploy.txt; (cd api && cat log); false")
		if strings.Contains(got, lines[1]) || strings.Contains(got, random) || !strings.Contains(got, secrets.Marker(secrets.EnvRule)) {
			t.Errorf("got %q", got)
		}
	})
}

func TestTheMiddleOfAKeyInADiff(t *testing.T) {
	key, lines := madeUpKey()
	key = strings.TrimSuffix(key, "-----END RSA PRIVATE KEY-----\n") // so that the diff shows neither end
	certificate := strings.ReplaceAll(key, "RSA PRIVATE KEY", "CERTIFICATE")
	for text, isShown := range map[string]bool{key: false, certificate: true} {
		box, r := inRepo(t, "café/deploy.txt", text+"# old\n")
		r.Write("café/deploy.txt", text)
		diff := r.Git("diff", "-U2")
		if got := afterBash(box, "git diff", diff); strings.Contains(cmp.Or(got, diff), lines[4]) != isShown {
			t.Errorf("got %q for %q", got, diff)
		}
	}
}

// inUTF16 spells ASCII text as Windows PowerShell appends it to a file: without a byte order mark.
func inUTF16(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }

func TestFilesThatArePartlyUTF16(t *testing.T) {
	line := inUTF16("DB_PASSWORD=" + random + "\r\n")
	for _, text := range []string{line, "A=1\n" + line, "A=1\n\xff\xfe" + line} {
		box, r := inRepo(t, ".gitignore", ".env*\n")
		r.Write(".env copy", text)
		if got := afterBash(box, "./app", random); got != secrets.Marker(secrets.EnvRule) {
			t.Errorf("%q: got %q", text, got)
		}
		r.Write("notes.txt", text)
		wantAll(t, box, hook.Deny, "", "git add . && git commit -m x")
		r.Do("add .")
		wantAll(t, box, hook.Deny, "", "git commit -m x")
	}
}

func TestALongArgumentIsNotSearchedAsAPath(t *testing.T) {
	box := hooktest.New(t, Hook())
	want(t, box.Bash("./post "+random+" "+strings.Repeat("a/", 200_000)), hook.Pass, "")
}
