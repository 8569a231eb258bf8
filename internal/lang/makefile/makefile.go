// Package makefile works out which shell code GNU make would run for some goals, without running any.
//
// A target is remade if it is phony or missing, or if a prerequisite is: times are not compared.
// It leaves out the built-in rules. What it cannot
// work out becomes a hole in the code.
package makefile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// Host is the world around make. All text is raw, as in package word.
type Host interface {
	// ReadFile reads a makefile, by a path from make's folder.
	ReadFile(path string) (text string, ok bool)
	// Exists reports whether a target is a file that is there.
	Exists(path string) bool
	// Getenv returns a variable of the environment, or "".
	Getenv(name string) string
	// Unknown returns a hole.
	Unknown(source string) string
	// Spend charges for work, and reports whether the budget covers it.
	Spend(bytes int) bool
}

// Request is one call of make.
type Request struct {
	Dir       string
	Texts     []File   // the makefiles
	Goals     []string // none for the default
	Overrides []string // NAME=value
	DryRun    bool
	Always    bool // every target is remade
}

// File is a makefile.
type File struct{ Name, Text string }

// Recipe is shell code that would run.
type Recipe struct {
	Target string // or "$(shell ...)"
	Code   string
	Env    []string // NAME=value, for the exported variables that the code mentions
}

// Plan returns the recipes in the order in which they would run.
func Plan(request Request, host Host) []Recipe {
	m := &maker{
		host: host, dir: request.Dir, vars: map[string]variable{}, rules: map[string]*rule{},
		done: map[string]bool{}, exported: map[string]bool{}, always: request.Always,
	}
	m.vars["MAKECMDGOALS"] = variable{text: strings.Join(request.Goals, " "), simple: true}
	for _, override := range request.Overrides {
		m.assign(override, true)
	}
	for _, file := range request.Texts {
		m.read(file)
	}
	goals := request.Goals
	if len(goals) == 0 {
		goals = strings.Fields(m.expand("$(or $(.DEFAULT_GOAL)," + m.first + ")"))
	}
	for _, goal := range goals {
		if !request.DryRun {
			m.build(goal, true)
		}
	}
	return m.recipes
}

const maxDepth = 64 // of variables, includes and prerequisites

type maker struct {
	host   Host
	dir    string
	always bool

	vars     map[string]variable
	rules    map[string]*rule
	exported map[string]bool // "*" stands for all
	patterns []string        // the targets with a %
	first    string

	doubtful   bool // a variable may have been set where we cannot see
	maybe      bool // the current line stands under a condition that is unknown
	failed     bool // $(error) was reached
	depth      int
	expanding  []string
	done       map[string]bool // the targets that were looked at, and whether each is remade
	recipes    []Recipe
	unknownRaw string
}

type variable struct {
	text   string
	simple bool // already expanded
	fixed  bool // from the command line
}

type rule struct {
	prerequisites []string
	lines         []string
	assignments   []string // for this target alone
}

func (m *maker) unknown() string {
	if m.unknownRaw == "" {
		m.unknownRaw = m.host.Unknown("$(...)")
	}
	return m.unknownRaw
}

// find returns a target's rule. A pattern that matches anything applies only to a goal.
func (m *maker) find(target string, isGoal bool) (found rule, stem string) {
	if explicit := m.rules[target]; explicit != nil {
		found = *explicit
	}
	for _, pattern := range m.patterns {
		matched, ok := matchPattern(pattern, target)
		general := m.rules[pattern]
		// Rules from one suffix to another compile files, and are many.
		if ok && len(found.lines) == 0 && len(general.lines) > 0 && (isGoal || pattern[0] != '%') && !strings.Contains(pattern, "%.") {
			found.lines, stem = general.lines, matched
			for _, prerequisite := range general.prerequisites {
				found.prerequisites = append(slices.Clip(found.prerequisites), strings.Replace(prerequisite, "%", stem, 1))
			}
		}
	}
	return found, stem
}

// build reports whether the target is remade.
func (m *maker) build(target string, isGoal bool) (remade bool) {
	if before, done := m.done[target]; done || m.failed || m.depth >= maxDepth || !m.host.Spend(64+len(m.patterns)) {
		return before
	}
	m.done[target] = false
	found, stem := m.find(target, isGoal)
	for _, assignment := range found.assignments {
		name, _, _, _ := splitAssignment(assignment)
		defer m.shadow(name, m.vars[name])()
		m.assign(assignment, false)
	}
	m.depth++
	for _, prerequisite := range found.prerequisites {
		remade = m.build(prerequisite, false) || remade
	}
	m.depth--
	phony := m.rules[".PHONY"] != nil && slices.Contains(m.rules[".PHONY"].prerequisites, target)
	hasRule := m.rules[target] != nil || len(found.lines) > 0
	if m.done[target] = remade || phony || m.always || hasRule && !m.host.Exists(target); !m.done[target] || len(found.lines) == 0 {
		return m.done[target]
	}
	all := strings.Join(found.prerequisites, " ")
	first, _, _ := strings.Cut(all, " ")
	for _, automatic := range [...][2]string{{"@", target}, {"<", first}, {"^", all}, {"+", all}, {"?", all}, {"*", stem}} {
		m.vars[automatic[0]] = variable{text: automatic[1], simple: true}
	}
	if code := m.script(found.lines); !m.failed && code != "" {
		m.recipes = append(m.recipes, Recipe{Target: word.Tame(target), Code: code, Env: m.environment(code)})
	}
	return true
}

func (m *maker) environment(code string) (env []string) {
	all := m.exported["*"] || m.rules[".EXPORT_ALL_VARIABLES"] != nil
	for _, piece := range strings.Split(code, "$")[1:] {
		piece = strings.TrimPrefix(piece, "{")
		name := piece[:len(piece)-len(strings.TrimLeftFunc(piece, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))]
		if _, defined := m.vars[name]; defined && (all || m.exported[name]) {
			env = append(env, name+"="+m.variable(name))
		}
	}
	return env
}

// script joins a recipe's lines. Each has a shell of its own, and the first that fails ends them.
func (m *maker) script(lines []string) string {
	var code strings.Builder
	oneShell := m.rules[".ONESHELL"] != nil
	for _, written := range lines {
		for line := range logicalLines(m.expand(written)) {
			command := strings.TrimLeft(line, "@+- \t")
			switch {
			case command == "" || command[0] == '#':
			case oneShell:
				code.WriteString(command + "\n")
			case strings.Contains(line[:len(line)-len(command)], "-"):
				code.WriteString("( " + command + "\n)\n")
			default:
				code.WriteString("( " + command + "\n) || exit\n")
			}
		}
	}
	return code.String()
}

// shadow sets a variable until the returned function is called.
func (m *maker) shadow(name string, v variable) (restore func()) {
	before, was := m.vars[name]
	m.vars[name] = v
	return func() {
		if m.vars[name] = before; !was {
			delete(m.vars, name)
		}
	}
}

func matchPattern(pattern, text string) (stem string, ok bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	if !wild || len(text) < len(prefix)+len(suffix) || !strings.HasPrefix(text, prefix) || !strings.HasSuffix(text, suffix) {
		return "", pattern == text
	}
	return text[len(prefix) : len(text)-len(suffix)], true
}
