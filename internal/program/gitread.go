package program

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	gitDiffOptions = "-p|-u|--patch -s|--no-patch -U|--unified=? --raw --patch-with-raw --patch-with-stat --minimal --patience --histogram --diff-algorithm= " +
		"--stat=? --stat-width= --stat-count= --compact-summary --numstat --shortstat --dirstat=? --summary -z --name-only --name-status --submodule=? " +
		"--color=? --no-color --color-moved=? --color-moved-ws= --word-diff=? --word-diff-regex= --color-words=? --no-renames --check --full-index --binary " +
		"--abbrev=? --no-abbrev -B|--break-rewrites=? -M|--find-renames=? -C|--find-copies=? " +
		"--find-copies-harder -D|--irreversible-delete --diff-filter= -S= -G= " +
		"--find-object= --pickaxe-all --pickaxe-regex -R --relative=? -a|--text --ignore-cr-at-eol --ignore-space-at-eol -b|--ignore-space-change " +
		"-w|--ignore-all-space --ignore-blank-lines -I|--ignore-matching-lines= --inter-hunk-context= -W|--function-context --exit-code --quiet " +
		"--no-ext-diff --no-textconv --ignore-submodules=? --src-prefix= --dst-prefix= --no-prefix --default-prefix --ext-diff! --textconv! --output=write! "
	gitRevisionOptions = "-n|--max-count= " + gitWalkOptions
	gitWalkOptions     = "-NUM --skip= --since|--after= --until|--before= --author= --committer= --grep= --all-match --invert-grep " +
		"-i|--regexp-ignore-case -E|--extended-regexp -F|--fixed-strings -P|--perl-regexp " +
		"--merges --no-merges --min-parents=? --max-parents=? --first-parent " +
		"--not --all --branches=? --tags=? --remotes=? --glob= --exclude= --reflog --cherry-mark " +
		"--cherry-pick --cherry --left-only --right-only --left-right " +
		"-g|--walk-reflogs --merge --boundary --simplify-by-decoration --full-history --dense --sparse --simplify-merges --ancestry-path=? --date-order " +
		"--author-date-order --topo-order --reverse --no-walk=? --pretty=? --format=? --abbrev-commit --no-abbrev-commit --oneline --encoding= --notes=? " +
		"--no-notes --relative-date --date= --parents --children --graph --count --objects --decorate=? --no-decorate --source --follow --full-diff " +
		"--use-mailmap --no-show-signature --show-signature! -L= -m -c --cc --diff-merges= --remerge-diff! --root "
	gitRefFilters = "--contains= --no-contains= --merged=? --no-merged=? --points-at= --sort= --format= " +
		"--color=? --no-color --column=? --no-column -i|--ignore-case --omit-empty"

	// gitNamesOnly are the options with which a diff shows no content, unless -p asks for it too.
	gitNamesOnly = "--stat --numstat --shortstat --dirstat --compact-summary --summary --name-only --name-status --raw --quiet -s"
)

