package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The sizes of the largest files that are read.
const (
	MaxScript  = facts.MaxText // a shell script or a task file
	MaxProgram = 24 << 20      // a file in another language, which may be a whole bundled application
)

// Load returns the candidate contents of a shell script.
func (a *analysis) Load(at facts.Scope, path word.Word) []shell.Code {
	return a.load(at, path, program.Shell)
}

func (a *analysis) load(at facts.Scope, spelled word.Word, language program.Language) (codes []shell.Code) {
	if !a.shell.Enter(&at) {
		return nil
	}
	defer a.shell.Leave()
	if at.Dir.IsGlob() { // a file that is sourced in each of some folders
		spelled = word.Under(at.Dir, spelled)
	}
	for _, match := range a.disk.Matches(at, spelled) {
		path := a.disk.Locate(at, match, true)
		written := a.disk.Written(at, path)
		if written.Contents != nil && a.shell.IsTrying() {
			// Such as configure's config.status, whose text is mostly unknown, and takes seconds to follow.
			a.gap(at, facts.Unseen, "a script that a script has generated is not read: "+match.String())
			continue
		}
		if replaced := written.Replaced(at); replaced != nil {
			for _, text := range replaced {
				codes = append(codes, shell.Code{Text: text})
			}
			if !slices.ContainsFunc(replaced, func(text word.Word) bool { return mayComeFrom(text, path) }) {
				continue
			}
			codes = codes[:len(codes)-len(replaced)]
		}
		for _, text := range written.Contents {
			codes = append(codes, shell.Code{Text: text})
		}
		if written.Overflowed {
			a.gap(at, facts.Limit, rewrittenTooOften(match))
		}
		if hole := path.Hole(); hole != nil && hole.Origin != word.Output && language == program.Shell && written.Contents == nil {
			a.gap(at, facts.UnknownCode, "the script is unknown: "+path.String())
			continue
		}
		limit := int64(MaxProgram)
		if language == program.Shell {
			limit = MaxScript
		}
		text, err := "", fs.ErrNotExist
		if path.Known() && (!at.Remote || a.isSentAcross(at, path)) && !isPipe(path.Text) {
			text, err = a.readOnce(at, path.Text, limit)
		}
		switch {
		case err == nil:
			codes = append(codes, shell.Code{Text: word.Plain(text), Source: program.Source{Script: filepath.Clean(path.Text)}})
		case path.Text == "/dev/null", path.Text == "/dev/tty": // nothing, and what the user types
		case !a.isAbsent(path.Text, err):
			a.cannotRead(at, match, limit, err)
		case written.Contents != nil:
		case isPipe(path.Text):
			a.gap(at, facts.UnknownCode, "the script comes from a pipe: "+match.String())
		case a.copiedInBulk:
			a.gap(at, facts.Limit, fmt.Sprintf("%s may be among more than the limit of %d files that one glob copies", match, program.MaxPlacements))
		default: // a script that is not there cannot run, unless an installed program makes it first
			a.gap(at, facts.Unseen, "the script cannot be read beforehand: "+match.String())
		}
	}
	return codes
}

// mayComeFrom reports whether a file's new text may be an edit of its old one.
func mayComeFrom(text, file word.Word) bool {
	for hole := range text.Sources() {
		if hole.Origin != word.File || hole.Path.Text == file.Text {
			return true
		}
	}
	return false
}

// readOnce reads a script from the disk. configure starts itself again for every shell that it might find.
func (a *analysis) readOnce(at facts.Scope, path string, limit int64) (string, error) {
	if text, known := a.scripts[path]; known && int64(len(text)) <= limit {
		return text, nil
	}
	text, err := a.disk.ReadText(at, path, limit)
	if err == nil {
		if a.scripts == nil {
			a.scripts = map[string]string{}
		}
		a.scripts[path] = text
	}
	return text, err
}

func rewrittenTooOften(file word.Word) string {
	return fmt.Sprintf("the command writes %s in more than the limit of %d ways", file, facts.MaxContents)
}

// isAbsent reports whether a read failed because there is no file at path.
func (a *analysis) isAbsent(path string, err error) bool {
	return sys.IsMissing(err) || errors.Is(err, utils.ErrNotRegular) && a.IsDir(path)
}

