package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	gitCommitOptions = "-m|--message= -F|--file=read -n|--no-verify --verify -a|--all --amend --no-edit -e|--edit -q|--quiet -s|--signoff -v|--verbose " +
		"-C|--reuse-message= -c|--reedit-message= --author= --date= --fixup= --squash= " +
		"-t|--template=load --trailer= --cleanup= -S|--gpg-sign=? --no-gpg-sign " +
		"-u|--untracked-files=? --interactive -i|--include -o|--only -p|--patch --allow-empty --allow-empty-message --dry-run --no-post-rewrite --pathspec-from-file=load"
	gitMergeOptions = "-X|--strategy-option= " +
		"-S|--gpg-sign=? --no-verify --no-verify-signatures --abort --continue --quit --skip " +
		"--autostash --no-autostash -q|--quiet --squash --ff-only --no-ff --no-edit --no-commit"
	gitCheckoutOptions = "-q|--quiet -f|--force --discard-changes -m|--merge --conflict= -d|--detach -t|--track=? --no-track --orphan= --guess --no-guess " +
		"--ours --theirs -p|--patch --overlay --no-overlay --recurse-submodules=? --no-recurse-submodules --pathspec-from-file=load "
)

var gitPrograms = []Spec{{
	Names: "git|hub", Proof: Proof{Words: ManyFiles, Check: checkGit}, Style: OwnOptions | Prefixes | AllSubs, Refine: refineGit,
	Options: "-C=dir -c=! --config-env=! --git-dir=! --work-tree= --namespace= --exec-path=?! --attr-source= -p|--paginate! -P|--no-pager --bare " +
		"--no-replace-objects --no-optional-locks --no-lazy-fetch --no-advice --literal-pathspecs " +
		"--glob-pathspecs --noglob-pathspecs --icase-pathspecs -v|--version -h|--help",
	Subs: []Spec{
		gitStatus, gitLog, gitDiff, gitAdd, gitGrep, gitRevParse, gitLsFiles, gitLsTree, gitCatFile, gitBlame, gitShortlog, gitQueries,
		gitLsRemote, gitFsck, gitSymbolicRef,
		{Names: "help", Style: FreeWords},
		{Names: "commit", Options: gitCommitOptions, DryRun: "--dry-run"},
		{
			Names: "push", Effect: Outside, DryRun: "-n", Operands: []Role{Text},
			Options: "-f|--force --force-with-lease=? --force-if-includes --no-force-with-lease " +
				"-d|--delete --mirror --prune --all|--branches --tags --follow-tags " +
				"-u|--set-upstream -n|--dry-run --no-verify --verify -q|--quiet -v|--verbose " +
				"-o|--push-option= --repo= --receive-pack|--exec=code --atomic --porcelain " +
				"--progress --signed=? --recurse-submodules= -4 -6",
		},
		{Names: "pull merge", Options: gitMergeOptions + " -m|--message= -F|--file=read -s|--strategy= --upload-pack=code"},
		{Names: "cherry-pick revert", Options: gitMergeOptions + " -m|--mainline= -s|--signoff --strategy="},
		{Names: "am", Options: gitMergeOptions + " -m|--message-id -s|--signoff -r|--resolved -3|--3way -p= -C= --directory="},
		{Names: "commit-tree", Options: "-p= -m= -F=read -S|--gpg-sign=?"},
		{Names: "notes", Options: "-m|--message= -F|--file=read", Style: FreeWords},
		{Names: "rebase", Options: gitMergeOptions + " -m|--merge -s|--strategy= -x|--exec=code --onto= -i|--interactive --autosquash --root"},
		{
			Names:   "fetch clone",
			Options: "--upload-pack=code -b|--branch= --depth= -o|--origin= -c|--config= --filter= --reference= -j|--jobs= --dry-run", Refine: refineClone,
		},
		{Names: "checkout", Options: gitCheckoutOptions + "-b= -B=", Operands: []Role{Text}, Style: FreeWords},
		{Names: "switch", Options: gitCheckoutOptions + "-c|--create= -C|--force-create=", Style: FreeWords},
		{Names: "restore", Options: gitCheckoutOptions + "-S|--staged -W|--worktree -s|--source=", Operands: []Role{Text}},
		{
			Names:   "reset",
			Options: "--hard --soft --mixed --merge --keep -q|--quiet -p|--patch -N|--intent-to-add --recurse-submodules=? --no-recurse-submodules --pathspec-from-file=load",
		},
		{Names: "clean", Options: "-f|--force -d -x -X -n|--dry-run -i|--interactive -q|--quiet -e|--exclude=", DryRun: "-n", Operands: []Role{Text}},
		{Names: "rm", Options: "-f|--force -r --cached -n|--dry-run -q|--quiet --ignore-unmatch", DryRun: "-n", Operands: []Role{Text}},
		{Names: "mv", Options: "-f|--force -k -n|--dry-run -v|--verbose", DryRun: "-n", Operands: []Role{Text}, Refine: func(e *Effects) {
			if e.Has("-f") {
				refineMove(e)
			}
		}},
		{Names: "stash", Options: "-m|--message= -u|--include-untracked -a|--all -k|--keep-index -S|--staged -p|--patch -q|--quiet --index", Subs: []Spec{
			{Names: "push save pop apply drop clear branch create store"},
			{Names: "list", Options: gitRevisionOptions, Effect: ReadOnly},
			{Names: "show", Options: gitDiffOptions, Effect: ReadOnly, Prints: ItsInput},
		}},
		{
			Names: "branch", Operands: []Role{Text}, Style: FreeWords, Refine: listsRefs,
			Options: "-d|--delete! -D! -f|--force! -m|--move! -M! -c|--copy! -C! -u|--set-upstream-to=! --unset-upstream! -t|--track=?! --edit-description! " +
				"-r|--remotes -a|--all -l|--list -v|--verbose -q|--quiet --show-current --abbrev=? --no-abbrev " + gitRefFilters,
		},
		{
			Names:   "tag",
			Options: "-d|--delete! -f|--force! -a|--annotate! -s|--sign! -m|--message=! -F|--file=read! -l|--list -n=? " + gitRefFilters,
			Style:   FreeWords, Refine: listsRefs,
		},
		{Names: "worktree", Subs: []Spec{
			{Names: "add", Options: "-b= -B= -f|--force -d|--detach --reason=", Refine: func(e *Effects) { e.makesFolder(e.Operand(0)) }},
			{Names: "remove", Options: "-f|--force"},
			{Names: "prune move lock unlock repair"},
			{Names: "list", Options: "--porcelain -v -z", Effect: ReadOnly},
		}},
		{Names: "reflog", Options: "-NUM -n|--max-count= --oneline --date= --format=? --all", Refine: readsIfBare, Subs: []Spec{
			{Names: "expire delete drop", Options: "--expire= --expire-unreachable= --all -n|--dry-run", DryRun: "-n"},
			{Names: "show list exists", Effect: ReadOnly},
		}},
		{
			Names: "remote", Options: "-v|--verbose", Refine: readsIfBare,
			Subs: []Spec{
				{Names: "add remove|rm rename set-url set-head set-branches prune update show"}, {Names: "get-url", Options: "--push --all", Effect: ReadOnly},
			},
		},
		{
			Names: "config", Refine: refineGitConfig,
			Options: "--global --system --local --worktree -f|--file= --get --get-all --get-regexp " +
				"-l|--list --show-origin --show-scope --name-only --bool --int --type= --default= " +
				"--add! --replace-all! --unset! --unset-all! --remove-section! --rename-section! -e|--edit!",
			Subs: []Spec{{Names: "get list", Effect: ReadOnly}, {Names: "set unset edit remove-section rename-section"}},
		},
		{Names: "submodule", Options: "-q|--quiet", Subs: []Spec{
			{Names: "foreach", Options: "--recursive", Operands: commandAsOneText},
			{Names: "add init update deinit sync absorbgitdirs set-url set-branch", Options: "-f|--force --all --recursive -j|--jobs= --depth= --reference= --filter="},
			{Names: "status summary", Effect: ReadOnly},
		}},
		{Names: "bisect", Subs: []Spec{{Names: "run", Operands: command}, {Names: "start good bad new old reset skip log replay"}}},
		{Names: "difftool", Options: "-x|--extcmd=code"},
		{Names: "gc prune", Options: "--prune=? --expire= --aggressive --auto -n|--dry-run", DryRun: "-n"},
		{Names: "update-ref", Options: "-d -m= --no-deref --stdin"},
		{
			Names: "filter-branch", Effect: Irreversible,
			Options: "-f|--force --tree-filter=code --index-filter=code --env-filter=code " +
				"--msg-filter=code --commit-filter=code --tag-name-filter=code --subdirectory-filter=",
		},
		{Names: "filter-repo", Options: "--dry-run --analyze --path= --replace-text=load", DryRun: "--dry-run --analyze", Effect: Irreversible},
		{Names: "read-tree checkout-index", Options: "--reset -u -m -f|--force -a|--all -n|--dry-run --prefix=", DryRun: "-n"},
		{
			Names:   "apply",
			Options: "-R|--reverse --check --stat --numstat --summary --cached --index -p=",
			DryRun:  "--check --stat --numstat --summary", Operands: []Role{Load},
		},
		{Names: "send-pack send-email", Effect: Outside},
		{Names: "archive", Options: "-o|--output=write --format= --prefix= --remote= --exec=code"},
		{Names: "init var format-patch repack pack-refs hash-object write-tree mktree update-index merge-tree merge-file mergetool " +
			"patch-id interpret-trailers fast-export fast-import verify-commit verify-tag replace rerere"},
		{Names: "lfs subtree sparse-checkout maintenance bundle credential hook svn", Style: FreeWords},
	},
}}

