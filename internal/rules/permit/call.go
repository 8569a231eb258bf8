package permit

import (
	"cmp"

	"github.com/hookrail/hookrail/pkg/hook"
)

// Call returns the Claude Code tool and input that stand for the action.
// A tool without a counterpart keeps its name, and takes the metadata as its input.
func (a Action) Call() (tool string, input hook.JSON) {
	object := func(key, value string) hook.JSON { return `{"` + hook.JSON(key) + `":` + hook.Quote(value) + "}" }
	switch {
	case a.Command != "" && (a.Kind == CommandRun || a.Tool == "Bash"):
		return "Bash", object("command", a.Command)
	case a.Path != "" && a.Kind == FileRead:
		return "Read", object("file_path", a.Path)
	case a.Path != "" && a.Kind == FileWrite:
		tool, key := "Write", hook.JSON(`"content"`)
		if a.Tool == "edit" || a.Tool == "Edit" {
			tool, key = "Edit", `"new_string"`
		}
		return tool, `{"file_path":` + hook.Quote(a.Path) + "," + key + ":" + hook.Quote(a.Metadata.Field("content").Text()) + "}"
	case a.Tool == "web_search":
		return "WebSearch", object("query", cmp.Or(a.Target, a.URL, a.Description))
	case a.URL != "" && a.Kind == NetworkRequest:
		return "WebFetch", object("url", a.URL)
	}
	input = "{"
	add := func(key string, value hook.JSON) {
		if input != "{" {
			input += ","
		}
		input += hook.Quote(key) + ":" + value
	}
	for key, value := range a.Metadata.Members() {
		add(key, value)
	}
	for _, field := range a.operands() {
		add(field[0], hook.Quote(field[1]))
	}
	return cmp.Or(a.Tool, a.Kind), input + "}"
}
