package pathguard

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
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

// judgeAccess resolves an access to the files that it reaches.
func (j *judgement) judgeAccess(access *detector.Access) {
	if call := access.Call; call != nil && call.Name == "ln" && !call.Has("-s") && access.LinkTo.Text != "" {
		// A hard link is the file itself under a name that no rule knows.
		j.judgeAs(access, access.LinkTo, program.Edit, detector.Yes)
		j.judgeAs(access, access.LinkTo, program.Read, detector.Yes)
	}
	j.judgeTargets(access, detector.Yes)
}

// judgeAs judges another path, or another role, in the place of an access.
func (j *judgement) judgeAs(like *detector.Access, path word.Word, role program.Role, match detector.Match) {
	access := detector.NewAccess(program.FileUse{Role: role, Path: path})
	access.Scope, access.Call, access.Step = like.Scope, like.Call, like.Step
	j.judgeTargets(access, match)
}

func (j *judgement) judgeTargets(access *detector.Access, match detector.Match) {
	rules := j.rulesFor(access.Role)
	rules = slices.DeleteFunc(rules, func(r *rule) bool {
		// Only what is loaded into an environment can be printed from there.
		return access.Role == program.Load && !r.own && (access.Call == nil || access.Search != nil || !loadsVariables(access.Call)) ||
			access.Role == program.Delete && access.MovedTo.Text == "" && r.own && !r.uses.has(program.Write)
	})
	if len(rules) == 0 {
		return
	}
	targets, err := access.Targets()
	if errors.Is(err, detector.ErrUnknownPath) {
		j.judgeUnknown(rules, access)
		return
	}
	if err != nil {
		j.doubt(access.Scope, shell.Limit, err.Error())
	}
	for _, target := range targets {
		if j.ctx.Err() != nil {
			return
		}
		if access.Role != program.Delete || !j.inScratch(target.Real) {
			j.judgeTarget(rules, access, target, match)
		}
	}
}

