package program

import (
	"path"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
)

const rsyncDeletes = "--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded"

const rsyncOptions = rsyncDeletes + " -a|--archive -r|--recursive -n|--dry-run --list-only " +
	"-v|--verbose -z|--compress -h -P -u|--update -b|--backup -c -l -L -p -t -R|--relative " +
	"-e|--rsh= -f|--filter= --exclude= --include= --exclude-from=load --include-from=load --files-from=load --backup-dir= --suffix= --chmod= --chown= " +
	"--link-dest= --compare-dest= --copy-dest= --rsync-path= --port= --bwlimit= --timeout= --max-size= --min-size= --max-delete= --info= --out-format= " +
	"-T|--temp-dir= -B|--block-size= -M|--remote-option= --log-file=append --password-file=load --ignore-existing --remove-source-files " +
	"--address= --checksum-choice|--cc= --checksum-seed= --compress-choice|--zc= --compress-level|--zl= --compress-threads|--zt= --contimeout= " +
	"--copy-as= --debug= --early-input=load --groupmap= --usermap= --iconv= --log-file-format= --max-alloc= -@|--modify-window= --outbuf= " +
	"--partial-dir= --protocol= --read-batch=load --write-batch=write --only-write-batch=write --skip-compress= --sockopts= --stderr= " +
	"--stop-after= --stop-at="

// IsRemotePath reports whether an operand of rsync or scp names another machine.
func IsRemotePath(w word.Word) bool {
	host, _, found := strings.Cut(w.Text, ":")
	return found && !strings.Contains(host, "/")
}

// RsyncDeletes reports whether rsync removes what its source lacks.
func RsyncDeletes(inv *Invocation) bool {
	return slices.ContainsFunc(inv.Options, func(o Option) bool { return o.Is(rsyncDeletes) }) && !inv.Has("-b")
}

func refineRsync(e *Effects) {
	if len(e.Operands) < 2 {
		return
	}
	if slices.ContainsFunc(e.Operands, IsRemotePath) {
		e.Raise(Outside)
	}
	recursive, target := e.Has("-a -r"), e.Operands[len(e.Operands)-1]
	excluded := e.Values("--exclude")
	for _, source := range e.Operands[:len(e.Operands)-1] {
		p := placement{source, target}
		if !strings.HasSuffix(source.Text, "/") && (e.IsDir(source) || e.IsDir(target) || strings.HasSuffix(target.Text, "/")) {
			p.to = word.Under(target, source.Base())
		}
		if e.Has("-R") && !IsRemotePath(source) && !strings.Contains(source.Text, "/./") {
			p.to = word.Join([]word.Word{target, source}, "/")
		}
		first := len(e.Files)
		e.copyFile(p, recursive)
		e.Files[first].Filter = excluding(excluded, nil)
		if e.Has("--remove-source-files") {
			e.Files = append(e.Files, FileUse{Role: Delete, Path: source, Recursive: recursive, MovedTo: p.to, Filter: excluding(excluded, nil)})
		}
		if RsyncDeletes(e.Invocation) {
			spared := excluded
			if e.Has("--delete-excluded") {
				spared = nil
			}
			e.Files = append(e.Files, FileUse{
				Role: Delete, Path: p.to.With(p.to.Raw() + "/"), Recursive: true, Filter: excluding(spared, e.inSource(p, false)),
			})
		}
	}
	e.Files = slices.DeleteFunc(e.Files, func(use FileUse) bool { return IsRemotePath(use.Path) })
}

// excluding narrows a filter, or the whole tree, by patterns on names as tar and rsync take them.
func excluding(patterns []word.Word, inner *pick.Filter) *pick.Filter {
	if len(patterns) == 0 {
		return inner
	}
	return &pick.Filter{Select: func(entry pick.Entry) (picked, enter bool) {
		for _, pattern := range patterns {
			wild := word.Wild(strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(pattern.Text, "./"), "/"), "/"))
			if word.Match(wild, path.Base(entry.Path)) || word.Match(word.Star+"/"+wild, "/"+entry.Path) {
				return false, false
			}
		}
		if inner == nil {
			return !entry.Dir, true
		}
		return inner.Select(entry)
	}}
}

