// Package shell works out what a shell command would do, without running any of it.
//
// The [Evaluator] walks the syntax tree with an abstract state: each variable, the working
// directory and captured output may have several candidate values, and any of them may have holes.
// It knows the shell's own builtins and no other program. Each command that would run is handed,
// fully expanded and once for each candidate, to a [Host], which may call back for the code that
// the command runs in turn.
package shell

import (
	"context"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Host is the world around the shell.
type Host interface {
	// Run is told of every command, builtins too, and returns what it prints.
	Run(*Command) Result
	// Read is an input redirection. It returns the file's content.
	Read(at facts.Scope, path word.Word) word.Word
	// Write is an output redirection.
	Write(at facts.Scope, path, content word.Word, appends bool)
	// Emptied follows the calls of Write for a statement's output. It returns their id as a milestone, or 0.
	Emptied(facts.Opening) (milestone int)
	// Load returns the candidate contents of a file that is about to run as code.
	Load(at facts.Scope, path word.Word) []Code
	// Peek returns the text of a file on disk, or "" if it cannot be read or is longer than limit.
	Peek(path string, limit int) string
	// IsDir reports whether an absolute path is certain to be a folder by now.
	IsDir(path string) bool
	// Decoders names the programs through which code text has passed.
	Decoders(code string) []string
	// Print receives what would reach the terminal.
	Print(text word.Word)
	// Assigned is told of every variable, function or alias that is set.
	Assigned(facts.Assignment)
	// StartsJob is told of a command that runs in the background.
	StartsJob()
	// CutFileNames is told that an expansion has cut or changed the names that a wildcard stands for.
	CutFileNames()
	// NamesSecret reports whether a variable's name says that it holds a credential.
	NamesSecret(variable string) bool
	// HoldsSecret reports whether text has a credential in it.
	HoldsSecret(text string) bool
	// IsSecretSetting reports whether an assignment in a script is one of the secrets of a .env file.
	IsSecretSetting(script, name, value string) bool
	// Names returns the files that a known word stands for, if the disk can tell.
	Names(at facts.Scope, glob word.Word) (names []string, ok bool)
	// Listed is Names for what the latest command has printed, if that is a listing.
	Listed(output word.Word) (names []string, ok bool)
	// HasRealLists reports whether listings print their real names, so that known text may be a list of files.
	HasRealLists() bool
	// NeedRealNames tells the host that a loop could be followed exactly if it had those names.
	NeedRealNames()
	// TestFile answers a test such as -d, if the disk can tell.
	TestFile(at facts.Scope, operator, path string) (holds, known bool)
	// Finds tells whether a call is a search that finds something, if its input is known.
	Finds(call int) (finds, known bool)
	Gap(facts.Gap)
}

// Command is one expanded simple command.
type Command struct {
	facts.Scope
	Args     []word.Word
	Stdin    word.Word
	HasStdin bool // something is piped or redirected into it

	frame *frame
	state *state
	saves Saves
}

// Saves holds the first and last state of a child shell that succeeds. Their difference shows which copies and moves it has made.
type Saves struct{ start, end *state }

// Saves returns what the latest shell that the command has started has saved.
func (c *Command) Saves() Saves { return c.saves }

// CallsBeforePipeline returns the number of calls before the pipeline that the command is part of. Outside a pipeline it returns fallback.
func (c *Command) CallsBeforePipeline(fallback int) int {
	if c.frame.piped == nil {
		return fallback
	}
	return *c.frame.piped
}

// Result is what a command gives back.
type Result struct {
	Output word.Word
	Call   int  // the host's number for the command
	Acts   bool // other arguments could make it do harm
	Sure   bool // it does not fail

	// Milestone, unless it is 0, is the id under which later steps learn how this one has ended.
	Milestone int
	// Saves count for the steps that run only if this one has succeeded.
	Saves Saves
}

// Code is text for a shell to run.
type Code struct {
	Text           word.Word
	program.Source                 // the script or task that holds it, if any
	Tracing        program.Tracing // what the shell is told to show
}

// Evaluator evaluates one command line.
type Evaluator struct {
	Holes word.Table
	Globs word.Globber

	host   Host
	env    utils.Env
	budget budget
	active []string // the functions, aliases and scripts being evaluated
	pipes  int      // numbers the process substitutions

	everExported map[string]bool // see Snapshot

	summaries map[*syntax.Stmt]summary // by a function's body
	attempts  map[attempt]bool
	trying    int // how many runCandidates are under way

	arguments       *word.Hole // stands for those of the function being skimmed
	actsOnArguments bool

	// What has been looked at on the disk because it reaches arithmetic.
	arithmeticGlobs word.Globber
	arithmeticFiles map[string]string

	listed       []word.Word // the latest wildcards whose names a loop or a program has handed on, with their folders
	calls        int         // the host's number for the latest one
	scriptSaves  int         // see MaxScriptSaves
	namedRounds  int         // see MaxNamedRounds
	start        string      // the folder in which the command starts
	hasRuledOut  bool        // some state has the ruledOutMark
	lastArgument word.Word   // of the latest command, which $_ holds

	// Rare settings, which count from the moment that any branch has made them.
	lastPipe, echoEscapes, converts, declaresIntegers, mayFoldCase, extendedGlob bool
}

// New returns an evaluator for a shell that inherits env.
func New(ctx context.Context, host Host, env utils.Env, shared *facts.Budget) *Evaluator {
	return &Evaluator{host: host, env: env, budget: budget{Budget: shared, ctx: ctx}}
}

// Run evaluates source as a command line that starts in dir.
func (e *Evaluator) Run(source, dir string) {
	e.start = dir
	start := word.Plain(dir)
	if dir == "" {
		start = e.Holes.New(word.Hole{Origin: word.Variable, Name: "PWD", Source: "$PWD"})
	}
	st := &state{dirs: []string{start.Raw()}}
	e.process(&frame{dialect: userDialect(e.env)}, st, func(f *frame, st *state) flow {
		return e.source(f, st, word.Clean(source))
	})
}

// Shell evaluates code in a new shell that cmd starts, with args as $0, $1 and so on.
// It returns what that shell prints.
func (e *Evaluator) Shell(cmd *Command, code Code, args []word.Word) word.Word {
	f := &frame{Scope: cmd.Scope, stdin: cmd.Stdin, hasStdin: cmd.HasStdin, sink: cmd.frame.sink, forked: cmd.frame.forked}
	f.twins, f.filed = cmd.frame.twins, cmd.frame.filed
	isPerFile := slices.Contains(f.Route, "find") || slices.Contains(f.Route, "xargs")
	f.onFiles = isPerFile && !code.InScript() && e.hasRealLists(f)
	f.dialect, f.onlyZsh = dialectOf(cmd.Args[0].Base().Text, code)
	if f.dialect == zsh {
		e.noteZshOptions(cmd.Args[1:])
	}
	st := e.childState(cmd)
	st.tracing = e.inheritedTracing(cmd, code)
	if len(args) > 0 {
		st = st.bind("0", scalar(args[0].Raw()), false).bind("@", array(args[1:]), false)
	}
	run := func(f *frame, st *state) flow {
		if startup, ok := e.Getenv(cmd, "BASH_ENV"); ok && startup.Text != "" {
			st = e.orElse(e.sourceFile(f, st.bind("BASH_ENV", scalar(""), true), startup), st)
		}
		result := e.code(f, st, code)
		if cmd.saves = (Saves{}); f.process.exits.ok == nil {
			cmd.saves = Saves{st, result.ok}
		}
		return result
	}
	if f.sink != toCapture {
		e.process(f, st, run)
		return word.Word{}
	}
	return e.either(e.capture(f, st, run))
}

// Getenv returns a variable that the command line itself has put into cmd's environment.
func (e *Evaluator) Getenv(cmd *Command, name string) (value word.Word, ok bool) {
	return e.exportedValue(e.find(cmd.state, name))
}

func (e *Evaluator) exportedValue(b *binding) (value word.Word, ok bool) {
	if b != nil && b.exported {
		for _, candidate := range b.values {
			if candidate.kind == isSet {
				return e.Holes.Word(candidate.first()), true
			}
		}
	}
	return word.Word{}, false
}

// Variable returns the value that a variable has in cmd's environment, or a hole.
func (e *Evaluator) Variable(cmd *Command, name string) word.Word {
	if value, ok := e.Getenv(cmd, name); ok {
		return value
	}
	return e.Holes.Word(e.inherited(cmd.Remote, cmd.state, name).first())
}

// Setenv adds a variable to cmd's environment.
func (e *Evaluator) Setenv(cmd *Command, name string, value word.Word) {
	e.reportAssignment(name)
	if function, ok := strings.CutPrefix(name, "BASH_FUNC_"); ok {
		cmd.state = e.imported(cmd, strings.TrimRight(function, "%()"), value)
	}
	cmd.state = cmd.state.bind(name, scalar(value.Raw()), true)
}

// Capture makes what cmd prints its result, instead of sending it where the shell's output goes.
func (e *Evaluator) Capture(cmd *Command) {
	captured := *cmd.frame
	captured.sink = toCapture
	cmd.frame = &captured
}

// ClearEnv drops what the command line has put into cmd's environment.
func (e *Evaluator) ClearEnv(cmd *Command) { cmd.state = &state{dirs: cmd.state.dirs} }

// childState keeps only what a new process inherits.
func (e *Evaluator) childState(cmd *Command) *state {
	child := &state{dirs: []string{cmd.Dir.Raw()}, out: []string{""}, settings: settings{opaque: cmd.state.opaque}}
	seen := map[string]bool{}
	for b := cmd.state.vars; b != nil; b = b.next {
		e.budget.Bytes += bindingCost
		if !seen[b.name] && b.exported {
			child = child.bindAll(b.name, b.values, true)
		}
		seen[b.name] = true
	}
	return child
}
