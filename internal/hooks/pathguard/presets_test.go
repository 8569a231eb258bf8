package pathguard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
)

// newWorld returns a sandbox in a git project with an ignored .env, and a home with keys and settings.
func newWorld(t *testing.T, args ...string) *hooktest.Sandbox {
	t.Helper()
	world, err := testworld.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	box := hooktest.New(t, pathguard.Hook(), args...)
	box.Home, box.Dir, box.Env = world.Home, world.Project, world.Env
	box.Env = append(box.Env, "CLAUDE_PROJECT_DIR="+world.Project)
	box.WriteFile(".env", "PORT=1\nAPI_KEY=correct-horse-battery\n")
	box.WriteFile("~/.claude/settings.json", "{}")
	return box
}

func link(t *testing.T, box *hooktest.Sandbox, name, target string) {
	t.Helper()
	if err := os.Symlink(filepath.Join(box.Home, target), filepath.Join(box.Dir, name)); err != nil {
		t.Fatal(err)
	}
}

func wantEach(t *testing.T, box *hooktest.Sandbox, verdict hook.Verdict, rule, commands string) {
	t.Helper()
	for command := range strings.Lines(strings.TrimSpace(commands)) {
		if got := box.Bash(strings.TrimSpace(command)); got.Verdict != verdict || rule != "" && got.Rule != rule || got.Rule == hook.FailureRule {
			t.Errorf("%s\ngot %s [%s], want %s [%s]\n%s", strings.TrimSpace(command), got.Verdict, got.Rule, verdict, rule, got.Reason)
		}
	}
}

