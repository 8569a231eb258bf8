package pathguard

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/place/reach"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// judgeBelow looks for protected files below one target of a recursive access.
func (j *judgement) judgeBelow(rules []*rule, access *facts.Access, target facts.Target) {
	var loose, everywhere []*rule
	for _, r := range rules {
		if r.user != nil && j.reachesAnywhere(r.user) {
			everywhere = append(everywhere, r)
			continue
		}
		if r.isLoose && !keepsNames(access) {
			loose = append(loose, r)
		}
		j.reportGap(access, j.finder.SearchPlaces(j.query([]*rule{r}, access, target), j.placesFor(r, access)))
	}
	if len(everywhere) > 0 {
		j.reportGap(access, j.finder.Search(j.query(everywhere, access, target)))
	}
	if len(loose) > 0 && !j.isDenied() {
		query := j.query(loose, access, target)
		query.Skip = reach.LooseSecrets(access, target.Real, nil)
		j.reportGap(access, j.finder.Search(query))
	}
}

func (j *judgement) placesFor(r *rule, access *facts.Access) []string {
	if r.readPlaces != nil && reading.has(access.Role) {
		return r.readPlaces(j)
	}
	return j.places(r)
}

// query asks for the files below a target that some rules object to.
func (j *judgement) query(rules []*rule, access *facts.Access, target facts.Target) reach.Query {
	objections := func(found reach.File) []hit {
		return j.objections(rules, file{access: access, isDir: found.IsDir, exists: true}, facts.Yes, found.Path, found.Real)
	}
	// One objection is enough, unless another rule could still make a denial of a question.
	mayDeny := slices.ContainsFunc(rules, func(r *rule) bool { return r.Verdict == hook.Deny })
	return reach.Query{
		Access: access, Target: target, From: target.Real,
		AnyContent: j.isToolFolder(target.Real), // whatever a search looks for in ~/.aws is a credential
		AsRoot:     access.Role == program.Read && j.runsAsRoot(access),
		Wants:      func(found reach.File) bool { return len(objections(found)) > 0 },
		Found: func(found reach.File) bool {
			j.consider(objections(found)...)
			return j.isDenied() || !mayDeny
		},
	}
}

func (j *judgement) runsAsRoot(access *facts.Access) bool {
	for call := j.facts.Parent(access.Scope); call != nil; call = j.facts.Parent(call.Scope) {
		if utils.HasField("sudo doas", call.Name) {
			return true
		}
	}
	return false
}

// reportGap turns the error of a walk, if there is one, into a gap that names it.
func (j *judgement) reportGap(access *facts.Access, err error) {
	if err == nil {
		return
	}
	kind, detail := facts.Limit, err.Error()
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		kind, detail = facts.Unreadable, failed.Err.Error()+": "+j.here.Show(failed.Path)
	}
	if j.doubt(access.Scope, kind, detail) {
		j.strictest.Finding.Rule.Instead = "name the folders that are needed, or leave that one out"
	}
}

// keepsNames reports whether a folder is only moved, so that what is protected by its name stays so.
func keepsNames(access *facts.Access) bool {
	return access.MovedTo.Text != "" && access.Call != nil && utils.HasField("mv git", access.Call.Name)
}

// isDeepListing recognises ls **/*.js, whose matches may be too many to expand.
func isDeepListing(access *facts.Access) bool {
	isLocal := access.Path.Known() && !access.Remote && filepath.IsAbs(access.Path.Text)
	return access.Role == program.List && isLocal && strings.Contains(access.Path.Raw(), deepWildcard)
}

const deepWildcard = word.Star + word.Star + "/"

// judgeDeepListing judges only the folders among the matches, since to show a file's name is not to read it.
func (j *judgement) judgeDeepListing(rules []*rule, access *facts.Access) {
	raw := filepath.Clean(access.Path.Raw())
	root := filepath.Dir(raw)
	for !word.IsPlain(root) {
		root = filepath.Dir(root)
	}
	realRoot := j.here.Real(root)
	overlaps := func(dir string) bool { return utils.Within(dir, realRoot) || utils.Within(realRoot, dir) }
	if !slices.ContainsFunc(rules, func(r *rule) bool { return r.user != nil }) && !slices.ContainsFunc(j.ownFolders(), overlaps) {
		return
	}
	pattern := strings.ReplaceAll(raw[len(root):], deepWildcard, word.Star) // here a star crosses folders too
	walker := place.Walker{Limit: reach.MaxEntries}
	j.reportGap(access, walker.Walk(j.ctx, realRoot, func(path string, entry fs.DirEntry) error {
		if below := path[len(realRoot):]; entry.IsDir() && word.Match(pattern, below) {
			j.consider(j.objections(rules, file{access: access, named: true, exists: true, isDir: true}, facts.Yes, root+below, path)...)
		}
		return nil
	}))
}
