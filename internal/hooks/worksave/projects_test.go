package worksave_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
)

func TestLossesInLessUsualProjects(t *testing.T) {
	git := func(commands ...string) func(*agent) { return func(a *agent) { a.Do(commands...) } }
	write := func(files ...string) func(*agent) { return func(a *agent) { a.Write(files...) } }
	remove := func(names ...string) func(*agent) { return func(a *agent) { a.remove(names...) } }
	sha256 := func(a *agent) {
		a.remove(".git")
		a.Do("init -qb main --object-format=sha256", "add .gitignore clean.txt edited.txt", "commit -qm one")
		a.Write("edited.txt", lines("newer", 99))
	}
	conflict := func(a *agent) {
		a.Commit("side.txt", "main's")
		_, _ = a.Try("merge", "side")
	}
	worktree := func(a *agent) { a.Do("worktree add -q ../feature"); a.Write("../feature/new.txt", "new") }
	submodule := func(a *agent) {
		a.Init("../lib", "lib.txt", "lib")
		a.Do("-c protocol.file.allow=always submodule -q add ../lib lib")
		a.do("touch lib/lib.txt", func() {}) // a few named files are copied, whether git has them or not
	}
	outside := write("../docs/plan.md", "plan")
	for name, c := range map[string]struct {
		setUp   func(*agent)
		command string
		effect  func(*agent)
		want    string // "" for silence
	}{
		"a tracked script in bin":    {func(a *agent) { a.Commit("bin/run", "1"); a.Write("bin/run", "2") }, opaque, remove("bin/run"), "removed: bin/run"},
		"a new script in bin":        {write("bin/deploy", "#!/bin/sh\nmake\n", "bin/app.dll", "MZ"), opaque, remove("bin"), "1 file removed: bin/deploy"},
		"a script in an ignored bin": {write(".git/info/exclude", "bin/\n", "bin/rake", "#!/usr/bin/env ruby\n"), opaque, remove("bin"), ""},
		"a script that a build made": {write("dist/bin/start", "#!/bin/sh\njava\n"), opaque, remove("dist"), ""},
		"a new package cache":        {write("src/cache/lru.go", "lru"), opaque, remove("src/cache"), "src/cache/lru.go"},
		"a package's build":          {write("packages/a/build/a.js", "js"), opaque, remove("packages/a/build"), ""},
		"notes in dist": {
			write("package.json", `{"scripts":{"build":"vite build"}}`, "dist/a.js", "js", "dist/notes.md", "notes"), opaque,
			func(a *agent) { a.remove("dist/notes.md"); a.Write("dist/a.js", "newer") }, "",
		},
		"a compiled program": {func(a *agent) { a.Write("app", "\x7fELF"); must(a.t, os.Chmod(a.Path("app"), 0o700)) }, opaque, remove("app"), ""},
		"a database's log":   {write("a.db", "db", "a.db-wal", "log"), opaque, remove("a.db-wal"), ""},
		"a renamed and edited file": {write(), opaque, func(a *agent) {
			a.remove("draft.txt")
			a.Write("final.md", lines("draft", 90)+"more\n")
		}, ""},
		"a file beside a new one": {write(), opaque, func(a *agent) { a.remove("draft.txt"); a.Write("final.md", lines("draft", 30)) }, "removed: draft.txt"},
		"a stash beside a write":  {write(), opaque, func(a *agent) { a.Do("stash drop -q"); a.Write("new.txt", "new") }, "dropped from the stash: 1 set of changes"},
		"a stash of new files":    {git("add edited.txt", "commit -qm edit", "stash -qu"), opaque, git("stash pop -q"), ""},
		"an older version": {func(a *agent) { a.Commit("edited.txt", lines("mid", 99)); a.Write("edited.txt", lines("new", 99)) },
			"git restore -s HEAD~1 edited.txt", git("restore -s HEAD~1 edited.txt"), "reverted: edited.txt"},
		"an edit that is committed": {write(), opaque + " && git commit -am x", func(a *agent) { a.Commit("edited.txt", lines("newer", 99)) }, ""},
		"an aborted merge":          {conflict, opaque, git("merge --abort"), ""},
		"SHA-256, a clean file":     {sha256, opaque, remove("clean.txt"), ""},
		"SHA-256, a stash":          {sha256, opaque, git("stash -qu"), ""},
		"SHA-256, a revert":         {sha256, opaque, git("checkout -- edited.txt"), "reverted: edited.txt"},
		"a split index":             {git("update-index --split-index"), opaque, git("checkout -- edited.txt"), "reverted: edited.txt"},
		"a worktree by its path":    {worktree, "git worktree remove -f ../feature", git("worktree remove -f ../feature"), "1 file removed: ~/feature/new.txt"},
		"a worktree by its name":    {worktree, "git worktree remove -f feature", git("worktree remove -f feature"), "1 file removed: ~/feature/new.txt"},
		"a clean submodule":         {submodule, "rm -r lib", remove("lib"), ""},
		"an argument outside":       {outside, opaque + " --out=../docs/plan.md", write("../docs/plan.md", ""), "emptied: ~/docs/plan.md"},
		"an argument behind a symlink": {func(a *agent) { outside(a); must(a.t, os.Symlink("../docs", a.Path("docs"))) },
			opaque + " docs/*.md", remove("../docs/plan.md"), "removed: ~/docs/plan.md"},
		"a working folder outside": {outside, "cd ~/docs && " + opaque, remove("../docs/plan.md"), "removed: ~/docs/plan.md"},
		"sed on a symlink": {func(a *agent) { must(a.t, os.Symlink("draft.txt", a.Path("link"))) }, "sed -i d link", func(a *agent) {
			a.remove("link")
			a.Write("link", "")
		}, ""},
		"a copy onto a draft":      {write(), "cp clean.txt draft.txt", write("draft.txt", lines("clean", 99)), "overwritten by a copy: draft.txt"},
		"a copy from outside":      {write("../docs/draft.txt", lines("other", 99)), "cp ~/docs/*.txt .", write("draft.txt", lines("other", 99)), "overwritten by a copy: draft.txt"},
		"a copy of a folder":       {write("new/notes.txt", "other"), "rsync -a new/ private/", write("private/notes.txt", "other"), "overwritten by a copy: private/notes.txt"},
		"a copy onto a clean file": {write(), "cp draft.txt clean.txt", write("clean.txt", lines("draft", 99)), ""},
		"an edited copy":           {write("../docs/new", lines("draft", 60)+lines("new", 50)), "cp ~/docs/new draft.txt", write("draft.txt", lines("draft", 60)+lines("new", 50)), ""},
		"a rewrite beside a copy":  {write(), "cp clean.txt other; echo x > draft.txt", write("draft.txt", lines("other", 99)), ""},
		"a hard link":              {func(a *agent) { must(a.t, os.Link(a.Path("draft.txt"), a.Path("twin"))) }, ": > draft.txt", write("draft.txt", ""), "emptied: draft.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := midWork(t)
			c.setUp(a)
			before := a.snapshot("../docs", "../feature")
			told := a.do(c.command, func() { c.effect(a) })
			if hooktest.WantText(t, told.Context, c.want); c.want == "" && told.Stdout != "" {
				t.Errorf("want silence, got %s", told.Stdout)
			}
			a.mustHookctl("undo")
			before.check(t, a.snapshot("../docs", "../feature"), "")
		})
	}
}

