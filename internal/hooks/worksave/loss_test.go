package worksave_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func lines(word string, count int) (text string) {
	for i := range count {
		text += fmt.Sprintf("%s %d\n", word, i)
	}
	return text
}

// midWork returns a project with a clean file, an edited, a new and an ignored one, a side branch and a stash.
func midWork(t *testing.T) *agent {
	t.Helper()
	a := newAgent(t, ".gitignore", "private/\nbuild/\nnode_modules/\n", "package.json", "{}", "clean.txt", lines("clean", 99), "edited.txt", lines("old", 99))
	a.Do("switch -qc side")
	a.Commit("side.txt", "side")
	a.Do("switch -q main")
	a.Commit("second.txt", "second")
	a.Write("clean.txt", "stashed")
	a.Do("stash -q")
	a.Write("edited.txt", lines("new", 99), "draft.txt", lines("draft", 99), "private/notes.txt", "notes", "build/app.o", "o", "node_modules/a/b.js", "js")
	return a
}

func TestLossesAreToldAndOrdinaryWorkIsNot(t *testing.T) {
	git := func(commands ...string) func(*agent) { return func(a *agent) { a.Do(commands...) } }
	for name, c := range map[string]struct {
		effect func(*agent)
		want   string // "" for silence
	}{
		"an untracked file is removed": {func(a *agent) { a.remove("draft.txt") }, "1 file removed: draft.txt"},
		"an ignored folder is removed": {func(a *agent) { a.remove("private") }, "1 file removed: private/notes.txt"},
		"an edited file is emptied":    {func(a *agent) { a.Write("edited.txt", "") }, "1 file emptied: edited.txt"},
		"a file is cut":                {func(a *agent) { a.Write("draft.txt", "a\nb\nc\n") }, "1 file cut to a small part: draft.txt"},
		"a file is moved onto another": {func(a *agent) { a.rename("clean.txt", "draft.txt") }, "overwritten by a move: draft.txt"},
		"an edit is reverted":          {git("checkout -- edited.txt"), "1 file reverted: edited.txt"},
		"a staged edit is reset":       {git("add -A", "reset -q --hard"), "reverted: edited.txt"},
		"a commit is reset away":       {git("reset -q --keep HEAD~1"), "1 commit of main"},
		"a branch is deleted":          {git("branch -qD side"), "1 commit of side"},
		"a stash is dropped":           {git("stash drop -q"), "dropped from the stash: 1 set of changes"},
		"the history is removed":       {func(a *agent) { a.remove(".git") }, "git history removed or damaged: .git"},
		"the project is removed":       {func(a *agent) { a.remove(a.Dir) }, "clean.txt, draft.txt, edited.txt"},
		"the history is begun anew":    {func(a *agent) { a.remove(".git"); a.Do("init -qb main", "add -A", "commit -qm fresh") }, "damaged: .git"},
		"the history is cloned anew": {func(a *agent) {
			a.Do("clone -q --no-local --single-branch . ../clone")
			a.remove(".git")
			a.rename("../clone/.git", ".git")
		}, "damaged: .git"},
		"a deleted branch is pruned":       {git("branch -qD side", "reflog expire --expire=now HEAD", "gc -q --prune=now"), "damaged: .git"},
		"a stub has a removed file's name": {func(a *agent) { a.remove("draft.txt"); a.Write("site/draft.txt", "todo") }, "1 file removed: draft.txt"},
		"a file gives way to an empty one": {func(a *agent) { a.remove("draft.txt"); a.Write("draft.txt.tmp", "") }, "1 file removed: draft.txt"},
		"work is stashed and dropped":      {git("stash -q", "stash drop -q"), "reverted: edited.txt"},
		"work is committed and reset":      {git("commit -qam work", "reset -q --hard HEAD~1"), "reverted: edited.txt"},

		"work is stashed twice":                {git("stash -q", "stash -qu"), ""},
		"a file is committed and then removed": {git("add -A", "commit -qm work", "rm -q draft.txt", "commit -qm tidy"), ""},
		"a commit gets another author":         {git("commit -qa --amend -m better --author=Other<other@example.com>"), ""},
		"nothing happens":                      {func(*agent) {}, ""},
		"a file is edited":                     {func(a *agent) { a.Write("draft.txt", lines("better", 70), "clean.txt", "short") }, ""},
		"an edit is staged":                    {func(a *agent) { a.Write("edited.txt", lines("newer", 99)); a.Do("add -A") }, ""},
		"a clean file is removed":              {func(a *agent) { a.remove("clean.txt") }, ""},
		"a file is moved":                      {func(a *agent) { a.rename("private", "public"); a.rename("draft.txt", "final.txt") }, ""},
		"a file is moved and edited":           {func(a *agent) { a.remove("draft.txt"); a.Write("docs/draft.txt", lines("other", 70)) }, ""},
		"a file is compressed":                 {func(a *agent) { a.remove("draft.txt"); a.Write("draft.txt.gz", "zip") }, ""},
		"build output is removed":              {func(a *agent) { a.remove("build", "node_modules") }, ""},
		"work is stashed":                      {git("stash -qu"), ""},
		"work is committed and left":           {git("add -A", "commit -qm work", "switch -q side"), ""},
		"a commit is amended":                  {git("commit -qa --amend -m better"), ""},
		"a branch is rebased":                  {git("stash -qu", "rebase -q main side"), ""},
		"a branch is renamed":                  {git("branch -m side other"), ""},
		"a merged branch is deleted":           {git("merge -q side -m merge", "branch -qd side"), ""},
		"a stash is popped":                    {git("stash pop -q"), ""},
		"the objects are packed anew":          {git("gc -q --prune=now"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := midWork(t)
			before := a.snapshot()
			told := a.do(opaque, func() { c.effect(a) })
			if c.want == "" {
				if told.Stdout != "" {
					t.Fatalf("want silence, got %s", told.Stdout)
				}
				return
			}
			hooktest.WantText(t, told.Context, c.want)
			hooktest.WantText(t, told.Notice, c.want)
			a.mustHookctl("undo", undoID(t, told.Context))
			before.check(t, a.snapshot(), "")
		})
	}
}

