package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// MirrorsInto returns the folder on this machine from which a call deletes whatever its source lacks.
func (inv *Invocation) MirrorsInto() (folder word.Word, ok bool) {
	if !utils.HasField("aws gsutil gcloud rclone mc s3cmd s5cmd azcopy b2", inv.Name) {
		return folder, false
	}
	verb := slices.IndexFunc(inv.Operands, func(w word.Word) bool { return utils.HasField("sync rsync mirror", w.Text) })
	paths := inv.transferPaths(verb)
	if verb < 0 || len(paths) != 2 {
		return folder, false
	}
	folder = paths[1]
	deletesByDefault := inv.Name == "rclone" && !inv.Has("--backup-dir")
	hasOwnDeleteOption := inv.Has("--remove") || inv.Name == "gsutil" && inv.Has("-d")
	deletes := deletesByDefault || inv.destroysByOption() || hasOwnDeleteOption
	// To mc, any other path starts with the name of a server.
	isLocal := !strings.Contains(folder.Text, ":") && (inv.Name != "mc" || strings.IndexAny(folder.Text, "./") == 0)
	start := folder.Leading()
	mayBeRemote := start != nil && !place.IsTempVariable(start.Name)
	return folder, deletes && isLocal && !mayBeRemote
}

// transferPaths returns the source and the target after the verb at an index. If there are more
// than two operands, those that may be the values of unlisted options are left out.
func (inv *Invocation) transferPaths(verb int) []word.Word {
	paths := inv.Operands[verb+1:]
	if len(paths) <= 2 {
		return paths
	}
	var certain []word.Word
	for i, path := range paths {
		if !inv.MayBeValue(verb+1+i) || strings.Contains(path.Text, ":") {
			certain = append(certain, path)
		}
	}
	return certain
}

// copiesObjects records the local side of a transfer to or from object storage.
func copiesObjects(e *Effects, verb Verb) {
	paths := e.Operands[verb.Index+1:]
	isRemote := func(path word.Word) bool { return strings.Contains(path.Text, ":") }
	last := slices.IndexFunc(paths, isRemote)
	if verb.Name == "cat" || last == 0 {
		e.Prints = Downloaded
	}
	if ends := e.transferPaths(verb.Index); len(ends) == 2 && isRemote(ends[0]) && !isRemote(ends[1]) {
		e.downloadObjects(verb.Name, ends[0], ends[1])
	}
	for i := range max(last, 0) {
		if !e.MayBeValue(verb.Index+1+i) && !IsStdin(paths[i]) {
			e.Files = append(e.Files, FileUse{Role: Read, Path: paths[i]})
		}
	}
}

// downloadObjects records the file that a download writes, or the folder that it fills.
func (e *Effects) downloadObjects(verb string, source, target word.Word) {
	isOneObject := utils.HasField("cp copyto mv", verb) && !e.Has("-r -R --recursive") && !strings.Contains(source.Text, "*")
	switch {
	case !isOneObject:
		e.savesIn(target)
	case e.namesFolder(target):
		e.Use(Write, word.Under(target, source.Base()))
	default:
		e.Use(Write, target)
	}
}
