package git

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The settings that can name a command, from git-config(1), and the hooks, from githooks(5).
const (
	commandSettings = `alias.status alias.diff alias.log alias.x browser.x.cmd browser.x.path core.alternateRefsCommand core.askPass core.editor
		core.fsmonitor core.gitProxy core.pager core.sshCommand credential.helper diff.external diff.x.command diff.x.textconv difftool.x.cmd
		difftool.x.path filter.x.clean filter.x.smudge filter.y=z.process filter.lfs.process filter.lfs.clean gc.recentObjectsHook gpg.program
		gpg.openpgp.program gpg.ssh.program gpg.x509.program gpg.ssh.defaultKeyCommand guitool.x.cmd hook.x.command imap.tunnel instaweb.browser
		instaweb.httpd interactive.diffFilter lfs.extension.x.clean man.x.cmd man.x.path merge.x.driver mergetool.x.cmd mergetool.x.path pager.status
		pager.diff pager.log remote.origin.receivepack remote.origin.uploadpack sendemail.ccCmd sendemail.headerCmd sendemail.sendmailCmd
		sendemail.smtpServer sendemail.toCmd sequence.editor submodule.lib.update tar.x.command trailer.x.cmd trailer.x.command uploadpack.packObjectsHook`
	enablingSettings = `log.showSignature=true log.diffMerges=remerge diff.submodule=diff diff.ignoreSubmodules=none submodule.recurse=true
		submodule.lib.ignore=none status.submoduleSummary=true diff.autoRefreshIndex=true filter.x.required=true hook.x.event=post-index-change
		remote.origin.promisor=true remote.origin.url=. protocol.allow=always protocol.ext.allow=always`
	hookNames = `applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit pre-rebase
		post-checkout post-merge pre-push pre-receive update proc-receive post-receive post-update reference-transaction push-to-checkout pre-auto-gc
		post-rewrite sendemail-validate fsmonitor-watchman p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit post-index-change`
)

// samples holds, for each subcommand, the forms that come closest to running something.
var samples = []string{
	"cat-file blob HEAD:a", "cat-file blob " + strings.Repeat("1", 40), "check-attr filter a", "check-ignore -q a", "config --get alias.x",
	"diff -p HEAD", "diff -p --cached", "diff --name-only", "diff -p HEAD~1", "for-each-ref", "hash-object a b c", "init --quiet",
	"log -p --all --cc", "log -g refs/stash", "ls-files -m -o --stage -v", "ls-tree -r HEAD", "rev-list --all --not --remotes", "rev-parse HEAD",
	"status --porcelain", "status -v -v", "update-index --index-info", "update-ref refs/heads/restored HEAD",
}

