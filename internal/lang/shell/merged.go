package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Where a script has more candidates than can be carried along, one merged hole stands for them.
// A rule ignores what is unknown in a script, so that alone would hide a loss. Instead, a command
// that could do harm with such a hole is also handed to the host once for each candidate.

// merged returns one unknown word that stands for any one of candidates.
func (e *Evaluator) merged(source string, candidates []word.Word) word.Word {
	merged := e.Holes.Derive(word.Computed, source, candidates...)
	merged.Hole().Merged = true
	return merged
}

// attempt is a hole that has been tried in a command, or with no hole the command itself.
type attempt struct {
	hole    *word.Hole
	command string
}

// isNew reports whether an attempt has not been made before, and notes it. Merged holes hold
// older ones, so without this a script would try the same candidates at each of its lines.
func (e *Evaluator) isNew(at *facts.Scope, a attempt) bool {
	if e.attempts[a] || !e.Spend(at, 64+len(a.command)) {
		return false
	}
	if e.attempts == nil {
		e.attempts = map[attempt]bool{}
	}
	e.attempts[a] = true
	return true
}

// canBeKnown reports whether a word's only holes are merged ones. No other word can lead to a certain match.
func canBeKnown(w word.Word) bool {
	for hole := range w.Holes() {
		if !hole.Merged {
			return false
		}
	}
	return true
}

// firstMerged returns the first merged hole in a word that can be known, and the index of that word.
func firstMerged(words []word.Word) (*word.Hole, int) {
	for i, w := range words {
		if !w.Known() && canBeKnown(w) {
			return slices.Collect(w.Holes())[0], i
		}
	}
	return nil, -1
}

// runCandidates runs a script's command again for each candidate of its first merged hole.
// acts says that the program is one which changes something.
func (x *expander) runCandidates(cmd *Command, acts bool) {
	words := append(slices.Clip(cmd.Args), cmd.Dir)
	hole, at := firstMerged(words)
	runsText := at == 0 || cmd.Args[0].Text == "eval" && len(cmd.Args) == 2 && cmd.Args[1].Hole() != nil
	if hole == nil || !acts && !runsText || !x.Enter(&cmd.Scope) {
		return
	}
	defer x.Leave()
	shown := word.Join(words, "\x00").String()
	outer := x.state
	x.trying++
	defer func() { x.state, x.trying = outer, x.trying-1 }()
	for pending := []*word.Hole{hole}; len(pending) > 0; pending = pending[1:] {
		if !x.isNew(&cmd.Scope, attempt{pending[0], shown}) {
			continue
		}
		for _, candidate := range pending[0].From {
			isLines := at == 0 && strings.Contains(candidate.Text, "\n") // of output, and no program's name
			if isLines || !canBeKnown(candidate) {
				continue
			}
			if inner := candidate.Hole(); inner != nil {
				pending = append(pending, inner)
				continue
			}
			filled := slices.Concat(words[:at], x.filled(words[at], hole, candidate), words[at+1:])
			if len(filled) > 1 && x.isNew(&cmd.Scope, attempt{command: identity(filled)}) {
				x.state = outer.clone()
				x.state.dirs = []string{filled[len(filled)-1].Raw()}
				x.run(filled[:len(filled)-1])
			}
		}
	}
}

// candidatesOf returns the known words that a merged hole stands for, through any older holes in it.
func (e *Evaluator) candidatesOf(at *facts.Scope, hole *word.Hole) (candidates []word.Word) {
	seen := map[string]bool{}
	for pending := []*word.Hole{hole}; len(pending) > 0 && e.Spend(at, 16*len(pending[0].From)); pending = pending[1:] {
		for _, candidate := range pending[0].From {
			if seen[candidate.Raw()] || !canBeKnown(candidate) {
				continue
			}
			seen[candidate.Raw()] = true
			if inner := candidate.Hole(); inner != nil {
				pending = append(pending, inner)
			} else if candidate.Known() {
				candidates = append(candidates, candidate)
			}
		}
	}
	return candidates
}

// untried returns the known texts that w stands for, without those that have been put to this use before.
func (x *expander) untried(at *facts.Scope, w word.Word, use string) (texts []word.Word) {
	hole, _ := firstMerged([]word.Word{w})
	if hole == nil || !x.isNew(at, attempt{hole, use + w.Text}) {
		return nil
	}
	w.Splits = false
	for _, candidate := range x.candidatesOf(at, hole) {
		if text := x.filled(w, hole, candidate)[0]; text.Known() && x.isNew(at, attempt{command: use + text.Text}) {
			texts = append(texts, text)
		}
	}
	return texts
}

// writeCandidates reports a redirection again for each candidate of its file's name.
func (x *expander) writeCandidates(at facts.Scope, file, content word.Word) {
	for _, path := range x.untried(&at, file, "> ") {
		x.host.Write(at, path, content, false)
	}
}

// runInputCandidates starts a shell again for each candidate of the script on its standard input.
func (x *expander) runInputCandidates(cmd *Command) {
	if !cmd.HasStdin || !utils.HasField("sh bash dash ksh zsh", cmd.Args[0].Base().Text) {
		return
	}
	outerFrame, outerState := x.frame, x.state
	x.trying++
	defer func() { x.frame, x.state, x.trying = outerFrame, outerState, x.trying-1 }()
	for _, script := range x.untried(&cmd.Scope, cmd.Stdin, "| ") {
		inner := *outerFrame
		inner.stdin = script
		x.frame, x.state = &inner, outerState.clone()
		x.run(cmd.Args)
	}
}

// transformCandidates is transform, but makes a new merged hole of one, so that ${dir%/*} can still be tried.
func (x *expander) transformCandidates(p *syntax.ParamExp, items []string, name string) []string {
	hole := x.Holes.Word(strings.Join(items, " ")).Hole()
	if hole == nil || !hole.Merged {
		return x.transform(p, items, name)
	}
	all := slices.Clone(items) // the hole itself stays, for the candidates that are not known
	for _, candidate := range x.candidatesOf(&x.frame.Scope, hole) {
		all = append(all, candidate.Raw())
	}
	return []string{x.merged("${"+name+"...}", x.words(x.transform(p, all, name))).Raw()}
}

// identity tells commands apart, but not by where their shell is: configure searches hundreds of places for one.
func identity(words []word.Word) string {
	var text strings.Builder
	for i, w := range words {
		if i < 2 && utils.HasField("sh sh5 bash ksh", w.Base().Text) { // the program, also after exec
			w = w.Base()
		}
		text.WriteString(w.Text + "\x00")
	}
	return text.String()
}

// IsTrying reports whether the current command is one candidate of a merged hole.
func (e *Evaluator) IsTrying() bool { return e.trying > 0 }

// filled returns the words that w gives with candidate in the place of hole.
func (x *expander) filled(w word.Word, hole *word.Hole, candidate word.Word) []word.Word {
	raw := w.Raw()
	for _, r := range w.Text {
		if marker := string(r); w.With(marker).Hole() == hole {
			raw = strings.ReplaceAll(raw, marker, candidate.Raw())
			break
		}
	}
	if !w.Splits {
		return []word.Word{x.Holes.Word(raw)}
	}
	return x.words(strings.Fields(word.Wild(raw)))
}

// noteArguments notes that a command which changes something uses the unknown arguments of the function being skimmed.
func (e *Evaluator) noteArguments(args []word.Word) {
	for hole := range word.Join(args, "").Holes() {
		isFrom := func(from word.Word) bool { return from.Hole() == e.arguments }
		if hole == e.arguments || slices.ContainsFunc(hole.From, isFrom) {
			e.actsOnArguments = true
		}
	}
}
