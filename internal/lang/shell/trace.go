package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// Trace reports a line that cmd writes to standard error. It returns the line if that goes where cmd's output does.
func (e *Evaluator) Trace(cmd *Command, line word.Word) (output word.Word) {
	return e.toStderr(cmd.frame, line)
}

func (e *Evaluator) toStderr(f *frame, line word.Word) (output word.Word) {
	const stderr = descriptorSet(1 << 2)
	if line.Known() || f.filed&stderr != 0 {
		return word.Word{}
	}
	traced := e.Holes.New(word.Hole{Origin: word.Computed, Source: "a trace", From: []word.Word{line}, Traced: true})
	if f.twins&stderr != 0 && f.sink == toCapture {
		return traced
	}
	e.host.Print(traced)
	return word.Word{}
}

// trace reports the words that set -x shows.
func (x *expander) trace(words ...word.Word) {
	if x.state.tracing.Commands {
		x.echoed(word.Join(append([]word.Word{word.Plain("+")}, words...), " "))
	}
}

// traceCommand leaves out a script's tests, which are mostly of variables that nobody has set.
func (x *expander) traceCommand(args []word.Word) {
	if x.state.tracing.Commands && (!x.frame.InScript() || args[0].Text != "[" && args[0].Text != "test") {
		x.trace(args...)
	}
}

// traceAssignment also covers set -v, which shows a credential that is written out in the code.
func (x *expander) traceAssignment(name, raw string, isWrittenOut bool) {
	if tracing := x.state.tracing; tracing.Commands || tracing.Source && isWrittenOut {
		x.echoed(x.Holes.Word(name + "=" + raw))
	}
}

// echoed sends a line to the shell's own standard error, which a simple command's redirections do not change.
func (x *expander) echoed(line word.Word) {
	if outer := x.frame.beforeRedirections; outer != nil && outer.command == x.node {
		x.host.Print(x.toStderr(outer.frame, line))
		return
	}
	x.state = x.emit(x.frame, x.state, x.toStderr(x.frame, line))
}

// unredirected is the frame that a simple command had before its redirections.
type unredirected struct {
	*frame
	command syntax.Command
}

// inheritedTracing returns what a new shell traces from its start: by its options, its first line or SHELLOPTS.
func (e *Evaluator) inheritedTracing(cmd *Command, code Code) program.Tracing {
	tracing := code.Tracing
	if options, ok := e.Getenv(cmd, "SHELLOPTS"); ok {
		tracing.Commands = tracing.Commands || strings.Contains(options.Text, "xtrace")
		tracing.Source = tracing.Source || strings.Contains(options.Text, "verbose")
	}
	isRunDirectly := strings.Contains(cmd.Args[0].Text, "/")
	for _, field := range shebang(code) {
		if isRunDirectly && strings.HasPrefix(field, "-") && !strings.HasPrefix(field, "--") {
			tracing.Commands, tracing.Source = tracing.Commands || strings.Contains(field, "x"), tracing.Source || strings.Contains(field, "v")
		}
	}
	return tracing
}

// shebang returns the words of a script's #! line.
func shebang(code Code) []string {
	if !strings.HasPrefix(code.Text.Text, "#!") {
		return nil
	}
	line, _, _ := strings.Cut(code.Text.Text, "\n")
	return slices.Clip(strings.Fields(line))
}
