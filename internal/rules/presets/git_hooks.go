package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
)

func skipsHooks(c *Case, call *facts.Call) Finding {
	switch {
	case call.Name != "git":
		return when(true)
	case !call.Has("--global --system") && c.loss().IsThrowaway(call):
		return Finding{}
	case strings.HasPrefix(call.Sub(), "config"):
		return when(strings.EqualFold(call.Operand(0).Text, "core.hooksPath") && len(call.Operands) == 2 && isNowhere(call.Operand(1).Text))
	case call.HasUnless("--no-verify", "--verify"),
		slices.ContainsFunc(gitSettings(call), func(s program.Setting) bool { return s.Key == "core.hookspath" }):
		return when(true)
	}
	for name := range strings.FieldsSeq("HUSKY LEFTHOOK") {
		if value, ok := call.World.Getenv(name); ok && (value.Text == "0" || value.Text == "false") {
			return when(true)
		}
	}
	for name := range strings.FieldsSeq("SKIP HUSKY_SKIP_HOOKS LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE SKIP_SIMPLE_GIT_HOOKS") {
		if value, _ := call.World.Getenv(name); value.Text != "" {
			return when(true)
		}
	}
	return Finding{}
}

func isNowhere(path string) bool {
	return path == "" || strings.HasPrefix(path, "/dev/") || place.InUsualTemp(path) || strings.HasPrefix(path, "/nonexistent")
}
