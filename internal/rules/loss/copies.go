package loss

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A backup is a step that puts the content of some files into another place: a copy, a move or an archive.
type backup struct {
	from      facts.Target
	to        word.Word
	step      int
	milestone int
	isPacked  bool // all the files end up in the one file at to
	isMove    bool
}

// copies lists a command's backups by the real path that each starts from.
type copies struct {
	from   map[string][]backup
	asking map[string]bool // the copies whose survival is in question, since each may rest on the other
}

func (j *Judge) backups() *copies {
	if j.copies != nil {
		return j.copies
	}
	j.copies = &copies{from: map[string][]backup{}, asking: map[string]bool{}}
	for _, access := range j.facts.Accesses {
		source, b := j.backupOf(access)
		if source == nil || access.Remote || b.milestone == 0 {
			continue
		}
		targets, _ := source.Targets() // what cannot be listed is not saved
		for _, b.from = range targets {
			j.copies.from[b.from.Real] = append(j.copies.from[b.from.Real], b)
		}
	}
	return j.copies
}

// backupOf returns the access that reads what a step saves, or nil if the step is not known to save all of that.
func (j *Judge) backupOf(access *facts.Access) (source *facts.Access, b backup) {
	b = backup{to: cmp.Or(access.CopiedTo, access.MovedTo), step: access.Step, milestone: access.Milestone, isMove: access.MovedTo.Text != ""}
	call := access.Call
	if call == nil { // cat FILE > COPY
		if !access.Role.Changes() || access.Content == nil {
			return nil, b
		}
		if hole := access.Content.Hole(); hole != nil && hole.Origin == word.File && len(hole.From) == 0 {
			b.to = access.Path
			return facts.NewAccess(program.FileUse{Role: program.Read, Path: hole.Path}), b
		}
		if database := j.dumpedInto(access); database.Text != "" {
			b.to, b.isPacked = access.Path, true
			return facts.NewAccess(program.FileUse{Role: program.Read, Path: database}), b
		}
		return nil, b
	}
	if faithfulOptions(call.Name) == "" || !j.savesEveryFile(call, b) {
		return nil, b
	}
	b.isPacked = utils.HasField("tar zip 7z "+compressors, call.Name) || call.Name == "ditto" && call.Has("-c")
	switch {
	case access.Role == program.Read && printsArchive(call):
		for _, write := range j.writesOfOutput(call) {
			b.to, b.step, b.milestone = write.Path, write.Step, write.Milestone
		}
	case utils.HasField("zip 7z", call.Name) && access.Role == program.Read:
		b.to = word.Under(call.Dir, call.Operand(0))
	case call.Name == "sqlite3" && access.Spelled.Text == call.Operand(0).Text:
		command, file, _ := strings.Cut(call.Operand(1).Raw(), " ")
		if command == ".backup" || command == ".clone" {
			b.to = word.Under(call.Dir, call.Operand(1).With(strings.Trim(file, ` '"`)))
		}
	}
	if b.to.Text == "" || utils.Within(b.to.Text, "/dev") || b.to.Base().Text == "-" {
		return nil, b
	}
	return access, b
}

// savesEveryFile reports whether a call's options leave no file out.
// An option that skips existing files, such as cp -n, is harmless if the target does not exist yet.
func (j *Judge) savesEveryFile(call *facts.Call, b backup) bool {
	options := faithfulOptions(call.Name)
	if program.OnlyOf(call.Options, options) {
		return true
	}
	skipsOld := "-n -u --update -i"
	if call.Name == "rsync" {
		skipsOld = "-u --ignore-existing"
	}
	onlySkipsOld := utils.HasField("cp mv rsync", call.Name) && program.OnlyOf(call.Options, options+" "+skipsOld)
	return onlySkipsOld && b.to.Known() && j.isMissing(j.locate(b.to), b.step)
}

// dumpedInto returns the database whose whole dump a redirection writes, if any.
func (j *Judge) dumpedInto(write *facts.Access) (database word.Word) {
	if write.Step == 0 {
		return database
	}
	call := j.facts.Calls[write.Step-1]
	if call.Name != "sqlite3" || len(call.Operands) != 2 || call.Operand(1).Text != ".dump" || write.Content.Text != call.Output.Text {
		return database
	}
	return word.Under(call.Dir, call.Operand(0))
}

const compressors = "gzip bzip2 xz zstd"

// faithfulOptions returns the options with which a program still saves every file that it is given, apart from
// those that its access leaves out. It returns "" for a program that is not known to save any.
func faithfulOptions(name string) string {
	switch name {
	case "cp":
		return "-r -a -p -f -v -L -P -H -d -t -T -b -c -X -S --backup --preserve --no-preserve --sparse --reflink --remove-destination --parents"
	case "ditto":
		return "-c -k -z -j -v -V --keepParent --sequesterRsrc --rsrc --norsrc --zlibCompressionLevel"
	case "dd":
		return "--" // it has no options, and "" would mean that it saves nothing
	case "7z":
		return "-r -y -t7z -tzip -mx9 -mx"
	case "install":
		return "-D -m -p -v -t"
	case "mv":
		return "-f -v -t -T -b --backup"
	case "rsync":
		return "-a -r -v -z -h -P -c -l -L -p -t -q -H -A -X -S -W -i -g -o -D -R --progress --info --exclude --delete --stats --partial --checksum " +
			"--human-readable --quiet --itemize-changes --mkpath --links --perms --times --no-perms --no-owner --no-group --numeric-ids --remove-source-files"
	case "tar":
		return "-c -f -C -v -z -j -J -a --zstd -p -P -h --exclude -T --null --owner --group --sort --mtime --format"
	case "zip":
		return "-r -q -y -NUM -x"
	case "sqlite3":
		return "-readonly"
	}
	if utils.HasField(compressors, name) {
		return "-k -f -q -v -c -T -NUM"
	}
	return ""
}