// The subcommands of git that only read.
var (
	gitStatus = Spec{
		Names: "status", Effect: ReadOnly,
		Options: "-s|--short -b|--branch --show-stash --porcelain=? --long -v|--verbose -u|--untracked-files=? --ignore-submodules=? --ignored=? -z " +
			"--column=? --no-column --ahead-behind --no-ahead-behind --renames --no-renames",
	}
	gitLog = Spec{
		Names: "log show whatchanged rev-list range-diff diff-tree", Effect: ReadOnly, Prints: ItsInput, Refine: refineGitShow,
		Options: gitDiffOptions + gitRevisionOptions + "-r -t -q --no-commit-id",
	}
	gitDiff = Spec{
		Names: "diff diff-index diff-files", Effect: ReadOnly, Prints: ItsInput, Refine: refineGitShow,
		Options: gitDiffOptions + "--oneline --cached|--staged --merge-base --no-index --base --ours --theirs --cc",
	}
	gitShortlog = Spec{Names: "shortlog", Effect: ReadOnly, Options: "-n|--numbered -s|--summary -e|--email --group= --max-count= " + gitWalkOptions}
	gitBlame    = Spec{
		Names: "blame annotate", Effect: ReadOnly, Prints: ItsInput, Operands: readsFiles,
		Options: "-L= -b -l -t -p|--porcelain --line-porcelain --incremental -M=? -C=? -c -f|--show-name -n|--show-number -s -e|--show-email -w --root " +
			"--date= --since= --abbrev=? --first-parent --reverse --ignore-rev= --contents=read",
	}
	gitCatFile = Spec{
		Names: "cat-file", Effect: ReadOnly, Prints: ItsInput, Refine: refineGitShow,
		Options: "-p -t -s -e --batch-check=? --batch-all-objects --textconv! --filters!",
	}
	gitGrep = Spec{
		Names: "grep", Effect: ReadOnly, Prints: ItsInput, Refine: refineGitGrep,
		Options: "-e= -f=load -i|--ignore-case -v|--invert-match -w|--word-regexp -n|--line-number -h -H -I -a|--text -E|--extended-regexp -G|--basic-regexp " +
			"-P|--perl-regexp -F|--fixed-strings -l|--files-with-matches|--name-only " +
			"-L|--files-without-match -c|--count -q|--quiet -o|--only-matching -z|--null " +
			"-A|--after-context= -B|--before-context= -C|--context= -NUM -W|--function-context " +
			"-p|--show-function -m|--max-count= --max-depth= -r|--recursive " +
			"--and --or --not --all-match --cached --untracked --no-index --exclude-standard --no-exclude-standard --recurse-submodules --full-name --column " +
			"--color=? --no-color --break --heading --threads= -O|--open-files-in-pager=?code! --textconv!",
	}
	gitRevParse = Spec{
		Names: "rev-parse", Effect: ReadOnly, Refine: refineRevParse,
		Options: "--show-toplevel --show-prefix --show-cdup --git-dir --git-common-dir --absolute-git-dir --git-path= --path-format=? --is-inside-work-tree " +
			"--is-inside-git-dir --is-bare-repository --is-shallow-repository --show-superproject-working-tree --show-object-format=? --verify -q|--quiet " +
			"--short=? --abbrev-ref=? --symbolic --symbolic-full-name --all --branches=? --tags=? --remotes=?",
	}
	gitLsFiles = Spec{
		Names: "ls-files", Effect: ReadOnly, Refine: refineGitLsFiles,
		Options: "-c|--cached -d|--deleted -m|--modified -o|--others -i|--ignored -s|--stage " +
			"-u|--unmerged -k|--killed -z -t -v -f --directory --no-empty-directory " +
			"--debug --eol --deduplicate -x|--exclude= --exclude-standard --error-unmatch --full-name --recurse-submodules --abbrev=? --format=",
	}
	gitLsTree = Spec{
		Names: "ls-tree", Effect: ReadOnly,
		Options: "-d -r -t -l|--long -z --name-only --name-status --object-only --full-name --full-tree --abbrev=? --format=",
	}
	gitQueries = Spec{
		Names:  "merge-base describe name-rev for-each-ref show-ref check-ignore check-attr check-ref-format count-objects cherry show-branch version",
		Effect: ReadOnly,
		Options: gitRefFilters + " -a|--all -v|--verbose -q|--quiet -n|--non-matching -z -H " +
			"-d|--dereference -s|--hash=? --is-ancestor --fork-point --octopus " +
			"--independent --tags --heads --branches --head --verify --exists --always --long " +
			"--dirty=? --abbrev=? --exact-match --first-parent --match= --exclude= " +
			"--name-only --count= --no-index --stdin --branch --build-options",
	}
	gitLsRemote = Spec{
		Names: "ls-remote", Effect: ReadOnly,
		Options: "-h|--heads -b|--branches -t|--tags --refs --symref --exit-code -q|--quiet --sort= -u|--upload-pack|--exec=code!",
	}
	gitFsck = Spec{
		Names: "fsck", Effect: ReadOnly,
		Options: "--full --strict --unreachable --dangling --no-dangling --no-reflogs --connectivity-only --name-objects --no-progress --lost-found!",
	}
	gitSymbolicRef = Spec{Names: "symbolic-ref", Effect: ReadOnly, Options: "-q|--quiet --short -d|--delete! -m=!", Refine: refineSymbolicRef}
	gitAdd         = Spec{
		Names: "add|stage", DryRun: "-n", Refine: refineGitAdd,
		Options: "-A|--all -u|--update -f|--force -n|--dry-run -p|--patch -i|--interactive -N|--intent-to-add -v|--verbose --chmod= --pathspec-from-file=load",
	}
)

