package program

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// sedStep is a command of a sed script, ready to apply.
type sedStep struct {
	sedCommand
	from, to  sedAddress
	search    *regexp.Regexp // of s
	blockEnds int            // of {: the index of its }
}

// sedAddress selects a line. The zero value is no address.
type sedAddress struct {
	line    int // from 1; or lastLine
	pattern *regexp.Regexp
}

const lastLine = -1

func (a sedAddress) selects(line string, number, count int) bool {
	if a.pattern != nil {
		return a.pattern.MatchString(line)
	}
	return a.line == 0 || a.line == number || a.line == lastLine && number == count
}

// replayEditor follows sed, and a perl -pi whose code is only substitutions.
func replayEditor(inv *Invocation) *Replay {
	scripts, syntax := inv.Values("-e"), Basic
	if len(scripts) == 0 && inv.Name == "sed" {
		scripts, _, _ = sedOperands(inv)
	}
	script := word.Join(scripts, "\n")
	commands, understood := parseSed(script.Text)
	isFollowed := OnlyOf(inv.Options, "-n -e -E -i -I -u --follow-symlinks")
	if inv.Name == "perl" {
		isFollowed = inv.Has("-p") && inv.Has("-i") && OnlyOf(inv.Options, "-p -i -e -w") && !slices.ContainsFunc(commands, isMoreThanSubstitution)
	}
	if !understood || !isFollowed || len(scripts) == 0 || script.IsGlob() {
		return nil
	}
	if inv.Name == "perl" || inv.Has("-E") {
		syntax = Extended
	}
	steps, ok := compileSed(commands, syntax)
	if !ok {
		return nil
	}
	isPerLine := !slices.ContainsFunc(steps, func(step sedStep) bool { return step.from.line != 0 || step.to != sedAddress{} || step.name == 'q' })
	return &Replay{PerLine: isPerLine, PerFile: isPerLine || inv.Has("-i -I"), Apply: func(text, _ string) string {
		run := sedRun{steps: steps, quiet: inv.Has("-n"), inRange: make([]bool, len(steps))}
		return run.over(text)
	}}
}

// isMoreThanSubstitution also refuses a pattern into which Perl would put a variable.
func isMoreThanSubstitution(c sedCommand) bool {
	return c.name != 's' || c.addressed || strings.ContainsAny(strings.TrimSuffix(c.pattern, "$"), "$@")
}

func compileSed(commands []sedCommand, syntax Syntax) (steps []sedStep, ok bool) {
	ok = true
	compile := func(pattern string, foldsCase bool) *regexp.Regexp {
		search := Search{Patterns: []word.Word{word.Plain(pattern)}, Syntax: syntax, MatchCase: !foldsCase}
		compiled := search.compile()
		if ok = ok && compiled != nil && pattern != "" && word.IsPlain(pattern); ok {
			compiled.Longest()
		}
		return compiled
	}
	address := func(text string) sedAddress {
		switch number, err := strconv.Atoi(text); {
		case text == "":
			return sedAddress{}
		case text == "$":
			return sedAddress{line: lastLine}
		case text[0] == '/':
			end := strings.LastIndexByte(text, '/')
			return sedAddress{pattern: compile(text[1:end], strings.Contains(text[end:], "I"))}
		default:
			ok = ok && err == nil && number > 0 && text[0] != '+'
			return sedAddress{line: number}
		}
	}
	var open []int
	for i, command := range commands {
		step := sedStep{sedCommand: command, from: address(command.from), to: address(command.to)}
		switch command.name {
		case 's':
			step.search = compile(command.pattern, strings.ContainsAny(command.flags, "iI"))
			ok = ok && strings.Trim(command.flags, "gpiI \t") == ""
		case '{':
			open = append(open, i)
		case '}':
			if len(open) == 0 {
				return nil, false
			}
			steps[open[len(open)-1]].blockEnds, open = i, open[:len(open)-1]
		default:
			ok = ok && strings.IndexByte("pdqaic=", command.name) >= 0
		}
		steps = append(steps, step)
	}
	return steps, ok && len(open) == 0
}

// sedRun is one pass of a script over a text.
type sedRun struct {
	steps   []sedStep
	quiet   bool
	inRange []bool
	out     strings.Builder
}

func (r *sedRun) over(text string) string {
	lines := linesOf(text)
	for i, line := range lines {
		if quits := r.cycle(line, i+1, len(lines)); quits || r.out.Len() > MaxReplayed {
			break
		}
	}
	return r.out.String()
}

// cycle puts one line through the script.
func (r *sedRun) cycle(line string, number, count int) (quits bool) {
	var appended string
	prints := !r.quiet
	for i := 0; i < len(r.steps) && !quits; i++ {
		step := &r.steps[i]
		if r.selects(i, line, number, count) == step.negated {
			i = max(i, step.blockEnds)
			continue
		}
		switch step.name {
		case 'p':
			r.out.WriteString(line + "\n")
		case '=':
			r.out.WriteString(strconv.Itoa(number) + "\n")
		case 'a':
			appended += step.argument + "\n"
		case 'i':
			r.out.WriteString(step.argument + "\n")
		case 'c':
			r.out.WriteString(step.argument + "\n")
			prints, i = false, len(r.steps)
		case 'd':
			prints, i = false, len(r.steps)
		case 'q':
			quits = true
		case 's':
			var found bool
			if line, found = step.replace(line); found && strings.Contains(step.flags, "p") {
				r.out.WriteString(line + "\n")
			}
		}
	}
	if prints {
		r.out.WriteString(line + "\n")
	}
	r.out.WriteString(appended)
	return quits
}

func (r *sedRun) selects(i int, line string, number, count int) bool {
	from, to := r.steps[i].from, r.steps[i].to
	switch {
	case to == sedAddress{}:
		return from.selects(line, number, count)
	case r.inRange[i]:
		isPast := to.line > 0 && number > to.line
		r.inRange[i] = !isPast && !to.selects(line, number, count)
		return !isPast
	case from.selects(line, number, count):
		r.inRange[i] = to.line <= 0 || to.line > number
		return true
	}
	return false
}

func (s *sedStep) replace(line string) (result string, found bool) {
	most := 1
	if strings.Contains(s.flags, "g") {
		most = -1
	}
	var out strings.Builder
	done := 0
	for _, match := range s.search.FindAllStringSubmatchIndex(line, most) {
		out.WriteString(line[done:match[0]])
		for rest := s.replacement; rest != "" && out.Len() <= MaxReplayed; rest = rest[1:] {
			group := -1
			switch {
			case rest[0] == '&':
				group = 0
			case rest[0] != '\\' || len(rest) == 1:
				out.WriteByte(rest[0])
			case rest[1] >= '0' && rest[1] <= '9':
				group, rest = int(rest[1]-'0'), rest[1:]
			default:
				out.WriteString(strings.Replace(rest[1:2], "n", "\n", 1))
				rest = rest[1:]
			}
			if group >= 0 && 2*group < len(match) && match[2*group] >= 0 {
				out.WriteString(line[match[2*group]:match[2*group+1]])
			}
		}
		done, found = match[1], true
	}
	return out.String() + line[done:], found
}