func TestUndoKeepsWhatWasStagedLaterUnderSHA256(t *testing.T) {
	a := newAgent(t)
	a.remove(".git")
	a.Write("a", "a", "b", "b")
	a.Do("init -q --object-format=sha256")
	a.do(opaque, func() { a.Do("add a") })
	a.Do("add b")
	a.mustHookctl("undo")
	if got := a.Git("status", "--porcelain"); got != "A  b\n?? a\n" {
		t.Errorf("status:\n%s", got)
	}
}

func TestAnotherCheckoutsSecretsAreNeverCopied(t *testing.T) {
	a := midWork(t)
	a.Init("../other", "a", "a").Write(".env", "WORD=outside", "plan.md", "the plan")
	a.do("cd ../other && "+opaque, func() {})
	if a.storeHolds("WORD=outside") || !a.storeHolds("the plan") {
		t.Error("want the plan alone in the store")
	}
}

func TestAStoppedCallCanBeUndone(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.Write("earlier.txt", "wanted") })
	a.begin(opaque)
	a.remove("draft.txt")
	a.do("hookctl undo", func() { a.mustHookctl("undo") })
	a.wantFile("draft.txt", lines("draft", 99))
	a.wantFile("earlier.txt", "wanted")
}

func TestUndoRefusesAMistypedPath(t *testing.T) {
	a := midWork(t)
	first := undoID(t, a.do(opaque, func() { a.remove("private") }).Context)
	if output, status := a.hookctl("undo", first, "mistyped"); status == 0 {
		t.Errorf("a path that the call did not change: %s", output)
	}
}

func TestForgetDropsTheCommandThatWroteTheFile(t *testing.T) {
	a := midWork(t)
	a.do("echo a private word > diary.txt", func() { a.Write("diary.txt", "a private word\n") })
	if a.mustHookctl("forget", "diary.txt"); a.storeHolds("private word") {
		t.Error("the store still holds it")
	}
}

func TestALongJournalKeepsItsRemovals(t *testing.T) {
	a := newAgent(t, "a", "a")
	a.box.Args = []string{"-max-size", "400KB"}
	a.Write("thesis.txt", "thesis")
	removal := undoID(t, a.do(opaque, func() { a.remove("thesis.txt") }).Context)
	for i := range 60 {
		a.do("echo "+strings.Repeat("x", 400)+" > churn", func() { a.Write("churn", kilobytes(lines("call", i), 8)) })
	}
	if len(a.changes()) > 60 {
		t.Fatal("the journal was never cut")
	}
	a.mustHookctl("undo", removal)
	a.wantFile("thesis.txt", "thesis")
}

func TestAnUndoClearsAwayWhatAKilledOneLeft(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.remove("draft.txt") })
	a.Write(".hookrail-undo", "dra")
	a.mustHookctl("undo")
	if left, _ := filepath.Glob(a.Path(".hookrail*")); len(left) > 0 {
		t.Errorf("left: %s", left)
	}
}
