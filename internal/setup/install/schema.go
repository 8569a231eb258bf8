package install

import (
	"cmp"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Each of the mistakes in this file made Claude Code 2.1.358 ignore the whole settings file.

// shape lists an object's keys by the type of their value.
type shape struct{ strings, booleans, numbers, arrays, objects string }

// problem describes the first key that has a value of another type, or returns "".
func (s shape) problem(object hook.JSON) string {
	for key := range object.Members() {
		value, want := object.Field(key), ""
		switch {
		case utils.HasField(s.strings, key) && !value.IsString():
			want = "a string"
		case utils.HasField(s.booleans, key) && value != "true" && value != "false":
			want = "true or false"
		case utils.HasField(s.numbers, key) && number(value) < 0:
			want = "a number"
		case utils.HasField(s.arrays, key) && !value.IsArray():
			want = "an array"
		case utils.HasField(s.objects, key) && !value.IsObject():
			want = "an object"
		default:
			continue
		}
		return fmt.Sprintf("%q is not %s", key, want)
	}
	return ""
}

// number returns -1 for a value that is none.
func number(value hook.JSON) float64 {
	n, err := strconv.ParseFloat(string(value), 64)
	if err != nil {
		return -1
	}
	return n
}

// strictGroups yields, with its place, each matcher group of the events on which a mistake is not merely skipped.
func strictGroups(root hook.JSON) iter.Seq2[string, hook.JSON] {
	return func(yield func(string, hook.JSON) bool) {
		for _, event := range [...]string{"PreToolUse", "PermissionRequest"} {
			for g, group := range settings.Elements(root.Field("hooks").Field(event)) {
				if !yield(fmt.Sprintf("hooks.%s[%d]", event, g), group) {
					return
				}
			}
		}
	}
}

// claudeProblem finds a value of the wrong type, or an entry that lacks a part.
func claudeProblem(root hook.JSON) string {
	problem := cmp.Or(
		shape{
			strings:  "model apiKeyHelper outputStyle language agent",
			booleans: "disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers respectGitignore spinnerTipsEnabled",
			numbers:  "cleanupPeriodDays",
			objects:  "permissions env statusLine enabledPlugins sandbox attribution",
		}.problem(root),
		shape{arrays: "allow ask deny additionalDirectories"}.problem(root.Field("permissions")),
		shape{arrays: "PermissionRequest"}.problem(root.Field("hooks")),
	)
	for where, group := range strictGroups(root) {
		problem = cmp.Or(problem, groupProblem(where, group))
	}
	if problem == "" {
		return ""
	}
	return problem + ", so Claude Code ignores the whole file"
}

func groupProblem(where string, group hook.JSON) string {
	if matcher := group.Field("matcher"); matcher != "" && !matcher.IsString() {
		return where + ` has a "matcher" that is not a string`
	}
	if !group.Field("hooks").IsArray() {
		return where + ` has no "hooks" array`
	}
	for i, entry := range settings.Elements(group.Field("hooks")) {
		if problem := entryProblem(entry); problem != "" {
			return fmt.Sprintf("%s.hooks[%d] %s", where, i, problem)
		}
	}
	return ""
}

func entryProblem(entry hook.JSON) string {
	kind, timeout := entry.Field("type").Text(), entry.Field("timeout")
	needed := map[string]string{"": "type", "command": "command", "prompt": "prompt", "agent": "prompt", "http": "url"}[kind]
	switch {
	case kind == "" || needed != "" && !entry.Field(needed).IsString():
		return fmt.Sprintf("has no %q", needed)
	case timeout != "" && number(timeout) <= 0:
		return `has a "timeout" that is not a positive number`
	case kind != "command":
		return ""
	}
	for _, arg := range settings.Elements(entry.Field("args")) {
		if !arg.IsString() {
			return `has "args" that are not all strings`
		}
	}
	if problem := (shape{strings: "if onFailure statusMessage", booleans: "async", arrays: "args"}).problem(entry); problem != "" {
		return "is malformed: " + problem
	}
	return ""
}

// unknownName describes a name that the tested client refuses. A later one may know it, so it stops no install.
func unknownName(d *settings.Document) string {
	var found string
	check := func(object hook.JSON, key, known string) {
		if name := object.Field(key); d.Client == hook.Claude && found == "" && name != "" && !utils.HasField(known, name.Text()) {
			found = fmt.Sprintf("%s has %q: %s, for which Claude Code 2.1.358 ignores the whole file; it knows %s",
				d.Path, key, name, strings.ReplaceAll(known, " ", ", "))
		}
	}
	check(d.JSON.Field("permissions"), "defaultMode", "default manual acceptEdits plan auto dontAsk bypassPermissions")
	for _, group := range strictGroups(d.JSON) {
		for _, entry := range settings.Elements(group.Field("hooks")) {
			check(entry, "type", "command prompt agent http mcp_tool")
			check(entry, "onFailure", "block continue")
		}
	}
	return found
}