func (j *judgement) judgeTarget(rules []*rule, access *detector.Access, target detector.Target, match detector.Match) {
	info, err := os.Lstat(target.Real)
	f := file{access: access, named: true, exists: err == nil, isDir: access.IsDir || err == nil && info.IsDir()}
	if reached, _ := target.Reaches(target.Real, false); f.isDir || reached && j.isPicked(access, target.Real) {
		if hits := j.objections(rules, f, match, target.Path, target.Real); len(hits) > 0 && !j.isEmptyDiff(access) {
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
		j.walk(rules, access, target)
	case !f.exists:
		j.judgeUnseenFolder(rules, access, target.Path, match)
	}
}

// sourceFolder returns the folder that an access copies, moves or links to its path, or "".
func sourceFolder(access *detector.Access) string {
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
func (j *judgement) judgeArrivals(rules []*rule, access *detector.Access, target detector.Target, source string) {
	for _, r := range rules {
		for _, place := range j.places(r) {
			if !utils.Within(place, target.Real) {
				continue
			}
			if info, err := os.Lstat(source + place[len(target.Real):]); err == nil {
				j.consider(j.objections([]*rule{r}, file{access: access, isDir: info.IsDir(), exists: utils.Exists(place)}, detector.Yes, place)...)
			}
		}
	}
}

// sharedFolders hold a store among much else.
const sharedFolders = ".config .local share .cache Library .cargo .m2 .gradle .nuget"

// judgeUnseenFolder is for a folder that cannot be looked into, such as ~/.aws on another machine.
// It is taken to hold what such a folder usually does.
func (j *judgement) judgeUnseenFolder(rules []*rule, access *detector.Access, dir string, match detector.Match) {
	if !j.isToolFolder(dir) || access.Filter != nil && access.Filter.Narrow {
		return
	}
	for _, r := range rules {
		for _, place := range j.places(r) {
			if !r.own && utils.Within(place, dir) {
				j.consider(j.objections([]*rule{r}, file{access: access, exists: true, named: true}, match, place, place+"/*")...)
			}
		}
	}
}

// isToolFolder reports whether dir belongs to one tool, as ~/.aws does.
func (j *judgement) isToolFolder(dir string) bool {
	inHome := func(home string) bool { return strings.HasPrefix(dir, home+"/.") }
	return j.home != "" && slices.ContainsFunc(spellings(j.home), inHome) && !isSharedFolder(filepath.Base(dir))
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

// judgeUnknown judges a path with holes, or on another machine, by the parts that are known.
func (j *judgement) judgeUnknown(rules []*rule, access *detector.Access) {
	const standIn = "\uFFFD" // a name that no pattern singles out
	path, match := access.Path, detector.Maybe
	leading := path.Leading()
	filled := path.Fill(func(*word.Hole) string { return standIn }).Text
	rest := strings.TrimPrefix(filled, standIn)
	f := file{access: access, named: true, exists: access.Remote || access.Role == program.Delete}
	if access.Remote {
		// The user's patterns and our own files are about this machine.
		rules = slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.Preset != "secrets" && r.Preset != "persistence" })
		if !strings.Contains(rest, standIn) {
			match = detector.Yes
		}
	}
	candidates := []string{utils.Abs("/", filled)}
	switch {
	case leading != nil && strings.HasPrefix(rest, "/") && (leading.Name == "HOME" || access.Remote || strings.HasPrefix(rest, "/.")):
		candidates = append(candidates, filepath.Join("/", j.home, rest))
	case leading == nil && !access.Remote:
		j.judgeKnownPart(rules, access)
	}
	for _, candidate := range candidates {
		j.consider(j.objections(rules, f, match, candidate)...)
		if access.Recursive && access.Remote {
			j.judgeUnseenFolder(rules, access, candidate, match)
		}
	}
}

// judgeKnownPart judges the folder before a path's first hole, and the files on disk that the rest could name.
func (j *judgement) judgeKnownPart(rules []*rule, access *detector.Access) {
	if known := access.Path.Prefix(); filepath.IsAbs(known) && (access.Role == program.Read || access.Role.Changes()) {
		dir := filepath.Dir(known + "x")
		own := slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return !r.own })
		j.consider(j.objections(own, file{access: access, isDir: true, named: true}, detector.Yes, spellings(dir)...)...)
		if !j.isToolFolder(dir) && strings.HasSuffix(known, "/") {
			return // any file at all could be meant
		}
	}
	if glob := access.Path.Fill(func(*word.Hole) string { return word.Star }); filepath.IsAbs(glob.Text) {
		j.judgeAs(access, glob, access.Role, detector.Maybe)
	}
}

// keyUsers are programs without a grammar that take a key without showing it.
const keyUsers = "ssh-add ssh-copy-id keychain puttygen keytool jarsigner apksigner security mkcert cosign setfacl getfacl xattr chattr lsattr"

// judgeOperands covers a program that we have no grammar for: it may read whatever it is given.
func (j *judgement) judgeOperands(call *detector.Call) {
	if len(call.Specs) > 0 || call.Script != "" || call.Wraps || utils.HasField(keyUsers, call.Name) {
		return
	}
	// Most programs that are given a .env file load it.
	rules := slices.DeleteFunc(j.rulesFor(program.Read), func(r *rule) bool { return r.ID == envID && call.Args[0].Known() })
	for i, operand := range call.Operands {
		if len(rules) == 0 || call.MayBeValue(i) || !operand.Known() || operand.Text == "" || len(operand.Text) > 4096 || call.Remote {
			continue
		}
		access := detector.NewAccess(program.FileUse{Role: program.Read, Path: word.Under(call.Dir, operand)})
		access.Scope, access.Call = call.Scope, call
		targets, _ := access.Targets() // an unknown folder has none
		for _, target := range targets {
			if info, err := os.Stat(target.Real); err == nil && !info.IsDir() || err != nil && j.isToolFolder(filepath.Dir(target.Path)) {
				j.consider(j.objections(rules, file{access: access, named: true, exists: true}, detector.Maybe, target.Path, target.Real)...)
			}
		}
	}
}

func isSharedFolder(name string) bool {
	return utils.HasField(sharedFolders, name) || client.IsFolderName(name)
}
