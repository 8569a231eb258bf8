package worksave_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hookctl/recap"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func (a *agent) recap(args ...string) (conversations []recap.Conversation) {
	a.t.Helper()
	must(a.t, json.Unmarshal([]byte(a.mustHookctl(append([]string{"recap", "--format", "json"}, args...)...)), &conversations))
	return conversations
}

func TestRecapOfANight(t *testing.T) {
	a := newAgent(t, "a", "1\n2\n3\n", "b", "b\n", "gone", "1\n2\n")
	a.Git("init", "-q", "--bare", "../remote.git")
	a.Git("remote", "add", "origin", "../remote.git")
	a.box.WriteFile("notes.md", "the user's\n")
	a.Git("commit", "-q", "--allow-empty", "-m", "The user's")

	a.writes("a", "1\ntwo\n3\n4\n")
	a.writes("image", "\x00")
	a.do("git commit && git push", func() {
		a.Git("switch", "-qc", "night")
		a.Git("rm", "-q", "gone")
		a.Git("commit", "-qam", "First")
		a.Git("commit", "-q", "--allow-empty", "-m", "Typo")
		a.Git("commit", "-q", "--allow-empty", "--amend", "-m", "Second")
		a.Git("push", "-q", "origin", "night")
	})
	a.do("npm test", func() { must(t, os.Remove(a.Dir+"/notes.md")) })
	a.writes("b", "a try\n")
	a.guarded("git restore b", "-unattended").Want(t, hook.Pass, "")
	a.do("git restore b", func() { a.Git("restore", "b") })
	code := a.guarded("git gc --prune=now", "-unattended").Logged.Code
	a.guarded("git push -f")
	a.guarded("git push -f")
	a.box.Raw(a.payload(hook.Stop, ""))
	a.other("elsewhere", a.Home+"/remote.git").guarded("git push -f")

	text := a.mustHookctl("recap")
	hooktest.WantText(t, text, "The agent finished.", "4 files, +2 -4", "changed a +2 -1", "removed gone +0 -2", "added image\n",
		"First on night", "Second on night", "to origin/night", "denied git push -f (bash-block git.force-push), 2 times",
		"notes.md, by npm test; to put it back: hookctl undo ", "its own work, 1 modified file: b, by git restore b; to put it back: hookctl undo ",
		"hookctl approve "+code)
	night := a.recap()
	if len(night) != 1 || len(night[0].Commits) != 2 || len(night[0].Lost) != 1 || len(a.recap("--all")) != 2 {
		t.Fatalf("got:\n%s", text)
	}
	a.mustHookctl(strings.Fields(night[0].Lost[0].Undo)[1:]...)
	hooktest.WantText(t, a.mustHookctl("recap"), "notes.md, by npm test; it is back")
}

func TestRecapCountsLinesAsGitDoes(t *testing.T) {
	var before, after strings.Builder
	for n := range 3000 {
		line := fmt.Sprintf("line %d\n", n)
		before.WriteString(line)
		after.WriteString([]string{"", line + "new\n", "changed " + line, line, line, line, line}[n%7])
	}
	a := newAgent(t, "long", before.String(), "end", "a\nb\n")
	a.writes("long", after.String())
	a.writes("end", "a\nb")
	var got string
	for _, file := range a.recap()[0].Files {
		got += fmt.Sprintf("%d\t%d\t%s\n", *file.Added, *file.Removed, file.Path)
	}
	if want := a.Git("diff", "--numstat"); strings.TrimSpace(got) != strings.TrimSpace(want) {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestRecapKeepsTextAsText(t *testing.T) {
	const hostile = "x`` <b>@all\n# \x1b[2J"
	secret := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	a := newAgent(t, "a", "a\n")
	a.writes(hostile, "one\n")
	a.do(opaque, func() { a.Git("commit", "-q", "--allow-empty", "-m", "Use "+secret) })
	for n := range 40 {
		a.guarded(fmt.Sprintf("git push -f origin '%s%d'", hostile, n))
	}
	text, markdown := a.mustHookctl("recap"), a.mustHookctl("recap", "--format", "markdown")
	if all := text + markdown + a.mustHookctl("recap", "--json"); strings.Contains(all, "\x1b") || strings.Contains(all, "\n# ") || strings.Contains(all, secret) {
		t.Errorf("got:\n%s", all)
	}
	if strings.Count(text, "\n") > 24 {
		t.Errorf("more than a screen:\n%s", text)
	}
	hooktest.WantText(t, markdown, "- added ``` x`` <b>@all")
	if !slices.ContainsFunc(a.recap()[0].Files, func(f recap.File) bool { return f.Path == hostile }) {
		t.Error("JSON does not have the name as it is")
	}
}
