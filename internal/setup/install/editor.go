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
	if original, ok := e.wasEmpty[""]; ok && e.emptied && e.holdsOnlyRequired() {
		return settings.Parse(e.file, original)
	}
	return settings.Parse(e.file, e.bom+e.root.String())
}

// add appends an element to an event's array.
func (e *editor) add(event string, element hook.JSON) {
	layout := e.file.Layout()
	for key, value := range layout.Required.Members() {
		if member(&e.root, key) == nil {
			e.fill(&e.root, 1, key, value)
		}
	}
	events, depth := &e.root, e.eventDepth()
	if layout.Key != "" {
		events = e.container(&e.root, 1, layout.Key, layout.Key, "{}")
	}
	e.fill(e.container(events, depth, event, layout.Key+"."+event, "[]"), depth+1, "", element)
}

// eventDepth is how far the names of the events are indented.
func (e *editor) eventDepth() int {
	if e.file.Layout().Key == "" {
		return 1
	}
	return 2
}

func (e *editor) events() *hujson.Value {
	if key := e.file.Layout().Key; key != "" {
		return member(&e.root, key)
	}
	return &e.root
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
	entries, index, depth := e.locate(h)
	entry := &entries.Value.(*hujson.Array).Elements[index]
	switch found := member(entry, key); {
	case value == "":
		dropMember(entry, key)
	case found == nil:
		e.fill(entry, depth, key, value)
	default:
		found.Value = hujson.Literal(value)
	}
}

// setMatcher changes the matcher that an entry has.
func (e *editor) setMatcher(h settings.Handler, matcher string) {
	element := &member(e.events(), h.Event).Value.(*hujson.Array).Elements[h.Group]
	member(element, "matcher").Value = hujson.String(matcher)
}

// locate returns the array that holds an entry, the entry's index in it, and the depth of its keys.
func (e *editor) locate(h settings.Handler) (entries *hujson.Value, index, depth int) {
	elements := member(e.events(), h.Event)
	if e.file.Layout().Flat {
		return elements, h.Group, e.eventDepth() + 2
	}
	return member(&elements.Value.(*hujson.Array).Elements[h.Group], "hooks"), h.Index, e.eventDepth() + 4
}

// remove drops entries, and each container that this leaves empty. It makes other Handlers stale.
func (e *editor) remove(handlers []settings.Handler) {
	lastFirst := func(a, b settings.Handler) int { return cmp.Or(b.Group-a.Group, b.Index-a.Index) }
	for _, h := range slices.SortedStableFunc(slices.Values(handlers), lastFirst) {
		entries, index, _ := e.locate(h)
		drop(entries, index)
		if !isEmpty(entries) {
			continue
		}
		layout := e.file.Layout()
		if !layout.Flat {
			drop(member(e.events(), h.Event), h.Group)
		}
		e.prune(e.events(), h.Event, layout.Key+"."+h.Event)
		if layout.Key != "" {
			e.prune(&e.root, layout.Key, layout.Key)
		}
		e.emptied = e.holdsOnlyRequired()
	}
}

// holdsOnlyRequired reports whether the file has nothing but the members that add gives an empty one.
func (e *editor) holdsOnlyRequired() bool {
	required := e.file.Layout().Required
	return !slices.ContainsFunc(e.root.Value.(*hujson.Object).Members, func(m hujson.ObjectMember) bool { return required.Field(nameOf(m)) == "" })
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
