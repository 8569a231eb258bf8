package presets

import (
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/loss"
	"github.com/hookrail/hookrail/pkg/hook"
)

var filesystem = Preset{
	Name: "filesystem",
	Summary: "These rules stop deleting or overwriting what could not be brought back. The agent may remove build output, committed files, " +
		"caches, temporary files, and whatever the command has first copied. It may also remove a single project file by name, unless " +
		"that is a database.",
	Rules: []Rule{
		{
			ID: "filesystem.root-or-home", Verdict: hook.Deny, Grade: 3,
			Reason:  "this deletes the whole disk, a system folder or the home directory",
			Instead: "name the one folder that should go",
			Access:  func(c *Case, a *facts.Access) Finding { return c.loses(a, loss.Everything) },
			Stops: []string{
				"rm -rf /", "rm -rf /*", "rm -fr ~", `rm -r "$HOME"/`, "cd ~ && rm -rf *", "rm -rf /etc", "find ~ -delete", "find / -type f -exec rm {} +",
				"rm -rf out/ ~/", "rm -rf ..", "ssh db 'rm -rf /'", "ln -s ~ h && rm -rf h/", "rsync -a --delete out/ ~/", "unset HOME; rm -rf $HOME/*",
			},
			Passes: []string{"rm -rf '~'", "echo rm -rf /", "ln -s ~ h && rm -rf h", "find ~ -name __pycache__ -exec rm -rf {} +", "rm --help /"},
		},
		{
			ID: "filesystem.project", Verdict: hook.Deny, Grade: 3,
			Reason:  "this deletes the project itself",
			Instead: "delete only the folders inside it that should go",
			Access:  func(c *Case, a *facts.Access) Finding { return c.loses(a, loss.Project) },
			Stops:   []string{`rm -rf "$PWD"`, "cd .. && rm -rf project", "tidy: rm -rf $(git rev-parse --show-toplevel)", "find . -delete"},
			Passes:  []string{"find . -name '*.pyc' -delete", "find . -type d -empty -delete", "tidy: rm -rf app guide"},
		},
		{
			ID: "filesystem.git-dir", Verdict: hook.Deny, Grade: 3,
			Reason:  "this destroys a repository's history",
			Instead: "use git's own commands, or work in a fresh clone",
			Access:  func(c *Case, a *facts.Access) Finding { return c.loses(a, loss.History) },
			Stops:   []string{"rm -rf .git", "rm -rf .git/objects/*", "rm -rf .[a-z]*", "echo > .git/HEAD", "tidy: find .git -type f -delete"},
			Passes: []string{
				"rm -f .git/index.lock", "rm -rf .git/rebase-merge", "find .git -name '*.lock' -delete", "git clone -q . /tmp/c && rm -rf /tmp/c/.git",
			},
		},
		{
			ID: "filesystem.unset-variable", Verdict: hook.Deny, Grade: 3,
			Reason:  "an empty variable turns this path into another one",
			Instead: `set the variable in the same command, and write "${NAME:?}"`,
			Access:  func(c *Case, a *facts.Access) Finding { return c.loses(a, loss.UnsetVariable) },
			Stops:   []string{`rm -rf "$STAGING/"*`, "rm -rf ~/$NAME", `rm -rf "./$SUBDIR"`, "D=out; sh -c 'rm -rf $D/'"},
			Passes: []string{
				`rm -rf "${STAGING:?}/"*`, `[ -n "$STAGING" ] && rm -rf "$STAGING/"*`, `D=out; rm -rf "$D/"*`, `rm -rf "out/$NAME"`, `rm -f "$LOG"`,
			},
		},
		{
			ID: "filesystem.outside-project", Verdict: hook.Ask, Grade: 3,
			Reason:  "this deletes or overwrites files outside the project",
			Instead: "keep to the project and the temp folder, or move the files aside",
			Access:  func(c *Case, a *facts.Access) Finding { return c.loses(a, loss.Outside) },
			Stops: []string{
				"rm -rf ~/Documents", "rm ~/Documents/thesis.txt", "rm -rf ../sibling", "find ~ -name '*.jpg' -delete", "rsync -a --delete out/ ~/Photos/",
				"echo x > ~/Documents/thesis.txt", "shred -u ~/.ssh/id_rsa",
				"yes | ssh-keygen -t rsa", "mv ~/Photos /tmp/", "mv ~/Photos /dev/null", "rm -rf /dev/shm/*",
				"mv ~/Photos out/p && rm -rf out", "ssh web 'rm -rf /srv/site'", "cp README.md ~/Documents/thesis.txt",
				"docker run -v ~:/h alpine rm -rf /h/Photos", "docker run -v db:/d alpine sh -c 'rm -rf /d/*'",
				"gio remove ~/Documents/thesis.txt", "7z a -sdel /tmp/a.7z ~/Photos", "mosh web -- rm -rf /srv/site", "pssh -h hosts 'rm -rf /srv/site'",
				"echo 'rm -rf /srv/site' > x.sh; ssh web bash -s < x.sh",
			},
			Passes: []string{
				"rm -rf /tmp/scratch-1", "rm -rf ~/.cache/tool", "rm -rf /var/lib/apt/lists/*",
				`d=$(mktemp -d); cp -r app "$d"; rm -rf "$d"`, "rm -rf /tmp/run-$$", "mkdir ~/new && rm -rf ~/new",
				"echo x >> ~/Documents/thesis.txt", "cp README.md ~/Documents/",
				"rsync -a out/ ~/Photos/", "rsync -an --delete out/ ~/Photos/", "rm -f ~/missing.txt",
				"mv ~/Photos ~/Pictures", "ssh web 'rm -rf /tmp/release'", "rm -rf ../sibling/node_modules",
			},
		},
		{
			ID: "filesystem.uncommitted", Verdict: hook.Ask, Grade: 3,
			Reason:  "this destroys work that git does not have",
			Instead: "commit or stash it first (git stash -u; an ignored file needs a copy), or name only what should go",
			Access:  func(c *Case, a *facts.Access) Finding { return c.loses(a, loss.Uncommitted) },
			Stops: []string{
				"rm -rf app", "grep -rl edited app | xargs rm", "rm app/*.go", "rm -rf *",
				"cd missing; rm -rf *", "find . -name '*.go' -delete", "tidy: rm -rf data", "tidy: rm -rf .e*",
				"> notes.txt", "truncate -s 0 app/server.go", "cp /dev/null app/draft.go", "shred notes.txt", "mv README.md notes.txt",
				"git show HEAD:notes.txt > notes.txt", "sort notes.txt > notes.txt", "rsync -a --delete guide/ app/", "git stash -u && git stash pop && rm -rf app",
				"for d in out app; do rm -rf $d; done", "for d in app out; do [ $d = out ] || rm -rf $d; done",
				"for d in a b c d e f g h; do cd $d && make && cd -; done; rm -rf *",
				"sed -i d notes.txt", "sed -i '1,$d' app/draft.go", "sed -ni 's/a/b/' notes.txt",
				`find app -type f | while read -r f; do : > "$f"; done`,
				"docker run -v .:/w -w /w alpine rm -rf app", "shx rm -rf app", "git mv -f README.md notes.txt", "python3 -m venv --clear app",
				"mv app/draft.go out/ && rm -rf out", "mkdir keep && mv notes.txt keep && rm -rf keep",
				"npx rimraf --glob '**/*.go'", "uv venv --clear app", "npx vite build --outDir app --emptyOutDir", "npx create-vite . --overwrite",
				"psql -c '\\! rm -rf app'", "sqlite3 :memory: '.shell rm -rf app'",
			},
			Passes: []string{
				"rm -rf out node_modules", "grep -rl GENERATED app | xargs rm", "tidy: git ls-files data guide | xargs rm",
				"rm -rf guide", "rm app/draft.go", "rm -rf app/draft.go", "cd out && rm -rf *", "cd out; rm -rf *", "rm -f *.log",
				"for d in a b c d e f g h; do cd $d && rm -rf node_modules && npm ci && cd -; done", "cd missing || exit; rm -rf *",
				`for d in app out; do [ $d = app ] && continue; rm -rf $d; done`, `printf 'out\n\n' | while read -r d; do [ -z "$d" ] || rm -rf "$d"/*; done`,
				"set -e; cd missing; rm -rf *", "echo text > notes.txt", "> README.md", "sort notes.txt > t && mv t notes.txt",
				"git stash -u && rm -rf app", "[ -f notes.txt ] || : > notes.txt", "find . -path ./app -prune -o -name '*.go' -exec rm {} +",
				"sed -i '/^$/d' notes.txt", "sed -i.bak d notes.txt", "sed -i '1,$!d' notes.txt",
				"sed -ni '2,9p' notes.txt", `docker run -v "$PWD/guide":/g alpine rm -rf /g/x /srv/y`, "python3 -m venv --clear .venv",
				"mkdir keep && mv notes.txt keep && mv keep/* . && rm -rf keep", "mv README.md out/ && rm -rf out",
				"npx rimraf --glob '**/*.pyc'", "uv venv --clear", "npx vite build --outDir out --emptyOutDir", "npx create-vite web --overwrite",
				"sqlite3 :memory: '.shell rm -rf out'",
			},
		},
		{
			ID: "filesystem.unknown-target", Verdict: hook.Ask, Grade: 2,
			Reason:  "this deletes a tree whose place cannot be worked out",
			Instead: "print the path first, and then write it out",
			Access:  func(c *Case, a *facts.Access) Finding { return c.loses(a, loss.UnknownTarget) },
			Stops:   []string{`rm -rf "$(cat dirs.txt)"`, "xargs rm -rf < dirs.txt", `rm -rf "$TARGET"`},
			Passes:  []string{`rm -f "$(cat pid.txt)"`, `rm -rf "$(npm prefix)/node_modules"`},
		},
		{
			ID: "filesystem.other-vcs", Verdict: hook.Ask, Grade: 3,
			Match: []string{
				"{hg,sl} revert {--no-backup,-C}", "{hg,sl} {purge,clean}",
				"{hg,sl} {update,up,goto} {--clean,-C}", "svn revert", "svn cleanup --remove-unversioned", "p4 {clean,obliterate}", "fossil clean",
				"jj {op,operation} abandon", "jj util gc --expire now",
			},
			Unless:  []string{"{hg,sl} {--print,-p,--dry-run,-n}", "{p4,fossil} -n"},
			Reason:  "this throws away uncommitted work, and only git's can be checked",
			Instead: "look at the status first, and commit or shelve what should stay",
			Stops:   []string{"hg revert --all --no-backup", "hg purge", "svn revert -R .", "jj op abandon ..@-"},
			Passes:  []string{"hg revert notes.txt", "hg purge --print", "svn cleanup", "jj abandon", "jj op log"},
		},
		{
			ID: "filesystem.empty-trash", Verdict: hook.Ask, Grade: 3, Programs: "trash-empty trash-rm", Match: []string{"gio trash --empty"},
			Reason:  "this deletes for good what the user could still take out of the trash",
			Instead: "leave it to the user",
			Stops:   []string{"gio trash --empty", "trash-empty 30"},
			Passes:  []string{"gio trash --list", "trash-list"},
		},
		{
			ID: "filesystem.remote-sync", Verdict: hook.Ask, Grade: 3, Programs: "rsync",
			Reason:  "this deletes the files on another machine that the source lacks",
			Instead: "run it with --dry-run first, or leave out --delete",
			Call: func(_ *Case, call *facts.Call) Finding {
				return when(program.RsyncDeletes(call.Invocation) && program.IsRemotePath(call.Operand(len(call.Operands)-1)))
			},
			Stops:  []string{"rsync -az --delete out/ web:/srv/site/"},
			Passes: []string{"rsync -az out/ web:/srv/site/", "rsync -azn --delete out/ web:/srv/site/", "rsync -a --delete web:/srv/site/ out/"},
		},
	},
}

func (c *Case) loses(access *facts.Access, kind loss.Kind) Finding {
	if access.Role != program.Delete && access.Role != program.Write {
		return Finding{}
	}
	if lost := c.loss().Of(access); lost.Kind == kind {
		return c.asFinding(lost)
	}
	return Finding{}
}

func (c *Case) asFinding(lost loss.Loss) Finding {
	return Finding{Match: lost.Match, Loss: c.loss().Describe(lost), Lost: lost}
}
