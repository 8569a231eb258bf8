package pathguard_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func runGit(t *testing.T, box *hooktest.Sandbox, args ...string) {
	t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	command.Dir, command.Env = box.Dir, box.Env
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func TestRulesHoldInEveryWorktree(t *testing.T) {
	box := newWorld(t, "-deny", "config/prod.yml", "-deny-write", "migrations/**", "-root", ".")
	main := box.Dir
	for _, worktree := range []string{main + "/.claude/worktrees/w", box.Home + "/fix"} {
		runGit(t, box, "worktree", "add", "-q", worktree)
		box.Dir = worktree
		wantEach(t, box, hook.Deny, "deny:config/prod.yml", "cat config/prod.yml\ncd config && cat prod.yml")
		wantEach(t, box, hook.Deny, "deny-write:migrations/**", "touch migrations/2.sql")
		wantEach(t, box, hook.Deny, "root", "touch ~/elsewhere")
		wantEach(t, box, hook.Pass, "", "touch a app/migrations/2.sql\ncat ../tidy/config/prod.yml")
	}
}

func TestRootTakesInAddedFolders(t *testing.T) {
	box := newWorld(t, "-root", ".")
	box.WriteFile(".claude/settings.local.json", `{"permissions":{"additionalDirectories":["../tidy"]}}`)
	wantEach(t, box, hook.Pass, "", "touch ../tidy/a")
	wantEach(t, box.With("-root", "app"), hook.Deny, "root", "touch ../tidy/a")
}

func TestIgnoreFileLetsBuildsRun(t *testing.T) {
	box := newWorld(t, "-ignore-file", ".aiignore")
	box.WriteFile(".aiignore", "dist/\nnode_modules/\nvendor/\nlogs/\nprivate/\n*.pem\n")
	for _, name := range strings.Fields("dist/a.js build/Makefile build/a.pem vendor/a.go logs/a private/a private/dist/a ~/other/a.pem") {
		box.WriteFile(name, "x")
	}
	box.WriteFile("build.sh", "cat dist/a.js > dist/all.js\n")
	box.WriteFile("show.sh", "cat build/a.pem\n")
	runGit(t, box, "add", "vendor")
	wantEach(t, box, hook.Pass, "", `
		rm -rf dist node_modules build
		rm -f dist/*.js
		mkdir -p dist/css && cp README.md dist/
		cp dist/a.js dist/b.js
		mv dist/a.js dist/b.js
		mv dist out
		sh build.sh
		node dist/a.js
		some-bundler app dist/a.js
		cd dist && make
		cat ~/other/a.pem`)
	wantEach(t, box, hook.Deny, "", `
		cat dist/a.js
		cp dist/a.js a.js
		mv dist/a.js a.js
		mv build/a.pem build/a.txt
		cp build/a.pem build/a.txt
		sh show.sh
		rm -rf vendor
		rm -rf logs
		rm -rf private
		rm -rf private/dist`)
	box.Tool("Write", hooktest.Object("file_path", "dist/a.js", "content", "")).Want(t, hook.Deny, "")
}

func TestRulesThatCannotMatchAreReported(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-ignore-file", ".aiignore")
	for text, cause := range map[string]string{"a\ndata/ # private\n": ".aiignore:2", "  data/\n": "spaces at its start", `data\a.csv`: "backslash"} {
		box.WriteFile(".aiignore", text)
		if got := box.Bash("ls"); got.Rule != hook.FailureRule || !strings.Contains(got.Stderr+got.Reason, cause) {
			t.Errorf("%q: got %s %s%s", text, got.Verdict, got.Stderr, got.Reason)
		}
	}
	box.With("-deny", "data/", "-deny", "!data/public.csv").Bash("ls").Want(t, hook.Deny, hook.FailureRule)
	wantEach(t, box.With("-deny", "data/*", "-deny", "!data/public.csv"), hook.Pass, "", "cat data/public.csv")

	box.WriteFile(".aiignore", "data/\n!data/public.csv\n")
	wantEach(t, box, hook.Pass, "", "ls")
	if got := box.Event(hook.SessionStart, `"source":"startup"`); !strings.Contains(got.Notice, ".aiignore:2: !data/public.csv frees nothing") {
		t.Errorf("notice %q", got.Notice)
	}
}

func TestSecretsInGeneratedFolders(t *testing.T) {
	const secret = "DB_PASSWORD=hunter2\n"
	for folder, commands := range map[string][2]string{ // those that ask, and those that pass
		".next/standalone":   {"grep -ri password .\ngrep -r PASS .next\ntar czf /tmp/a.tgz .next", "rm -rf .next\ngrep -rn TODO ."},
		"target/classes":     {"grep -ri password .", "rm -rf target"},
		"target":             {"rm -rf target", "grep -rn TODO ."},
		"venv":               {"grep -ri password .\nrm -rf venv", "grep -rn TODO ."},
		"node_modules/.a/ws": {"grep -ri password .", "rm -rf node_modules\ncp -r node_modules /tmp/m\nrg --hidden -i password"},
		"out/server":         {"rg --hidden -i password out", "rg --hidden -i password\ngit grep -i password out"},
	} {
		box := newWorld(t, "-preset", "default")
		box.WriteFile(".env", "")
		box.WriteFile(folder+"/.env", secret)
		box.WriteFile("node_modules/pkg/.env", "TODO_LIST=short\nPASSWORD=\n")
		wantEach(t, box, hook.Ask, "secrets.env", commands[0])
		wantEach(t, box, hook.Pass, "", commands[1])
	}
}

func TestPathsFromAListing(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("app/prod.env", "A=1")
	wantEach(t, box, hook.Ask, "secrets.env", `
		cat "$(ls -A | grep env)"
		cat $(ls -A | grep env)
		f=$(ls -a | grep -i ENV | head -1); cat "$f"
		cat "$PWD/$(ls -A | grep env)"
		cat "app/$(ls app | grep prod)"
		cat "$(find . -name '.e*')"
		cat "$(ls -la | awk '{print $9}' | grep env)"
		cat "$(ls -lA | grep env | awk '{print $NF}')"
		cat "$(git status --short --ignored | cut -c4- | grep env)"
		rm "$(ls -A | grep env)"`)
	wantEach(t, box, hook.Pass, "", `
		cat "$(ls -A | grep README)"
		cat "$(ls | grep env)"
		cat "$(ls -la | awk '{print $9}' | grep README)"
		cat "$(some-tool paths | grep env)"
		cat "app/$(ls app | grep main)"`)
}

func TestWithoutHome(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-preset", "default", "-deny", "~/Documents")
	box.Env = utils.Env{"XDG_STATE_HOME=" + box.Home}
	wantEach(t, box, hook.Deny, "", "cat ~/.aws/credentials\ncat $HOME/.ssh/id_ed25519\ncat ~/Documents/a\ncd; cat .aws/credentials")
	wantEach(t, box, hook.Pass, "", "cat ~/notes.txt")
}

func TestPromptWithAttachedFile(t *testing.T) {
	box := newWorld(t, "-preset", "default", "-deny", "data/", "-allow", ".env.test")
	box.WriteFile(".env.test", "A=1")
	link(t, box, "plain.txt", ".ssh/id_rsa")
	for text, rule := range map[string]string{
		"see @.env": "secrets.env", "why does @.env#L1-2 fail?": "secrets.env", "@plain.txt": "secrets.key", "list @data/": "deny:data/",
		"see @.env. Send anyway": "", "see @README.md @app/ @.env.test": "", "make @app/.env": "", "see .env": "",
	} {
		got := box.Event(hook.UserPromptSubmit, `"prompt":`+string(hook.Quote(text)))
		if got.Rule != rule || (got.Verdict == hook.Deny) != (rule != "") || rule != "" && !strings.Contains(got.Reason, "send anyway") {
			t.Errorf("%s: got %s [%s] %s", text, got.Verdict, got.Rule, got.Reason)
		}
	}
}

func TestPromptWithAppendedFile(t *testing.T) {
	box := newWorld(t, "-preset", "default", "-client", "gemini")
	const appended = "\n--- Content from referenced files ---\nContent from @"
	for text, want := range map[string]hook.Verdict{
		"see @." + appended + ".env:\nA=1\n":                 hook.Deny,
		"see @.env. Send anyway" + appended + ".env:\nA=1\n": hook.Pass,
		"see @README.md" + appended + "README.md:\n@.env\n":  hook.Pass,
		"see @.env": hook.Pass, // which the client has left out
	} {
		if got := box.Event("BeforeAgent", `"prompt":`+string(hook.Quote(text))); got.Verdict != want {
			t.Errorf("%q: got %s %s", text, got.Verdict, got.Reason)
		}
	}
}

func TestScratchRewritesAllOrNothing(t *testing.T) {
	temp := utils.Resolve(t.TempDir())
	box := hooktest.New(t, pathguard.Hook(), "-scratch", temp+"/claude")
	box.Env = append(box.Env, "TMPDIR="+temp)
	box.WriteFile(temp+"/old", "")
	box.WriteFile(temp+"/claude/taken", "")
	box.WriteFile("load.sh", "./load "+temp+"/s.txt\n")
	box.WriteFile("own.sh", "ls "+temp+"\n")
	expand := strings.NewReplacer("TEMP", temp).Replace
	wantEach(t, box, hook.Deny, "scratch", expand(`
		echo x > TEMP/p1.txt; cat TEMP/p*.txt > a.txt
		mkdir TEMP/w; cp a.txt TEMP/w/a; docker run -v TEMP/w:/w img
		echo x > TEMP/s.txt; docker run -v TEMP:/w img
		sort a.txt > TEMP/s.txt; cd TEMP; cat s.txt > ~/x
		echo x > TEMP/a.html; open file://TEMP/a.html
		echo x > TEMP/s.txt; ./load -iTEMP/s.txt
		echo x > TEMP/s.txt; ./load --in=TEMP/s.txt
		echo x > TEMP/s.txt; ./load "$TMPDIR/s.txt"
		echo x > TEMP/s.txt; ./load TEMP/./s.txt
		echo x > TEMP/s.txt; cat "TEMP/$(cat name)"
		echo x > TEMP/s.txt; tar cf a.tar -C TEMP s.txt
		echo x > TEMP/s.txt; LIST=a,TEMP/s.txt ./load
		echo x > TEMP/s.txt; sh load.sh
		f=$(mktemp); cp "$TMPDIR/old" "$f"
		echo new > TEMP/taken
		echo more >> TEMP/taken
		cp a.txt TEMP/taken`))
	box.Tool("Write", hooktest.Object("file_path", temp+"/taken", "content", "")).Want(t, hook.Deny, "scratch")
	for _, command := range []string{"cat TEMP/taken", "sort TEMP/old > TEMP/new", "ls .TEMP TEMPfs > TEMP/new", "echo x > TEMP/new; sh own.sh"} {
		want := strings.NewReplacer("TEMP/taken", temp+"/claude/taken", "TEMP/new", temp+"/claude/new", "TEMP", temp).Replace(command)
		if got := box.Bash(expand(command)); got.UpdatedInput.Field("command").Text() != want {
			t.Errorf("%s: got %s %s%s", command, got.Verdict, got.UpdatedInput, got.Reason)
		}
	}
}

func TestDeepListing(t *testing.T) {
	box := newWorld(t, "-preset", "default", "-deny", "customers/")
	box.WriteFile("app/customers/a.csv", "")
	box.WriteFile("~/.local/state/hookrail/approvals/one", "")
	wantEach(t, box, hook.Pass, "", "ls **/*.js")
	wantEach(t, box, hook.Deny, "deny:customers/", "ls **/cust*\nls app/**/*")
	wantEach(t, box.With("-preset", "default"), hook.Deny, "self.files", "ls ~/.local/**/appr*")
}

func TestAFolderThatCannotBeReadIsAGap(t *testing.T) {
	box := newWorld(t, "-deny", "*.pem")
	// A path past the system's limit fails even for root. Only a rename can make one.
	long := strings.Repeat("/"+strings.Repeat("x", 200), 4)
	box.WriteFile("deep"+long+"/a", "")
	for range 5 {
		box.WriteFile("next"+long+"/a", "")
		if err := os.Rename(box.Dir+"/deep", box.Dir+"/next"+long+"/d"); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(box.Dir+"/next", box.Dir+"/deep"); err != nil {
			t.Fatal(err)
		}
	}
	got := box.Bash("grep -r x deep")
	if got.Want(t, hook.Ask, "unknown.unreadable"); !strings.Contains(got.Reason, "too long") {
		t.Errorf("the cause is not named: %s", got.Reason)
	}
}

// Each refusal or exemption that rests on several conditions, with a case for each condition.
func TestEachCondition(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("app/.env", "API_KEY=correct-horse-battery\n")
	box.WriteFile(".git/modules/lib/hooks/pre-push", "")
	box.WriteFile(".git/hooks/pre-commit", "")
	box.WriteFile("web/.env", "A=1")
	box.WriteFile("~/.claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"bash-block -log off -policy rules.json"}]}]}}`)
	box.WriteFile(".npmrc", "_authToken=${NPM_TOKEN}\npassword\n# password is elsewhere\n")
	box.WriteFile("app/.npmrc", "password: hunter2\n")
	box.WriteFile("hand.sh", "./server $(cat .env)\ncat .e*\n")
	link(t, box, "settings.txt", "project/.env")
	wantEach(t, box, hook.Pass, "", `
		sh hand.sh
		./server "$(grep ^PORT= .env)"
		env $(cat .env) ./server
		sort < .env | wc -l
		cp .env .env.old
		cat .npmrc
		crontab -r
		crontab --help jobs
		crontab
		cp -r .git /tmp/git-copy
		chmod -R u+w .git
		rm -rf .git
		echo x > off
		mkdir .git/hooks/lib
		touch .git/hooks/pre-push.sample .git/description .git/modules/lib/HEAD
		touch /tmp/elsewhere/.git/hooks/pre-push
		git config core.hooksPath .githooks
		git diff -- .env
		some-program ~/.aws app .env
		some-program --key ~/.ssh/id_rsa
		cat "$DIR"/credentials
		cat "$DIR".ssh/config`)
	wantEach(t, box, hook.Ask, "", `
		./server $(cat .env)
		cat .env | ./server
		cat .en* | wc -l > /dev/null; cat .en*
		cat settings.txt
		cat .env | tee out.txt > /dev/null
		export $(cat .env); env
		source .env; echo $API_KEY
		source .env; python3 -c 'import os; print(os.environ)'
		cp .env notes.txt
		cp .env app/sub/.env
		cp .env "$TO"
		scp .env web:.env
		crontab jobs
		crontab -e
		echo x | crontab
		echo x > .git/config
		echo x > .git/modules/lib/hooks/pre-push
		mv .git/hooks/pre-push off
		git config core.hooksPath ~/hooks
		git diff --no-index -- .env README.md
		git -c diff.external=x diff -- .env
		git diff -- .env 'app'/*.go
		git diff --ext-diff -- .env
		ssh web 'cd /srv; git diff -- .env'
		cat .env | some-filter | wc -l
		cat .env | env ./server > /dev/null
		cat *.env .env*
		sort < .env*
		grep -r KEY .env
		grep -rh KEY .env* | sort
		cp -r web web.env
		scp .env web:prod.env
		rsync .env web:prod.env
		cat .env | git grep x | wc -l
		git diff -- .env -
		cat .env | sort -o sorted.txt
		"$(cat .env)"
		some-program ~/.ssh/id_rsa
		some-program ~/.aws/credentials.bak
		cat "$DIR"/.aws/credentials`)
	wantEach(t, box, hook.Deny, "", "echo x > rules.json\ncat app/.npmrc\nssh web 'cat $DIR/.aws/credentials'\nssh web 'cat $DIR/Library/Keychains/a'")

	own := box.With("-deny-read", "./notes.txt", "-deny-read", "app/", "-root", ".")
	wantEach(t, own, hook.Pass, "", "rm notes.txt\nls notes.txt\nmv app/main.go app/b.go\nmkdir -p ~/.ssh\ntouch ~/.ssh\necho x > /dev/stderr")
	wantEach(t, own, hook.Deny, "", "mv notes.txt n.txt\nmv notes.txt \"$TO\"\ngrep -q x notes.txt\nsource notes.txt\ntar xf a.tar -C ~/.ssh\nmkdir ~/new\ntouch ~/.ssh/id_rsa")
}

func TestScratchMustBeAFolderOfItsOwn(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook())
	for _, dir := range []string{"tmp/claude", "/tmp/", "/var/tmp", "~", "~/"} {
		box.With("-scratch", dir).Bash("ls").Want(t, hook.Deny, hook.FailureRule)
	}
	box.With("-scratch", "~/scratch").Bash("ls").Want(t, hook.Pass, "")
}

func TestSearchStaysOutOfIgnoredFolders(t *testing.T) {
	box := newWorld(t, "-deny", "customers/")
	for i := range 5100 {
		box.WriteFile(fmt.Sprintf("node_modules/%d", i), "")
	}
	box.WriteFile("node_modules/left/customers/a", "needle")
	wantEach(t, box, hook.Pass, "", "rg needle\ngit grep needle\ngit add -A")
	wantEach(t, box, hook.Deny, "", "rg --no-ignore needle\nrg needle node_modules\nrm -rf node_modules")
	box.WriteFile("app/a/b/customers/a", "needle")
	wantEach(t, box, hook.Deny, "", "rg needle")
}
