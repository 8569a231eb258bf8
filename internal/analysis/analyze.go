// Package analysis turns a shell command into facts. It joins the shell's evaluator to the programs'
// grammars, and follows scripts and code in other languages. Policies reach it through package action.
package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Env is where a command would start.
type Env struct {
	Dir  string
	Vars utils.Env
}

// Analyze works out what command would do. It reads scripts and folders from the disk, and starts
// git only to look up an alias or a list of names. It always returns: what it cannot finish becomes a gap.
func Analyze(ctx context.Context, command string, env Env) *facts.Facts {
	return AnalyzeEach(ctx, []string{command}, env)
}

// AnalyzeEach is [Analyze] for several commands, of which any may run, each in a shell of its own.
func AnalyzeEach(ctx context.Context, commands []string, env Env) *facts.Facts {
	found := &facts.Facts{}
	for _, command := range commands {
		first := &analysis{ctx: ctx, env: env, command: command, facts: found}
		first.evaluate()
		if len(commands) > 1 || !first.needsRealLists() {
			continue
		}
		second := &analysis{ctx: ctx, env: env, command: command, facts: &facts.Facts{}, lists: lists{areReal: true, files: first.listFiles()}}
		second.evaluate()
		if second.hasFollowedLists() {
			second.gap(facts.Scope{}, facts.Unseen, "a list is taken to have the names that it has now")
			return second.facts
		}
	}
	return found
}

func (a *analysis) evaluate() {
	budget := &facts.Budget{Gaps: &a.facts.Gaps}
	a.shell = shell.New(a.ctx, a, a.env.Vars, budget)
	a.disk = facts.Disk{Holes: &a.shell.Holes, Globs: &a.shell.Globs, Budget: budget}
	if len(a.lists.files) > 0 {
		a.disk.Peek = a.peekAtList
	}
	a.shell.Run(a.command, a.env.Dir)
}

// analysis is the shell's host. It joins the shell to the programs' grammars, and keeps the facts.
type analysis struct {
	ctx     context.Context
	env     Env
	command string
	facts   *facts.Facts
	shell   *shell.Evaluator
	paths   place.Disk

	disk      facts.Disk
	decoded   []decoding
	gitConfig []program.Setting
	lists     lists

	scripts       map[string]string // their text on disk, by path
	listed        map[string]bool   // the files whose real names have been taken from the disk
	movesFiles    bool              // so the names on disk are no longer those that a wildcard finds
	changesUnseen bool              // a program has run that may have changed any file
	copiedInBulk  bool              // so a script that is not on disk may be there by the time that it runs
}

// decoding remembers a decoder's output, to name the decoder when that text turns up as code.
type decoding struct{ program, input, output string }

func (a *analysis) IsDir(path string) bool { return a.disk.IsDir(path) }

func (a *analysis) Gap(gap facts.Gap) { a.facts.Gaps = append(a.facts.Gaps, gap) }

func (a *analysis) gap(at facts.Scope, kind facts.GapKind, detail string) {
	a.Gap(facts.Gap{Scope: at, Kind: kind, Detail: detail})
}

func (a *analysis) Print(text word.Word) {
	if !text.Known() {
		a.facts.Printed = append(a.facts.Printed, text)
	}
}

func (a *analysis) Assigned(assignment facts.Assignment) {
	a.facts.Assignments = append(a.facts.Assignments, assignment)
	if assignment.Kind == facts.OfVariable {
		a.facts.Assigned = append(a.facts.Assigned, assignment.Name)
	}
}

func (a *analysis) StartsJob() { a.facts.LeavesJobs = true }

func (a *analysis) Decoders(code string) (programs []string) {
	const recent = 8
	for _, d := range slices.Backward(a.decoded[max(len(a.decoded)-recent, 0):]) {
		if text := strings.TrimSpace(d.output); text != "" && strings.Contains(code, text) {
			programs, code = append(programs, d.program), d.input
		}
	}
	slices.Reverse(programs)
	return programs
}