// arm makes every setting and hook of a repository leave a marker, and touches its files so that git looks inside them.
// The settings go into a file that is given from its git folder.
func arm(t *testing.T, r testrepo.Repo, file string) {
	t.Helper()
	records := r.In(At(r.Dir).GitDir)
	var config strings.Builder
	set := func(key, value string) {
		section, rest, _ := strings.Cut(key, ".")
		if dot := strings.LastIndexByte(rest, '.'); dot >= 0 {
			section, rest = section+` "`+rest[:dot]+`"`, rest[dot+1:]
		}
		config.WriteString("[" + section + "]\n" + rest + " = " + value + "\n")
	}
	script := "#!/bin/sh\necho \"$0\" >> " + r.Home + "/markers\nexit 1\n"
	for key := range strings.FieldsSeq(commandSettings) {
		r.Write(r.Home+"/commands/"+key, script)
		if set(key, r.Home+"/commands/"+key); strings.HasPrefix(key, "alias.") {
			set(key, "!"+r.Home+"/commands/"+key)
		}
	}
	for setting := range strings.FieldsSeq(enablingSettings) {
		key, value, _ := strings.Cut(setting, "=")
		set(key, value)
	}
	for name := range strings.FieldsSeq(hookNames) {
		r.In(At(r.Dir).CommonDir).Write("hooks/"+name, script)
	}
	old, _ := os.ReadFile(records.Path(file))
	records.Write(file, string(old)+config.String())
	for _, name := range []string{"a", "b", "c"} {
		if err := os.Chtimes(r.Path(name), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
}

// withSignedHistory gives a repository a last commit and a stash that carry a signature.
func withSignedHistory(r testrepo.Repo) {
	r.Commit("d", "d")
	commit := strings.Replace(r.Git("cat-file", "commit", "HEAD"), "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n", 1)
	r.Write(r.Home+"/commit", commit)
	id := strings.TrimSpace(r.Git("hash-object", "-w", "-t", "commit", r.Home+"/commit"))
	r.Do("update-ref HEAD "+id, "update-ref --create-reflog refs/stash "+id)
}

func TestQueriesRunNoCode(t *testing.T) {
	for _, sub := range subcommands {
		if !slices.ContainsFunc(samples, func(sample string) bool { return strings.HasPrefix(sample+" ", sub.name+" ") }) {
			t.Errorf("git %s has no sample", sub.name)
		}
	}
	for place, c := range map[string]struct{ file, setUp string }{
		"config":          {"config", ""},
		"include":         {"more", "config include.path more"},
		"includeIf":       {"more", "config includeIf.gitdir:/.path more"},
		"worktree config": {"config.worktree", "config extensions.worktreeConfig true"},
		"user's config":   {"~/.gitconfig", ""},
	} {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			files := []string{".gitattributes", "a filter=x diff=x merge=x\nb filter=y=z\nc filter=lfs\n", "a", "a", "b", "b", "c", "c"}
			top := testrepo.New(t, files...)
			lib := top.Init("lib", files...)
			repos := []testrepo.Repo{lib.Init("lib", files...), lib, top}
			for _, r := range repos {
				withSignedHistory(r)
			}
			for _, r := range repos {
				if c.setUp != "" {
					r.Do(c.setUp)
				}
				arm(t, r, utils.ExpandHome(c.file, r.Home))
			}
			wantNoCode(t, top, repos...)
		})
	}
}

func wantNoCode(t *testing.T, top testrepo.Repo, repos ...testrepo.Repo) {
	t.Helper()
	index, _ := os.ReadFile(At(top.Dir).GitDir + "/index")
	for _, r := range repos {
		ctx := WithCache(t.Context())
		if _, err := Status(ctx, r.Env, r.Dir); err != nil {
			t.Errorf("status in %s: %v", r.Dir, err)
		}
		for _, sample := range samples {
			_, err := Query(ctx, r.Env, r.Dir, strings.Fields(sample)...)
			if mayFail := strings.Contains(sample, "1111") || strings.HasPrefix(sample, "check-ignore"); err != nil && !mayFail {
				t.Errorf("git %s: %v", sample, err)
			}
			if ran, err := os.ReadFile(r.Home + "/markers"); err == nil {
				t.Fatalf("git %s in %s ran %s", sample, r.Dir, ran)
			}
		}
	}
	if after, _ := os.ReadFile(At(top.Dir).GitDir + "/index"); !slices.Equal(index, after) {
		t.Error("a query wrote the index")
	}
	if _, _ = top.Try("status"); !utils.Exists(top.Home + "/markers") {
		t.Error("plain git status left no marker, so the test shows nothing")
	}
}

func TestQueriesRunNoCodeInALinkedWorktree(t *testing.T) {
	r := testrepo.New(t, ".gitattributes", "* filter=x\n", "a", "a", "b", "b", "c", "c")
	withSignedHistory(r)
	r.Do("worktree add -q ../linked", "config extensions.worktreeConfig true")
	linked := r.In("../linked")
	arm(t, linked, "config.worktree")
	wantNoCode(t, linked, linked)
}