// cannotRead reports a file of code that is there, but was not read.
func (a *analysis) cannotRead(at facts.Scope, file word.Word, limit int64, err error) {
	if errors.Is(err, utils.ErrTooLarge) {
		a.gap(at, facts.Limit, fmt.Sprintf("%s is larger than the limit of %d MB", file, limit>>20))
	} else {
		a.gap(at, facts.Unreadable, "the file cannot be read: "+err.Error())
	}
}

// isSentAcross reports whether a file of this machine is the input of the call that led to the other side: ssh host sh < file.
func (a *analysis) isSentAcross(at facts.Scope, path word.Word) bool {
	call := a.facts.Parent(at)
	for call != nil && call.Remote {
		call = a.facts.Parent(call.Scope)
	}
	if call != nil {
		for hole := range call.Stdin.Sources() {
			if hole.Origin == word.File && hole.Path.Text == path.Text {
				return true
			}
		}
	}
	return false
}

func isPipe(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") || path == "/dev/stdin"
}

// runAsFile adds what a program that is given by its path turns out to be: a script, or
// another program under a new name. An installed program is not looked into.
func (a *analysis) runAsFile(cmd *shell.Command, e *program.Effects) {
	spelled := a.onPath(cmd)
	if !strings.Contains(spelled.Text, "/") || spelled.IsGlob() {
		return
	}
	path := a.disk.Locate(cmd.Scope, spelled, true)
	written := a.disk.Written(cmd.Scope, path).Contents
	outOfSight := !path.Known() || cmd.Remote || isInstalled(path.Text)
	if written == nil && outOfSight && path.Base() == spelled.Base() {
		if !strings.HasPrefix(spelled.Text, "/") {
			e.Raise(program.Local)
		}
		return
	}
	e.Raise(program.Local)
	var firstLine string
	if written != nil {
		last := written[len(written)-1]
		if hole := last.Hole(); hole != nil && hole.Origin == word.File {
			path = hole.Path // a copy
		} else {
			firstLine, _, _ = strings.Cut(last.Text, "\n")
			firstLine += "\n"
		}
	}
	if firstLine == "" && path.Known() && (!cmd.Remote || isInstalled(path.Text)) {
		real := path
		if !cmd.Remote {
			real = word.Plain(utils.Resolve(path.Text))
		}
		if isInstalled(real.Text) {
			if real.Base().Text != spelled.Base().Text {
				e.Runs = append(e.Runs, program.Run{Argv: append([]word.Word{real}, cmd.Args[1:]...)})
			}
			return
		}
		firstLine = readFirstLine(path.Text)
	}
	if firstLine != "" && !strings.Contains(firstLine, "\x00") {
		e.Runs = append(e.Runs, program.Run{File: spelled, Language: program.LanguageOf(firstLine), Args: cmd.Args})
	}
}

// onPath returns the program's name, or its path if an earlier step has put it into a folder of PATH.
func (a *analysis) onPath(cmd *shell.Command) word.Word {
	name := cmd.Args[0]
	if a.disk.IsUntouched() || strings.Contains(name.Text, "/") || cmd.InScript() {
		return name
	}
	search := a.shell.Variable(cmd, "PATH")
	for dir := range strings.SplitSeq(search.Raw(), ":") {
		path := word.Join([]word.Word{search.With(cmp.Or(dir, ".")), name}, "/")
		if !a.shell.Spend(&cmd.Scope, 8*len(path.Text)) {
			break
		}
		if file := a.disk.Written(cmd.Scope, word.Under(cmd.Dir, path)); file.Contents != nil || file.LinkTo.Text != "" {
			return path
		}
	}
	return name
}

func isInstalled(path string) bool {
	system := func(dir string) bool { return strings.HasPrefix(path, dir) }
	managed := func(dir string) bool { return strings.Contains(path, dir) }
	systemFolders := []string{
		"/usr/bin/", "/usr/sbin/", "/usr/lib", "/usr/local/bin/", "/usr/local/go/", "/bin/", "/sbin/", "/opt/homebrew/", "/nix/store/", "/snap/",
	}
	return slices.ContainsFunc(systemFolders, system) ||
		slices.ContainsFunc([]string{"/node_modules/", "venv/bin/", "/shims/"}, managed)
}

// readFirstLine returns the start of a file, or "" if it cannot be run as a script.
func readFirstLine(path string) string {
	file, _, err := utils.OpenRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var start [256]byte
	n, _ := file.Read(start[:])
	line, _, _ := strings.Cut(strings.TrimPrefix(string(start[:n]), "\ufeff"), "\n")
	return line + "\n"
}
