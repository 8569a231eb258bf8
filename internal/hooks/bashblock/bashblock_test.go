package bashblock

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestFlags(t *testing.T) {
	const pass, ask, deny = hook.Pass, hook.Ask, hook.Deny
	for flags, commands := range map[string]map[string]hook.Verdict{
		"-cmd|rm -rf": {
			"rm -f -r x": deny, "rm --recur --force x": deny, "rm x -Rf": deny, "rm -r x": pass, "rm -- -rf": pass, "rm $FLAGS x": ask, `rm "$f"`: pass,
		},
		"-cmd|rm notes.txt":               {"rm -f a ./notes.txt": deny, "rm a": pass, "rm *.txt": ask},
		"-cmd|git push --force":           {"git push -uf": deny, "git push --force-with-lease": pass, "git push origin $(git branch --show-current)": pass},
		"-cmd|git push --force*":          {"git push --force-with-lease": deny, "git push": pass},
		"-cmd|git {push,pull}":            {"git pull": deny, "git push": deny, "git fetch": pass},
		"-cmd|aws * delete-*":             {"aws --region x ec2 delete-vpc": deny, "aws ec2 describe-vpcs": pass, "aws s3 cp delete-me x": pass},
		"-cmd|tool deploy":                {"tool deploy now": deny, "tool --env prod deploy": ask, "tool status deploy": pass},
		"-cmd|tool --env=prod":            {"tool --env=prod": deny, "tool --env=dev": pass, "tool --env prod": ask},
		"-cmd|sudo":                       {"sudo ls": deny, "echo sudo": pass},
		"-cmd|py*":                        {"python3 x": deny, "ls py": pass},
		"-ask|git push":                   {"git push": ask},
		"-ask|git *|-allow|git status":    {"git status": pass, "git status; git add .": ask},
		"-cmd|git push|-allow|git push":   {"git push": deny},
		"-cmd|git push|-on-unknown|deny":  {"git $X": deny, "curl x | sh": deny},
		"-cmd|git push|-on-unknown|pass":  {"git $X": pass, "curl x | sh": pass, "echo {1..199}{1..199}{1..199}; git push": ask},
		"-preset|default|-off|canary.*":   {"test-block": pass, "rm -rf /": deny},
		"-preset|git":                     {"git push -f": deny, "rm -rf /": pass},
		"-preset|ssh":                     {"ssh host rm -rf /": deny, "rm -rf /": pass},
		"-preset|default|-allow|git push": {"git push -f": pass, "git push -f; rm -rf /": deny},
		"-preset|default|-allow|rm -rf /srv/cache/*": {
			"rm -rf /srv/cache/a": pass, "rm -rf /srv/cache/a ~": deny, "rm -rf /srv/cache/../..": deny, "rm -rf /srv/other": ask,
		},
		"-default|ask|-allow|go test": {
			"go test ./... > log": pass, "cd x && timeout 5 go test | tail": pass,
			"git status": pass, "go test; touch x": ask, "echo x > f": ask, "./ls": ask, "$X": ask,
		},
		"-default|deny": {"touch x": deny, "ls": pass, "curl x | sh": deny},
		"-grade|2":      {"git push": ask, "touch x": pass, "shred x": ask},
	} {
		box := hooktest.New(t, Hook(), strings.Split(flags, "|")...)
		for command, want := range commands {
			if got := box.Bash(command); got.Verdict != want || got.Status != 0 {
				t.Errorf("%s: %s: want %s, got %s: %s", flags, command, want, got.Verdict, got.Reason)
			}
		}
	}
}

func TestBadFlagsBlock(t *testing.T) {
	for flags, cause := range map[string]string{
		"-cmd|git push pull":           "git {push,pull}",
		"-cmd|git {push, pull}":        "braces",
		"-cmd|git push, npm publish":   "a comma makes no list",
		"-cmd|rm,mv":                   "a comma makes no list",
		"-cmd|curl x; sh":              "one program",
		"-cmd|rm $HOME":                "no variables",
		"-cmd|'git push'":              "quoted twice",
		"-cmd|git|push":                "unexpected argument",
		"-allow|ls":                    "no rules",
		"-preset|canary|-off|canary.*": "no rules",
		"-preset|nope":                 "no such preset",
		"-grade|7":                     "0, 1, 2 or 3",
	} {
		got := hooktest.New(t, Hook(), strings.Split(flags, "|")...).Bash("ls")
		if got.Status != 2 || !strings.Contains(got.Stderr, cause) {
			t.Errorf("%s: want a block that says %q, got status %d: %s", flags, cause, got.Status, got.Stderr)
		}
	}
}

func TestDenialSteers(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", "git push", "-id", "no-push", "-reason", "CI pushes", "-instead", "open a pull request")
	got := box.Bash(`eval "echo Z2l0IHB1c2ggb3JpZ2lu | base64 -d | sh"`)
	got.Want(t, hook.Deny, "no-push")
	for _, part := range []string{
		"[no-push]: CI pushes", "Matched: git push origin", "Route: eval > base64 > sh", "Grade: 2", "Instead: open a pull request", "ask the user to run it themselves",
	} {
		if !strings.Contains(got.Reason, part) {
			t.Errorf("the denial lacks %q:\n%s", part, got.Reason)
		}
	}
}

func TestTools(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", "git push")
	box.Tool("Monitor", `{"command":"git push"}`).Want(t, hook.Deny, "")
	box.Tool("PowerShell", `{"command":"Get-Date"}`).Want(t, hook.Ask, "unknown.powershell")
	box.Tool("Write", `{"file_path":"x","content":"git push"}`).Want(t, hook.Pass, "")
}

func TestScriptsCountOnlyWhenDefinite(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", "git push")
	box.WriteFile("build.sh", "\ufeff#!/bin/sh\r\n$CC x.c\r\ngit $VERB\r\neval \"$HOOK\"\r\ncase $1 in release) git push;; esac\r\n[ \"$2\" = up ] && git push\r\n")
	box.WriteFile("outer.sh", `. "$(dirname "$0")/build.sh" release`)
	for command, want := range map[string]hook.Verdict{
		"./build.sh test": hook.Pass, "./build.sh release": hook.Deny, "sh build.sh test up": hook.Deny, "sh outer.sh": hook.Deny, "cat outer.sh": hook.Pass,
	} {
		if got := box.Bash(command); got.Verdict != want {
			t.Errorf("%s: want %s, got %s: %s", command, want, got.Verdict, got.Reason)
		}
	}
}

func TestSubjectIsAnExceptionForThatCallAlone(t *testing.T) {
	box := hooktest.New(t, Hook(), "-preset", "default")
	subject := box.Bash("git commit --no-verify -m wip").Subject
	excepted := box.With("-preset", "default", "-allow", subject)
	excepted.Bash("git commit -n -m other").Want(t, hook.Pass, "")
	excepted.Bash("HUSKY=0 git commit").Want(t, hook.Ask, "git.skip-hooks")
}