// git passes over a damaged .git, and takes a folder that looks like one for a repository.
func TestQueriesRunNoCodeOfAnotherRepository(t *testing.T) {
	r := testrepo.New(t, ".gitattributes", "* filter=x\n", "a", "a", "b", "b", "c", "c")
	r.Write("damaged/.git/config", "[core]\n")
	inner := r.Init("inner", "a", "a")
	if err := os.CopyFS(inner.Path("bare"), os.DirFS(r.Path(".git"))); err != nil {
		t.Fatal(err)
	}
	inner.Append("bare/config", "[core]\nworktree = "+r.Dir+"\n")
	arm(t, r, inner.Path("bare/config"))
	arm(t, r, "config")
	for _, dir := range []string{"damaged", "inner/bare"} {
		if _, _ = Query(t.Context(), r.Env, r.Path(dir), "status"); utils.Exists(r.Home + "/markers") {
			t.Fatalf("a query in %s ran a command", dir)
		}
	}
}

func TestOnlyListedSubcommandsRun(t *testing.T) {
	r := testrepo.New(t)
	for _, args := range []string{"add .", "-c a.b=c status"} {
		if _, err := Query(t.Context(), r.Env, r.Dir, strings.Fields(args)...); err == nil {
			t.Errorf("git %s ran", args)
		}
	}
}

// Only run may start git, so no other code may name it first in a list of strings, or to os/exec.
func TestOneFunctionStartsGit(t *testing.T) {
	const module = "../.."
	isGit := func(e ast.Expr) bool { literal, ok := e.(*ast.BasicLit); return ok && literal.Value == `"git"` }
	var starters []string
	err := filepath.WalkDir(module, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && utils.HasField("testkit bench e2e golden .git", entry.Name()) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil || !slices.ContainsFunc(file.Imports, startsPrograms) {
			return err
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CompositeLit:
				if len(node.Elts) > 0 && isGit(node.Elts[0]) {
					starters = append(starters, path)
				}
			case *ast.CallExpr:
				if callee, ok := node.Fun.(*ast.SelectorExpr); ok && strings.HasPrefix(callee.Sel.Name, "Command") && slices.ContainsFunc(node.Args, isGit) {
					starters = append(starters, path)
				}
			}
			return true
		})
		return nil
	})
	if want := []string{module + "/internal/git/run.go"}; err != nil || !slices.Equal(starters, want) {
		t.Errorf("git is started in %q, want only %q (%v)", starters, want, err)
	}
}

func startsPrograms(spec *ast.ImportSpec) bool {
	return spec.Path.Value == `"os/exec"` || strings.HasSuffix(spec.Path.Value, `/child"`)
}

func TestFailuresNameTheirCause(t *testing.T) {
	r := testrepo.New(t, "a", "old")
	r.Commit("a", "new")
	foreign := append(slices.Clip(r.Env), "GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	for _, args := range []string{"diff --cached", "status"} {
		if _, err := Query(t.Context(), foreign, r.Dir, strings.Fields(args)...); !errors.Is(err, ErrDubiousOwner) {
			t.Errorf("git %s: got %v", args, err)
		}
	}
	if _, err := Query(t.Context(), WithSetting(foreign, "safe.directory", r.Dir), r.Dir, "diff", "--cached"); err != nil {
		t.Errorf("with safe.directory: %v", err)
	}

	r.Do("config uploadpack.allowFilter true", "clone -q --filter=blob:none file://"+r.Dir+" ../partial")
	partial := r.In("../partial")
	if _, err := Query(t.Context(), r.Env, partial.Dir, "log", "-p"); !errors.Is(err, ErrPartialClone) {
		t.Fatalf("in a partial clone: got %v", err)
	}
	partial.Do(strings.TrimPrefix(strings.Split(ErrPartialClone.Error(), "`")[1], "git "))
	if _, err := Query(t.Context(), r.Env, partial.Dir, "log", "-p"); err != nil {
		t.Errorf("after following the advice: %v", err)
	}
}