func refineZip(e *Effects) {
	e.Milestone = true
	// All the words after -x are patterns.
	if at := slices.IndexFunc(e.Args, func(arg word.Word) bool { return arg.Text == "-x" || arg.Text == "--exclude" }); at > 0 && e.Name == "zip" {
		for i := range e.Files {
			if e.Files[i].Role == Read {
				e.Files[i].Filter = excluding(e.Args[at+1:], nil)
			}
		}
	}
	for _, use := range e.Files {
		if use.Role == Read && e.Has("--move -sdel") {
			e.Files = append(e.Files, FileUse{Role: Delete, Path: use.Path, Recursive: use.Recursive, MovedTo: e.Operand(0)})
		}
	}
}

const tarOptions = "-c|--create -x|--extract|--get -t|--list -r|--append -u|--update -f|--file= -C|--directory= -O|--to-stdout -v|--verbose " +
	"-z|--gzip -j|--bzip2 -J|--xz -a --zstd -p -h|--dereference -k -m -P --exclude= -X|--exclude-from=load -T|--files-from=load --strip-components= " +
	"--transform= --owner= --group= --mode= --mtime= --sort= -H|--format= --wildcards --remove-files! " +
	"-I|--use-compress-program=code --to-command=code --checkpoint-action=!"

// listedMembers returns the names that tar -T takes from its input.
func (e *Effects) listedMembers() (members []word.Word) {
	if list, _ := e.Value("-T"); list.Text != "-" {
		return nil
	}
	input := e.Input(nil)
	for name := range strings.FieldsFuncSeq(input.Raw(), func(r rune) bool { return r == '\n' || r == 0 }) {
		members = append(members, input.With(name))
	}
	return members
}

// maxTarLetters is more options than anybody bundles.
const maxTarLetters = 20

func refineTar(e *Effects) {
	// The old form, tar czf FILE, has no dash and takes its values from the words that follow.
	if len(e.Args) > 1 && !strings.HasPrefix(e.Args[1].Text, "-") && e.Args[1].Known() && len(e.Args[1].Text) < maxTarLetters {
		argv, rest := []word.Word{e.Args[0]}, e.Args[2:]
		for _, letter := range e.Args[1].Text {
			option := "-" + string(letter)
			if argv = append(argv, word.Plain(option)); strings.Contains(findName(tarOptions, option), "=") && len(rest) > 0 {
				argv, rest = append(argv, rest[0]), rest[1:]
			}
		}
		if len(argv) > 1 {
			e.Runs, e.Files, e.Effect, e.Prints = []Run{{Argv: append(argv, rest...)}}, nil, ReadOnly, Nothing
		}
		return
	}
	archive, _ := e.Value("-f")
	folder, hasFolder := e.Value("-C")
	e.Prints = ItsInput
	for _, action := range e.Values("--checkpoint-action") {
		if code, runs := strings.CutPrefix(action.Raw(), "exec="); runs {
			e.RunCode(action.With(code))
		}
	}
	switch {
	case e.Has("-c -r -u"):
		for _, member := range slices.Concat(e.Operands, e.listedMembers()) {
			if hasFolder {
				member = word.Under(folder, member)
			}
			e.Files = append(e.Files, FileUse{Role: Read, Path: member, Recursive: true, Filter: excluding(e.Values("--exclude"), nil), CopiedTo: archive})
			if e.Has("--remove-files") {
				e.Files = append(e.Files, FileUse{Role: Delete, Path: member, Recursive: true, MovedTo: archive})
			}
		}
		if e.Has("-c") {
			e.Use(Write, archive)
		} else {
			e.Use(Append, archive)
		}
	case e.Has("-x") && !e.Has("-O"):
		e.Use(Load, archive)
		e.Use(Create, folder)
	default:
		e.Use(Read, archive)
		if len(e.Runs) == 0 && !slices.ContainsFunc(e.Options, Option.Changes) {
			e.Effect = ReadOnly
		}
	}
}
