package makefile

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// expand replaces the variables and functions in text.
func (m *maker) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	if !m.descend() {
		return m.unknown()
	}
	defer func() { m.depth-- }()
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "$")
		if out.WriteString(before); rest == "" {
			return out.String()
		}
		expanded, length := "$", 1
		switch {
		case rest[0] == '(' || rest[0] == '{':
			end := closer(rest)
			expanded, length = m.reference(rest[1:end]), min(end+1, len(rest))
		case rest[0] >= 0x80:
			length = 0
		case rest[0] != '$':
			expanded = m.variable(rest[:1])
		}
		const referenceCost = 64
		if !m.host.Spend(referenceCost + length + len(expanded)) {
			return ""
		}
		out.WriteString(expanded)
		text = rest[length:]
	}
}

// closer returns the index of the bracket that closes the one at the start of text.
func closer(text string) int {
	closing, depth := ")}"[strings.IndexByte("({", text[0])], 0
	for i := range len(text) {
		switch text[i] {
		case text[0]:
			depth++
		case closing:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(text)
}

func splitArguments(text string, most int) (args []string) {
	for len(args)+1 < most {
		at := indexOutside(text, ",")
		if at < 0 {
			break
		}
		args, text = append(args, text[:at]), text[at+1:]
	}
	return append(args, text)
}

// reference expands what stands in $(...).
func (m *maker) reference(inner string) string {
	if at := indexOutside(inner, " \t:"); at > 0 && inner[at] != ':' {
		return m.function(inner[:at], strings.TrimLeft(inner[at:], " \t"))
	}
	name, change, _ := strings.Cut(m.expand(inner), ":")
	from, to, substitutes := strings.Cut(change, "=")
	if !substitutes {
		return m.variable(name)
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return m.transform("patsubst", from, to, m.variable(name))
}

func (m *maker) variable(name string) string {
	v, defined := m.vars[name]
	switch {
	case defined && v.simple:
		return v.text
	case slices.Contains(m.expanding, name) || word.HasHole(name):
		return m.unknown()
	case defined:
		m.expanding = append(m.expanding, name)
		defer func() { m.expanding = m.expanding[:len(m.expanding)-1] }()
		return m.expand(v.text)
	}
	switch name {
	case "MAKE":
		return "make"
	case "RM":
		return "rm -f"
	case "CC", "CXX", "CPP", "AR", "AS", "LD":
		return "cc"
	case "SHELL":
		return "/bin/sh"
	case "CURDIR", "PWD":
		return m.dir
	case "@D", "<D":
		return path.Dir(m.variable(name[:1]))
	case "@F", "<F":
		return path.Base(m.variable(name[:1]))
	}
	value := m.host.Getenv(name)
	if value == "" && m.doubtful && name != ".DEFAULT_GOAL" {
		return m.unknown()
	}
	return value
}

func (m *maker) shell(code string) string {
	if code = strings.TrimSpace(code); code == "pwd" {
		return m.dir
	}
	if strings.HasPrefix(code, "git rev-parse --show-toplevel") && utils.RepoRoot(m.dir) != "" {
		return utils.RepoRoot(m.dir)
	}
	if target := "$(shell " + code + ")"; !m.done[target] {
		m.done[target] = true
		m.recipes = append(m.recipes, Recipe{Target: "shell function", Code: "{ " + code + "\n} >/dev/null"})
	}
	return m.unknown()
}

// function expands a call. Those here decide which of their arguments are expanded.
func (m *maker) function(name, text string) string {
	args := append(splitArguments(text, math.MaxInt), "", "")
	switch name {
	case "shell":
		return m.shell(m.expand(text))
	case "error":
		m.failed = m.failed || !m.maybe
		return ""
	case "info", "warning":
		m.expand(text)
		return ""
	case "eval":
		if code := m.expand(text); m.descend() {
			m.read(File{Text: code})
			m.depth--
		}
		return ""
	case "wildcard":
		return m.wildcard(m.expand(text))
	case "if":
		args = append(splitArguments(text, 3), "", "")
		condition := strings.TrimSpace(m.expand(args[0]))
		if word.HasHole(condition) {
			return m.unknown()
		} else if condition == "" {
			return m.expand(args[2])
		}
		return m.expand(args[1])
	case "or":
		for _, arg := range args {
			if value := strings.TrimSpace(m.expand(arg)); value != "" {
				return value
			}
		}
		return ""
	case "foreach":
		args = append(splitArguments(text, 3), "", "")
		return mapWords(m.expand(args[1]), func(item string) string {
			defer m.shadow(strings.TrimSpace(args[0]), variable{text: item, simple: true})()
			return m.expand(args[2])
		})
	}
	for i, arg := range args {
		args[i] = m.expand(arg)
	}
	if name != "call" {
		return m.transform(name, args[0], args[1], args[2])
	}
	for i, arg := range args[1:] {
		defer m.shadow(strconv.Itoa(i+1), variable{text: arg, simple: true})()
	}
	return m.variable(strings.TrimSpace(args[0]))
}

// wildcard lists makefiles only. A project's sources are many, and seldom decide what runs.
func (m *maker) wildcard(patterns string) string {
	return mapWords(patterns, func(pattern string) string {
		if isMakefile := m.including || strings.HasSuffix(pattern, ".mk"); !isMakefile || word.HasHole(pattern) {
			return m.unknown()
		}
		return strings.Join(m.host.Glob(pattern), " ")
	})
}

func mapWords(text string, change func(string) string) string {
	var changed []string
	for item := range strings.FieldsSeq(text) {
		if item = change(item); item != "" {
			changed = append(changed, item)
		}
	}
	return strings.Join(changed, " ")
}

// transform applies a function on text.
func (m *maker) transform(name, a, b, c string) string {
	switch {
	case !m.host.Spend((len(a) + len(b)) * (len(b) + len(c)) / 16):
		return ""
	case name == "strip" || name == "sort":
		return strings.Join(strings.Fields(a), " ")
	case name == "addprefix":
		return mapWords(b, func(item string) string { return a + item })
	case name == "addsuffix":
		return mapWords(b, func(item string) string { return item + a })
	case word.HasHole(a) || word.HasHole(b) || word.HasHole(c):
		return m.unknown()
	}
	items := strings.Fields(a)
	switch name {
	case "subst":
		return strings.ReplaceAll(c, a, b)
	case "patsubst":
		return mapWords(c, func(item string) string {
			if stem, ok := matchPattern(strings.TrimSpace(a), item); ok {
				return strings.Replace(b, "%", stem, 1)
			}
			return item
		})
	case "filter", "filter-out":
		return mapWords(b, func(item string) string {
			if slices.ContainsFunc(items, func(pattern string) bool { _, ok := matchPattern(pattern, item); return ok }) == (name == "filter") {
				return item
			}
			return ""
		})
	case "findstring":
		if strings.Contains(b, a) {
			return a
		}
		return ""
	case "firstword":
		return strings.Join(items[:min(1, len(items))], "")
	case "lastword":
		return strings.Join(items[max(len(items)-1, 0):], "")
	case "dir":
		return mapWords(a, func(item string) string { return strings.TrimSuffix(path.Dir(item), "/") + "/" })
	case "notdir":
		return mapWords(a, path.Base)
	case "abspath", "realpath":
		return mapWords(a, func(item string) string {
			if path.IsAbs(item) {
				return path.Clean(item)
			}
			return path.Join(m.dir, item)
		})
	}
	return m.unknown()
}