func TestLossesThatDependOnEarlierWork(t *testing.T) {
	mergeWithEdit := func(a *agent) {
		a.Write("merged.txt", "only in the merge")
		a.Do("merge -q --no-ff --no-commit side", "add merged.txt", "commit -qm merged")
	}
	git := func(commands ...string) func(*agent) { return func(a *agent) { a.Do(commands...) } }
	stagedThen := func(change func(*agent)) func(*agent) { return func(a *agent) { a.Do("add -A"); change(a) } }
	for name, c := range map[string]struct {
		before, effect func(*agent)
		want           string // "" for silence
	}{
		"a removed file is unstaged":                  {stagedThen(func(a *agent) { a.remove("draft.txt") }), git("reset -q"), "1 file dropped from git's index: draft.txt"},
		"a reverted file is unstaged":                 {stagedThen(func(a *agent) { a.Write("edited.txt", lines("old", 99)) }), git("restore --staged ."), "index: edited.txt"},
		"a removed file is reset":                     {stagedThen(func(a *agent) { a.remove("edited.txt") }), git("checkout -q HEAD -- edited.txt"), "index: edited.txt"},
		"a stash is dropped that was applied in part": {git("stash -qu", "checkout stash -- edited.txt"), git("stash drop -q"), "dropped from the stash"},

		"a branch is deleted that has grown since its squash": {func(a *agent) {
			a.Do("merge -q --squash side", "commit -qm squashed", "worktree add -q ../side side")
			a.Write("../side/side.txt", "more")
			a.Do("-C ../side commit -qam more", "worktree remove ../side")
		}, git("branch -qD side"), "2 commits of side"},
		"a commit is reset whose file has been rewritten": {func(a *agent) { a.Write("second.txt", "other") }, git("reset -q HEAD~1"), "1 commit of main"},
		"a commit that only deletes is reset away":        {git("rm -q second.txt", "commit -qm tidy"), git("reset -q --keep HEAD~1"), "1 commit of main"},

		"a merge is reset that has an edit of its own": {func(a *agent) { mergeWithEdit(a); a.Write("merged.txt", "other") }, git("reset -q HEAD~1"), "1 commit of main"},

		"a merge is taken back into the checkout":    {mergeWithEdit, git("reset -q HEAD~2"), ""},
		"a commit is taken back into the index":      {func(a *agent) { a.Write("second.txt", "other") }, git("reset -q --soft HEAD~1"), ""},
		"commits are taken back into the checkout":   {func(a *agent) { a.Commit("second.txt", "better", "a\nb", "odd") }, git("reset -q HEAD~2"), ""},
		"a squashed branch is deleted":               {git("merge -q --squash side", "commit -qm squashed"), git("branch -qD side"), ""},
		"files are unstaged":                         {git("add -A"), git("reset -q"), ""},
		"a file that was edited further is unstaged": {stagedThen(func(a *agent) { a.Write("draft.txt", lines("more", 99)) }), git("reset -q"), ""},
		"a committed file's removal is staged":       {func(a *agent) { a.remove("clean.txt") }, git("rm -q clean.txt"), ""},
		"an own file's removal is staged": {func(a *agent) {
			a.do(opaque, func() { a.Write("try.py", "1"); a.Do("add try.py") })
			a.do("rm try.py", func() { a.remove("try.py") })
		}, git("add try.py"), ""},
		"an applied stash is dropped": {git("stash -qu", "stash apply -q"), git("stash drop -q"), ""},
		"a committed stash is dropped": {func(a *agent) {
			a.Do("stash apply -q", "commit -qam applied")
			a.Write("clean.txt", "edited again")
		}, git("stash drop -q"), ""},
		"a fixup is folded in": {git("commit -qa --fixup HEAD --date=2001-01-01"), git("-c sequence.editor=true rebase -qi --autosquash side"), ""},
		"a file is unpacked":   {func(a *agent) { a.Write("data.csv.gz", "zip") }, func(a *agent) { a.remove("data.csv.gz"); a.Write("data.csv", "a,b") }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := midWork(t)
			c.before(a)
			before := a.snapshot()
			told := a.do(opaque, func() { c.effect(a) })
			if c.want == "" && told.Stdout != "" {
				t.Fatalf("want silence, got %s", told.Stdout)
			}
			hooktest.WantText(t, told.Context, c.want)
			a.mustHookctl("undo")
			before.check(t, a.snapshot(), "")
		})
	}
}

