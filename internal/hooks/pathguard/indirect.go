package pathguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// judgeIndirect judges a path that is reached through git, a mount, an archive, a search or a hard link.
func (j *judgement) judgeIndirect(access *facts.Access) {
	if access.Means == program.HardLinking { // the link is the file itself, under a name that no rule protects
		j.judgeTargets(access, facts.Yes)
		return
	}
	if access.Means == program.Unpacking {
		j.judgeUnnamedFiles(access)
	}
	rules := slices.DeleteFunc(j.rulesFor(access.Role), func(r *rule) bool { return !appliesToIndirect(r, access) })
	if len(rules) == 0 {
		return
	}
	targets, _ := access.Targets() // an unknown path has none
	for _, target := range targets {
		switch {
		case access.Means == program.Mounting && j.here.InProject(target.Real): // containers are given the project all the time
		case access.Means == program.Searching && !j.holdsOnlySecrets(target.Real):
		default:
			j.judgeTarget(rules, access, target, facts.Yes)
		}
	}
}

// judgeUnnamedFiles judges a folder that gets files of unknown names. In some, such as .git/hooks, any file
// would be run later. In a tool's own folder, such as ~/.ssh, only certain names would, so that is a maybe.
func (j *judgement) judgeUnnamedFiles(access *facts.Access) {
	rules := slices.DeleteFunc(j.rulesFor(access.Role), func(r *rule) bool { return r.Preset != "persistence" })
	targets, _ := access.Targets() // an unknown path has none
	for _, target := range targets {
		j.consider(j.objections(rules, file{access: access, named: true}, facts.Yes, target.Path+"/*", target.Real+"/*")...)
		j.judgeUnseenFolder(rules, access, target.Real, facts.Maybe)
	}
}

// appliesToIndirect reports whether a rule applies to an indirect access.
func appliesToIndirect(r *rule, access *facts.Access) bool {
	if access.Means == program.Filtering {
		return false // which files go is unknown
	}
	switch access.Means {
	case program.ThroughGit:
		return r.Preset != "secrets" || access.Role == program.Read // git keeps what it changes, so no secret is lost
	case program.InRepository:
		return r.ID == rootID
	case program.Unpacking:
		return r.ID == rootID || r.user != nil
	case program.Mounting:
		return r.ID != envID // a .env file is there to be loaded
	default:
		return true
	}
}

// holdsOnlySecrets recognises a key, a store and a folder such as ~/.ssh. A search there reveals
// their content even if it prints only whether a pattern matches.
func (j *judgement) holdsOnlySecrets(path string) bool {
	if kind := j.here.Secrets().Kind(path); kind == sensitive.PrivateKey || kind == sensitive.Store {
		return true
	}
	return j.isToolFolder(path) && slices.ContainsFunc(j.here.Secrets().Stores(), func(store string) bool { return utils.Within(store, path) })
}

// isEmptyDiff asks git whether a diff would print nothing for a path, as for an untracked file.
func (j *judgement) isEmptyDiff(access *facts.Access) bool {
	call := access.Call
	if call == nil || !isPlainDiff(call) {
		return false
	}
	// The answer must still hold when the call runs.
	if len(j.facts.Assignments) > 0 || j.facts.Grade() > 0 {
		return false
	}
	args := []string{"diff", "--name-only"}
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

// isPlainDiff recognises a git diff that we can repeat safely, with the same result.
func isPlainDiff(call *facts.Call) bool {
	if call.Name != "git" || call.Sub() != "diff" {
		return false
	}
	hasPlainOptions := program.OnlyOf(call.Globals, "-C --no-pager") && program.OnlyOf(call.Options, "--cached -p -U -w --stat --no-color --color")
	isOdd := func(operand word.Word) bool {
		return !word.IsPlain(operand.Raw()) || strings.HasPrefix(operand.Text, "-")
	}
	return call.Dir.Known() && hasPlainOptions && !slices.ContainsFunc(call.Operands, isOdd)
}

// isInRepository reports whether a diff's paths all lie in the working tree. Otherwise git compares the files themselves.
func isInRepository(call *facts.Call) bool {
	root := utils.RepoRoot(call.Dir.Text)
	return !slices.ContainsFunc(call.Operands[call.DashDash:], func(path word.Word) bool { return !utils.Within(utils.Abs(call.Dir.Text, path.Text), root) })
}

// isRefusedAdd reports whether git add names a file that git ignores, and so will not stage.
func (j *judgement) isRefusedAdd(access *facts.Access, target facts.Target) bool {
	call := access.Call
	isAdd := call != nil && call.Name == "git" && call.Sub() == "add"
	if !isAdd || access.Filter == nil || !access.Filter.SkipIgnored {
		return false
	}
	// An earlier step could change what is ignored.
	isChange := func(earlier *facts.Call) bool { return earlier.Effect != program.ReadOnly }
	isWrite := func(earlier *facts.Access) bool { return earlier.Step <= access.Step && earlier.Role.Changes() }
	if len(call.Globals) > 0 || slices.ContainsFunc(j.facts.Calls[:call.Number-1], isChange) || slices.ContainsFunc(j.facts.Accesses, isWrite) {
		return false
	}
	changes, err := git.StatusOf(j.ctx, j.event.Env, utils.RepoRoot(call.Dir.Text), []string{target.Real})
	return err == nil && len(changes) == 1 && changes[0].Ignored()
}
