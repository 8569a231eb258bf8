package loss

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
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
		if source == nil || access.Remote || access.Milestone == 0 {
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
		if access.Role != program.Write || access.Content == nil {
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
	if !program.OnlyOf(call.Options, faithfulOptions(call.Name)) {
		return nil, b
	}
	b.isPacked = utils.HasField("tar zip "+compressors, call.Name)
	switch {
	case call.Name == "zip" && access.Role == program.Read:
		b.to = word.Under(call.Dir, call.Operand(0))
	case call.Name == "sqlite3" && access.Spelled.Text == call.Operand(0).Text:
		command, file, _ := strings.Cut(call.Operand(1).Raw(), " ")
		if command == ".backup" || command == ".clone" {
			b.to = word.Under(call.Dir, call.Operand(1).With(strings.Trim(file, ` '"`)))
		}
	}
	if b.to.Text == "" || faithfulOptions(call.Name) == "" || utils.Within(b.to.Text, "/dev") || b.to.Base().Text == "-" {
		return nil, b
	}
	return access, b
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
	case "cp", "ditto":
		return "-r -a -p -f -v -L -P -H -d -t -T -b --backup --preserve --reflink --remove-destination --parents"
	case "install":
		return "-D -m -p -v -t"
	case "mv":
		return "-f -v -t -T -b --backup"
	case "rsync":
		return "-a -r -v -z -h -P -c -l -L -p -t -q --progress --info --exclude --delete"
	case "tar":
		return "-c -f -C -v -z -j -J -a --zstd -p -h --exclude"
	case "zip":
		return "-r -q -y -NUM"
	case "sqlite3":
		return "-readonly"
	}
	if utils.HasField(compressors, name) {
		return "-k -f -q -v -NUM"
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
		return len(to.Prefix()) > 0 && j.places.IsTempRoot(filepath.Dir(to.Prefix()+"x")) // it is mktemp's
	}
	return utils.Exists(dir) && !j.places.IsSystem(dir) || j.isFresh(utils.Resolve(dir), step)
}

// outlasts reports whether what a step has put at a path is still somewhere when the command ends.
func (j *Judge) outlasts(to word.Word, step, milestone int) bool {
	if !filepath.IsAbs(to.Text) {
		return false
	}
	path := j.locate(to)
	if j.copies.asking[path] {
		return false
	}
	j.copies.asking[path] = true
	defer delete(j.copies.asking, path)
	for _, later := range j.facts.Accesses {
		if later.Step < step || later.Milestone == milestone || later.Remote {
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
