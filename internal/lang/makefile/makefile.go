// Package makefile works out which shell code GNU make would run for some goals, without running any.
//
// As in make, a target is remade if it is phony, missing or older than a prerequisite, or if a
// prerequisite is remade. The built-in rules are left out. What cannot be worked out becomes a hole in the code.
package makefile

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// Host is the world around make. All text is raw, as in package word.
type Host interface {
	// ReadFile reads a makefile, by a path from make's folder.
	ReadFile(path string) (text string, ok bool)
	// Glob returns the files that a pattern matches.
	Glob(pattern string) []string
	// Modified returns the time of a file's last change, if the file is there.
	Modified(path string) (at time.Time, exists bool)
	// PastLimit is told when something is left out because of the limit that detail names.
	PastLimit(detail string)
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
		reading: map[string]bool{}, phony: map[string]bool{},
	}
	m.vars["MAKECMDGOALS"] = variable{text: strings.Join(request.Goals, " "), simple: true}
	for _, override := range request.Overrides {
		m.assign(override, true)
	}
	for _, file := range request.Texts {
		m.read(file)
	}
	m.addSuffixRules()
	goals := request.Goals
	if len(goals) == 0 {
		goals = strings.Fields(m.expand("$(or $(.DEFAULT_GOAL)," + m.first + ")"))
	}
	for _, goal := range goals {
		if !request.DryRun {
			m.build(goal, 0)
		}
	}
	return m.recipes
}

// The limits of one call of make.
const (
	MaxChain   = 10_000 // targets, each a prerequisite of the one before
	MaxNesting = 1000   // variables, functions and includes within one another
)

type maker struct {
	host   Host
	dir    string
	always bool

	vars        map[string]variable
	rules       map[string]*rule
	exported    map[string]bool // "*" stands for all
	patterns    []*rule         // those whose target has a %. One target may have several
	suffixRules []string        // the targets such as .c.o
	phony       map[string]bool
	reading     map[string]bool // the files that are being read
	first       string

	doubtful   bool // a variable may have been set where we cannot see
	maybe      bool // the current line stands under a condition that is unknown
	failed     bool // $(error) was reached
	including  bool // the names after an include are being expanded
	tooDeep    bool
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
	pattern       string // the target, if it has a %
	prerequisites []string
	lines         []string
	assignments   []string // for this target alone
	applied       bool     // a pattern's recipe has been planned for some file
}

func (m *maker) unknown() string {
	if m.unknownRaw == "" {
		m.unknownRaw = m.host.Unknown("$(...)")
	}
	return m.unknownRaw
}

// descend goes one level down. If it returns true, decrement depth afterwards.
func (m *maker) descend() bool {
	if m.depth >= MaxNesting {
		m.pastLimit(fmt.Sprintf("the makefile nests variables or includes deeper than the limit of %d levels", MaxNesting))
		return false
	}
	m.depth++
	return true
}

func (m *maker) pastLimit(detail string) {
	if !m.tooDeep {
		m.tooDeep = true
		m.host.PastLimit(detail)
	}
}

// addSuffixRules turns each old-style rule, such as .c.o, into the pattern rule that it stands for.
func (m *maker) addSuffixRules() {
	for _, target := range m.suffixRules {
		source, product, _ := strings.Cut(target[1:], ".")
		m.patterns = append(m.patterns, &rule{pattern: "%." + product, prerequisites: []string{"%." + source}, lines: m.rules[target].lines})
	}
}

// find returns a target's rule, with the recipe of the first pattern that fits if it has none of its own.
// compiler is that pattern's rule, if it compiles.
func (m *maker) find(target string, isGoal bool) (found rule, compiler *rule, stem string) {
	if explicit := m.rules[target]; explicit != nil {
		found = *explicit
	}
	if len(found.lines) > 0 {
		return found, nil, ""
	}
	for _, pattern := range m.patterns {
		stem, matches := matchPattern(pattern.pattern, target)
		matchesAnything := pattern.pattern == "%"
		if !matches || len(pattern.lines) == 0 || matchesAnything && !isGoal {
			continue
		}
		var sources []string
		for _, prerequisite := range pattern.prerequisites {
			sources = append(sources, strings.Replace(prerequisite, "%", stem, 1))
		}
		if pattern.compiles() && !m.canBeHad(sources[0]) {
			continue
		}
		found.lines, found.prerequisites = pattern.lines, append(sources, found.prerequisites...)
		if pattern.compiles() {
			compiler = pattern
		}
		return found, compiler, stem
	}
	return found, nil, ""
}

// compiles reports whether a pattern rule makes one kind of file from another, as %.o: %.c does.
func (r *rule) compiles() bool {
	return strings.Contains(r.pattern, "%.") && len(r.prerequisites) > 0 && strings.Contains(r.prerequisites[0], "%")
}

func (m *maker) canBeHad(source string) bool {
	_, exists := m.host.Modified(source)
	return exists || m.rules[source] != nil
}

// isStale reports whether a target that has a rule is missing, or may be older than a prerequisite.
func (m *maker) isStale(target string, prerequisites []string) bool {
	made, exists := m.host.Modified(target)
	return !exists || slices.ContainsFunc(prerequisites, func(prerequisite string) bool {
		changed, _ := m.host.Modified(prerequisite)
		return word.HasHole(prerequisite) || changed.After(made)
	})
}

// build reports whether the target is remade. chain is the number of targets that led to it.
func (m *maker) build(target string, chain int) (remade bool) {
	if before, done := m.done[target]; done || m.failed || !m.host.Spend(256+len(m.patterns)) {
		return before
	}
	if chain >= MaxChain {
		m.pastLimit(fmt.Sprintf("the makefile chains more than the limit of %d targets", MaxChain))
		return true
	}
	m.done[target] = false
	found, compiler, stem := m.find(target, chain == 0)
	for _, assignment := range found.assignments {
		name, _, _, _ := splitAssignment(assignment)
		defer m.shadow(name, m.vars[name])()
		m.assign(assignment, false)
	}
	for _, prerequisite := range found.prerequisites {
		remade = m.build(prerequisite, chain+1) || remade
	}
	forced := remade || m.phony[target] || m.always
	hasRule := m.rules[target] != nil || len(found.lines) > 0
	m.done[target] = forced || hasRule && m.isStale(target, found.prerequisites)
	if !m.done[target] || len(found.lines) == 0 {
		return m.done[target]
	}
	// A rule that compiles runs the same commands for thousands of files, so the first one stands for all.
	if compiler != nil {
		if compiler.applied && chain > 0 {
			return true
		}
		compiler.applied = true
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
