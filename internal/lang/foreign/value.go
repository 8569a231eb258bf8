package foreign

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

type kind uint8

const (
	unknown      kind = iota
	text              // raw text, which may have holes; numbers and true too
	path              // text with the methods of pathlib
	handle            // an open file; text is its path, and its one item its content
	list              // items
	object            // items, each with a key
	choice            // any one of items
	library           // a module, or something in one; text is its full name
	environment       // all variables
	function          // items are its parameters, and text is its body
	getter            // a function whose result, its one item, is always the same
	settingsFile      // a parser that has yet to read one
	database          // a connection; items are the command that would take its SQL
)

// taint is a set of the sources that flow into a value: one bit for each of scanner.sources, and these.
type taint uint64

const (
	truncated        taint = 1 << 60 // a limit has dropped a part of the value: see scanner.checkWhole
	wholeEnvironment taint = 1 << 61
	listing          taint = 1 << 62                         // names found on disk
	parameter        taint = 1 << 63                         // the value comes later: see scanner.waits
	marks                  = truncated | listing | parameter // the bits that stand for no source
	maxSources             = 60
)

type value struct {
	text  string
	items []value
	from  taint
	ident string // the variable that the expression consists of
	key   string // in an object or among arguments
	kind  kind

	module moduleIndex // in which a function is defined

	flagMissing      bool // it tests for a flag that the command line does not have
	assigned, spread bool // the expression is an assignment; or stands after * or ...
}

func textValue(raw string) value { return value{kind: text, text: raw} }

func fields(raw string) value {
	result := value{kind: list}
	for field := range strings.FieldsSeq(raw) {
		result.add(textValue(field))
	}
	return result
}

func (v *value) add(item value) {
	if v.from |= item.from; len(v.items) < MaxItems {
		v.items = append(v.items, item)
	} else {
		v.from |= truncated
	}
}

// checkWhole is for a value that is about to be run or changed. Only then does a dropped part matter:
// a long table of data is ordinary.
func (s *scanner) checkWhole(v value) {
	if v.from&truncated != 0 && !s.dryRun && !s.isIdle() {
		s.pastLimit("acts on a value that outgrows the limit of %d items, or 1 MB of text", MaxItems)
	}
}

func (v value) isText() bool  { return v.kind == text || v.kind == path }
func (v value) isKnown() bool { return v.isText() && word.IsPlain(v.text) }
func (v value) isTrue() bool  { return v.kind == text && v.text != "" && v.text != "0" }

// opaque returns an unknown value that is made from v.
func (v value) opaque() value { return value{from: v.from} }

func (v value) choices() []value {
	if v.kind == choice {
		return v.items
	}
	return []value{v}
}

func either(values ...value) value {
	result := value{kind: choice}
	for _, v := range values {
		result.from |= v.from
		result.items = append(result.items, v.choices()...)
	}
	switch {
	case len(result.items) == 1:
		return result.items[0]
	case !slices.ContainsFunc(result.items, func(v value) bool { return v.kind != unknown }):
		return result.opaque()
	case len(result.items) > MaxItems:
		return value{from: result.from | truncated}
	}
	return result
}

// each applies change to every choice of v.
func (v value) each(change func(value) value) value {
	if v.kind != choice {
		return change(v)
	}
	changed := make([]value, len(v.items))
	for i, item := range v.items {
		changed[i] = change(item)
	}
	result := either(changed...)
	result.from |= v.from & truncated
	return result
}

// element returns what a loop over v yields.
func (v value) element() value {
	return v.each(func(v value) value {
		switch {
		case (v.kind == list || v.kind == handle) && len(v.items) > 0:
			element := either(v.items...)
			element.from |= v.from & truncated
			return element
		case v.kind == environment || v.kind == object:
			return value{} // only keys
		}
		return v.opaque()
	})
}

func field(items []value, key string) (value, bool) {
	for _, item := range items {
		if item.key == key {
			item.key, item.ident = "", ""
			return item, true
		}
	}
	return value{}, false
}

// raw returns v as text. Whatever is unknown becomes a hole.
func (s *scanner) raw(v value) string {
	switch {
	case v.isText():
		return v.text
	case v.from&^marks != 0:
		return s.host.Holes().Derive(word.Computed, "...", s.origins(v.from)...).Raw()
	case s.blank == "":
		s.blank = s.host.Holes().Derive(word.Computed, "...").Raw()
	}
	return s.blank
}

func (s *scanner) word(v value) word.Word { return s.host.Holes().Word(s.raw(v)) }

// combine joins two values as text, for each of their choices.
func (s *scanner) combine(a, b value, result kind, join func(a, b string) string) value {
	if a.kind == choice || b.kind == choice {
		if count := len(a.choices()) * len(b.choices()); count > MaxItems || !s.host.Spend(16*count) {
			return value{from: a.from | b.from | truncated}
		}
		return a.each(func(a value) value {
			return b.each(func(b value) value { return s.combine(a, b, result, join) })
		})
	}
	size := len(a.text) + len(b.text)
	if size > MaxText || size > 256 && !s.host.Spend(size/8) {
		return value{from: a.from | b.from | truncated}
	}
	return value{kind: result, text: join(s.raw(a), s.raw(b)), from: a.from | b.from}
}

func (s *scanner) concat(a, b value) value {
	switch {
	case a.kind == text && a.text == "" && b.kind == text:
		return value{kind: text, text: b.text, from: a.from | b.from}
	case a.kind == list:
		sum := value{kind: list, items: slices.Clip(a.items), from: a.from | b.from&truncated}
		if b.kind != list {
			sum.add(b.opaque())
			return sum
		}
		for _, item := range b.items {
			sum.add(item)
		}
		return sum
	case a.kind == unknown && b.kind == unknown:
		return value{from: a.from | b.from}
	}
	return s.combine(a, b, text, func(a, b string) string { return a + b })
}

// joinPath joins two paths. With restarts, an absolute b replaces a.
func (s *scanner) joinPath(a, b value, restarts bool) value {
	return s.combine(a, b, path, func(a, b string) string {
		if a == "" || restarts && strings.HasPrefix(b, "/") {
			return b
		}
		return strings.TrimSuffix(a, "/") + "/" + strings.TrimPrefix(b, "/")
	})
}

// edit applies change to each choice that is text.
func (v value) edit(change func(raw string) string) value {
	return v.each(func(v value) value {
		if !v.isText() {
			return v.opaque()
		}
		return value{kind: v.kind, text: change(v.text), from: v.from}
	})
}

// fill replaces the placeholders of a format: %s, or {} and {name}.
func (s *scanner) fill(format value, opener string, args []value) value {
	result, rest := value{kind: text, from: format.from}, format.text
	for index := 0; ; index++ {
		before, after, found := strings.Cut(rest, opener)
		if result = s.concat(result, textValue(before)); !found || after == "" {
			return result
		}
		name := ""
		if rest = after[1:]; opener == "{" {
			name, rest, _ = strings.Cut(after, "}")
		}
		if name != "" && isDigit(name[0]) {
			index = int(name[0] - '0')
		}
		result = s.concat(result, call{args: args}.at(index, name))
	}
}
