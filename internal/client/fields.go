package client

import (
	"fmt"
	"strings"

	"github.com/hookrail/hookrail/internal/jsontext"
)

// maxIndexed is several times the keys of any real payload. A larger object is searched instead, which takes no memory.
const maxIndexed = 128

// Fields reads the keys of one JSON object after a single pass over it. Keys match exactly and the last duplicate wins.
type Fields struct {
	object  jsontext.JSON
	members []member // nil if there are too many
	err     error    // about the first key that had the wrong type
}

type member struct {
	key   string
	value jsontext.JSON
}

func fieldsOf(object jsontext.JSON) *Fields {
	fields := &Fields{object: object, members: make([]member, 0, 16)}
	for key, value := range object.Members() {
		if len(fields.members) == maxIndexed {
			fields.members = nil
			break
		}
		fields.members = append(fields.members, member{key, value})
	}
	return fields
}

// Value returns the value of a key, or "" if it is absent or null.
func (f *Fields) Value(key string) (value jsontext.JSON) {
	if f.members == nil {
		value = f.object.Field(key)
	}
	for _, m := range f.members {
		if m.key == key {
			value = m.value
		}
	}
	if value == "null" {
		return ""
	}
	return value
}

// Text returns the first of the space-separated keys that holds some text. Any other value than a string is an error of the call.
func (f *Fields) Text(keys string) string {
	for key := range strings.FieldsSeq(keys) {
		value := f.Value(key)
		if value != "" && !value.IsString() && f.err == nil {
			f.err = fmt.Errorf("%s is not a string", key)
		}
		if text := value.Text(); text != "" {
			return text
		}
	}
	return ""
}

// Has reports whether a key holds something else than null.
func (f *Fields) Has(key string) bool { return f.Value(key) != "" }

// First returns the value of the first of the space-separated keys that has one, or "".
func (f *Fields) First(keys string) jsontext.JSON {
	for key := range strings.FieldsSeq(keys) {
		if value := f.Value(key); value != "" {
			return value
		}
	}
	return ""
}

// IsTrue reports whether a key holds true.
func (f *Fields) IsTrue(key string) bool { return key != "" && f.Value(key) == "true" }

// sniffFields finds the keys that name the event and the tool in input that is not valid JSON.
func sniffFields(input, keys string) *Fields {
	fields := &Fields{members: []member{}}
	for key := range strings.FieldsSeq(keys) {
		_, rest, _ := strings.Cut(input, `"`+key+`"`)
		_, rest, _ = strings.Cut(rest, `"`)
		if value, _, closed := strings.Cut(rest, `"`); closed {
			fields.members = append(fields.members, member{key, jsontext.Quote(value)})
		}
	}
	return fields
}
