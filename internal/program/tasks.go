package program

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/lang/yamltree"
)

// MaxTaskDepth is the length of the longest chain of tasks, or of included files, that is followed.
const MaxTaskDepth = 1000

// taskCost is charged for each task that is looked at, so that the budget also bounds their number.
const taskCost = 512

// inDir returns a path in the program's working folder, as seen from where the program starts.
func (e *Effects) inDir(path word.Word) word.Word {
	if e.Dir.Text == "" {
		return path
	}
	return word.Under(e.Dir, path)
}

// folderOf returns the folder that holds path.
func folderOf(path word.Word) word.Word {
	if at := strings.LastIndexByte(path.Raw(), '/'); at >= 0 {
		return path.With(path.Raw()[:at+1])
	}
	return word.Plain(".")
}

// belowHome expands the ~/ at the start of a path that a task file gives.
func (e *Effects) belowHome(path word.Word) word.Word {
	if rest, ok := strings.CutPrefix(path.Raw(), "~/"); ok {
		return word.Under(e.Variable("HOME"), path.With(rest))
	}
	return path
}

// firstFile reads the first of the space-separated names that is in dir.
func (e *Effects) firstFile(dir word.Word, names string) (path word.Word, text string, ok bool) {
	for name := range strings.FieldsSeq(names) {
		path = word.Under(dir, word.Plain(name))
		if text, ok = e.ReadCode(e.inDir(path)); ok {
			break
		}
	}
	return path, text, ok
}

// foldersUpward yields the working folder and then each one above it.
func (e *Effects) foldersUpward() iter.Seq[word.Word] {
	return func(yield func(word.Word) bool) {
		for dir := e.Resolve(e.inDir(word.Plain("."))); dir.Known(); dir = word.Plain(filepath.Dir(dir.Text)) {
			if !yield(dir) || len(dir.Text) <= 1 {
				return
			}
		}
	}
}

// nearestFile is firstFile for the first folder, from the working folder upward, that has one.
func (e *Effects) nearestFile(names string) (path word.Word, text string, ok bool) {
	for dir := range e.foldersUpward() {
		if path, text, ok = e.firstFile(dir, names); ok {
			break
		}
	}
	return path, text, ok
}

// givenOrNearestFile is nearestFile for a runner whose option may name the file, or its folder.
func (e *Effects) givenOrNearestFile(option, names string) (path word.Word, text string, ok bool) {
	given, has := e.Value(option)
	switch {
	case !has:
		return e.nearestFile(names)
	case IsStdin(given):
		stdin, _ := e.Stdin()
		return word.Plain("stdin"), stdin.Text, stdin.Known()
	}
	return e.fileOrFolder(e.Resolve(given), names)
}

// fileOrFolder reads the file at path, or the first of the names in the folder at path.
func (e *Effects) fileOrFolder(path word.Word, names string) (file word.Word, text string, ok bool) {
	if e.IsDir(e.inDir(path)) {
		return e.firstFile(path, names)
	}
	text, ok = e.ReadCode(e.inDir(path))
	return path, text, ok
}

// shownPath returns a task file's path for a message.
func (e *Effects) shownPath(file word.Word) string {
	return filepath.Clean(word.Under(e.Cwd(), e.inDir(file)).String())
}

// taskName is the Source of one task in a file. The shell does not enter a script
// that it is already in, so a name for each task lets them nest and ends their cycles.
func (e *Effects) taskName(file word.Word, task string) Source {
	return Source{Script: e.shownPath(file), Task: e.Holes().Word(task).String()}
}

// canDescend charges for one more task or included file, and reports a chain that is too long.
func (e *Effects) canDescend(file word.Word, depth int) bool {
	if depth >= MaxTaskDepth {
		e.PastLimit(fmt.Sprintf("%s chains more than the limit of %d tasks or files", e.shownPath(file), MaxTaskDepth))
		return false
	}
	return e.Spend(taskCost)
}

// doesNotParse reports a task file that is malformed. Its runner may be more forgiving than our parser.
func (e *Effects) doesNotParse(file word.Word, cause error) {
	e.Unreadable(e.shownPath(file) + " does not parse: " + cause.Error())
}

// parseYAML returns nil, and reports a gap, for a file that it cannot read.
func (e *Effects) parseYAML(file word.Word, text string) *yamltree.Node {
	const costPerByte = 16
	if !e.Spend(costPerByte * len(text)) {
		return nil
	}
	root, err := yamltree.Parse(text)
	switch {
	case errors.Is(err, yamltree.ErrLimit):
		e.PastLimit(e.shownPath(file) + ": " + err.Error())
	case err != nil:
		e.doesNotParse(file, err)
	default:
		return root
	}
	return nil
}

// withArguments appends words to shell code, as task runners do.
func withArguments(code string, args []word.Word) word.Word {
	words := []word.Word{word.Plain(strings.TrimRight(code, "\n"))}
	for _, arg := range args {
		words = append(words, arg.With(arg.Quote()))
	}
	return word.Join(words, " ")
}

// quotedString returns the text of an expression that is one quoted string.
func quotedString(expression string) (text string, ok bool) {
	if len(expression) < 2 || expression[0] != '"' && expression[0] != '\'' {
		return "", false
	}
	text, after, closed := strings.Cut(expression[1:], expression[:1])
	if !closed || after != "" {
		return "", false
	}
	return text, true
}

// fillBraces replaces each {{name}} in raw text by its value, or else by a hole.
func (e *Effects) fillBraces(raw string, value func(name string) (string, bool)) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(raw, "{{")
		name, after, closed := strings.Cut(rest, "}}")
		if !found || !closed {
			return strings.TrimRight(out.String()+raw, "\n")
		}
		text, ok := value(strings.TrimSpace(name))
		if !ok || !e.Spend(len(text)) {
			text = e.Holes().Derive(word.Output, "{{"+name+"}}").Raw()
		}
		out.WriteString(before + text)
		raw = after
	}
}
