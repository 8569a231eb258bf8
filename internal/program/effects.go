package program

import (
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Surroundings is what a program can see around itself. Paths are as the program was given them.
type Surroundings interface {
	// Stdin returns the program's input, and whether anything is piped or redirected into it.
	Stdin() (text word.Word, connected bool)
	// Cwd returns the folder in which the program starts.
	Cwd() word.Word
	// Getenv returns a variable that the command line itself has exported.
	Getenv(name string) (value word.Word, ok bool)
	// Content returns what an earlier step wrote to a file, or else a hole. It reads nothing.
	Content(path word.Word) word.Word
	// ReadFile is Content, but reads a file of modest size from the disk.
	ReadFile(path word.Word) (text string, ok bool)
	// IsDir reports whether path is known to be a folder.
	IsDir(path word.Word) bool
	// Matches returns the files that a glob stands for, or else the word itself.
	Matches(glob word.Word) []word.Word
	// Resolve makes path absolute, and follows the symlinks in it if it is known.
	Resolve(path word.Word) word.Word
}

// World adds what a grammar may ask and report while the analysis runs.
type World interface {
	Surroundings

	// Variable returns any variable of the program's environment, or a hole.
	Variable(name string) word.Word
	// ReadCode is ReadFile for a file that says what would run. If it is there and
	// cannot be read, that is reported as a gap, and its text is empty.
	ReadCode(path word.Word) (text string, exists bool)
	// Modified returns the time of a file's last change, if the file is there.
	Modified(path word.Word) (at time.Time, exists bool)
	// CanInspect reports whether a tree lies in the project and no earlier step has changed it, so that the disk can answer find's tests.
	CanInspect(path word.Word) bool
	// RealNames returns the files that the hole of a search stands for, if the command is followed name by name.
	RealNames(search word.Word) (names []string, ok bool)
	// ParseCommand is [Parse]. A grammar cannot call that directly, since Go rejects a table whose entries refer back to it.
	ParseCommand(argv []word.Word) *Invocation
	// PastLimit reports a gap: something was left out because of the limit that detail names.
	PastLimit(detail string)
	// Unreadable reports a gap: a file that says what would run could not be read or parsed.
	Unreadable(detail string)
	// Number is the call's number, which no other call of the command has.
	Number() int
	// GitConfig returns a setting of the repository at dir, counting earlier steps. It may start git.
	// stored is set for a value from the disk.
	GitConfig(dir word.Word, key string) (value word.Word, stored bool)
	// Spend charges for text that is about to be built, and reports whether the budget covers it.
	Spend(bytes int) bool
	// Holes is where new holes are made.
	Holes() *word.Table
}

// Effects is what running an invocation would do.
type Effects struct {
	*Invocation
	World

	Effect Effect
	Files  []FileUse
	Runs   []Run
	Dir    word.Word // where it works, if an option moves it; Files and Runs are relative to it

	Indirect []FileUse // the paths that it reaches by other means than Directly

	Prints    Printing
	Output    word.Word   // set through Print
	Sure      bool        // it does not fail
	Milestone bool        // it saves work or makes something, so a later step may ask whether it has succeeded
	Decodes   bool        // Output is a decoded form of the input, which a route should mention
	Traced    []word.Word // the lines that it writes to standard error, as far as they are made from its arguments
	Stores    []Setting   // settings that it stores for later calls of git
	// CopiesInBulk is set if it copies or moves more than MaxPlacements files, whose contents are then not followed.
	CopiesInBulk bool

	printed bool
}

// Setting is a key with its value.
type Setting struct {
	Key   string
	Value word.Word
}

// FileUse is one path that a program touches.
type FileUse struct {
	Role      Role
	Path      word.Word
	Recursive bool
	Filter    *pick.Filter // which entries below Path; nil for all
	Content   *word.Word   // what is written, if that is known
	MovedTo   word.Word    // for Delete: it lives on under this path
	CopiedTo  word.Word    // for Read: the content goes to this path, and is not shown
	LinkTo    word.Word    // the path becomes a link to this one
	Search    *Search      // for Read: only the lines that it finds are shown
	IsDir     bool         // for Create
	Means     Means
}

// Language is what a piece of code is written in.
type Language uint8

// The languages.
const (
	Shell Language = iota
	Python
	JavaScript
	Perl
	Ruby
	PHP
	Awk
	PowerShell
	OtherLanguage
)

func (l Language) String() string {
	return [...]string{"shell", "Python", "JavaScript", "Perl", "Ruby", "PHP", "awk", "PowerShell", "other"}[l]
}

// Run is something that a program runs: Argv, or the code in File, or else Code.
type Run struct {
	Argv     []word.Word
	File     word.Word
	Code     word.Word
	Language Language
	Args     []word.Word // for code: its name and then its arguments
	Source               // where Code was taken from, such as a Makefile

	Dir      word.Word
	Env      []word.Word // NAME=value
	Tracing  Tracing     // for shell code
	ClearEnv bool
	Remote   bool
	NoStdin  bool // the program keeps its input for itself
}

// Describe works out the effects of an invocation.
func Describe(inv *Invocation, world World) *Effects {
	spec := inv.Spec()
	e := &Effects{Invocation: inv, World: world, Effect: spec.Effect, Prints: spec.Prints}
	var env []word.Word
	for _, options := range [...][]Option{inv.Globals, inv.Options} {
		for _, option := range options {
			if option.Changes() {
				e.Raise(Local)
			}
			if option.HasValue && option.Role == Env {
				env = append(env, option.Value)
			} else if option.HasValue {
				e.Use(option.Role, option.Value)
			}
		}
	}
	e.useOperands(spec)
	e.runAsUnknownWrapper()
	for _, spec := range slices.Backward(inv.Specs) {
		if spec.Refine != nil {
			spec.Refine(e)
		}
	}
	for i := range e.Runs {
		run := &e.Runs[i]
		run.Env, run.Remote = append(slices.Clip(env), run.Env...), run.Remote || spec.Style&Remote != 0
	}
	e.Milestone = e.Milestone || mayMake(inv)
	if args := e.otherReading(); args != nil {
		e.Runs = append(e.Runs, Run{Argv: args})
	}
	if inv.DryRun() {
		e.Files = slices.DeleteFunc(e.Files, func(use FileUse) bool { return use.Role.Changes() })
	}
	if slices.ContainsFunc(e.Files, func(use FileUse) bool { return use.Role.Changes() }) {
		e.Raise(Local)
	}
	e.useIndirectly()
	return e
}

func (e *Effects) useOperands(spec *Spec) {
	for i, operand := range e.Operands {
		role := spec.role(i)
		if spec.Last != Text && i > 0 && i == len(e.Operands)-1 {
			role = spec.Last
		}
		switch role {
		case Argv:
			e.RunArgv(e.Operands[i:])
			return
		case Command:
			e.RunCode(word.Join(e.Operands[i:], " "))
			return
		default:
			e.Use(role, operand)
		}
	}
}

// Use records a word in a role. A file is used recursively if the grammar says so.
func (e *Effects) Use(role Role, w word.Word) {
	switch {
	case role == Code:
		e.RunCode(w)
	case role == Queries:
		e.Use(Load, w)
	case role == Dir && e.Dir.Text == "":
		e.Dir = w
	case role == Dir:
		e.Dir = word.Under(e.Dir, w)
	case role >= Read && role <= Chmod && w.Text != "-" && w.Text != "":
		recursive := e.Spec().Recursive
		e.Files = append(e.Files, FileUse{Role: role, Path: w, Recursive: recursive == Always || e.Has(recursive)})
	}
}

// RunArgv records a command, with any NAME=value words before it as its environment.
func (e *Effects) RunArgv(words []word.Word) {
	if start := slices.IndexFunc(words, isNoAssignment); start >= 0 {
		e.Runs = append(e.Runs, Run{Argv: words[start:], Env: words[:start]})
	}
}

func isNoAssignment(w word.Word) bool {
	name, _, assigns := strings.Cut(w.Text, "=")
	return !assigns || strings.Contains(name, "/")
}

// RunCode records shell code, with args as $1 and so on.
func (e *Effects) RunCode(code word.Word, args ...word.Word) {
	e.Runs = append(e.Runs, Run{Code: code, Args: append([]word.Word{word.Plain("sh")}, args...)})
}

// RunStdin records that the program takes its code from standard input.
func (e *Effects) RunStdin(language Language, args ...word.Word) {
	if code, connected := e.Stdin(); connected {
		e.Runs = append(e.Runs, Run{Code: code, Language: language, Args: append([]word.Word{word.Plain(e.Name)}, args...), NoStdin: true})
	}
}

// RunFile records a script, which is the first of words; the others are its arguments.
// Without words, or with a name for it, the script is standard input.
func (e *Effects) RunFile(language Language, words []word.Word) {
	switch {
	case len(words) == 0:
		e.RunStdin(language)
	case IsStdin(words[0]):
		e.RunStdin(language, words[1:]...)
	default:
		e.Runs = append(e.Runs, Run{File: words[0], Language: language, Args: words})
	}
}

// IsStdin reports whether path names standard input.
func IsStdin(path word.Word) bool {
	return utils.HasField("- /dev/stdin /dev/fd/0 /proc/self/fd/0", path.Text)
}

// Raise makes the effect at least as grave as effect.
func (e *Effects) Raise(effect Effect) {
	if effect.Grade() > e.Effect.Grade() {
		e.Effect = effect
	}
}

// Print says exactly what the program prints.
func (e *Effects) Print(text word.Word) { e.Output, e.printed = text, true }

// Printed reports whether Output is set.
func (e *Effects) Printed() bool { return e.printed }

// Input returns the content of files in order, or standard input if there are none.
func (e *Effects) Input(files []word.Word) word.Word {
	stdin, _ := e.Stdin()
	if len(files) == 0 {
		return stdin
	}
	contents := make([]word.Word, len(files))
	for i, file := range files {
		if contents[i] = stdin; !IsStdin(file) {
			contents[i] = e.Content(file)
		}
		if len(files) > 1 && !e.Spend(len(contents[i].Text)) {
			return word.Word{}
		}
	}
	return word.Join(contents, "")
}

// Unknown returns a hole for text that the program makes from the words in from.
func (e *Effects) Unknown(origin word.Origin, from ...word.Word) word.Word {
	return e.Holes().Derive(origin, e.Source(), from...)
}

// Source returns how a hole that the program prints is shown.
func (e *Effects) Source() string {
	const maxShown = 48
	shown := e.Name
	for _, arg := range e.Args[1:] {
		// An argument is shown whole or not at all, since half a secret cannot be masked.
		if len(shown)+len(arg.Text) > maxShown || len(shown)+len(arg.String()) > 2*maxShown {
			return "$(" + shown + " ...)"
		}
		shown += " " + arg.String()
	}
	return "$(" + shown + ")"
}

// valueOr returns the value of an option, or fallback if it is not given.
func (e *Effects) valueOr(options string, fallback word.Word) word.Word {
	if value, given := e.Value(options); given {
		return value
	}
	return fallback
}

func orWorkingFolder(folder word.Word) word.Word {
	if folder.Text == "" {
		return word.Plain(".")
	}
	return folder
}
