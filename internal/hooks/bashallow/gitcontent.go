package bashallow

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A diff shows files that the command does not name, and that may be gone from the disk.
// So git is asked the same question first, for the names alone.

const (
	patchOptions = "-p -U -c --cc -m --diff-merges --patch-with-raw --patch-with-stat --binary --word-diff --word-diff-regex --color-words -W --check"
	namesOptions = "--stat --numstat --shortstat --dirstat --compact-summary --summary --name-only --name-status --raw --quiet -s"
)

// showsDiff reports whether a call of git may print lines of the files that differ.
func showsDiff(call *facts.Call) bool {
	switch call.Sub() {
	case "show", "diff", "range-diff":
		return call.Has(patchOptions) || !call.Has(namesOptions)
	case "log", "whatchanged", "diff-tree", "diff-index", "diff-files", "stash show", "stash list":
		return call.Has(patchOptions)
	case "status":
		return call.Has("--verbose")
	}
	return false
}

// gitMayShowSecret reports whether a call of git may print a secret that lies in none of the files that it names.
func (p *proof) gitMayShowSecret(call *facts.Call) bool {
	if call.Name != "git" || len(call.Subs) == 0 {
		return false
	}
	dir := utils.Resolve(call.Dir.Text)
	repo, inRepository := git.Find(dir)
	var queries [][]string
	switch {
	case utils.HasField("remote config ls-remote", call.Subs[0]):
		return p.showsSecretSetting(call, repo)
	case !inRepository || !utils.Exists(dir) || call.Has("--no-index -L"):
		return false
	case call.Sub() == "grep":
		if slices.ContainsFunc(call.Operands, func(operand word.Word) bool { return !operand.Known() }) {
			return true
		}
		queries = treesSearched(call, dir)
	case !showsDiff(call) || call.Sub() == "show" && showsOnlyFiles(call):
		return false
	default:
		query, ok := p.namesQuery(call)
		if !ok {
			return true
		}
		queries = append(queries, query)
	}
	return slices.ContainsFunc(queries, func(query []string) bool {
		listing, err := git.Query(p.ctx, p.Env, dir, query...)
		if err != nil {
			return !isBadRevision(err)
		}
		names := strings.FieldsFunc(listing, func(r rune) bool { return r == 0 || r == '\n' })
		return slices.ContainsFunc(names, func(name string) bool { return p.isSecretFile(utils.Abs(repo.Root, name)) })
	})
}

// isBadRevision recognises the errors with which the call itself would stop, before it prints anything.
func isBadRevision(err error) bool {
	causes := []string{"ambiguous argument", "bad revision", "bad object", "invalid revision range", "invalid symmetric difference",
		"not a valid object name", "does not have any commits", "no merge base", "no such path in the working tree"}
	return slices.ContainsFunc(causes, func(cause string) bool { return strings.Contains(strings.ToLower(err.Error()), cause) })
}

// showsOnlyFiles recognises git show REVISION:FILE, whose files are judged by their names.
func showsOnlyFiles(call *facts.Call) bool {
	return len(call.Operands) > 0 && call.DashDash < 0 && !slices.ContainsFunc(call.Operands, func(operand word.Word) bool {
		// :/text and HEAD@{10:30} are commits.
		revision, _, hasFile := strings.Cut(operand.Text, ":")
		return !hasFile || strings.HasPrefix(operand.Text, ":/") || strings.Count(revision, "{") > strings.Count(revision, "}")
	})
}

// treesSearched returns the queries that list what git grep searches apart from the working tree.
func treesSearched(call *facts.Call, dir string) (queries [][]string) {
	if call.Has("-l -L -c -q") {
		return nil
	}
	revisions, paths := call.Operands, []string{"--"}
	if call.DashDash >= 0 {
		revisions = call.Operands[:call.DashDash]
		for _, path := range call.Operands[call.DashDash:] {
			paths = append(paths, path.Text)
		}
	}
	if call.Has("--cached") {
		return [][]string{append([]string{"ls-files", "-z", "--full-name"}, paths...)}
	}
	if !call.Has("-e -f") && len(revisions) > 0 {
		revisions = revisions[1:] // the pattern
	}
	for _, revision := range revisions {
		if !revision.IsGlob() && !utils.Exists(utils.Abs(dir, revision.Text)) {
			queries = append(queries, []string{"ls-tree", "-r", "-z", "--name-only", "--full-name", revision.Text})
		}
	}
	return queries
}