// refineGitShow records the files whose content a log, a diff or an object shows by name.
func refineGitShow(e *Effects) {
	patches := e.Has("-p -U -L --cc") || !e.Has(gitNamesOnly+" -t -e") && utils.HasField("show diff", e.Sub())
	for _, lines := range e.Values("-L") {
		e.Use(Read, lines.With(lines.Raw()[strings.LastIndexByte(lines.Raw(), ':')+1:]))
	}
	for i, operand := range e.Operands {
		_, file, inRevision := strings.Cut(operand.Raw(), ":")
		switch {
		case inRevision && !e.Has("--no-index") && (e.DashDash < 0 || i < e.DashDash):
			if e.Sub() != "cat-file" || !e.Has("-t -s -e") {
				e.Use(Read, e.inRepository(operand.With(file[strings.LastIndexByte(file, ':')+1:])))
			}
		case patches && e.Sub() != "cat-file":
			e.Files = append(e.Files, FileUse{Role: Read, Path: operand, Recursive: e.comparesFolders()})
		}
	}
}

// comparesFolders reports whether git diff works as with --no-index. It does so for two paths, unless both are in its working tree.
func (e *Effects) comparesFolders() bool {
	if e.Has("--no-index") {
		return true
	}
	isFolder := func(operand word.Word) bool { return e.IsDir(e.inDir(operand)) }
	if e.Sub() != "diff" || len(e.Operands) != 2 || !slices.ContainsFunc(e.Operands, isFolder) {
		return false
	}
	root := utils.RepoRoot(e.Resolve(word.Under(e.Cwd(), e.Dir)).Text)
	isOutside := func(operand word.Word) bool {
		return root == "" || !utils.Within(e.Resolve(e.inDir(operand)).Text, root)
	}
	isCommit := func(operand word.Word) bool {
		return !operand.Known() || !utils.Exists(e.Resolve(e.inDir(operand)).Text)
	}
	return slices.ContainsFunc(e.Operands, isOutside) && !slices.ContainsFunc(e.Operands, isCommit)
}

// inRepository places a path that git reads from the top of the working tree.
func (e *Effects) inRepository(file word.Word) word.Word {
	if dir := e.Resolve(word.Under(e.Cwd(), e.Dir)); dir.Known() && file.Text != "" &&
		!strings.HasPrefix(file.Text, "./") && !strings.HasPrefix(file.Text, "../") {
		if root := utils.RepoRoot(dir.Text); root != "" {
			return word.Under(word.Plain(root), file)
		}
	}
	return file
}

// pathspecs returns the places that git's path patterns start from, and narrows filter by the rest.
func (e *Effects) pathspecs(specs []word.Word, filter pick.Filter) (uses []FileUse) {
	var included []word.Word
	var excluded []string
	for _, spec := range specs {
		if !git.Excludes(spec.Text) {
			included = append(included, spec)
		} else if spec.Known() {
			excluded = append(excluded, spec.Text)
		}
	}
	if len(included) == 0 {
		included = []word.Word{word.Plain(".")}
	}
	root, dir := e.workingTree(specs)
	for _, spec := range included {
		narrowed, own := filter, excluded
		if isGitPattern(spec) {
			parsed := git.ParsePathspec(root, dir, []string{spec.Text})
			own, narrowed.Narrow = append(slices.Clip(excluded), spec.Text), parsed.HasWildcards()
			start, _ := filepath.Rel(dir, parsed.Starts()[0]) // both are absolute
			spec = word.Plain(start)
		}
		covered := git.ParsePathspec(root, dir, own)
		narrowed.Select = func(entry pick.Entry) (picked, enter bool) {
			path := utils.Abs(dir, entry.Path)
			return !entry.Dir && covered.Matches(path), filepath.Base(path) != ".git" && covered.MayMatchBelow(path)
		}
		uses = append(uses, FileUse{Role: Read, Path: spec, Recursive: true, Filter: &narrowed})
	}
	return uses
}