// Settings and variables whose value git gives to a shell.
const (
	gitCommandSettings  = "core.pager core.editor core.sshcommand core.fsmonitor core.askpass sequence.editor diff.external credential.helper gpg.program"
	gitCommandVariables = "GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF GIT_ASKPASS PAGER EDITOR VISUAL"
)

// GitSettings returns the settings that a call of git is given through -c and its environment.
// Keys are in lower case.
func GitSettings(inv *Invocation, getenv func(name string) (word.Word, bool)) (settings []Setting) {
	for i := '0'; i <= '9'; i++ {
		key, ok := getenv("GIT_CONFIG_KEY_" + string(i))
		if !ok {
			break
		}
		value, _ := getenv("GIT_CONFIG_VALUE_" + string(i))
		settings = append(settings, Setting{strings.ToLower(key.Text), value})
	}
	for _, option := range slices.Concat(inv.Globals, inv.Options) {
		global := len(inv.Subs) == 0 || slices.Contains(inv.Globals, option)
		key, text, _ := strings.Cut(option.Value.Text, "=")
		if value := option.Value.With(text); global && option.Is("-c --config-env") {
			if option.Is("--config-env") {
				value, _ = getenv(text)
			}
			settings = append(settings, Setting{strings.ToLower(key), value})
		}
	}
	return settings
}

