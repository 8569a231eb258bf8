package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const placingOptions = "-f|--force -i|--interactive -n|--no-clobber -v|--verbose -b --backup=? " +
	"-S|--suffix= -t|--target-directory= -T|--no-target-directory -u --update=? "

// fileTools create, copy, move and remove files.
var fileTools = []Spec{
	{
		Names: "rm|grm", Operands: []Role{Delete}, Recursive: "-r", Style: Prefixes, Prints: Nothing,
		Options: "-r|-R|--recursive -f|--force -d|--dir -i -I --interactive=? -v|--verbose -P -x|--one-file-system --no-preserve-root --preserve-root=?",
	},
	{Names: "unlink", Operands: []Role{Delete}, Prints: Nothing},
	{
		Names: "rimraf del-cli", Options: "-g|--glob -f|--force -d|--dry-run", DryRun: "--dry-run",
		Operands: []Role{Delete}, Recursive: Always, Prints: Nothing, Refine: expandsOwnGlobs,
	},

	{Names: "gio", Subs: []Spec{{Names: "remove", Operands: []Role{Delete}}, {Names: "cat", Operands: []Role{Read}, Prints: ItsInput}}},
	{Names: "venv virtualenv", Options: "--clear -p|--python= --prompt=", Refine: refineVenv},
	{Names: "rmdir", Options: "-p|--parents -v|--verbose --ignore-fail-on-non-empty", Prints: Nothing},
	{Names: "trash|trash-put", Operands: []Role{Delete}, Recursive: Always, Prints: Nothing, Refine: func(e *Effects) {
		for i := range e.Files {
			e.Files[i].MovedTo = word.Plain("the trash")
		}
	}},
	{
		Names: "shred|gshred srm wipe", Operands: []Role{Write}, Recursive: "-r", Style: Prefixes, Effect: Irreversible, Prints: Nothing,
		Options: "-f|--force -n|--iterations= -s|--size= -u --remove=? -v|--verbose -x|--exact -z|--zero --random-source= -r|-R",
	},
	{
		Names: "truncate|gtruncate", Options: "-c|--no-create -o|--io-blocks -r|--reference= -s|--size=",
		Operands: []Role{Write}, Style: Prefixes, Prints: Nothing, Refine: refineTruncate,
	},
	{Names: "mkdir", Options: "-p|--parents -v|--verbose -m|--mode= -Z", Operands: []Role{Create}, Style: Prefixes, Prints: Nothing, Refine: func(e *Effects) {
		for i := range e.Files {
			e.Files[i].IsDir = true
		}
		e.Sure = e.Has("-p")
	}},
	{Names: "touch", Options: "-a -c|--no-create -m -h -d|--date= -r|--reference= -t=", Operands: []Role{Create}, Prints: Nothing},
	{Names: "mv|gmv", Options: placingOptions + "--strip-trailing-slashes", Operands: []Role{Text}, Style: Prefixes, Prints: Nothing, Refine: refineMove},
	{
		Names: "cp|gcp", Operands: []Role{Text}, Style: Prefixes, Prints: Nothing, Refine: refineCopy,
		Options: placingOptions + "-r|-R|--recursive -a|--archive -p --preserve=? --no-preserve= -L|--dereference -P|--no-dereference -H -d -l|--link " +
			"-s|--symbolic-link -x --parents --reflink=? --sparse= --remove-destination",
	},
	{
		Names: "install|ginstall", Options: placingOptions + "-d|--directory -D -c -C -p -s --strip-program= -m|--mode= -o|--owner= -g|--group=",
		Operands: []Role{Text}, Prints: Nothing, Refine: func(e *Effects) {
			if !e.Has("-d") {
				refineCopy(e)
			}
		},
	},
	{
		Names:    "ln|gln",
		Options:  placingOptions + "-s|--symbolic -r|--relative -h|--no-dereference -L -P",
		Operands: []Role{Text}, Style: Prefixes, Prints: Nothing, Refine: refineLink,
	},
	{
		Names: "ditto", Operands: []Role{Text}, Prints: Nothing, Refine: refineDitto,
		Options: "-c -x -k -z -j -v -V -X --keepParent --sequesterRsrc --rsrc --norsrc --arch= --bom=load --zlibCompressionLevel=",
	},
	{Names: "dd|gdd", Prints: ItsInput, Refine: refineDd},
	{Names: "chmod", Options: modeOptions, Recursive: "-R", Operands: []Role{Text}, Style: Prefixes, Prints: Nothing, Refine: refineMode},
	{Names: "chown chgrp", Options: modeOptions + " --from=", Recursive: "-R", Operands: []Role{Text}, Style: Prefixes, Prints: Nothing, Refine: refineMode},
	{
		Names:     "setfacl",
		Options:   "-R|--recursive -m|--modify= -x|--remove= --set= -M=load -X=load --test",
		Recursive: "-R", DryRun: "--test", Operands: []Role{Chmod}, Prints: Nothing,
	},
	{Names: "rsync", Options: rsyncOptions, DryRun: "-n --list-only", Operands: []Role{Text}, Refine: refineRsync},
	{Names: "tar|gtar|bsdtar", Proof: Proof{Check: checkTar}, Options: tarOptions, Style: Prefixes, Refine: refineTar},
	{
		Names:    "zip",
		Options:  "-r|--recurse-paths -m|--move -q -j -y -u -x|--exclude= -i|--include= -P= -NUM",
		Operands: []Role{Edit, Read}, Recursive: "-r", Prints: ItsInput, Refine: refineZip,
	},
	{Names: "unzip", Proof: Proof{Check: checkUnzip}, Options: "-d=create -x= -P= -l -p -o -n -q -j -t -v", Operands: []Role{Load, Text}, Prints: ItsInput, Refine: refineUnzip},
	{
		Names: "7z|7za|7zz", Options: "-sdel", Style: SingleDash,
		Subs: []Spec{{Names: "a u", Operands: []Role{Edit, Read}, Recursive: Always, Refine: refineZip}},
	},
	{
		Names: duplicateFinders, Options: "-d|--delete -N|--noprompt|--no-prompt -I|--immediate -r|--recurse -o|--order= -G|--minsize= -L|--maxsize=",
		Refine: func(e *Effects) { e.deletesSomeIf(e.Has("--delete")) },
	},
	{Names: "rdfind", Options: "-deleteduplicates= -dryrun|-n= -outputname= -minsize=", Style: SingleDash, Refine: func(e *Effects) {
		e.deletesSomeIf(e.valueOr("-deleteduplicates", word.Word{}).Text == "true" && e.valueOr("-dryrun", word.Word{}).Text != "true")
	}},
	{Names: "sponge", Options: "-a", Operands: []Role{Edit}, Prints: Nothing},
}

