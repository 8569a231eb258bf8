package foreign

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// member reads what follows v.name, and returns its value.
func (s *scanner) member(v value, name string) value {
	isCall := s.is("(") && s.sameLine()
	dropsDatabase := name == "dropDatabase" || name == "drop_database" // on a known connection, query reports these
	if isCall && (name == "drop_all" || dropsDatabase && v.kind != database) {
		s.dropsAllTables()
	}
	switch {
	case v.ident == "self" || v.ident == "this":
		own := s.vars["."+name]
		own.ident = "." + name
		return own
	case s.language == program.JavaScript && (v.ident == "exports" || v.ident == "module" && name == "exports"):
		exported := s.vars[name] // among the module's top-level names
		exported.ident = name
		return exported
	case v.kind == library && name == "then" && isCall: // import(...).then(module => ...)
		s.arguments(value{kind: list, items: []value{v}}, false)
		return value{}
	case v.kind == object && isCall && s.property(v, name).kind >= library:
		return s.property(v, name)
	case v.kind == library, !isCall && (s.language != program.Ruby || v.kind == unknown):
		return s.property(v, name)
	}
	c := call{name: name}
	if isCall {
		c.args = s.arguments(v, v.kind != unknown)
	}
	if v.kind == list && v.ident != "" && utils.HasField("append push extend insert", name) {
		s.set(v.ident, s.concat(v, value{kind: list, items: c.positional(), from: c.taint()}))
	}
	if name == "includes" && s.lacksFlag(v, c.at(0, "")) {
		return value{flagMissing: true}
	}
	if v.kind != choice {
		return s.method(v, c)
	}
	return v.each(func(v value) value { return s.method(v, c) })
}

func (s *scanner) property(v value, name string) value {
	switch v.kind {
	case library:
		if name == "promises" || name == "default" || name == "posix" {
			return value{kind: library, text: v.text}
		}
		return s.resolve(v.text + "." + strings.TrimSuffix(name, "Sync"))
	case database:
		return value{kind: database, items: v.items}
	case environment:
		return s.variable(textValue(name))
	case object:
		if found, ok := field(v.items, name); ok {
			return found
		}
	case path, choice:
		if name == "parent" {
			return v.edit(parentOf)
		}
		if name == "path" || name == "pathname" {
			return v.edit(func(raw string) string { return raw })
		}
	}
	switch name {
	case "length", "size", "returncode", "status", "status_code", "ok":
		return value{}
	case "stdout":
		if v.kind == text {
			return value{kind: text, text: v.text, from: v.from}
		}
	case "parents":
		if v.kind == path {
			parents := value{kind: list}
			for range 6 {
				v = v.edit(parentOf)
				parents.add(v)
			}
			return parents
		}
	}
	return v.opaque()
}