// isCopied reports whether a step before a point has certainly saved a file, in a place that outlasts the command.
func (j *Judge) isCopied(path string, at facts.Scope, step int) bool {
	return j.hasBackup(path, at, step, func(backup) bool { return true })
}

func (j *Judge) hasBackup(path string, at facts.Scope, step int, accepts func(backup) bool) bool {
	all := j.backups()
	for dir := path; len(all.from) > 0 && len(dir) > 1; dir = filepath.Dir(dir) {
		for _, b := range all.from[dir] {
			if reached, _ := b.from.Reaches(path, false); !reached || b.step > step || !accepts(b) {
				continue
			}
			to := b.to
			if !b.isPacked {
				to = to.With(to.Raw() + word.Clean(path[len(dir):]))
			}
			if j.isWritten(b.milestone, b.to, b.step, at) && j.outlasts(to, b.step, b.milestone) {
				return true
			}
		}
	}
	return false
}

// isWritten reports whether a step has written a file by some point. If its status is not tested, its folder must be there.
func (j *Judge) isWritten(milestone int, to word.Word, step int, at facts.Scope) bool {
	outcome := at.OutcomeOf(milestone)
	if outcome != facts.HasRun {
		return outcome == facts.Succeeded
	}
	dir := filepath.Dir(filepath.Clean(to.Text))
	if !word.IsPlain(dir) {
		makesIt := func(mkdir *facts.Access) bool {
			return mkdir.IsDir && mkdir.Step < step && utils.Within(dir, filepath.Clean(mkdir.Path.Text))
		}
		isFromMktemp := len(to.Prefix()) > 0 && j.places.IsTempRoot(filepath.Dir(to.Prefix()+"x"))
		return isFromMktemp || slices.ContainsFunc(j.facts.Accesses, makesIt)
	}
	return utils.Exists(dir) && !j.places.IsSystem(dir) || j.isFresh(utils.Resolve(dir), step)
}

// outlasts reports whether what a step has put at a path is still somewhere when the command ends.
func (j *Judge) outlasts(to word.Word, step, milestone int) bool {
	if inTemp := to.Leading() != nil && place.IsTempVariable(to.Leading().Name); !inTemp && !filepath.IsAbs(to.Text) {
		return false
	}
	path := j.locate(to)
	if j.copies.asking[path] {
		return false
	}
	j.copies.asking[path] = true
	defer delete(j.copies.asking, path)
	for _, later := range j.facts.Accesses {
		isOwn := later.Milestone == milestone && later.Step == step
		if later.Step < step || isOwn || later.Remote {
			continue
		}
		if j.putsBack(later, path) {
			return true
		}
		if j.destroys(later, path) {
			return later.MovedTo.Text != "" && j.outlasts(later.MovedTo, later.Step, later.Milestone)
		}
	}
	return !slices.ContainsFunc(j.gitCalls(), func(call *facts.Call) bool { return call.Number > step && j.cleans(call, path) })
}

// locate gives equal text to the spellings of one path, which may have holes.
func (j *Judge) locate(path word.Word) string {
	if path.Known() {
		return j.places.Real(filepath.Clean(path.Text))
	}
	return filepath.Clean(path.Text)
}

// putsBack reports whether a step copies, unpacks or applies a backup, which may then go.
func (j *Judge) putsBack(later *facts.Access, path string) bool {
	if later.Call == nil || later.Role.Changes() || !utils.Within(path, j.locate(later.Path)) {
		return false
	}
	applies := later.Call.Name == "git" && later.Call.Sub() == "apply" && !later.Call.DryRun()
	return applies || later.Call.Unpacks() || j.outlasts(later.CopiedTo, later.Step, later.Milestone)
}

// destroys reports whether a step may delete or replace the file at path.
func (j *Judge) destroys(later *facts.Access, path string) bool {
	if later.Role != program.Delete && later.Role != program.Write {
		return false
	}
	targets, err := later.Targets()
	if err != nil {
		return utils.Within(path, j.locate(later.Path))
	}
	if later.Path.IsGlob() { // the backup is not there to be matched yet
		pattern := filepath.Clean(later.Path.Raw())
		return word.Match(pattern, path) || word.Match(pattern+"/"+word.Star, path)
	}
	reached, _ := targets[0].Reaches(path, false)
	return reached
}

// cleans reports whether a call of git may delete a new file at path.
func (j *Judge) cleans(call *facts.Call, path string) bool {
	if call.Sub() != "clean" {
		return false
	}
	at, err := j.calls.Place(call)
	if err != nil {
		return true
	}
	spec, _ := j.calls.Pathspec(call, at, call.Operands)
	return utils.Within(path, at.Root) && spec.Matches(path)
}