// gitMilestones are the subcommands that save work, bring it back, or change the index or a branch.
const gitMilestones = "add commit stash branch tag merge push reset restore rm mv update-index checkout switch clean bundle rebase cherry-pick revert am"

func refineGit(e *Effects) {
	e.Milestone = len(e.Subs) > 0 && utils.HasField(gitMilestones, e.Subs[0]) || e.Sub() == "diff" && e.Has("--output")
	settings := GitSettings(e.Invocation, e.Getenv)
	for _, setting := range settings {
		if utils.HasField(gitCommandSettings, setting.Key) || strings.HasPrefix(setting.Key, "pager.") {
			e.Runs = append(e.Runs, Run{Code: setting.Value.With(strings.TrimPrefix(setting.Value.Raw(), "!")), NoStdin: true})
		}
	}
	for name := range strings.FieldsSeq(gitCommandVariables) {
		if code, ok := e.Getenv(name); ok {
			e.Runs = append(e.Runs, Run{Code: code, NoStdin: true})
		}
	}
	if len(e.Subs) == 0 && len(e.Operands) > 0 && e.Operands[0].Known() {
		e.expandGitAlias(settings)
	}
}

// expandGitAlias runs only for a word that is no subcommand, since an alias cannot hide one.
func (e *Effects) expandGitAlias(settings []Setting) {
	key := "alias." + strings.ToLower(e.Operands[0].Text)
	var alias word.Word
	for _, setting := range settings {
		if setting.Key == key {
			alias = setting.Value
		}
	}
	var source Source
	if alias.Text == "" {
		var stored bool
		if alias, stored = e.GitConfig(e.Dir, key); alias.Text == "" {
			return
		}
		if stored {
			source.Task = "git config " + key
		}
	}
	at := slices.Index(e.Args[1:], e.Operands[0]) + 1
	code, isShell := strings.CutPrefix(alias.Raw(), "!")
	run := Run{Code: alias.With(code + ` "$@"`), Args: e.Args[at:], Source: source}
	if !isShell {
		prefix := make([]string, at)
		for i, arg := range e.Args[:at] {
			prefix[i] = arg.Quote()
		}
		run.Code, e.Dir = e.Holes().Word(strings.Join(prefix, " ")+" "+run.Code.Raw()), word.Word{}
	}
	e.Runs, e.Effect, e.Prints = append(e.Runs, run), ReadOnly, Nothing
}

func refineGitConfig(e *Effects) {
	readsGitConfig(e)
	if len(e.Operands) == 2 && !e.Has("--get --get-all --get-regexp --unset --unset-all") {
		e.Stores = append(e.Stores, Setting{strings.ToLower(e.Operands[0].Text), e.Operands[1]})
	}
}

func refineRevParse(e *Effects) {
	asksOnlyForTop := len(e.Options) == 1 && len(e.Operands) == 0 && e.Has("--show-toplevel")
	if dir := e.Resolve(word.Under(e.Cwd(), e.Dir)); asksOnlyForTop && dir.Known() && e.IsDir(dir) {
		if root := utils.RepoRoot(dir.Text); root != "" {
			e.printSurely(line(word.Plain(root)))
		}
	}
}

func refineClone(e *Effects) {
	if e.Sub() != "clone" {
		return
	}
	folder := e.Operand(1)
	if name := e.Operand(0).Base(); folder.Text == "" {
		folder = name.With(strings.TrimSuffix(name.Raw(), ".git"))
	}
	e.makesFolder(folder)
}

func (e *Effects) makesFolder(path word.Word) {
	if path.Text != "" {
		e.Files = append(e.Files, FileUse{Role: Create, Path: path, IsDir: true})
	}
}
