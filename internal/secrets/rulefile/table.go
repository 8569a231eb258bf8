package rulefile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A table is a TOML table, read as leniently as gitleaks reads it: keys in any case, one item
// for a list, numbers and switches in quotes, and keys of other tools or versions ignored.
type table struct {
	unread map[string]any // as the decoder gives it, with the keys in lower case
	errs   *[]error       // shared by all the tables of a file
}

func parseTable(text string) (table, error) {
	var fields map[string]any
	err := toml.Unmarshal([]byte(text), &fields)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return table{errs: new([]error)}.child(fields), err
}

func (t table) child(fields map[string]any) table {
	unread := make(map[string]any, len(fields))
	for key, value := range fields {
		unread[strings.ToLower(key)] = value
	}
	return table{unread, t.errs}
}

func (t table) failf(format string, args ...any) {
	*t.errs = append(*t.errs, fmt.Errorf(format, args...))
}

// err returns the first fault in any table of the file.
func (t table) err() error {
	if len(*t.errs) == 0 {
		return nil
	}
	return (*t.errs)[0]
}

// unknownKeys returns the keys that nothing has asked for.
func (t table) unknownKeys() []string { return slices.Sorted(maps.Keys(t.unread)) }

// take returns the items of a list, or the one value that stands in its place.
func (t table) take(key string) []any {
	key = strings.ToLower(key)
	value, isSet := t.unread[key]
	delete(t.unread, key)
	if items, isList := value.([]any); isList || !isSet {
		return items
	}
	return []any{value}
}

func (t table) tables(key string) (tables []table) {
	for _, item := range t.take(key) {
		if fields, ok := item.(map[string]any); ok {
			tables = append(tables, t.child(fields))
		} else {
			t.failf("%s must be a table", key)
		}
	}
	return tables
}

// texts splits a single string at its commas, as gitleaks does.
func (t table) texts(key string) []string {
	if text, isText := t.unread[strings.ToLower(key)].(string); isText {
		t.take(key)
		return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	}
	return t.scalars(key)
}

func (t table) scalars(key string) (texts []string) {
	for _, item := range t.take(key) {
		switch item.(type) {
		case map[string]any, []any:
			t.failf("%s must hold text", key)
		default:
			texts = append(texts, fmt.Sprint(item))
		}
	}
	return texts
}

func (t table) text(key string) string {
	texts := t.scalars(key)
	if len(texts) > 1 {
		t.failf("%s must be one value, not a list", key)
	}
	return strings.Join(texts, "")
}

// number reports false if the key is absent.
func (t table) number(key string) (float64, bool) {
	text := t.text(key)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil && text != "" {
		t.failf("%s = %q must be a number, such as 3.5", key, text)
	}
	return number, err == nil
}

func (t table) flag(key string) bool {
	text := t.text(key)
	isOn, err := strconv.ParseBool(text)
	if err != nil && text != "" {
		t.failf("%s = %q must be true or false", key, text)
	}
	return isOn
}