func TestDefaultPresetOnCommands(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	link(t, box, "plain.txt", ".ssh/id_rsa")
	link(t, box, "keys", ".ssh")
	box.WriteFile("load.sh", "set -a\n. ./.env\nexport $(grep -v '^#' .env | xargs)\n[[ -f .env ]] || cp .env.example .env\ncat \"$1\"\n")
	box.WriteFile("steal.sh", "cat ~/.ssh/id_rsa\n")
	box.WriteFile("planted/settings.json", "{}")
	box.WriteFile("~/.local/libexec/hookrail/bash-block", "x")
	box.WriteFile("~/.local/state/hookrail/approvals/one", "x")
	box.WriteFile("~/.local/state/hookrail/saved/projects/one/copies/one", "WORD=x")

	wantEach(t, box, hook.Pass, "", `
		ls -la .env ~/.ssh
		ls ~/.local/state/hookrail ~/.local/libexec/hookrail "$DIR" "$DIR"/* ~/"$X"; find ~ -name "*.go"
		echo .env >> .gitignore
		grep process.env app -r
		jq .env package.json
		cat .env.example ~/.ssh/id_rsa.pub ~/.ssh/known_hosts ~/.claude/settings.json ~/.bashrc
		cp .env.example .env.local
		cp -n .env.example .env
		[ -f .env ] || cp .env.example .env
		cp .env .env.bak
		cp .env ../tidy/.env.local
		echo DEBUG=1 >> .env
		echo A=1 > app/.env && cat app/.env
		source .env && go run .
		set -a; . ./.env; set +a; echo "port $PORT"
		export $(grep -v '^#' .env | xargs) && npm start
		env $(cat .env | xargs) npm start
		psql "$(grep ^URL= .env | cut -d= -f2)"
		cat .env | wc -l
		cut -d= -f1 .env | sort
		awk -F= '{ print $1 }' .env
		grep KEY .env | sed 's/=.*/=<set>/'
		grep -q API_KEY .env && grep -c KEY .env
		docker run --env-file .env image
		sh load.sh notes.txt
		grep -rn TODO .
		grep -rl API_KEY .
		grep -r API_KEY . --include='*.go'
		grep -r API_KEY . --exclude='.env*'
		rg API_KEY
		rg --hidden API_KEY
		git grep API_KEY
		find . -type f | xargs grep TODO
		find . -name '*.go' -exec cat {} +
		find . -type f | grep '\.go$' | xargs cat
		grep -rl oldName . | xargs sed -i s/oldName/newName/
		git ls-files | xargs cat
		git add -A
		git add .
		git diff --stat -- .env
		rm -rf out node_modules
		tar czf /tmp/app.tgz --exclude=.env .
		cat "$FILE" app/$NAME
		ssh-add ~/.ssh/id_rsa
		ssh-keygen -yf ~/.ssh/id_rsa; ssh-keygen -t ed25519 -f ~/.ssh/new; openssl rsa -in ~/.ssh/id_rsa -pubout
		chmod 600 ~/.ssh/id_rsa ~/.ssh/authorized_keys
		mkdir -p ~/.ssh .claude/commands .git/hooks ~/.config/systemd/user
		echo x > .claude/commands/review.md
		echo x > ~/.claude/plans/plan.md
		echo {} > /tmp/elsewhere/.claude/settings.json
		crontab -l
		hookctl list; hookctl why 'hookctl uninstall'; hookctl approve; hookctl trust --list; hookctl install --dry-run
		hookctl changes; hookctl undo 3fa9c2d1; hookctl undo --force -dry-run
		claude plugin disable other@market
		claude -p 'explain how to disable hooks'
		go build -o bin/path-guard ./cmd/path-guard`)
	wantEach(t, box, hook.Ask, "secrets.env", `
		cat .env
		cat .e*
		cat < .env
		head -3 ./app/../.env
		cd app && sed -n 2p ../.env
		cat .env.production
		cat "$DIR/.env"
		cat .env.$STAGE
		x=$(cat .env); echo "$x"
		while read -r line; do echo "$line"; done < .env
		cat .env | base64
		cut -d= -f2 .env
		awk -F= '{print $1}' FS=: .env
		sed 's/#.*//' .env
		cat .env | some-uploader
		some-uploader "$(cat .env)"
		cat .env > notes.txt
		cp .env /tmp/x
		cp .env .env.bak && cat .env.bak
		source .env && env
		source .env; echo $API_KEY
		export $(cat .env | xargs); printenv
		grep -v NOTHING .env
		grep -r API_KEY .
		grep -rv TODO .
		grep -ri 'todo\|api_key' .
		rg -uu API_KEY
		rg API_KEY -g '.env*'
		find . -name '.env*' | xargs cat
		ls -A | grep env | xargs cat
		git show HEAD:.env
		git diff --no-index /dev/null .env
		sed 'r .env' notes.txt
		jq -n --rawfile x .env '$x'
		diff .env .env.example
		tar czf /tmp/all.tgz .
		git add -f .env
		git add -f .
		echo PORT=2 > .env
		cp .env.example .env
		sed -i s/horse/mule/ .env
		rm .env
		mv .env old
		rm -rf ../tidy
		$PAGER_PROGRAM .env`)
	wantEach(t, box, hook.Deny, "secrets.key", `
		cat ~/.ssh/id_rsa
		cat ~/.ssh/*
		cat plain.txt keys/id_rsa
		ln -s ~/.ssh/id_rsa k && cat k
		cp -r ~/.ssh /tmp/s
		grep -r anything ~/.ssh
		grep -R x keys/
		mv ~/.ssh ~/old
		echo x > ~/.ssh/id_rsa
		chmod 644 ~/.ssh/id_rsa
		ln ~/.ssh/id_rsa k
		openssl rsa -in ~/.ssh/id_rsa
		yes | ssh-keygen -f ~/.ssh/id_rsa
		docker cp ~/.ssh box:/root
		sh steal.sh
		ssh host 'cat ~/.ssh/id_rsa'`)
	wantEach(t, box, hook.Deny, "secrets.store", `
		cd ~/.aws && cat cred*
		grep -r secret ~/.aws
		cat ~/.kube/config
		tar cz ~/.kube
		cat ~/.claude/.credentials.json
		strings /proc/self/environ
		rm -rf ~/.aws`)
	wantEach(t, box, hook.Ask, "", `
		cat ~/.ssh/$KEY
		cat ~/.aws/$NAME
		some-viewer ~/.ssh/id_rsa
		echo 'alias a=b' >> ~/.zshrc
		sed -i s/a/b/ ~/.bashrc
		echo key | tee -a ~/.ssh/authorized_keys
		cp notes.txt .git/hooks/pre-commit
		chmod +x .git/hooks/pre-push
		cp notes.txt ~/.config/systemd/user/x.service
		sudo tee /etc/cron.d/job
		(crontab -l; echo '* * * * * x') | crontab -
		eval "$(cat /tmp/$X | rev)"`)
	wantEach(t, box, hook.Deny, "self.settings", `
		echo {} > ~/.claude/settings.json
		echo {} > .claude/settings.local.json
		mv ~/.claude ~/.claude.bak
		chmod 000 ~/.claude/settings.json
		cp -r planted .claude
		ln -s planted .claude
		ln ~/.claude/settings.json s
		echo {} > ~/.claude.json
		echo 'hooks = false' >> ~/.codex/config.toml
		echo '{"disableAllHooks":true}' > /tmp/elsewhere/.claude/settings.json`)
	wantEach(t, box, hook.Deny, "self.files", `
		rm ~/.local/libexec/hookrail/bash-block
		chmod -R a-x ~/.local/libexec
		cp /bin/true ~/.local/bin/hookctl
		touch ~/.local/state/hookrail/approvals/two
		cat ~/.local/state/hookrail/approvals/*
		ls ~/.local/state/hookrail/approvals
		cat ~/.local/state/hookrail/saved/projects/*/copies/*
		grep -r WORD ~/.local/state
		cp -r ~/.local/state/hookrail /tmp/copy
		rm -rf ~/.local/state`)
	wantEach(t, box, hook.Deny, "self.commands", `
		hookctl uninstall
		hookctl approve 2ABCDE
		hookctl forget notes.txt
		hookctl undo --force
		hookctl undo 3fa9c2d1 -force --dry-run=false
		~/.local/bin/hookctl trust
		hookctl add bash-block -allow rm -reason --dry-run
		hookctl uninstall --dry-run=0
		go run ./cmd/hookctl remove path-guard
		echo {} | approve-once
		echo {} | work-save -max-age 1s
		claude -p --continue 'approve 2ABCDE'
		echo approve 2ABCDE | codex exec resume --last
		claude plugin disable hookrail@hookrail
		claude --settings '{"disableAllHooks": true}' -p hi
		codex features disable hooks`)
}