const modeOptions = "-R|--recursive -c|--changes -f|--silent|--quiet -v|--verbose -h|--no-dereference -H -L -P --reference= --no-preserve-root --preserve-root"

const duplicateFinders = "fdupes jdupes"

// FindsDuplicates reports whether a program lists the files in its folders that have the same content as another.
func FindsDuplicates(name string) bool { return utils.HasField(duplicateFinders, name) }

// deletesSomeIf records that the program deletes the files of its own choice in each operand.
func (e *Effects) deletesSomeIf(holds bool) {
	if !holds {
		return
	}
	for _, folder := range e.Operands {
		e.Indirect = append(e.Indirect, FileUse{Role: Delete, Path: folder, Recursive: true, Means: Filtering})
	}
}

func refineVenv(e *Effects) {
	if folder := e.Operand(0); e.Has("--clear") && folder.Text != "" && e.IsDir(folder) &&
		!utils.Exists(word.Under(e.Resolve(folder), word.Plain("pyvenv.cfg")).Text) {
		e.Files = append(e.Files, FileUse{Role: Delete, Path: folder, Recursive: true})
	}
}

// expandsOwnGlobs is for a program that takes quoted wildcards for patterns.
func expandsOwnGlobs(e *Effects) {
	for i, use := range e.Files {
		if use.Path.Known() && !use.Path.IsGlob() {
			e.Files[i].Path = use.Path.With(word.Wild(use.Path.Text))
		}
	}
}