// Run records a call, and follows whatever it runs.
func (a *analysis) Run(cmd *shell.Command) shell.Result {
	const wordCost = 256
	if !a.shell.Spend(&cmd.Scope, wordCost*len(cmd.Args)) || !a.shell.Enter(&cmd.Scope) {
		return shell.Result{}
	}
	defer a.shell.Leave()
	_, cmd.Milestones = a.shell.Snapshot(cmd)
	a.runOtherReadings(cmd)

	inv := program.Parse(a.withoutWildcards(cmd.Scope, cmd.Args))
	cmd = a.withRealNames(cmd, inv)
	call := &facts.Call{Scope: cmd.Scope, Invocation: inv, Stdin: cmd.Stdin, HasStdin: cmd.HasStdin}
	call.PipedSince = cmd.CallsBeforePipeline(len(a.facts.Calls))
	a.facts.Calls = append(a.facts.Calls, call)
	call.Number = len(a.facts.Calls)
	surroundings := a.worldOf(cmd, call.Number)
	call.World = surroundings.World
	effects := program.Describe(call.Invocation, surroundings)
	if effects.Dir.Text != "" {
		call.Dir = a.disk.Folder(cmd.Scope, effects.Dir)
	}
	a.runAsFile(cmd, effects)
	a.runInFoundFolders(cmd, call)
	if (surroundings.readsCode || runsLocalFile(cmd, effects)) && a.runInEachFolder(cmd, call.Invocation) {
		effects.Runs = nil
	}
	if surroundings.readsCode && len(effects.Runs) == 0 {
		a.runInStartFolder(cmd, call)
	}
	call.Effect, call.Wraps = effects.Effect, len(effects.Runs) > 0
	a.copiedInBulk = a.copiedInBulk || effects.CopiesInBulk
	a.noteLists(call, effects, surroundings.readsCode)
	a.printRealList(call, effects)
	a.noteChanges(call, effects)
	if call.Detaches() {
		a.StartsJob()
	}
	a.gitConfig = append(a.gitConfig, effects.Stores...)
	if effects.Decodes {
		a.decoded = append(a.decoded, decoding{call.Name, cmd.Stdin.Text, effects.Output.Text})
	}

	own := a.ownOutput(call, effects)
	for _, use := range effects.Files {
		if use.Role == program.Write && a.shell.Absent(cmd, use.Path) {
			use.Role = program.Create
		}
		if use.Content == nil && use.Role.Changes() {
			use.Content = writtenBy(effects, use.Role, own)
		}
		a.access(call.Scope, call, use)
	}
	for _, use := range effects.Indirect {
		a.access(call.Scope, call, use)
	}
	result := shell.Result{Call: call.Number, Sure: effects.Sure}
	result.Acts = mayDoHarm(call, effects)
	outputs := []word.Word{own}
	for _, line := range effects.Traced {
		outputs = append(outputs, a.shell.Trace(cmd, line))
	}
	firstInner := len(a.facts.Accesses)
	for _, run := range effects.Runs {
		inner := a.follow(cmd, call, run)
		outputs, result.Sure = append(outputs, inner.Output), inner.Sure && len(effects.Runs) == 1
		if len(effects.Runs) == 1 && utils.HasField(handOnStatus, call.Name) {
			result.Milestone = inner.Milestone
		}
		if len(effects.Runs) == 1 && returnsStatusOfCode(call) {
			result.Saves = inner.Saves
		}
	}
	if effects.Milestone || a.savesFiles(call, effects) || a.adoptCopies(call, a.facts.Accesses[firstInner:]) {
		result.Milestone, result.Sure = call.Number, false
	}
	call.Output = word.Join(outputs, "")
	result.Output = call.Output
	return result
}

// handOnStatus are the programs that run one command once, wait for it, and end with its status. tar restates its old form.
const handOnStatus = "sudo doas env nice ionice time timeout caffeinate stdbuf rtk tar"

// mayDoHarm reports whether other arguments could make a rule object to a call.
func mayDoHarm(call *facts.Call, effects *program.Effects) bool {
	destroys := func(use program.FileUse) bool { return use.Role >= program.Write && use.Role.Changes() }
	if call.Wraps || slices.ContainsFunc(effects.Files, destroys) {
		return true
	}
	managesSomething := len(call.Specs) > 0 && (len(call.Specs[0].Subs) > 0 || call.Domain() != program.General)
	return managesSomething && effects.Effect != program.ReadOnly
}

// runOtherReadings covers a program name that is not plain text.
func (a *analysis) runOtherReadings(cmd *shell.Command) {
	name := cmd.Args[0]
	if word.IsPlain(name.Raw()) {
		return
	}
	runAs := func(name word.Word) {
		other := *cmd
		other.Args = append([]word.Word{name}, cmd.Args[1:]...)
		a.Print(a.Run(&other).Output)
	}
	base := name.Base()
	switch {
	case base.Has(word.Network) || name.Has(word.Network) && !cmd.InScript(): // a script may name a folder after a version that it has fetched
		a.gap(cmd.Scope, facts.NetworkCode, "downloaded text runs as a command: "+name.String())
	case base.Fill(func(*word.Hole) string { return "" }).Text == "" || base.Has(word.Computed) || base.Has(word.File):
		a.gap(cmd.Scope, facts.UnknownProgram, "the program is unknown: "+name.String())
	case !base.Known():
		runAs(name.With(strings.TrimSuffix(name.Raw(), base.Raw()) + base.Fill(func(*word.Hole) string { return "" }).Raw()))
	case name.IsGlob():
		for _, match := range a.disk.Matches(cmd.Scope, name) {
			if !match.IsGlob() {
				runAs(match)
			}
		}
	}
}