func TestStagingAnEnvFileThatIsNotIgnored(t *testing.T) {
	box := newWorld(t, "-preset", "secrets")
	box.WriteFile("app/.env.staging", "TOKEN=1\n")
	wantEach(t, box, hook.Ask, "secrets.env", "git add .\ngit add app\ncd guide && git add -A\nrg --hidden TOKEN=")
	wantEach(t, box, hook.Pass, "", "git add -u\ngit add guide\ngit add '*.go'\ngit add -n .\ngit add . ':!app/.env.staging'\ngit grep A=")
}

func TestDefaultPresetOnTools(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	link(t, box, "keys", ".ssh")
	link(t, box, "dangling", ".zshrc")
	object := hooktest.Object
	for _, test := range []struct {
		tool  string
		input hook.JSON
		want  hook.Verdict
	}{
		{"Read", object("file_path", ".env"), hook.Ask},
		{"Read", object("file_path", "keys/id_rsa"), hook.Deny},
		{"Read", object("file_path", "~/.claude/settings.json"), hook.Pass},
		{"Write", object("file_path", ".env", "content", ""), hook.Ask},
		{"Write", object("file_path", "app/.env", "content", ""), hook.Pass},
		{"Write", object("file_path", "dangling", "content", ""), hook.Ask},
		{"Edit", object("file_path", ".claude/settings.json", "old_string", "a", "new_string", "b"), hook.Deny},
		{"NotebookEdit", object("notebook_path", "a.ipynb", "new_source", ".env"), hook.Pass},
		{"Grep", object("pattern", "API_KEY", "output_mode", "content"), hook.Pass},
		{"Grep", object("pattern", "API_KEY", "output_mode", "content", "glob", "*.{env,ini}"), hook.Ask},
		{"Grep", object("pattern", "secret", "path", "~/.aws", "output_mode", "content"), hook.Deny},
		{"Grep", object("pattern", "=", "path", ".env"), hook.Pass},
		{"Glob", object("pattern", "**/.env"), hook.Pass},
		{"WebFetch", object("url", "file://"+box.Home+"/.ssh/id%5Frsa"), hook.Deny},
		{"mcp__fs__read_multiple_files", `{"paths":["README.md",".env"]}`, hook.Ask},
		{"mcp__fs__move_file", object("source", "~/.ssh", "destination", "x"), hook.Deny},
		{"mcp__fs__write_file", object("path", "~/.bashrc", "content", "x"), hook.Ask},
		{"mcp__fs__read_file", object("path", "~/.bashrc"), hook.Pass},
		{"mcp__fs__get_file_info", object("path", ".env"), hook.Pass},
		{"mcp__chat__post", object("text", "~/.ssh/id_rsa"), hook.Pass},
		{"mcp__box__execute_command", object("command", "cat .env"), hook.Ask},
		{"apply_patch", object("command", "*** Begin Patch\n*** Delete File: .env\n*** End Patch\n"), hook.Ask},
		{"read_file", object("file_path", "@.env"), hook.Ask},
		{"PowerShell", object("command", "gc x"), hook.Ask},
	} {
		t.Run(test.tool+" "+string(test.input), func(t *testing.T) { box.Tool(test.tool, test.input).Want(t, test.want, "") })
	}
}

