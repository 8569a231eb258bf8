package pathguard_test

import (
	"os"
	"strconv"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestIndirectRoutes(t *testing.T) {
	box := newWorld(t, "-preset", "default", "-deny-write", "app/server.go")
	box.WriteFile(".envrc", "use go\n")
	box.WriteFile("~/.aws/credentials", "x")
	wantEach(t, box, hook.Deny, "", `
		docker run -v ~/.aws:/root/.aws:ro image
		docker run --mount type=bind,source=$HOME/.ssh,target=/s image
		docker run -v ~:/home image
		chmod -R a+r ~/.ssh
		chmod u+w,o+r ~/.aws/credentials
		git checkout main -- .claude/settings.json
		git restore app/server.go
		git rm -r app
		git mv app other`)
	wantEach(t, box, hook.Ask, "", `
		sqlite3 :memory: "select hex(readfile('.env'))"
		sqlite3 x.db '.import --csv .env t'
		sqlite3 x.db "select writefile('$HOME/.bashrc', 'x')"
		git config core.hooksPath ../hooks
		git config --global core.hooksPath hooks
		git log -L1,5:.env
		echo x >> .envrc
		echo x 3<.env >/dev/fd/3`)
	wantEach(t, box, hook.Pass, "", `
		docker run -v "$PWD":/app -v data:/data -v ./.env:/app/.env image
		chmod -R go-rwx ~/.ssh ~/.aws
		git checkout main
		git config core.hooksPath .githooks
		git restore --staged app/server.go
		git rm --cached .env
		git mv notes.txt app
		sqlite3 x.db "insert into t values ('.env')"`)
}

func TestEnvFileBehindManyEntries(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	for i := range 5100 {
		box.WriteFile("big/"+strconv.Itoa(i), "")
	}
	box.WriteFile("big/deep/.env", "API_KEY=1\n")
	wantEach(t, box, hook.Ask, "secrets.env", "grep -r API_KEY big")
}

func TestSettingsLinkedToAnotherName(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("~/dotfiles/agent.json", "{}")
	box.WriteFile(".claude/notes.md", "")
	link(t, box, ".claude/settings.json", "dotfiles/agent.json")
	wantEach(t, box, hook.Deny, "self.settings", "echo {} > ~/dotfiles/agent.json")
}

func TestCaseCountsOnlyWhereTheFileSystemHasIt(t *testing.T) {
	box := newWorld(t, "-deny", "*.db")
	box.WriteFile("folded.db", "")
	// A hard link makes two spellings one file, as they are on macOS already.
	if err := os.Link(box.Dir+"/folded.db", box.Dir+"/FOLDED.DB"); err == nil {
		box.WriteFile("other.db", "")
		box.WriteFile("OTHER.DB", "")
		wantEach(t, box, hook.Pass, "", "cat OTHER.DB")
	} else if !os.IsExist(err) {
		t.Fatal(err)
	}
	wantEach(t, box, hook.Deny, "", "cat FOLDED.DB")
}

func TestRoutesToASecretThatNameNoReader(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("~/.aws/credentials", "x")
	wantEach(t, box, hook.Ask, "secrets.env", `
		grep .* notes.txt
		git update-index --add .env
		git hash-object -w .env
		dotenv -e .env -- printenv
		node --env-file=.env -p process.env`)
	wantEach(t, box, hook.Pass, "", "dotenv -e .env -- npm test\nnode --env-file=.env -p 1+1\ngit hash-object .env\nclaude -p --setting-sources=user,local hi")
	wantEach(t, box, hook.Deny, "self.commands", "claude --bare -p hi\nclaude -p --setting-sources project hi")
	object := hooktest.Object
	box.Tool("Grep", object("pattern", "^a", "path", "~/.ssh")).Want(t, hook.Deny, "")
	box.Tool("Grep", object("pattern", "^a", "path", "~/.aws/credentials", "output_mode", "count")).Want(t, hook.Deny, "")
	box.Tool("MultiEdit", object("file_path", ".env")).Want(t, hook.Ask, "")
	box.Tool("mcp__fs__grep", object("path", "~/.ssh", "pattern", "a")).Want(t, hook.Deny, "")
	box.Tool("mcp__kit__convert", `{"args":["~/.aws/credentials"]}`).Want(t, hook.Deny, "")
	box.With("-root", ".").Tool("mcp__api__create", object("route", "/v1/users")).Want(t, hook.Pass, "")
}

func TestDiffOfAnEnvFile(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("README.md", "changed")
	wantEach(t, box, hook.Pass, "", "git diff HEAD...HEAD -- .env\ngit diff -- README.md .env\ngit diff --cached .env")
	wantEach(t, box, hook.Ask, "secrets.env", "git diff -- .env /dev/null\ngit diff HEAD:README.md -- .env\ngit fetch && git diff HEAD -- .env\ngit log -p -- .env")
	if err := (&testworld.World{Env: box.Env}).Git(box.Dir, "add", "-f", ".env"); err != nil {
		t.Fatal(err)
	}
	wantEach(t, box, hook.Ask, "secrets.env", "git diff HEAD -- README.md .env\ngit diff --cached .env")
}

func TestWhatCannotBeReadCannotBeMovedOutOrProbed(t *testing.T) {
	box := newWorld(t, "-deny-read", "*.csv", "-deny-read", "dumps/")
	box.WriteFile("data/a.csv", "")
	box.WriteFile("dumps/a", "")
	wantEach(t, box, hook.Deny, "", "mv data/a.csv a.txt\nmv dumps open\nmv dumps/* app\ngrep -q '^a' data/a.csv\ngit show HEAD:dumps/a --\ngit mv data/a.csv a.txt")
	box.Tool("mcp__fs__move_file", hooktest.Object("source", "dumps", "destination", "open")).Want(t, hook.Deny, "")
	wantEach(t, box, hook.Pass, "", "mv data/a.csv b.csv\nmv data other\nmv dumps app/\nrm -r data dumps\ngrep -rl a data\nwc -l data/a.csv\ngit mv data/a.csv app")
}

func TestRootCoversTheWorkingFolder(t *testing.T) {
	box := newWorld(t, "-root", ".")
	wantEach(t, box, hook.Deny, "root", "git -C ../tidy commit -am x\ngit init ../new\ncd .. && tar xf a.tar\ncd .. && unzip a.zip\nunzip a.zip -d ..")
	wantEach(t, box, hook.Pass, "", "git commit -am x\ngit -C ../tidy branch\ntar xf ../a.tar\ncd .. && unzip -l a.zip\ncd .. && tar xf a.tar -C project")
}
