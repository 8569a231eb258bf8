package pathguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// judgeUse puts a use that the facts leave out to some of the rules.
func (j *judgement) judgeUse(call *detector.Call, use program.FileUse, match detector.Match, applies func(*rule, detector.Target) bool) {
	use.Path = word.Under(call.Dir, use.Path)
	access := detector.NewAccess(use)
	access.Scope, access.Call = call.Scope, call
	targets, _ := access.Targets() // an unknown path has none
	for _, target := range targets {
		if rules := slices.DeleteFunc(j.rulesFor(use.Role), func(r *rule) bool { return !applies(r, target) }); len(rules) > 0 {
			j.judgeTarget(rules, access, target, match)
		}
	}
}

// judgeMounts takes a container to read what it is given from outside the project. A .env file is there to be loaded.
func (j *judgement) judgeMounts(call *detector.Call) {
	if call.Domain() != program.Containers {
		return
	}
	for _, source := range mountSources(call.Invocation) {
		if source.Text == "~" {
			source = word.Plain(j.home) // bash expands it before a colon too
		}
		j.judgeUse(call, program.FileUse{Role: program.Read, Path: source, Recursive: true}, detector.Yes, func(r *rule, target detector.Target) bool {
			inProject := !utils.Within(j.home, j.project) && utils.Within(target.Real, utils.Resolve(j.project))
			return r.ID != envID && !inProject
		})
	}
}

func mountSources(inv *program.Invocation) (sources []word.Word) {
	for _, volume := range inv.Values("--volume") {
		// A bare name is a volume of the engine's own.
		if source, _, ok := strings.Cut(volume.Raw(), ":"); ok && strings.ContainsAny(source, "/.~") {
			sources = append(sources, volume.With(source))
		}
	}
	for _, mount := range inv.Values("--mount") {
		for field := range strings.SplitSeq(mount.Raw(), ",") {
			if key, source, _ := strings.Cut(field, "="); key == "source" || key == "src" {
				sources = append(sources, mount.With(source))
			}
		}
	}
	return sources
}

// judgeGitPaths covers the files that git is told to store or change. A change loses nothing, so the secrets preset has no say in it.
func (j *judgement) judgeGitPaths(call *detector.Call) {
	if call.Name != "git" || call.DryRun() {
		return
	}
	use := program.FileUse{Role: program.Edit}
	switch sub := call.Sub(); {
	case sub == "mv", sub == "rm" && !call.Has("--cached"):
		use = program.FileUse{Role: program.Delete, Recursive: true}
	case sub == "checkout", sub == "restore" && (!call.Has("--staged") || call.Has("--worktree")):
	case sub == "update-index" && !call.Has("--force-remove --assume-unchanged --skip-worktree --no-assume-unchanged --no-skip-worktree"),
		sub == "hash-object" && call.Has("-w"):
		use = program.FileUse{Role: program.Read, CopiedTo: word.Plain(".git")}
	default:
		return
	}
	for i, operand := range call.Operands {
		if call.Sub() == "checkout" && (i < call.DashDash || call.DashDash < 0 && !utils.Exists(word.Under(call.Dir, operand).Text)) {
			continue // a revision
		}
		use.Path = operand
		if last := len(call.Operands) - 1; call.Sub() == "mv" && i == last {
			use = program.FileUse{Role: program.Create, Path: operand}
		} else if call.Sub() == "mv" {
			if use.MovedTo = word.Under(call.Dir, call.Operands[last]); call.World.IsDir(use.MovedTo) {
				use.MovedTo = word.Under(use.MovedTo, operand.Base())
			}
		}
		j.judgeUse(call, use, detector.Yes, func(r *rule, _ detector.Target) bool { return r.Preset != "secrets" || use.Role == program.Read })
	}
}

// judgeWorkFolder puts the folder to -root and the user's rules, where a program changes files in it that it does not name.
func (j *judgement) judgeWorkFolder(call *detector.Call) {
	const changesRepository = "init add commit checkout switch restore reset clean stash merge rebase pull fetch cherry-pick revert am apply branch tag"
	if len(j.userRules)+len(j.roots) == 0 || call.Effect == program.ReadOnly || call.DryRun() || call.AsksForHelp() {
		return
	}
	use := program.FileUse{Role: program.Edit, Path: word.Plain(".")}
	switch {
	case call.Name == "git" && call.Sub() == "init" && len(call.Operands) > 0:
		use.Path = call.Operands[len(call.Operands)-1]
	case call.Name == "git" && len(call.Subs) > 0 && utils.HasField(changesRepository, call.Subs[0]), unpacks(call) && !call.Has("-C -d"):
	default:
		return
	}
	j.judgeUse(call, use, detector.Yes, func(r *rule, _ detector.Target) bool { return r.ID == rootID || r.own && call.Name != "git" })
}

func unpacks(call *detector.Call) bool {
	return call.Name == "tar" && call.Has("-x") && !call.Has("-O") || call.Name == "unzip" && !call.Has("-l -p -t -v -Z")
}

// isEmptyDiff asks git whether a diff has anything to show of its paths. Of an untracked file it has not.
func (j *judgement) isEmptyDiff(access *detector.Access) bool {
	call := access.Call
	if call == nil || call.Name != "git" || call.Sub() != "diff" || call.Remote || !call.Dir.Known() ||
		!program.OnlyOf(call.Globals, "-C --no-pager") ||
		!program.OnlyOf(call.Options, "--cached -p -U -w --stat --no-color --color") ||
		slices.ContainsFunc(call.Operands, func(w word.Word) bool { return !word.IsPlain(w.Raw()) || strings.HasPrefix(w.Text, "-") }) {
		return false
	}
	// The answer must still hold when the call runs.
	if len(j.facts.Assigned) > 0 || j.facts.Grade() > 0 {
		return false
	}
	args := []string{"-c", "diff.autoRefreshIndex=false", "diff", "--name-only", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	if call.Has("--cached") {
		args = append(args, "--cached")
	}
	for i, operand := range call.Operands {
		if i == call.DashDash {
			args = append(args, "--")
		}
		args = append(args, operand.Text)
	}
	// Only the protected file's own name is of interest, where the paths can be told from the revisions.
	if at := slices.Index(args, "--"); at >= 0 && isInRepository(call) {
		args = append(args[:at+1], access.Spelled.Text)
	}
	names, err := git.Query(j.ctx, j.event.Env, call.Dir.Text, args...)
	return err == nil && names == ""
}

// isInRepository reports whether a diff's paths all lie in the working tree. Otherwise git compares the files themselves.
func isInRepository(call *detector.Call) bool {
	root := utils.RepoRoot(call.Dir.Text)
	return !slices.ContainsFunc(call.Operands[call.DashDash:], func(path word.Word) bool { return !utils.Within(utils.Abs(call.Dir.Text, path.Text), root) })
}
