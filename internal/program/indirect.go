package program

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Means says how a call reaches a path.
type Means uint8

// The means. With any but Directly, what happens to the files below the path is up to the program,
// so a rule about loss cannot take the role at its word.
const (
	Directly     Means = iota
	ThroughGit         // git changes or stores the path by its own rules: git rm, git restore
	InRepository       // git changes files of the repository around this folder, without naming them
	Unpacking          // files whose names cannot be seen land in this folder: an archive's, or a download's
	Mounting           // a container is given the path
	Searching          // a search tells which files there match, without showing them
	HardLinking        // the file gets a second name, under which it can be read and edited
	Filtering          // code deletes some of the files, by a test that is not followed
)

func (m Means) String() string {
	return [...]string{"directly", "through git", "in its repository", "by unpacking", "by a mount", "by a search", "by a hard link", "by a filter"}[m]
}

// useIndirectly records the paths that a program reaches by other means than its own reading and writing.
func (e *Effects) useIndirectly() {
	switch {
	case e.Domain() == Containers:
		e.useMounts()
	case e.DryRun() || e.AsksForHelp():
	case e.Name == "git":
		e.useGitPaths()
		e.useRepository()
	case e.Name == "ln" && !e.Has("-s"):
		for _, link := range e.Files {
			e.Indirect = append(e.Indirect, FileUse{Role: Edit, Path: link.LinkTo, Means: HardLinking}, FileUse{Role: Read, Path: link.LinkTo, Means: HardLinking})
		}
	case e.Name == "rsync" && IsRemotePath(e.Operand(0)) && !IsRemotePath(e.Operands[len(e.Operands)-1]):
		e.savesIn(e.Operands[len(e.Operands)-1])
	case e.Unpacks() && !e.Has("-C -d"):
		e.savesIn(word.Word{})
	}
}

// savesIn records files of unknown names that land in a folder, or else in the working folder.
func (e *Effects) savesIn(folder word.Word) {
	if !e.DryRun() {
		e.Indirect = append(e.Indirect, FileUse{Role: Edit, Path: orWorkingFolder(folder), Means: Unpacking})
	}
}

// Unpacks reports whether the call writes an archive's files to the disk.
func (inv *Invocation) Unpacks() bool {
	switch inv.Name {
	case "tar":
		return inv.Has("-x") && !inv.Has("-O")
	case "unzip":
		return !inv.Has("-l -p -t -v -Z")
	}
	return false
}

func (e *Effects) useMounts() {
	mount := func(source word.Word) {
		if source.Text == "~" {
			source = e.Variable("HOME") // bash expands it before a colon too
		}
		e.Indirect = append(e.Indirect, FileUse{Role: Read, Path: source, Recursive: true, Means: Mounting})
	}
	for _, volume := range e.Values("--volume") {
		// A bare name is a volume of the engine's own.
		if source, _, ok := strings.Cut(volume.Raw(), ":"); ok && strings.ContainsAny(source, "/.~") {
			mount(volume.With(source))
		}
	}
	for _, fields := range e.Values("--mount") {
		for field := range strings.SplitSeq(fields.Raw(), ",") {
			if key, source, _ := strings.Cut(field, "="); key == "source" || key == "src" {
				mount(fields.With(source))
			}
		}
	}
}

// useGitPaths records the files that git is told to store or change.
func (e *Effects) useGitPaths() {
	const storesNothing = "--force-remove --assume-unchanged --skip-worktree --no-assume-unchanged --no-skip-worktree"
	stored := FileUse{Role: Read, CopiedTo: word.Plain(".git")}
	switch sub := e.Sub(); {
	case sub == "mv":
		e.useGitMove()
	case sub == "rm" && !e.Has("--cached"):
		e.throughGit(FileUse{Role: Delete, Recursive: true}, e.Operands...)
	case sub == "restore" && (!e.Has("--staged") || e.Has("--worktree")):
		e.throughGit(FileUse{Role: Edit}, e.Operands...)
	case sub == "checkout" && e.DashDash >= 0:
		e.throughGit(FileUse{Role: Edit}, e.Operands[e.DashDash:]...)
	case sub == "checkout":
		for _, operand := range e.Operands {
			if path := e.Resolve(e.inDir(operand)); utils.Exists(path.Text) { // or else it is a revision
				e.throughGit(FileUse{Role: Edit}, operand)
			}
		}
	case sub == "update-index" && !e.Has(storesNothing), sub == "hash-object" && e.Has("-w"):
		e.throughGit(stored, e.Operands...)
	}
}

func (e *Effects) useGitMove() {
	if len(e.Operands) == 0 {
		return
	}
	sources, destination := e.Operands[:len(e.Operands)-1], e.Operands[len(e.Operands)-1]
	intoFolder := e.IsDir(e.inDir(destination))
	for _, source := range sources {
		use := FileUse{Role: Delete, Recursive: true, MovedTo: destination}
		if intoFolder {
			use.MovedTo = word.Under(destination, source.Base())
		}
		e.throughGit(use, source)
		if intoFolder {
			e.throughGit(FileUse{Role: Create}, use.MovedTo)
		}
	}
	e.throughGit(FileUse{Role: Create}, destination)
}

func (e *Effects) throughGit(use FileUse, paths ...word.Word) {
	use.Means = ThroughGit
	for _, use.Path = range paths {
		e.Indirect = append(e.Indirect, use)
	}
}

func (e *Effects) useRepository() {
	const changesRepository = "init add commit checkout switch restore reset clean stash merge rebase pull fetch cherry-pick revert am apply branch tag"
	if e.Effect == ReadOnly || len(e.Subs) == 0 || !utils.HasField(changesRepository, e.Subs[0]) {
		return
	}
	folder := word.Plain(".")
	if e.Sub() == "init" && len(e.Operands) > 0 {
		folder = e.Operands[len(e.Operands)-1]
	}
	e.Indirect = append(e.Indirect, FileUse{Role: Edit, Path: folder, Means: InRepository})
}