// isGitPattern reports whether git, and not the shell, has to make sense of a pathspec.
func isGitPattern(spec word.Word) bool {
	return spec.Known() && (strings.HasPrefix(spec.Text, ":") || !spec.IsGlob() && strings.ContainsAny(spec.Text, "*?["))
}

// workingTree returns the top of the working tree and the call's folder. It looks for the top only if magic may need it.
func (e *Effects) workingTree(specs []word.Word) (root, dir string) {
	dir = "/unknown" // relative paths match each other from any folder
	if resolved := e.Resolve(word.Under(e.Cwd(), e.Dir)); resolved.Known() && filepath.IsAbs(resolved.Text) {
		dir = filepath.Clean(resolved.Text)
	}
	if slices.ContainsFunc(specs, func(spec word.Word) bool { return strings.HasPrefix(spec.Text, ":") }) {
		root = utils.RepoRoot(dir)
	}
	return cmp.Or(root, dir), dir
}

func refineGitGrep(e *Effects) {
	search, specs := e.search(Basic)
	if e.DashDash >= 0 {
		specs = e.Operands[max(e.DashDash, len(e.Operands)-len(specs)):]
	}
	everything := e.Has("--no-exclude-standard") || e.Has("--no-index") && !e.Has("--exclude-standard")
	uses := e.pathspecs(specs, pick.Filter{SkipIgnored: !everything, SkipUntracked: !e.Has("--untracked --no-index")})
	e.recordSearch(search, uses)
}

// refineGitAdd records staging as a copy into the repository.
func refineGitAdd(e *Effects) {
	specs := e.Operands
	if len(specs) == 0 && e.Has("-A -u") {
		specs = []word.Word{word.Plain(":/")}
	}
	if len(specs) == 0 || e.DryRun() {
		return
	}
	for _, use := range e.pathspecs(specs, pick.Filter{SkipIgnored: !e.Has("-f"), SkipUntracked: e.Has("-u"), SkipUnchanged: true}) {
		use.CopiedTo = word.Plain(".git")
		e.Files = append(e.Files, use)
	}
}

// refineGitLsFiles follows the names only when they are all the tracked ones, or all of the others.
func refineGitLsFiles(e *Effects) {
	if !OnlyOf(e.Options, "-c -o -i -m -z --exclude-standard") {
		return
	}
	skipsIgnored := !e.Has("-o") || e.Has("--exclude-standard") && !e.Has("-i")
	e.printPaths(e.pathspecs(e.Operands, pick.Filter{SkipIgnored: skipsIgnored, SkipUntracked: !e.Has("-o"), SkipUnchanged: e.Has("-o -m") && !e.Has("-c")}))
}

// listsRefs makes git branch and git tag read-only in the forms that only list.
func listsRefs(e *Effects) {
	lists := len(e.Operands) == 0 || e.Has("--list --contains --no-contains --merged --no-merged --points-at")
	if lists && !slices.ContainsFunc(e.Options, func(o Option) bool { return o.Changes() || !o.Listed() }) {
		e.Effect = ReadOnly
	}
}

// readsIfBare is for a subcommand that lists things when no further subcommand follows.
func readsIfBare(e *Effects) {
	if len(e.Subs) == 1 && (len(e.Operands) == 0 || e.Sub() == "reflog" && e.Operand(0).Text == "HEAD") {
		e.Effect = ReadOnly
	}
}

// readsGitConfig makes git config read-only in the forms that only look a setting up.
func readsGitConfig(e *Effects) {
	looksUp := e.Has("--get --get-all --get-regexp -l") || len(e.Operands) == 1 && strings.Contains(e.Operands[0].Text, ".")
	if len(e.Subs) == 1 && looksUp && !slices.ContainsFunc(e.Options, Option.Changes) {
		e.Effect = ReadOnly
	}
	role := Edit
	if e.Effect == ReadOnly {
		role = Read
	}
	for _, file := range e.Values("--file") {
		e.Use(role, file)
	}
}

func refineSymbolicRef(e *Effects) {
	if len(e.Operands) > 1 {
		e.Raise(Local)
	}
}
