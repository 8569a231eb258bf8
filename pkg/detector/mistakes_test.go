package detector

import (
	"strings"
	"testing"
)

func TestPatternsThatCouldNeverMatch(t *testing.T) {
	for cause, sources := range map[string][]string{
		"the :* at its end":   {"git push:*", "rm:*", "mytool:*", "rm -rf:*", "git push --force:*", "npm install:*", "git {push,pull}:*", "kubectl delete:*"},
		"the .* at its end":   {"git push.*"},
		"permission rule":     {"Bash(git push:*)"},
		"regular expression":  {"^git push"},
		"typographic dash":    {"git push –force", "git push —force", "rm −rf", "git push --dry‑run", "docker–compose down", "git checkout – a.txt", "git cherry‐pick"},
		"invisible character": {"git push\u200b", "git\u00a0push", "\ufeffgit push", "git pu\u00adsh", "git push\u200d", "git \x1b[1mpush", "rm '\u202ea'"},
		"backslash":           {`git push \`, `git push \ `},
		"comment":             {"git push // no", "git push /* no */", "git push <!-- no -->"},
		"prompt sign":         {"$ git push", "% git push", "> git push", "❯ git push", "• git push", "1. git push", "! git push", "+ git push", "me@host:~$ git push"},
		"capitals":            {"Git Push", "git PUSH origin", "git push --Force", "docker system Prune"},
		"variables are set":   {"CI=1 git push"},
		"would have to be in": {"git push ...", "git push …", "git push [remote]"},
		"comma":               {"git push --force,"},
	} {
		for _, source := range sources {
			if _, err := ParsePattern(source); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: got %v, want %q", source, err, cause)
			}
		}
	}
}

func TestPatternsThatOnlyLookWrong(t *testing.T) {
	for _, source := range []string{
		"npm run test:*", "yarn test:*", "rake db:*", "docker rmi app:*", "git push origin :*", "mkfs.*", "rm notes.*", "rm .*", "git log --grep=fix:*",
		"Git push", "git branch -D", "git commit -F x", "make Test", "yarn Install", "git checkout Main", "git push origin Push", "rm README.md",
		"rm a–b.txt", "rm '–a'", "git commit -m 'a – b // c'", "git log --grep=a–b", "rm 👩\u200d💻.txt", `rm a\\`, `rm a\ b`, "删除 a", "7z x",
		"bazel build //...", "rm -rf //", "rm -rf /* /tmp", "git push # why", "* --version", ". ./env", "cut -d,", "sort --key=1,", "git push *",
		"go list ...", "rm [ab]", "rm [a-f0-9]", "rm file[name]",
	} {
		if _, err := ParsePattern(source); err != nil {
			t.Errorf("%q: %v", source, err)
		}
	}
}