func TestFilesWithConvertedLineEndsAreInGit(t *testing.T) {
	a := newAgent(t, ".gitattributes", "*.txt text eol=crlf\n", "clean.txt", "a\r\nb\r\n", "edited.txt", "a\r\n")
	a.Write("edited.txt", "b\r\nc\r\n")
	told := a.do(opaque, func() { a.remove("clean.txt"); a.Do("checkout -- edited.txt") })
	if hooktest.WantText(t, told.Context, "reverted: edited.txt"); strings.Contains(told.Context, "clean.txt") {
		t.Errorf("git has clean.txt: %s", told.Context)
	}
}

func TestOwnFilesMayBeRemovedByName(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.Write("try.py", "1", "try2.py", "2", "try3.py", "3"); a.rename("draft.txt", "moved.txt") })
	if told := a.do("rm try.py", func() { a.remove("try.py") }); told.Stdout != "" {
		t.Errorf("it made the file and names it: %s", told.Stdout)
	}
	a.Write("try3.py", "the user's edit")
	for command, file := range map[string]string{opaque: "try2.py", "rm try3.py": "try3.py", "rm moved.txt": "moved.txt"} {
		hooktest.WantText(t, a.do(command, func() { a.remove(file) }).Context, "removed: "+file)
	}
	a.do(opaque, func() { a.Write("theirs.py", "4") })
	hooktest.WantText(t, a.other("second", ".").do("rm theirs.py", func() { a.remove("theirs.py") }).Context, "theirs.py")
}

func TestFileTools(t *testing.T) {
	a := midWork(t)
	edit := a.beginTool("Edit", hooktest.Object("file_path", a.Path("edited.txt"), "old_string", "new", "new_string", "old"))
	a.Write("edited.txt", lines("old", 99))
	if told := edit.end(); told.Stdout != "" {
		t.Errorf("an edit that quotes what it replaces is ordinary: %s", told.Stdout)
	}
	write := a.beginTool("Write", hooktest.Object("file_path", a.Path("draft.txt"), "content", "x"))
	a.Write("draft.txt", "x")
	hooktest.WantText(t, write.end().Context, "cut to a small part: draft.txt")
	patch := a.beginTool("Edit", hooktest.Object("file_path", a.Path("node_modules/a/b.js"), "old_string", "js", "new_string", "ts"))
	a.Write("node_modules/a/b.js", "ts")
	patch.end()
	a.mustHookctl("undo", "--since", a.changes()[0].ID)
	a.wantFile("edited.txt", lines("new", 99))
	a.wantFile("draft.txt", lines("draft", 99))
	a.wantFile("node_modules/a/b.js", "js")
}

func TestAFailedCallIsToldToo(t *testing.T) {
	a := midWork(t)
	c := a.begin(opaque)
	a.remove("draft.txt")
	hooktest.WantText(t, a.box.Raw(a.payload(hook.PostToolUseFailure, c.fields+`,"error":"Exit code 1"`)).Context, "draft.txt")
}

