package permit

import (
	"cmp"
	_ "embed" // for the starter files
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The files of a workspace.
const (
	PolicyFile = "agentpermit.policy.json"
	TraceFile  = "agentpermit.trace.json"
)

// What `hookctl init` writes.
var (
	//go:embed starter/agentpermit.policy.json
	StarterPolicy string
	//go:embed starter/agentpermit.trace.json
	StarterTrace string
)

const maxFileSize = 256 << 20

type document interface{ read(root fields) error }

func readJSON(path string, into document) error {
	text, err := utils.ReadText(path, maxFileSize)
	if err != nil {
		return err
	}
	if err := decode(text, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func decode(text string, into document) error {
	var valid json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &valid)); ok {
		return fmt.Errorf("line %d: not valid JSON: %w", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), syntax)
	}
	var mistyped error
	err := into.read(fieldsOf(hook.JSON(valid), "", &mistyped))
	return cmp.Or(mistyped, err)
}

// fields is one object of a file. Keys match exactly and the last duplicate wins, as in AgentPermit;
// encoding/json would let "Effect" overwrite "effect". A null counts as absent.
type fields struct {
	values   map[string]hook.JSON
	name     string // such as "rules[2]"
	mistyped *error // the file's first value of a wrong type
}

func fieldsOf(object hook.JSON, name string, mistyped *error) fields {
	f := fields{map[string]hook.JSON{}, name, mistyped}
	f.want(object.IsObject(), "", "an object")
	for key, value := range object.Members() {
		if f.values[key] = value; value == "null" {
			delete(f.values, key)
		}
	}
	return f
}

func (f fields) want(ok bool, key, what string) {
	if !ok && *f.mistyped == nil {
		*f.mistyped = fmt.Errorf("%s is not %s", cmp.Or(strings.Trim(f.name+"."+key, "."), "the file"), what)
	}
}

func (f fields) text(key string) string {
	value := f.values[key]
	f.want(value == "" || value.IsString(), key, "a string")
	return value.Text()
}

func (f fields) texts(key string) (texts []string) {
	list := f.values[key]
	ok := list == "" || list.IsArray()
	for _, element := range list.Members() {
		texts, ok = append(texts, element.Text()), ok && element.IsString()
	}
	f.want(ok, key, "an array of strings")
	return texts
}

// each reads the objects in an array that must be there.
func (f fields) each(key string, read func(fields) error) error {
	if f.values[key] == "" {
		return fmt.Errorf("%q is missing", key)
	}
	f.want(f.values[key].IsArray(), key, "an array")
	i := 0
	for _, element := range f.values[key].Members() {
		if err := read(fieldsOf(element, fmt.Sprintf("%s[%d]", key, i), f.mistyped)); err != nil {
			return err
		}
		i++
	}
	return nil
}