func refineTruncate(e *Effects) {
	if size, _ := e.Value("-s"); strings.HasPrefix(size.Text, "+") || strings.HasPrefix(size.Text, ">") {
		for i := range e.Files {
			e.Files[i].Role = Append
		}
	}
}

func refineMode(e *Effects) {
	files := e.Operands
	// chmod -x reads like an option.
	if len(files) > 0 && !e.Has("--reference") && !slices.ContainsFunc(e.Options, func(o Option) bool { return o.Is("-r -w -x") }) {
		files = files[1:]
	}
	for _, file := range files {
		e.Use(Chmod, file)
	}
}

// MaxPlacements is the number of a glob's matches that are placed one by one.
const MaxPlacements = 2000

// placement is one source of cp, mv or ln with the path that it gets.
type placement struct{ from, to word.Word }

func (e *Effects) placements() (placements []placement) {
	sources := e.Operands
	target, intoFolder := e.Value("-t")
	if !intoFolder {
		if len(sources) < 2 {
			return nil
		}
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
		replacesLink := e.Name == "ln" && e.Has("-n -h")
		several := len(sources) > 1 || sources[0].IsGlob()
		intoFolder = !e.Has("-T") && !replacesLink && (several || e.namesFolder(target))
	}
	for _, source := range sources {
		matches := e.Matches(source)
		if len(matches) > MaxPlacements {
			e.CopiesInBulk = true
			matches = []word.Word{source} // the glob covers the same files, as one path
		}
		for _, from := range matches {
			to := target
			if name := from.Base(); intoFolder && name.Leading() != nil {
				to = word.Join([]word.Word{target, e.Unknown(word.Output)}, "/")
			} else if intoFolder && e.Has("--parents") {
				to = word.Join([]word.Word{target, from}, "/")
			} else if intoFolder {
				to = word.Under(target, name)
			}
			placements = append(placements, placement{from, to})
		}
	}
	return placements
}

// namesFolder reports whether a destination is a folder, by its final slash or on disk.
func (e *Effects) namesFolder(path word.Word) bool {
	return strings.HasSuffix(path.Text, "/") || e.IsDir(path)
}

// placing returns the role of a destination: without clobbering, or with a backup, nothing is lost.
func (e *Effects) placing() Role {
	backups, _ := e.Value("--backup")
	switch {
	case e.keepsExisting():
		return Create
	case e.Has("-b --backup") && !utils.HasField("none off", backups.Text):
		return Edit
	}
	return Write
}

// keepsExisting reports whether files that are there already are left alone. Of -n, -f and -i the last one counts.
func (e *Effects) keepsExisting() bool {
	if e.Name == "ln" || e.Name == "rsync" {
		return e.Has("--ignore-existing")
	}
	if update, _ := e.Value("--update"); strings.HasPrefix(update.Text, "none") {
		return true
	}
	last := e.last("-n -f -i")
	return last != nil && last.Is("-n")
}

func refineMove(e *Effects) {
	for _, p := range e.placements() {
		content := e.Content(p.from)
		e.Files = append(e.Files,
			FileUse{Role: Delete, Path: p.from, Recursive: true, MovedTo: p.to},
			FileUse{Role: e.placing(), Path: p.to, Content: &content})
	}
}

func refineCopy(e *Effects) {
	for _, p := range e.placements() {
		e.copyFile(p, e.Has("-r -a"))
		// Of a source that ends in a slash, BSD's cp copies the contents, and GNU's the folder.
		copiesContents := e.Has("-r -a") && strings.HasSuffix(p.from.Text, "/") && e.Args[0].Base().Text != "gcp"
		if last := e.Operand(len(e.Operands) - 1); copiesContents && !e.Has("-t") && p.to != last {
			e.copyFile(placement{p.from, last}, true)
		}
	}
}

