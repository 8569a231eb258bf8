package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// redirection is a statement's descriptors, as its redirections change them one by one.
type redirection struct {
	*expander
	inner     *frame
	stdout    destination
	changed   []string      // the bindings to restore afterwards
	numbered  descriptorSet // those that the statement itself has opened
	opening   facts.Opening
	milestone int
	mayFail   bool // it opens a file or copies a descriptor, and the command does not run if that fails
}

// redirectedInEachShell also evaluates zsh's reading of >!.
func (e *Evaluator) redirectedInEachShell(f *frame, st *state, stmt *syntax.Stmt) flow {
	forced := forcedRedirections(stmt)
	switch {
	case forced == nil || !f.mayBeZsh():
		return e.redirected(f, st, stmt)
	case f.onlyZsh:
		return e.redirected(f, st, forced)
	}
	return e.join(e.redirected(f, st, stmt), e.redirected(f, st, forced))
}

func (e *Evaluator) redirected(f *frame, st *state, stmt *syntax.Stmt) flow {
	if len(stmt.Redirs) == 0 {
		return e.command(f, st, stmt.Cmd)
	}
	return e.each(f, st, func(x *expander) flow {
		inner := *f
		r := redirection{expander: x, inner: &inner, stdout: destination{sink: true}}
		r.opening = e.openingOf(f, stmt)
		if st.tracing.Commands {
			inner.beforeRedirections = &unredirected{f, stmt.Cmd}
		}
		for _, redirect := range stmt.Redirs {
			if name := descriptorVariable(stmt, redirect); name != nil {
				x.setNamed(strings.TrimSuffix(strings.TrimPrefix(x.text(name), "{"), "}"), scalar(x.number("{...}")))
			}
			r.apply(redirect)
		}
		if isBareExec(stmt) { // the rest of this shell keeps the new descriptors
			f.stdin, f.hasStdin, f.twins, r.changed = inner.stdin, inner.hasStdin, inner.twins, nil
			f.filed = inner.filed
		}
		result := r.evaluate(stmt.Cmd)
		for _, name := range r.changed {
			result = flow{e.restore(result.ok, st, name), e.restore(result.fail, st, name)}
		}
		// $(<file) is taken to succeed, as cat is.
		if printsFile := stmt.Cmd == nil && f.sink == toCapture; r.mayFail && !printsFile {
			result.fail = e.merge(result.fail, st)
		}
		return result.asMilestone(r.milestone)
	})
}

// openingOf says when a statement's output file is emptied. A simple command's words are expanded before that,
// but not a here-document that stands after the redirection.
func (e *Evaluator) openingOf(f *frame, stmt *syntax.Stmt) facts.Opening {
	opening := facts.Opening{Since: e.calls}
	if f.piped != nil {
		opening.Since = *f.piped
	}
	output := slices.IndexFunc(stmt.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.RdrOut || r.Op == syntax.RdrAll })
	expandsLate := slices.ContainsFunc(stmt.Redirs[output+1:], func(r *syntax.Redirect) bool { return r.Hdoc != nil || r.Op == syntax.WordHdoc })
	call, isSimple := stmt.Cmd.(*syntax.CallExpr)
	opening.AfterWords = isSimple && !expandsLate && !slices.ContainsFunc(call.Args, runsAlongside)
	return opening
}

// runsAlongside reports whether a word is <(...), which the shell does not wait for.
func runsAlongside(arg *syntax.Word) bool {
	_, isProcess := arg.Parts[0].(*syntax.ProcSubst)
	return isProcess
}

// descriptorVariable returns the {name} before a redirection, in which bash stores the new descriptor's
// number, or nil. With a subscript in it, the parser may take it for one of the command's words.
func descriptorVariable(stmt *syntax.Stmt, redirect *syntax.Redirect) *syntax.Word {
	var before *syntax.Word
	if redirect.N != nil {
		before = &syntax.Word{Parts: []syntax.WordPart{redirect.N}}
	} else if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		at := slices.IndexFunc(call.Args, func(arg *syntax.Word) bool { return arg.End() == redirect.OpPos })
		if at < 0 {
			return nil
		}
		before = call.Args[at]
	} else {
		return nil
	}
	if first, ok := before.Parts[0].(*syntax.Lit); ok && len(first.Value) > 1 && first.Value[0] == '{' && isNameByte(first.Value[1]) {
		return before
	}
	return nil
}

func isBareExec(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec"
}

