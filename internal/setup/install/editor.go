package install

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

const bom = "\ufeff"

// editor changes the "hooks" of a settings file and keeps every other byte. remove undoes add exactly.
type editor struct {
	file            settings.File
	root            hujson.Value
	bom             string
	newline, indent string // both "" in a file on one line

	// wasEmpty holds the text of each container that was there, and empty, before add filled it.
	// The keys are "" for the whole file, "hooks", and "hooks." with an event.
	wasEmpty map[string]string
	emptied  bool // remove took the file's last key
}

func newEditor(document *settings.Document, wasEmpty map[string]string) (*editor, error) {
	e := &editor{file: document.File, wasEmpty: wasEmpty, newline: "\n", indent: "  "}
	text, hasBOM := strings.CutPrefix(document.Text, bom)
	if hasBOM {
		e.bom = bom
	}
	if strings.Contains(text, "\r\n") {
		e.newline = "\r\n"
	}
	if document.JSON == "" {
		text += "{}" + e.newline
	}
	var err error
	if e.root, err = hujson.Parse([]byte(text)); err != nil {
		return nil, fmt.Errorf("%s: %w", document.Path, err)
	}
	if members := e.root.Value.(*hujson.Object).Members; len(members) > 0 {
		before := string(members[0].Name.BeforeExtra)
		if at := strings.LastIndexByte(before, '\n'); at >= 0 && strings.TrimSpace(before[at:]) == "" {
			e.indent = before[at+1:]
		} else {
			e.newline, e.indent = "", ""
		}
	} else {
		wasEmpty[""] = document.Text
	}
	return e, nil
}

// document returns the file as edited so far.
func (e *editor) document() (*settings.Document, error) {
	if original, ok := e.wasEmpty[""]; ok && e.emptied && isEmpty(&e.root) {
		return settings.Parse(e.file, original)
	}
	return settings.Parse(e.file, e.bom+e.root.String())
}

// add appends a matcher group to an event.
func (e *editor) add(event string, group hook.JSON) {
	hooks := e.container(&e.root, 1, "hooks", "hooks", "{}")
	e.fill(e.container(hooks, 2, event, "hooks."+event, "[]"), 3, "", group)
}

func (e *editor) container(parent *hujson.Value, depth int, name, path string, empty hook.JSON) *hujson.Value {
	switch found := member(parent, name); {
	case found == nil:
		delete(e.wasEmpty, path)
		e.fill(parent, depth, name, empty)
	case isEmpty(found):
		e.wasEmpty[path] = hujson.Value{Value: found.Value}.String()
	}
	return member(parent, name)
}

// fill appends value to an array, or under name to an object, laid out as the rest of the file is.
func (e *editor) fill(parent *hujson.Value, depth int, name string, value hook.JSON) {
	// A comment at the end of the last line stays on that line.
	closing := closingOf(parent)
	comments := bytes.TrimRight(*closing, " \t\r\n")
	*closing = (*closing)[len(comments):]
	if isEmpty(parent) {
		*closing = e.margin(depth - 1)
	}
	before := slices.Concat(comments, e.margin(depth))
	if len(comments) > 0 && e.newline == "" {
		before = append(before, '\n')
	}
	parsed, _ := hujson.Parse([]byte(value)) // a hook.JSON is valid
	switch parent := parent.Value.(type) {
	case *hujson.Array:
		parent.Elements = append(parent.Elements, hujson.Value{BeforeExtra: before, Value: e.layOut(parsed.Value, depth)})
	case *hujson.Object:
		parent.Members = append(parent.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: before, Value: hujson.String(name)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" ")[:min(1, len(e.newline))], Value: e.layOut(parsed.Value, depth)},
		})
	}
}

func (e *editor) layOut(value hujson.ValueTrimmed, depth int) hujson.ValueTrimmed {
	var laid hujson.Value
	switch value := value.(type) {
	case *hujson.Array:
		laid.Value = &hujson.Array{}
		for _, element := range value.Elements {
			e.fill(&laid, depth+1, "", hook.JSON(element.String()))
		}
	case *hujson.Object:
		laid.Value = &hujson.Object{}
		for _, m := range value.Members {
			e.fill(&laid, depth+1, nameOf(m), hook.JSON(m.Value.String()))
		}
	default:
		return value
	}
	return laid.Value
}

func (e *editor) margin(depth int) hujson.Extra {
	return hujson.Extra(e.newline + strings.Repeat(e.indent, depth))
}

// set changes one key of an entry. The value "" drops the key.
func (e *editor) set(h settings.Handler, key string, value hook.JSON) {
	entry := &e.entries(h).Value.(*hujson.Array).Elements[h.Index]
	switch found := member(entry, key); {
	case value == "":
		dropMember(entry, key)
	case found == nil:
		e.fill(entry, 6, key, value)
	default:
		found.Value = hujson.Literal(value)
	}
}

func (e *editor) entries(h settings.Handler) *hujson.Value {
	groups := member(member(&e.root, "hooks"), h.Event)
	return member(&groups.Value.(*hujson.Array).Elements[h.Group], "hooks")
}

// remove drops entries, and each container that this leaves empty. It makes other Handlers stale.
func (e *editor) remove(handlers []settings.Handler) {
	lastFirst := func(a, b settings.Handler) int { return cmp.Or(b.Group-a.Group, b.Index-a.Index) }
	for _, h := range slices.SortedStableFunc(slices.Values(handlers), lastFirst) {
		entries, hooks := e.entries(h), member(&e.root, "hooks")
		if drop(entries, h.Index); isEmpty(entries) {
			drop(member(hooks, h.Event), h.Group)
			e.prune(hooks, h.Event, "hooks."+h.Event)
			e.prune(&e.root, "hooks", "hooks")
			e.emptied = isEmpty(&e.root)
		}
	}
}

func (e *editor) prune(parent *hujson.Value, name, path string) {
	found := member(parent, name)
	if !isEmpty(found) {
		return
	}
	if original, err := hujson.Parse([]byte(e.wasEmpty[path])); err == nil {
		found.Value = original.Value
	} else {
		dropMember(parent, name)
	}
}