// index reads v[...].
func (s *scanner) index(v value) value {
	start := s.pos
	base := s.items(false)
	c := call{args: s.stack[base:]}
	s.stack = s.stack[:base]
	key := c.at(0, "")
	position, err := 0, strconv.ErrSyntax
	if key.kind == text && isNumber(key.text) {
		position, err = strconv.Atoi(key.text)
	}
	switch inner := s.src[start:s.tok.start]; {
	case v.kind != list && v.from&s.settings != 0 && strings.Contains(inner[:min(len(inner), 8)], ":"):
		return value{from: v.from &^ s.settings} // a few characters
	case v.kind == unknown:
	case v.kind == environment && s.language == program.Perl && key.kind == unknown:
		return s.variable(textValue(key.ident))
	case v.kind == environment:
		return s.variable(key)
	case v.kind == text && strings.HasPrefix(inner, "::-1]") && v.isKnown():
		return textValue(reversed(v.text))
	case v.kind == list && err == nil && strings.HasPrefix(inner, key.text+":]"):
		return value{kind: list, items: v.items[min(position, len(v.items)):], from: v.from}
	case v.kind == list && err == nil && position < len(v.items) && len(c.args) == 1:
		item := v.items[position]
		item.ident = ""
		return item
	case key.isKnown():
		return s.property(v, key.text)
	}
	return v.opaque()
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func parentOf(raw string) string {
	dir, name := "", strings.TrimRight(raw, "/")
	if at := strings.LastIndexByte(name, '/'); at >= 0 {
		dir, name = name[:max(at, 1)], name[at+1:]
	}
	switch {
	case name == ".." || word.HasHole(name):
		return raw + "/.."
	case dir == "" && !strings.HasPrefix(raw, "/"):
		return "."
	}
	return "/"[:max(1-len(dir), 0)] + dir
}

func (s *scanner) method(v value, c call) value {
	result := value{from: v.from | s.resultOf(c).from}
	switch c.name {
	case "endswith", "startswith", "endsWith", "startsWith", "includes", "test", "match", "search", "filter", "stat":
		s.filtered = s.filtered || result.from&listing != 0
		if ending := c.at(0, ""); strings.EqualFold(c.name, "endswith") && ending.isKnown() {
			s.ending = ending.text
		}
		if c.name == "filter" && v.kind == list {
			return value{kind: list, items: v.items, from: v.from}
		}
	case "keys", "count", "exists", "is_file", "is_dir":
		return value{}
	case "write", "writelines", "end", "send", "sendall", "pipe":
		s.passOn(result.from)
		if c.name == "pipe" && c.at(0, "").text == "process.stdout" {
			s.print(v)
		}
	case "add_argument":
		s.declare(c)
	case "parse_args":
		if len(c.args) == 0 {
			return s.parsedArguments()
		}
	case "forEach", "map":
		if callback := c.at(0, ""); callback.kind == library && v.kind == list {
			s.invoke(callback, []value{v.element()})
		}
	case "then":
		if callback := c.at(0, ""); callback.kind == library {
			return s.invoke(callback, []value{v})
		}
	}
	switch v.kind {
	case environment:
		if c.name == "get" || c.name == "fetch" {
			return s.apply(getsVariable, c)
		}
	case database:
		return s.query(v, c)
	case settingsFile:
		if c.name == "read" && v.ident != "" {
			s.set(v.ident, s.read(c.at(0, "filenames"), true).opaque())
		}
	case handle:
		if c.name == "read" || c.name == "readlines" || c.name == "readline" || c.name == "text" {
			return s.read(textValue(v.text), false)
		}
	case list:
		if c.name == "join" {
			return s.join(v, c.at(0, ""))
		}
		if from, err := strconv.Atoi(c.at(0, "").text); c.name == "slice" && len(c.args) == 1 && err == nil && from >= 0 {
			return value{kind: list, items: v.items[min(from, len(v.items)):], from: v.from}
		}
	case text:
		return s.textMethod(v, c)
	case path:
		return s.pathMethod(v, c)
	}
	return result
}

func (s *scanner) join(items, separator value) value {
	if items.kind != list || len(items.items) == 0 {
		return items.opaque()
	}
	result := s.concat(value{kind: text, from: items.from & truncated}, items.items[0])
	for _, item := range items.items[1:] {
		result = s.concat(s.concat(result, separator), item)
	}
	return result
}

func (s *scanner) textMethod(v value, c call) value {
	first, second := c.at(0, ""), c.at(1, "")
	switch c.name {
	case "decode", "encode", "toString", "to_s", "valueOf":
		return value{kind: text, text: v.text, from: v.from}
	case "strip", "rstrip", "trim", "trimEnd", "chomp":
		return v.edit(strings.TrimSpace)
	case "format":
		return s.fill(v, "{", c.args)
	case "join":
		return s.join(first, v)
	case "concat":
		return s.concat(v, first)
	case "split":
		if v.isKnown() && (len(c.args) == 0 || first.text == " ") {
			return fields(v.text)
		}
	case "replace", "replaceAll":
		if v.isKnown() && first.isKnown() && second.isText() {
			if strings.Count(v.text, first.text)*len(second.text) > MaxText {
				return value{from: v.from | second.from | truncated}
			}
			return value{kind: text, text: strings.ReplaceAll(v.text, first.text, second.text), from: v.from | second.from}
		}
	case "slice", "substring", "substr":
		return value{from: v.from &^ s.settings}
	}
	return value{from: v.from | c.taint()}
}

// pathMethod treats p.method(...) as the function with p for its first argument.
func (s *scanner) pathMethod(v value, c call) value {
	v.key, v.ident = "", ""
	switch c.name {
	case "glob":
		return s.matches(v, c.at(0, "pattern"))
	case "rglob":
		return s.matches(v, s.concat(textValue("**/"), c.at(0, "pattern")))
	case "iterdir", "children":
		return s.matches(v, textValue("*"))
	}
	if action := pathActionOf(c.name); action != none && s.language != program.JavaScript {
		return s.apply(action, call{name: c.name, args: append([]value{v}, c.args...)})
	}
	return s.textMethod(v, c)
}
