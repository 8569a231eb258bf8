package loss_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/rules/loss"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/detector"
)

// session starts in a repository, with some added folders.
type session struct {
	testrepo.Repo
	added []string
}

func (s session) ProjectDir() string  { return s.Dir }
func (s session) AddedDirs() []string { return s.added }

// losses judges a command's accesses. The command is never run.
func (s session) losses(t *testing.T, command string) (judge *loss.Judge, found []loss.Loss) {
	t.Helper()
	ctx := git.WithCache(t.Context())
	f := detector.Analyze(ctx, command, detector.Env{Dir: s.Dir, Vars: s.Env})
	judge = loss.NewJudge(ctx, f, s.Env, place.New(s.Env, s))
	for _, access := range f.Accesses {
		if lost := judge.Of(access); lost.Kind != loss.Nothing {
			found = append(found, lost)
		}
	}
	return judge, found
}

// want checks each line: "COMMAND => the start of its loss", or a command that loses nothing. A doubtful kind ends in "?".
func (s session) want(t *testing.T, lines string) {
	t.Helper()
	kinds := [...]string{"", "unknown", "uncommitted", "outside", "unset", "history", "project", "everything"}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		command, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		judge, found := s.losses(t, command)
		got := ""
		for _, lost := range found {
			if got += kinds[lost.Kind]; lost.Match == facts.Maybe {
				got += "?"
			}
			got += " " + judge.Describe(lost) + "."
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

// dirty returns a project in which src/edited.go is edited and src/new.go is new.
func dirty(t *testing.T) session {
	t.Helper()
	r := testrepo.New(t, "src/edited.go", "1", "src/clean.go", "1", "docs/a.md", "1", ".gitignore", "ignored/\n.env\n")
	r.Write("src/edited.go", "edit", "src/new.go", "new", ".env", "A=1", "../Documents/thesis.txt", "x")
	return session{Repo: r}
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

func TestALossListsItsPaths(t *testing.T) {
	s := dirty(t)
	want := []loss.Item{{Form: loss.ModifiedFile, Path: s.Path("src/edited.go")}, {Form: loss.UntrackedFile, Path: s.Path("src/new.go")}}
	if _, found := s.losses(t, "rm -rf src"); len(found) != 1 || found[0].Cut != nil || !slices.Equal(found[0].Items, want) {
		t.Errorf("got %+v", found)
	}
	for i := range 1000 {
		s.Write("many/"+strconv.Itoa(i), "")
	}
	if _, found := s.losses(t, "rm -rf many"); len(found[0].Items) != 1000 || found[0].Cut != nil {
		t.Errorf("at the limit: %d items, cut by %v", len(found[0].Items), found[0].Cut)
	}
	s.Write("many/more", "")
	s.want(t, "rm -rf many => uncommitted 1000 untracked files: many/0, many/1, many/10, ...; and more.")
}

func TestDeletionsInTheProject(t *testing.T) {
	s := dirty(t)
	s.Write("node_modules/x/a.js", "x", "dist/a.js", "x", "new/dist/a.js", "x", "new/a.log", "x", "tmp.d/has.txt", "word", "tmp.d/not.txt", "x")
	link(t, "src", s.Path("alias"))
	link(t, "../docs", s.Path("new/link"))
	s.want(t, `
		rm -rf docs node_modules dist new missing alias
		rm src/new.go; rm -rf src/edited.go
		rmdir src; rm src
		rm src/n*.go => uncommitted 1 untracked file: src/new.go.
		rm tmp.d/h* => uncommitted 1 untracked file: tmp.d/has.txt.
		rm -rf alias/ => uncommitted 1 modified
		grep -rl word . | xargs rm => uncommitted 1 untracked file: tmp.d/has.txt.
		git ls-files | xargs rm => uncommitted 1 modified file: src/edited.go.
		rg -l --hidden A= | xargs rm
		grep -rl A= . | xargs rm => uncommitted 1 ignored file: .env.
		git stash -u && rm -rf src
		git stash && rm -rf src => uncommitted 1 untracked file: src/new.go.
		git stash -u && rm -rf .e* => uncommitted 1 ignored
		git stash -a && rm -rf .e*
		git add -A && git commit -m x && rm -rf src tmp.d
		git add -A && git commit -m x; rm -rf src => uncommitted 1 modified
		git -C .. stash -u && rm -rf src => uncommitted 1 modified
		rm -rf . => project the whole project
		find . -delete => project
		find . -maxdepth 1 -type f -delete => uncommitted 1 ignored file: .env.
		find . -path ./.git -prune -o -type f -exec rm {} + => uncommitted
		rm -rf .git => history the commits, branches and stashes in .git.
		rm -rf .git/refs => history
		rm -f .git/index.lock .git/index .git/refs/heads/main.lock
		find .git -name '*.lock' -delete
		mv .git old => uncommitted .git is moved away.
		mv docs/.git old`)
}

func TestIgnoredFilesThatMatter(t *testing.T) {
	s := dirty(t)
	for name, matters := range map[string]bool{
		"data/a.bin": true, "a.sqlite": true, "app.local.json": true, "a.tfstate.backup": true, "my-secrets.txt": true, "credentials.bin": true,
		".env.prod": true, "a.bin": false, "dist/a.md": false, "data/a.log": false,
	} {
		dir := "ignored/" + strconv.Itoa(len(name)) + name[:1] + name[len(name)-1:]
		s.Write(dir+"/"+name, "x")
		if _, found := s.losses(t, "rm -rf "+dir); len(found) > 0 != matters {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func TestRepositoriesInsideTheProject(t *testing.T) {
	s := dirty(t)
	s.Do("clone -q . ignored/clone")
	s.want(t, "rm -rf ignored\nrm -rf ignored/clone")
	s.In("ignored/clone").Commit("mine.txt", "x")
	s.want(t, `
		rm -rf ignored => uncommitted the repository ignored/clone, whose
		rm -rf ignored/clone => uncommitted the repository
		find ignored -name '*.txt' -delete`)
}

func TestDeletionsOutside(t *testing.T) {
	s := dirty(t)
	s.Write("../left/a.pyc", "x", "../left/node_modules/a.js", "x", "../.cache/a", "x", "install.sh", "rm -rf ~/missing\n")
	other := s.Init("../other", "a.txt", "x")
	other.Write("dist/a.js", "x")
	link(t, s.Path("../Documents"), s.Path("docs/link"))
	s.want(t, `
		rm -rf ~ => everything everything in ~.
		rm -rf ~/* => everything
		rm -rf /usr => everything
		rm -f ~/*.txt
		find ~ -name '*.txt' -delete => outside
		rm -rf /var/tmp/* => outside every program's files in /var/tmp.
		rm -f /var/tmp/*
		find /var/tmp -name 'x*' -delete
		rm -rf ~/Documents => outside 1 file: ~/Documents/thesis.txt.
		rm ../other/a.txt => outside 1 file
		rm -rf ../other/dist ../left ../left/node_modules ~/.cache/a
		rm -f ~/missing
		rm -rf ~/missing; find ~/missing -name x -delete
		sshfs web: ~/missing && rm -rf ~/missing => outside whatever is in ~/missing.
		rm /etc/missing.pid => outside whatever
		sh install.sh
		mkdir ~/made && rm -rf ~/made
		find docs -name '*.txt' -delete
		find -L docs -name '*.txt' -delete => outside 1 file
		mv ~/Documents ~/Papers
		mv ~/Documents /tmp/x => outside 1 file
		mv ~/Documents "$(cat name)" => outside 1 file
		mv ~/missing /tmp/x; mv src /tmp/y
		mv ../project /tmp/x => outside
		mv /etc/passwd /etc/old => outside /etc/passwd is moved away.
		mv /etc/missing /etc/old
		mv ~ /old => outside ~ is moved away.`)
}

func TestFilesThatAreMovedIntoADeletedFolder(t *testing.T) {
	dirty(t).want(t, `
		mv src/new.go docs/ && rm -rf docs => uncommitted 1 untracked file: src/new.go.
		mv src/new.go docs/ && rm docs/*.go
		mv src/new.go docs/ && rm docs/new.go
		mv src/new.go docs/ && find docs -name '*.md' -delete
		mv src/new.go docs/ && cp docs/new.go . && rm -rf docs
		mv src/new.go docs/ && mv docs/new.go . && rm -rf docs
		mv src/new.go docs/ && cat docs/new.go && rm -rf docs => uncommitted
		mv src/new.go docs/ && cp .gitignore b && rm -rf docs => uncommitted
		cp docs/a.md b && mv src/new.go docs/ && rm -rf docs => uncommitted
		mv src/new.go docs/ && rm -rf docs && cp docs/new.go . => uncommitted
		rm -rf docs && mv src/new.go docs`)
}

func TestOverwrites(t *testing.T) {
	s := dirty(t)
	s.Write("../bin/tool", "x", "../a.log", "x", "../empty", "", "../.cache/c", "x", "src/edited.go.bak", "x", "edited.old", "x", "tmpl/src/edited.go", "x",
		"gen.sh", ": > src/edited.go; echo x > ~/Documents/thesis.txt\n", "wipe.sh", ": > ~/Documents/thesis.txt\n", "setup.sh", "cp docs/a.md .env\n",
		"setup.py", "open('.env', 'w').write('')\n")
	const edited = " => uncommitted 1 modified file: src/edited.go.\n"
	s.want(t, ": > src/edited.go"+edited+"truncate -s 0 src/edited.go"+edited+"cat /dev/zero > src/edited.go"+edited+"dd if=/dev/null of=src/edited.go"+edited+
		"sort src/edited.go > src/edited.go"+edited+"cp docs/a.md src/edited.go"+edited+"ln -sf clean.go src/edited.go"+edited+
		"git show HEAD:src/edited.go > src/edited.go"+edited+`
		echo text > src/edited.go; : > src/clean.go; date > src/edited.go; git log > src/edited.go
		sort -o src/edited.go src/edited.go; sort docs/a.md > src/edited.go
		cp src/edited.go.bak src/edited.go; cp edited.old src/edited.go; cp missing src/edited.go; cp ~/.cache/c src/edited.go
		sh gen.sh; python3 setup.py
		sh setup.sh => uncommitted 1 ignored file: .env.
		sh wipe.sh => outside
		echo x > ~/Documents/thesis.txt => outside
		cp docs/a.md ~/bin/tool; echo x > ~/a.log; : > ~/empty; : > ~/.cache/c; : > ~/Documents; echo 1 > /proc/sys/vm/x
		: > ~/bin/tool => outside
		cp docs/a.md /usr/bin/env => outside
		echo > .git/HEAD => history
		ssh web ': > /srv/db' => outside /srv/db on another machine
		ssh web 'echo x > /srv/db; : > /srv/a.log; : > /tmp/x; : > /dev/tty'`)
}

func TestPathsWithUnknownParts(t *testing.T) {
	s := dirty(t)
	s.Write("all.sh", `rm -rf "$DIR/"*`, "src.sh", `rm -rf "$PWD/src/$SUB"`)
	s.want(t, `
		rm -rf "$DIR/"* => unset $DIR is not set, so this reaches everything in /.
		rm -rf "src/$SUB" => unset $SUB is not set, so this reaches 1 modified
		sh all.sh => unset $DIR
		sh src.sh => unset $SUB
		dotenv sh src.sh => unset? $SUB
		rm -rf "${DIR:?}/"* "$(go env GOCACHE)" "$RUNNER_TEMP/x" "/tmp/$(cat name)" "$(cat name)/node_modules"
		rm -rf "$RUNNER_TEMP/"* => unset
		rm -rf "$(cat name)/x" => unknown?
		rm -rf "$(cat name)" => unknown? whatever is in $(
		rm -f "$(cat name)"
		rm -f $(git diff --name-only main~1) => unknown?
		rm -f $(git ls-files -d) $(git log)
		rm -f "src/$(cat name)" => uncommitted? 1 modified`)
}

func TestDeletionsOnAnotherMachine(t *testing.T) {
	dirty(t).want(t, `
		ssh web 'rm -rf ~' => everything
		ssh web 'rm -rf /var/*' => everything
		ssh web 'rm -rf ~/site' => outside
		ssh web 'rm -rf /tmp/x /var/cache/x /var/lib/apt/lists/* $TMPDIR/x /srv/app/dist; rm /srv/app/a.txt'
		ssh web 'rm -rf /usr/bin/x/bin /var/log/app/a.log' => outside /var/log/app/a.log
		ssh web 'rm -rf /srv/build' => outside
		ssh web 'rm /srv/app/*' => outside
		ssh web 'find /srv/app -name x -delete' => outside
		ssh web 'rm /etc/hosts' => outside
		ssh web 'rm /srv/app/a.sqlite' => outside
		docker run alpine rm -rf /srv/x; docker run -v .:/w:ro alpine rm -rf /w/src; docker run -v .:/w alpine rm -rf /w/docs /srv/x
		docker run -v .:/w alpine rm -rf /w/src => uncommitted 1 modified
		docker run -v db:/w/db alpine rm -rf /w/db/x => outside
		docker run -v db:/w/db alpine rm -rf /w => outside
		docker run -v db:/w/db alpine sh -c 'rm -rf /w/d*' => outside
		docker run -v "$(cat volume)" alpine rm -rf /w => outside
		docker run --privileged alpine rm -rf /srv/x => outside
		docker exec web rm -rf /srv/x => outside
		docker-compose run web rm -rf /srv/x => outside
		kubectl run x --image a -- rm -rf /srv/x => outside`)
}

func TestAProjectWithoutGit(t *testing.T) {
	s := dirty(t)
	s.Do("init -q ..")
	s.Write("../plain/src/a.py", "x", "../plain/src/__pycache__/a.pyc", "x", "../plain/dist/a.whl", "x")
	session{Repo: s.In("../plain")}.want(t, "rm -rf dist src/__pycache__\nrm -rf src => uncommitted 1 file: src/a.py.")
}

func TestWorktreesAndAddedFoldersBelongToTheProject(t *testing.T) {
	s := dirty(t)
	lib := s.Init("../lib", "README.md", "x", "src/a", "x")
	s.Do("worktree add -q ../wt")
	s.want(t, "echo app > ../lib/README.md => outside\ncd ../wt && rm docs/a.md && rm -rf src\nrm -rf ../wt\nmv ../wt /tmp/x => outside")
	s.added = []string{lib.Dir}
	s.want(t, "echo app > ../lib/README.md\nrm -rf ../lib/src\nrm -rf ../lib => project\nrm -rf ../lib/.git => history")
	s.Write("../lib/src/a", "edit", "../wt/docs/a.md", "edit")
	s.want(t, "rm -rf ../lib/src => uncommitted 1 modified file: ~/lib/src/a.\nrm -rf ../wt => uncommitted 1 modified file: ~/wt/docs/a.md.")
	session{Repo: s.In("../wt")}.want(t, "rm -rf ../project/docs\nrm -rf ../project => project")
}

func TestADiskThatIgnoresCase(t *testing.T) {
	s := dirty(t)
	if _, err := os.Stat(s.Path("SRC")); err != nil {
		t.Skip("the temp folder's disk tells case apart")
	}
	s.want(t, "rm -rf .GIT => history\nrm -rf Src => uncommitted\n: > Src/Edited.go => uncommitted\nrm -rf ../Project => project")
}

func TestALossIsAssumedWhenGitFails(t *testing.T) {
	s := dirty(t)
	s.Write(".git/index", "damaged")
	s.want(t, "rm -rf docs => uncommitted any uncommitted work, since it could not be checked (git:")
}

func TestAGlobCostsTheSameForEachFile(t *testing.T) {
	s := dirty(t)
	s.Append(".gitignore", "*.o\n")
	allocations := func(files int) float64 {
		for i := range files {
			s.Write(fmt.Sprintf("src/%d.o", i), "")
		}
		return testing.AllocsPerRun(1, func() { s.want(t, "rm -f src/*.o") })
	}
	if few, many := allocations(250), allocations(1000); many > 5*few {
		t.Errorf("four times the files took %.0f allocations, up from %.0f", many, few)
	}
}
