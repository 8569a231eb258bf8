package foreign

import (
	"slices"
	"strings"
)

func (s *scanner) dottedName() string {
	start, end := s.tok.start, s.tok.start
	for wantName := true; s.is(".") || wantName && s.tok.kind == nameToken && !s.isWord("import"); s.next() {
		wantName, end = s.is("."), s.pos
	}
	return s.src[start:end]
}

func (s *scanner) importPython(keyword string) value {
	var from string
	var own value
	if keyword == "from" {
		if from = s.dottedName(); !s.take("import") {
			return value{}
		}
		if own, _ = s.ownModule(from); s.take("*") {
			if isLibrary := own.kind == unknown; isLibrary && !slices.Contains(s.starred, from) {
				s.starred = append(s.starred, from)
			}
			for _, item := range own.items {
				s.set(item.key, item)
			}
			return value{}
		}
		from = strings.TrimSuffix(from, ".") + "."
	}
	parenthesised := s.take("(")
	for more := true; more && s.tok.kind == nameToken; more = s.take(",") {
		name := s.dottedName()
		v, ok := field(own.items, name)
		if !ok {
			v = s.imported(from + name)
		}
		if s.take("as") && s.tok.kind == nameToken {
			s.set(s.tok.text, v)
			s.next()
		} else {
			s.setDotted(from, name, v)
		}
	}
	if parenthesised {
		s.take(")")
	}
	return value{}
}

// setDotted binds the first part of an imported name, such that the whole name gives v.
func (s *scanner) setDotted(from, name string, v value) {
	root, _, dotted := strings.Cut(name, ".")
	if dotted && v.kind != object {
		name, v = root, s.resolve(from+root)
	}
	for ; len(name) > len(root); name = name[:len(name)-len(v.items[0].key)-1] {
		v.key = name[strings.LastIndexByte(name, '.')+1:]
		v = value{kind: object, items: []value{v}}
	}
	if root != "" {
		s.set(root, v)
	}
}

func (s *scanner) importJavaScript() value {
	type imported struct{ name, as string }
	var names []imported
	for braces := false; s.tok.kind == nameToken || s.isAnySign("{", "}", ",", "*"); s.next() {
		switch name := s.tok.text; {
		case s.tok.kind == signToken:
			braces = braces || name == "{"
		case name == "as" && braces && len(names) > 0:
			if s.next(); s.tok.kind == nameToken {
				names[len(names)-1].as = s.tok.text
			}
		case name == "as" || name == "from" || name == "type":
		case braces:
			names = append(names, imported{name, name})
		default:
			names = append(names, imported{"default", name})
		}
	}
	if s.tok.kind == stringToken {
		module := s.imported(s.tok.text)
		for _, one := range names {
			s.set(one.as, s.property(module, one.name))
		}
		s.next()
	}
	return value{}
}