// namesQuery rewrites a call that prints a diff into one that lists the diff's files.
func (p *proof) namesQuery(call *facts.Call) (query []string, ok bool) {
	onlyNames := []string{"--name-only", "-z", "--no-renames"}
	switch call.Sub() {
	case "diff":
		query = []string{"diff"}
	case "log", "whatchanged":
		query, onlyNames = []string{"log"}, append(onlyNames, "--format=")
	case "show":
		query, onlyNames = []string{"log", "--no-walk", "--cc"}, append(onlyNames, "--format=")
	case "stash show":
		stash := "stash@{0}"
		if len(call.Operands) > 0 {
			stash = call.Operands[0].Text
		}
		showsUntracked := slices.ContainsFunc(call.Options, func(option program.Option) bool { return option.Spelled == "-u" })
		isPlain := strings.HasPrefix(stash, "stash@{") && !word.HasHole(stash) && !showsUntracked
		return slices.Concat([]string{"diff"}, onlyNames, []string{stash + "^", stash, "--"}), isPlain
	default:
		return nil, false
	}
	for _, arg := range wordsAfterSubcommand(call) {
		text, ok := p.resolved(arg)
		switch name, _, _ := strings.Cut(text, "="); {
		case !ok:
			return nil, false
		case text == "--" && onlyNames != nil:
			query, onlyNames = slices.Concat(query, onlyNames, []string{text}), nil
		case onlyNames != nil && utils.HasField("--check --graph --exit-code --quiet --name-status -s --no-patch --relative", name):
			// These clash with --name-only, or change how it prints.
		default:
			query = append(query, text)
		}
	}
	// Without the dashes, git takes no option after the first path.
	at := slices.IndexFunc(query[1:], func(text string) bool {
		return slices.ContainsFunc(call.Operands, func(operand word.Word) bool { return operand.Text == text })
	})
	if at < 0 {
		return append(query, onlyNames...), true
	}
	return slices.Insert(query, 1+at, onlyNames...), true
}

// wordsAfterSubcommand passes over git's own options, of which only -C takes a word.
func wordsAfterSubcommand(call *facts.Call) []word.Word {
	rest := call.Args[1:]
	for strings.HasPrefix(rest[0].Text, "-") {
		if rest[0].Text == "-C" {
			rest = rest[1:]
		}
		rest = rest[1:]
	}
	return rest[1:]
}

// resolved returns a word's text, after asking git for the revisions that the command asks it for.
func (p *proof) resolved(arg word.Word) (text string, ok bool) {
	ok = true
	text = arg.Fill(func(hole *word.Hole) string {
		source := p.Printer(hole, "git")
		if source == nil {
			ok = false
			return ""
		}
		query := []string{"rev-parse", "--abbrev-ref", "HEAD"}
		switch {
		case source.Sub() == "merge-base":
			// The last line of this is the merge base, after a ^.
			query = []string{"rev-parse", source.Operand(0).Text + "..." + source.Operand(1).Text}
			ok = ok && len(source.Operands) == 2 && len(source.Options) == 0
		case source.Sub() == "rev-parse" && !source.Has("--abbrev-ref"):
			query = []string{"rev-parse", source.Operand(0).Text}
		}
		answer, err := git.Query(p.ctx, p.Env, utils.Resolve(source.Dir.Text), query...)
		ok = ok && (err == nil || isBadRevision(err))
		answer = strings.TrimSpace(answer)
		return word.Clean(strings.TrimPrefix(answer[strings.LastIndexByte(answer, '\n')+1:], "^"))
	}).Text
	return text, ok
}
