package pathguard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// judgeUnknown judges a path with holes, or on another machine, by the parts that are known.
func (j *judgement) judgeUnknown(rules []*rule, access *facts.Access) {
	const standIn = "\uFFFD" // a name that no pattern singles out
	path, match := access.Path, facts.Maybe
	leading := path.Leading()
	if leading != nil && leading.Name == "HOME" && j.isHomeUnset(access) {
		_, size := utf8.DecodeRuneInString(path.Raw())
		j.judgeTargets(access.At(path.With(word.Clean(j.home)+path.Raw()[size:])), facts.Yes)
		return
	}
	filled := path.Fill(func(*word.Hole) string { return standIn }).Text
	rest := strings.TrimPrefix(filled, standIn)
	f := file{access: access, named: true, exists: access.Remote || access.Role == program.Delete}
	if access.Remote {
		// The user's patterns and our own files are about this machine.
		rules = slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.Preset != "secrets" && r.Preset != "persistence" })
		if !strings.Contains(rest, standIn) {
			match = facts.Yes
		}
	}
	candidates := []string{utils.Abs("/", filled)}
	switch {
	case leading != nil && mayStartAtHome(leading, rest, access.Remote):
		candidates = append(candidates, filepath.Join(j.home, rest))
	case path.Hole() != nil && !access.Remote:
		j.judgePickedNames(access)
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

func (j *judgement) isHomeUnset(access *facts.Access) bool {
	return j.event.Env.Home() == "" && !access.Remote
}

// mayStartAtHome reports whether the unknown start of a path is likely to be a home directory.
func mayStartAtHome(start *word.Hole, rest string, isRemote bool) bool {
	isLikely := start.Name == "HOME" || isRemote || strings.HasPrefix(rest, "/.")
	return isLikely && strings.HasPrefix(rest, "/")
}

// judgePickedNames is for a path that is cut out of a listing in a way that the analysis does not follow, as in
// "$(ls -la | awk '{print $9}' | grep env)". The words that the pipeline looks for tell which files it may pick.
func (j *judgement) judgePickedNames(access *facts.Access) {
	var dir string
	var sought []string
	for hole := range access.Path.Sources() {
		if hole.Call == 0 {
			continue
		}
		call := j.facts.Calls[hole.Call-1]
		if utils.HasField("ls find fd tree git", call.Name) && call.Dir.Known() {
			dir = call.Dir.Text
		}
		if utils.HasField("grep egrep fgrep rg awk sed find fd", call.Name) {
			sought = append(sought, utils.NameWords(word.Join(call.Args[1:], " ").Text)...)
		}
	}
	if dir == "" {
		return
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed cannot be picked
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if slices.ContainsFunc(sought, func(part string) bool { return len(part) >= len("env") && strings.Contains(name, part) }) {
			j.judgeAs(access, word.Plain(filepath.Join(dir, entry.Name())), access.Role, facts.Maybe)
		}
	}
}

// judgeKnownPart judges the folder before a path's first hole, and the files on disk that the rest could name.
func (j *judgement) judgeKnownPart(rules []*rule, access *facts.Access) {
	if known := access.Path.Prefix(); filepath.IsAbs(known) && (access.Role == program.Read || access.Role.Changes()) {
		dir := filepath.Dir(known + "x")
		own := slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.user == nil })
		j.consider(j.objections(own, file{access: access, isDir: true, named: true}, facts.Yes, j.here.Spellings(dir)...)...)
		if !j.isToolFolder(dir) && strings.HasSuffix(known, "/") {
			return // any file at all could be meant
		}
	}
	if glob := access.Path.Fill(func(*word.Hole) string { return word.Star }); filepath.IsAbs(glob.Text) {
		j.judgeAs(access, glob, access.Role, facts.Maybe)
	}
}

// keyUsers are programs without a grammar that take a key without showing it.
const keyUsers = "ssh-add ssh-copy-id keychain puttygen keytool jarsigner apksigner security mkcert cosign setfacl getfacl xattr chattr lsattr"

// judgeOperands covers a program that we have no grammar for: it may read whatever it is given.
func (j *judgement) judgeOperands(call *facts.Call) {
	if len(call.Specs) > 0 || call.InScript() || call.Wraps || utils.HasField(keyUsers, call.Name) {
		return
	}
	// Most programs that are given a .env file load it.
	rules := slices.DeleteFunc(j.rulesFor(program.Read), func(r *rule) bool { return r.ID == envID && call.Args[0].Known() })
	if len(rules) == 0 {
		return
	}
	for i, operand := range call.Operands {
		if call.MayBeValue(i) || !mayBePath(operand) {
			continue
		}
		access := facts.NewAccess(program.FileUse{Role: program.Read, Path: word.Under(call.Dir, operand)})
		access.Scope, access.Call = call.Scope, call
		targets, _ := access.Targets() // an unknown folder, or one on another machine, has none
		for _, target := range targets {
			if j.mayBeFile(target) {
				f := file{access: access, named: true, exists: true, isOperand: true}
				j.consider(j.objections(rules, f, facts.Maybe, target.Path, target.Real)...)
			}
		}
	}
}

func mayBePath(operand word.Word) bool {
	const maxPath = 4096
	return operand.Known() && operand.Text != "" && len(operand.Text) <= maxPath
}

// mayBeFile tells a file from a folder or a mere word. A name in a tool's folder, such as ~/.aws, counts even if it is not there.
func (j *judgement) mayBeFile(target facts.Target) bool {
	if info, err := os.Stat(target.Real); err == nil {
		return !info.IsDir()
	}
	return j.isToolFolder(filepath.Dir(target.Path))
}
