package pathguard

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/reach"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// rulesFor returns the rules that look at files in a role.
func (j *judgement) rulesFor(role program.Role) (rules []*rule) {
	for _, r := range j.rules {
		if r.uses.has(role) {
			rules = append(rules, r)
		}
	}
	return rules
}

// judgeAs judges a further use of a path that an access implies.
func (j *judgement) judgeAs(like *facts.Access, path word.Word, role program.Role, match facts.Match) {
	access := facts.NewAccess(program.FileUse{Role: role, Path: path})
	access.Scope, access.Call, access.Step, access.Disk = like.Scope, like.Call, like.Step, like.Disk
	j.judgeTargets(access, match)
}

// judgeTargets resolves an access to the files that it reaches.
func (j *judgement) judgeTargets(access *facts.Access, match facts.Match) {
	rules := slices.DeleteFunc(j.rulesFor(access.Role), func(r *rule) bool { return isHarmlessLoad(r, access) || isOutsideReadRule(r, access) })
	if len(rules) == 0 {
		return
	}
	if isDeepListing(access) {
		j.judgeDeepListing(rules, access)
		return
	}
	targets, err := access.Targets()
	if errors.Is(err, facts.ErrUnknownPath) {
		j.judgeUnknown(rules, access)
		return
	}
	j.reportGap(access, err)
	for _, target := range targets {
		if j.ctx.Err() != nil {
			return
		}
		if access.Role != program.Delete || !j.inScratch(target.Real) {
			j.judgeTarget(rules, access, target, match)
		}
	}
}

// isHarmlessLoad reports whether a file is only handed to a program. The presets mind that only if it
// is loaded into an environment, from where it can be printed.
func isHarmlessLoad(r *rule, access *facts.Access) bool {
	setsVariables := access.Call != nil && loadsVariables(access.Call)
	return access.Role == program.Load && r.user == nil && !setsVariables
}

// isOutsideReadRule reports whether a file is deleted, and not moved, while the user's rule is only about reading it.
func isOutsideReadRule(r *rule, access *facts.Access) bool {
	isPlainDelete := access.Role == program.Delete && access.MovedTo.Text == ""
	return isPlainDelete && r.user != nil && !r.user.uses.has(program.Delete)
}

func (j *judgement) judgeTarget(rules []*rule, access *facts.Access, target facts.Target, match facts.Match) {
	info, err := os.Lstat(target.Real)
	f := file{access: access, named: true, exists: err == nil, isDir: access.IsDir || err == nil && info.IsDir()}
	if access.Role == program.Delete && sys.IsMissing(err) { // no secret is there to lose
		rules = slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.Preset == "secrets" })
	}
	if reached, _ := target.Reaches(target.Real, false); f.isDir || reached && reach.IsPicked(access, target.Real) {
		if hits := j.objections(rules, f, match, target.Path, target.Real); len(hits) > 0 && !j.isEmptyDiff(access) && !j.isRefusedAdd(access, target) {
			j.consider(hits...)
		}
	}
	if source := sourceFolder(access); source != "" {
		j.judgeArrivals(rules, access, target, source)
	}
	descends := access.Recursive || access.Filter != nil
	switch {
	case !descends || access.Role == program.List || access.Role == program.Load:
	case f.isDir:
		j.judgeBelow(rules, access, target)
	case !f.exists:
		j.judgeUnseenFolder(rules, access, target.Path, match)
	}
}

// sourceFolder returns the folder that an access copies, moves or links to its path, or "".
func sourceFolder(access *facts.Access) string {
	source := access.LinkTo
	if access.Content != nil && source.Text == "" {
		if hole := access.Content.Hole(); hole != nil && hole.Origin == word.File {
			source = hole.Path
		}
	}
	if !source.Known() || !filepath.IsAbs(source.Text) {
		return ""
	}
	if info, err := os.Stat(source.Text); err != nil || !info.IsDir() {
		return ""
	}
	return source.Text
}

// judgeArrivals finds the protected files that a folder brings with it to a new place.
func (j *judgement) judgeArrivals(rules []*rule, access *facts.Access, target facts.Target, source string) {
	for _, r := range rules {
		for _, place := range j.places(r) {
			if !utils.Within(place, target.Real) {
				continue
			}
			if info, err := os.Lstat(source + place[len(target.Real):]); err == nil {
				j.consider(j.objections([]*rule{r}, file{access: access, isDir: info.IsDir(), exists: utils.Exists(place)}, facts.Yes, place)...)
			}
		}
	}
}

// sharedFolders are the hidden folders of a home that hold much else besides credentials.
const sharedFolders = ".config .local share .cache Library .cargo .m2 .gradle .nuget"

// judgeUnseenFolder is for a folder that cannot be looked into, such as ~/.aws on another machine.
// It is taken to hold what such a folder usually does.
func (j *judgement) judgeUnseenFolder(rules []*rule, access *facts.Access, dir string, match facts.Match) {
	if !j.isToolFolder(dir) || access.Filter != nil && access.Filter.Narrow {
		return
	}
	for _, r := range rules {
		for _, place := range j.places(r) {
			if r.user == nil && utils.Within(place, dir) {
				j.consider(j.objections([]*rule{r}, file{access: access, exists: true, named: true}, match, place, place+"/*")...)
			}
		}
	}
}

// isToolFolder reports whether dir belongs to one tool, as ~/.aws does.
func (j *judgement) isToolFolder(dir string) bool {
	inHome := func(home string) bool { return strings.HasPrefix(dir, home+"/.") }
	return j.home != "" && slices.ContainsFunc(j.here.Spellings(j.home), inHome) && !isSharedFolder(filepath.Base(dir))
}

func (j *judgement) places(r *rule) []string {
	places, known := j.placesOf[r]
	if !known && r.places != nil {
		if places = r.places(j); j.placesOf == nil {
			j.placesOf = map[*rule][]string{}
		}
		j.placesOf[r] = places
	}
	return places
}

func isSharedFolder(name string) bool {
	return utils.HasField(sharedFolders, name) || client.IsFolderName(name)
}