// refineDitto follows macOS's ditto, which merges the contents of folders into its last operand, or packs or unpacks an archive.
func refineDitto(e *Effects) {
	if len(e.Operands) < 2 {
		return
	}
	target := e.Operands[len(e.Operands)-1]
	for _, pattern := range e.Operands[:len(e.Operands)-1] {
		for _, source := range e.Matches(pattern) {
			switch {
			case e.Has("-x"):
				e.Use(Load, source)
				e.makesFolder(target)
				e.Indirect = append(e.Indirect, FileUse{Role: Edit, Path: target, Means: Unpacking})
			case e.Has("-c"):
				e.Files = append(e.Files, FileUse{Role: Read, Path: source, Recursive: true, CopiedTo: target})
				e.Use(Write, target)
			case !e.IsDir(source) && e.namesFolder(target):
				e.copyFile(placement{source, word.Under(target, source.Base())}, true)
			default:
				e.copyFile(placement{source, target}, true)
			}
		}
	}
}

// CopiesTrees reports whether a call copies the files of a folder under their own names, and not into an archive.
func CopiesTrees(inv *Invocation) bool {
	return utils.HasField("cp rsync", inv.Name) || inv.Name == "ditto" && !inv.Has("-c")
}

func (e *Effects) copyFile(p placement, recursive bool) {
	content := e.Input([]word.Word{p.from})
	written := FileUse{Role: e.placing(), Path: p.to, Content: &content}
	if recursive && e.IsDir(p.from) {
		// Only the files that the source also has are replaced.
		written.Recursive, written.Filter = true, e.inSource(p, true)
	}
	e.Files = append(e.Files, FileUse{Role: Read, Path: p.from, Recursive: recursive, CopiedTo: p.to}, written)
	if utils.HasField("/dev/stdout /dev/stderr /dev/tty /dev/fd/1", p.to.Text) {
		e.Print(content)
	}
}

// inSource picks the files under a destination that its source has, or those that it lacks.
func (e *Effects) inSource(p placement, present bool) *pick.Filter {
	source := e.Resolve(p.from)
	return &pick.Filter{Narrow: present, Select: func(entry pick.Entry) (picked, enter bool) {
		exists := source.Known() && utils.Exists(source.Text+"/"+strings.TrimPrefix(entry.Path, p.to.Text))
		return !entry.Dir && exists == present, exists || !present
	}}
}

func refineLink(e *Effects) {
	placements := e.placements()
	if len(e.Operands) == 1 {
		placements = []placement{{e.Operands[0], e.Operands[0].Base()}}
	}
	for _, p := range placements {
		use := FileUse{Role: Create, Path: p.to, LinkTo: p.from}
		if slash := strings.LastIndexByte(p.to.Raw(), '/'); slash >= 0 && e.Has("-s") && !e.Has("-r") {
			use.LinkTo = word.Under(p.to.With(p.to.Raw()[:slash+1]), p.from)
		}
		if e.Has("-f") {
			use.Role = e.placing()
		}
		e.Files = append(e.Files, use)
	}
}

func refineDd(e *Effects) {
	role := Write
	if slices.ContainsFunc(e.Operands, func(w word.Word) bool {
		return strings.HasPrefix(w.Text, "conv=") && strings.Contains(w.Text, "notrunc")
	}) {
		role = Edit
	}
	for _, operand := range e.Operands {
		switch key, value, _ := strings.Cut(operand.Text, "="); key {
		case "if":
			e.Use(Read, operand.With(value))
		case "of":
			e.Use(role, operand.With(value))
		}
	}
	isPartial := func(w word.Word) bool {
		key, _, _ := strings.Cut(w.Text, "=")
		return !utils.HasField("if of bs status", key)
	}
	if len(e.Files) == 2 && e.Files[0].Role == Read && !slices.ContainsFunc(e.Operands, isPartial) {
		e.Files[0].CopiedTo = e.Files[1].Path
	}
}