func TestABackgroundJobsLossIsToldLater(t *testing.T) {
	a := midWork(t)
	a.do(opaque+" &", func() {})
	a.remove("draft.txt")
	hooktest.WantText(t, a.begin(opaque).before.Context, "ran in the background", "draft.txt")
}

func TestABackgroundJobsLossIsToldOnceWhoeverFindsIt(t *testing.T) {
	for name, c := range map[string]struct {
		look   func(*agent)
		isTold bool
	}{
		"another conversation": {func(a *agent) { a.other("second", ".").do(opaque, func() {}) }, true},
		"hookctl changes":      {func(a *agent) { a.changes() }, true},
		"hookctl undo":         {func(a *agent) { a.mustHookctl("undo") }, false},
	} {
		a := midWork(t)
		a.do(opaque+" &", func() {})
		a.remove("draft.txt")
		c.look(a)
		next := a.begin(opaque)
		if strings.Contains(next.before.Context, "removed: draft.txt") != c.isTold {
			t.Errorf("after %s: got %q", name, next.before.Stdout)
		}
		if again := next.end(); again.Stdout != "" {
			t.Errorf("after %s: told again: %s", name, again.Stdout)
		}
	}
}

func TestACommandThatTimedOutGoesOnInTheBackground(t *testing.T) {
	a := midWork(t)
	c := a.begin(opaque)
	a.box.Raw(a.payload(hook.PostToolUse, c.fields+`,"tool_response":{"stdout":"","backgroundTaskId":"b1"}`))
	a.remove("draft.txt")
	hooktest.WantText(t, a.box.Raw(a.payload(hook.Stop, "")).Notice, "ran in the background", "draft.txt")
}

// largeMidWork returns a project in which the scan after a call is a quick one.
func largeMidWork(t *testing.T) *agent {
	t.Helper()
	a := midWork(t)
	for i := range 2000 {
		must(t, os.WriteFile(a.Path(fmt.Sprintf("private/a-file-with-a-rather-long-name-%d", i)), nil, 0o600))
	}
	return a
}

// The files in a folder keep their times when it is moved, so they seem older than the end of the call.
func TestAFolderThatIsMovedAfterAQuickScanIsNotTheCallsWork(t *testing.T) {
	a := largeMidWork(t)
	a.Commit("lib/deep/a.txt", "a", "lib/deep/b.txt", "b")
	a.Write("draft.txt", "newer", "notes/deep/plan.txt", "plan", "../other/deep/a.txt", "the user's")
	loss := undoID(t, a.do(opaque, func() { a.remove("draft.txt") }).Context)
	settle()
	a.rename("notes", "papers")
	a.remove("lib")
	a.rename("../other", "lib")
	a.mustHookctl("undo", loss)
	a.wantFile("papers/deep/plan.txt", "plan")
	a.wantFile("lib/deep/a.txt", "the user's")
	a.wantGone("lib/deep/b.txt")
}

func TestAQuickScanStillFindsEverything(t *testing.T) {
	a := largeMidWork(t)
	a.Commit("lib/a.txt", "a", "lib/b.txt", "b", "gone/c.txt", "c")
	a.Write("lib/draft.txt", "draft")
	settle()
	told := a.do(opaque, func() { a.Write("lib/a.txt", "by the call", "lib/draft.txt", ""); a.remove("gone/c.txt") })
	settle()
	a.Write("lib/b.txt", "by the user")
	a.mustHookctl("undo", undoID(t, told.Context))
	for name, want := range map[string]string{"lib/a.txt": "a", "lib/b.txt": "by the user", "lib/draft.txt": "draft", "gone/c.txt": "c"} {
		a.wantFile(name, want)
	}
}

func TestARemovedWorktreesCommitsAreTold(t *testing.T) {
	a := midWork(t)
	a.Do("worktree add -q --detach ../idle", "worktree add -q --detach ../busy")
	a.In("../busy").Commit("found.txt", "found")
	if told := a.do("git worktree remove ../idle", func() { a.Do("worktree remove ../idle") }); told.Stdout != "" {
		t.Errorf("its commit is on a branch: %s", told.Stdout)
	}
	hooktest.WantText(t, a.do("git worktree remove ../busy", func() { a.Do("worktree remove ../busy") }).Context, "no longer on any branch: 1 commit")
}

func TestAWaitingEditIsNotBlamedForARemoval(t *testing.T) {
	a := midWork(t)
	a.other("second", ".").beginTool("Write", hooktest.Object("file_path", a.Path("draft.txt"), "content", "x"))
	hooktest.WantText(t, a.do(opaque, func() { a.remove("draft.txt") }).Context, "removed: draft.txt")
}