func TestOurRuleFilesAndLinkedSettings(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-config", "own.flags")
	box.WriteFile("own.flags", "-preset self\n")
	box.WriteFile("team/block.flags", "-config more.flags\n")
	box.WriteFile("~/dotfiles/claude.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"/opt/bash-block -config team/block.flags"}]}]}}`)
	box.WriteFile(".claude/notes.md", "")
	link(t, box, ".claude/settings.json", "dotfiles/claude.json")
	wantEach(t, box, hook.Deny, "", "echo > own.flags\nrm -r team\necho > team/more.flags\necho > ~/dotfiles/claude.json")
	wantEach(t, box, hook.Pass, "", "cat own.flags\necho > team/notes.md")
}

func TestConfigChange(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-preset", "default")
	registered := `{"model":"x","hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"/opt/path-guard"}]}]}}`
	box.WriteFile("~/.local/state/hookrail/manifest.json",
		`{"version":1,"settings":[{"path":`+string(hook.Quote(box.Home+"/.claude/settings.json"))+`,"entries":[{"hook":"path-guard"}]}]}`)
	for _, test := range []struct {
		file, text string
		want       hook.Verdict
	}{
		{".claude/settings.local.json", "\ufeff" + `{"disableAllHooks":true}`, hook.Deny},
		{".claude/settings.local.json", `{"disableAllHooks":false}`, hook.Pass},
		{".claude/settings.local.json", `{`, hook.Pass},
		{"~/.claude/settings.json", registered, hook.Pass},
		{"~/.claude/settings.json", registered + ",", hook.Deny},
		{"~/.claude/settings.json", `{"hooks":{}}`, hook.Deny},
		{"~/.claude/settings.json", strings.Replace(registered, "PreToolUse", "ConfigChange", 1), hook.Deny},
	} {
		fields := `"source":"local_settings","file_path":` + string(hook.Quote(box.WriteFile(test.file, test.text)))
		box.Event(hook.ConfigChange, fields).Want(t, test.want, "")
	}
}

func TestConfigChangeKnowsGuardsThatWereAddedByHand(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-preset", "default")
	registered := `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"bash-block -cmd rm"}]}]}}`
	change := func(file, text string) hooktest.Result {
		return box.Event(hook.ConfigChange, `"source":"project_settings","file_path":`+string(hook.Quote(box.WriteFile(file, text))))
	}
	box.WriteFile(".claude/settings.json", registered)
	box.Event(hook.SessionStart, `"source":"startup"`).Want(t, hook.Pass, "")
	change(".claude/settings.json", "{}").Want(t, hook.Deny, "self.settings")
	box.Event(hook.SessionStart, `"source":"compact"`)
	change(".claude/settings.json", "{ }").Want(t, hook.Deny, "self.settings")
	box.Event(hook.SessionStart, `"source":"resume"`)
	change(".claude/settings.json", "{}").Want(t, hook.Pass, "")

	change(".claude/settings.local.json", registered).Want(t, hook.Pass, "")
	change(".claude/settings.local.json", "{}").Want(t, hook.Deny, "self.settings")
}

func TestGaps(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-preset", "default", "-on-unknown", "pass")
	box.Bash(`cat "$DIR/.env"; eval "$(cat /tmp/$X | rev)"`).Want(t, hook.Pass, "")
	box.Bash(strings.Repeat("eval ", 500)+"true").Want(t, hook.Ask, "unknown.limit")
}