// evaluate runs the command, and writes what it prints to its files.
func (r *redirection) evaluate(command syntax.Command) flow {
	f, st := r.inner, r.state
	switch {
	case len(r.stdout.files) > 0:
	case !r.stdout.sink:
		f.sink, f.twins = toTerminal, 0
		return r.command(f, st, command)
	case command == nil && f.sink == toCapture:
		return flow{ok: r.emit(f, st, f.stdin)} // $(<file)
	default:
		return r.command(f, st, command)
	}
	captured, start := capturing(f, st)
	result := r.command(captured, start, command)
	at, outputs := r.scope(f, st), r.orElse(result, start).out
	_, at.Milestones = r.Snapshot(&Command{state: st})
	for _, file := range r.stdout.files {
		appends := file.appends || st.vars != nil && r.marked(st, absenceMark(at.Dir, file.path))
		if at.InScript() && !appends && !file.path.Known() {
			r.writeCandidates(at, file.path, r.either(outputs))
		}
		if appends || len(outputs) != 2 {
			r.host.Write(at, file.path, r.either(outputs), appends)
			continue
		}
		// The host keeps a few contents of one file apart, such as those of two kinds of echo.
		for _, content := range r.words(outputs) {
			r.host.Write(at, file.path, content, false)
		}
	}
	if id := r.host.Emptied(r.opening); id != 0 && r.MayFollowSave(at) {
		r.milestone = id
	}
	return flow{withOutput(result.ok, st), withOutput(result.fail, st)}
}

func (r *redirection) apply(redirect *syntax.Redirect) {
	in, out := "0", "1"
	if redirect.N != nil {
		in, out = redirect.N.Value, redirect.N.Value
		defer func() { r.numbered = r.numbered.with(in, redirect.Word.Lit() != "-") }()
	}
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		r.setInput(in, r.heredoc(redirect))
		return
	case syntax.WordHdoc:
		r.setInput(in, r.Holes.Word(r.text(redirect.Word)+"\n"))
		return
	}
	// bash refuses several targets, and zsh uses them all.
	for _, target := range r.fields([]*syntax.Word{redirect.Word}) {
		r.mayFail = r.mayFail || !r.isUnresolved(redirect.Op, target.Text)
		switch redirect.Op {
		case syntax.DplIn, syntax.RdrIn, syntax.RdrInOut:
			r.readFrom(in, redirect.Op, target)
		default:
			r.writeTo(out, redirect.Op, target)
		}
	}
}

// isUnresolved reports whether a redirection to target cannot fail.
func (r *redirection) isUnresolved(op syntax.RedirOperator, target string) bool {
	if op == syntax.DplIn || op == syntax.DplOut {
		return utils.HasField("0 1 2 -", target) || r.numbered&descriptorBit(target) != 0
	}
	return target == "/dev/null"
}

func (r *redirection) readFrom(descriptor string, op syntax.RedirOperator, target word.Word) {
	other := namedDescriptor(target.Text)
	if op == syntax.DplIn {
		other = strings.TrimSuffix(target.Text, "-")
	}
	at := r.scope(r.inner, r.state)
	if other == "" && op != syntax.DplIn {
		r.setInput(descriptor, r.host.Read(at, target))
	} else if text, connected := r.input(r.inner, other); connected {
		r.setInput(descriptor, text)
	} else if other != "" && other != "0" {
		r.setInput(descriptor, r.Holes.Derive(word.Computed, "<&"+target.String()))
	}
	if op == syntax.RdrInOut {
		r.host.Write(at, target, r.Holes.Derive(word.Output, "<>"), true)
		// What is written later can be read back, so the input is not what the file holds now.
		if descriptor != "0" {
			r.setInput(descriptor, r.Holes.Derive(word.Computed, "<>"+target.String(), r.host.Read(at, target)))
			r.setOutput(descriptor, destination{files: []outputFile{{target, true}}})
		}
	}
}

func (r *redirection) writeTo(descriptor string, op syntax.RedirOperator, target word.Word) {
	other := namedDescriptor(target.Text)
	if other != "" {
		// Linux opens the file behind /dev/fd/N anew, so one that was only being read is written.
		if text, _ := r.input(r.inner, other); text.Hole() != nil && text.Hole().Origin == word.File {
			other, target = "", text.Hole().Path
		}
	}
	if number := strings.TrimSuffix(target.Text, "-"); op == syntax.DplOut && isNumber(number) {
		other = number
	}
	file := outputFile{target, op == syntax.AppOut || op == syntax.AppAll || op == syntax.AppClob || op == syntax.AppAllClob}
	switch {
	case other != "":
		r.setOutput(descriptor, r.output(other))
	case target.Text == "/dev/tty" || target.Text == "-" && op == syntax.DplOut:
		r.setOutput(descriptor, destination{})
	case descriptor == "1":
		r.stdout = destination{files: append(r.stdout.files, file)}
		if takesErrors := strings.Contains(op.String(), "&"); takesErrors {
			r.inner.filed = r.inner.filed.with("2", true)
		}
	default:
		r.host.Write(r.scope(r.inner, r.state), target, r.Holes.Derive(word.Output, descriptor+">"), file.appends)
		r.setOutput(descriptor, destination{files: []outputFile{file}})
	}
}

func (x *expander) heredoc(redirect *syntax.Redirect) word.Word {
	if redirect.Hdoc == nil {
		return word.Word{}
	}
	var text string
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		text = redirect.Hdoc.Lit()
	} else {
		b := builder{expander: x}
		b.parts(redirect.Hdoc.Parts, inHeredoc)
		text = b.current.String()
	}
	if redirect.Op == syntax.DashHdoc {
		var stripped strings.Builder
		for line := range strings.Lines(text) {
			stripped.WriteString(strings.TrimLeft(line, "\t"))
		}
		text = stripped.String()
	}
	return x.Holes.Word(text)
}
