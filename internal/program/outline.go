package program

import (
	"strings"
)

// outline is a node of a YAML document in block style, without anchors or tags. The
// YAML libraries all do work at start-up, which every call of a hook would pay for.
type outline struct {
	key, text string // key is "-" for an item of a list
	children  []*outline
	indent    int
}

func (o *outline) field(key string) *outline {
	for i := 0; o != nil && key != "" && i < len(o.children); i++ {
		if o.children[i].key == key {
			return o.children[i]
		}
	}
	return nil
}

func (o *outline) value() string {
	if o == nil {
		return ""
	}
	return o.text
}

// items returns those of a list. A lone text is a list of one.
func (o *outline) items() []*outline {
	switch {
	case o.value() != "":
		return []*outline{o}
	case o.field("-") != nil:
		return o.children
	}
	return nil
}

func readOutline(text string) *outline {
	open := []*outline{{indent: -1}}
	add := func(key string, indent int) *outline {
		// A list may stand at the indentation of its key.
		for last := open[len(open)-1]; last.indent > indent || last.indent == indent && (key != "-" || last.key == "-"); last = open[len(open)-1] {
			open = open[:len(open)-1]
		}
		node, parent := &outline{key: key, indent: indent}, open[len(open)-1]
		parent.children, open = append(parent.children, node), append(open, node)
		return node
	}
	for lines := strings.Split(text, "\n"); len(lines) > 0; {
		line, rest := lines[0], strings.TrimLeft(lines[0], " ")
		lines = lines[1:]
		var node *outline
		if item, ok := strings.CutPrefix(rest+" ", "- "); ok {
			node, rest = add("-", len(line)-len(rest)), strings.TrimLeft(strings.TrimSuffix(item, " "), " ")
		}
		if key, value, ok := strings.Cut(rest+" ", ": "); ok && !strings.Contains(key, " ") && !strings.HasPrefix(key, "#") {
			node, rest = add(strings.Trim(key, `"'`), len(line)-len(rest)), value
		}
		if node != nil {
			lines = node.read(strings.TrimSpace(rest), lines)
		}
	}
	return open[0]
}

// read takes a node's value from the rest of its line and from those below it, and returns the lines that are left.
func (o *outline) read(rest string, lines []string) []string {
	if rest == "" || rest[0] == '#' {
		return lines
	}
	var parts []string
	for ; len(lines) > 0; lines = lines[1:] {
		trimmed := strings.TrimLeft(lines[0], " ")
		if trimmed != "" && len(lines[0])-len(trimmed) <= o.indent {
			break
		}
		parts = append(parts, trimmed)
	}
	switch whole := strings.TrimSpace(rest + " " + strings.Join(parts, " ")); rest[0] {
	case '|':
		o.text = strings.Join(parts, "\n")
	case '>':
		o.text = strings.Join(parts, " ")
	case '[':
		list, _, _ := strings.Cut(whole[1:], "]")
		for item := range strings.SplitSeq(list, ",") {
			o.children = append(o.children, &outline{key: "-", text: scalar(strings.TrimSpace(item))})
		}
	default:
		o.text = scalar(whole)
	}
	return lines
}

// scalar drops a value's quotes, or its comment.
func scalar(text string) string {
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		inner := text[1:max(strings.LastIndexByte(text, text[0]), 1)]
		if text[0] == '"' {
			return strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n").Replace(inner)
		}
		return strings.ReplaceAll(inner, "''", "'")
	}
	text, _, _ = strings.Cut(text, " #")
	return strings.TrimSpace(text)
}