// ownOutput returns what the program prints, apart from what it runs.
func (a *analysis) ownOutput(call *facts.Call, e *program.Effects) word.Word {
	if e.Printed() || e.Prints == program.Nothing {
		return e.Output
	}
	hole := word.Hole{Origin: word.Output, Source: e.Source(), Call: call.Number}
	// A program can hand back its input, or text from its arguments, in any form.
	if call.HasStdin || e.Prints == program.ItsInput || slices.ContainsFunc(call.Args, mayHoldCode) || slices.ContainsFunc(e.Runs, isForeign) {
		hole.Origin = word.Computed
	}
	if e.Prints == program.ItsInput {
		hole.From = []word.Word{call.Stdin}
		for _, use := range e.Files {
			if use.Role == program.Read {
				hole.From = append(hole.From, a.disk.Content(call.Scope, use.Path))
			}
		}
	}
	isDownloaded := func(w word.Word) bool { return w.Has(word.Network) }
	if e.Prints == program.Downloaded || isDownloaded(call.Stdin) || slices.ContainsFunc(hole.From, isDownloaded) {
		hole.Origin = word.Network
	}
	return a.shell.Holes.New(hole)
}

func mayHoldCode(arg word.Word) bool { return strings.ContainsAny(arg.Text, " \t\n") }

func isForeign(run program.Run) bool { return run.Language != program.Shell }

// writtenBy returns the content of a file that a program writes: the kind of text that it would print.
func writtenBy(e *program.Effects, role program.Role, own word.Word) *word.Word {
	if role == program.Edit {
		own = e.Unknown(word.Computed) // an edit can turn known text into anything
	} else if own.Hole() == nil {
		own = e.Unknown(word.Output)
	}
	return &own
}

// follow evaluates one thing that a call runs.
func (a *analysis) follow(outer *shell.Command, call *facts.Call, run program.Run) shell.Result {
	cmd := *outer
	cmd.Scope = call.Scope
	if len(run.Argv) == 0 || run.Argv[0] != call.Args[0] {
		cmd.Scope = call.Via(strings.TrimSpace(call.Name + " " + call.Sub()))
	}
	return a.start(cmd, call, run)
}

// withoutCommand drops a leading "command". Where no shell reads it, macOS and others have a program of that name.
func withoutCommand(argv []word.Word) []word.Word {
	for len(argv) > 1 && argv[0].Text == "command" && !utils.HasField("-v -V", argv[1].Text) {
		if argv = argv[1:]; len(argv) > 1 && utils.HasField("-p --", argv[0].Text) {
			argv = argv[1:]
		}
	}
	return argv
}

// start is follow for a command whose scope is settled.
func (a *analysis) start(cmd shell.Command, call *facts.Call, run program.Run) shell.Result {
	cmd.Parent = call.Number
	if run.Remote {
		cmd.Remote, cmd.Dir = true, a.shell.Holes.New(word.Hole{Origin: word.Variable, Name: "PWD", Source: "$PWD"})
	}
	if run.Remote || run.ClearEnv {
		a.shell.ClearEnv(&cmd)
	}
	if run.Dir.Text != "" {
		cmd.Dir = a.disk.Folder(cmd.Scope, run.Dir)
	}
	if run.NoStdin {
		cmd.Stdin, cmd.HasStdin = word.Word{}, false
	}
	for _, assignment := range run.Env {
		if name, value, ok := strings.Cut(assignment.Raw(), "="); ok {
			a.shell.Setenv(&cmd, name, assignment.With(value))
		}
	}
	if len(run.Argv) > 0 {
		cmd.Args = withoutCommand(run.Argv)
		if !cmd.InScript() {
			cmd.Source = run.Source
		}
		return a.Run(&cmd)
	}
	codes := []shell.Code{{Text: run.Code, Source: run.Source}}
	if run.File.Text != "" {
		codes = a.load(cmd.Scope, run.File, run.Language)
	}
	var outputs []word.Word
	for _, code := range codes {
		first := len(a.facts.Assignments)
		if run.Language == program.Shell {
			code.Tracing = run.Tracing
			outputs = append(outputs, a.shell.Shell(&cmd, code, run.Args))
		} else {
			outputs = append(outputs, a.foreign(&cmd, call, run, code))
		}
		if code.InScript() && !cmd.InScript() {
			for i := first; i < len(a.facts.Assignments); i++ {
				a.facts.Assignments[i].InChild = true
			}
		}
	}
	result := shell.Result{Output: word.Join(outputs, "")}
	if len(codes) == 1 && !cmd.InScript() {
		result.Saves = cmd.Saves()
	}
	return result
}
