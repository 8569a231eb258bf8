package secretscan

import (
	"context"
	"flag"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestLogHidesWhatOnlyTheUsersRulesFind(t *testing.T) {
	box := hooktest.New(t, Hook())
	rules := box.WriteFile("rules.toml", "[[rules]]\nid = 'house'\nregex = 'house-[0-9]{6}'\nkeywords = ['house-']\n")
	if got := box.With("-rules", rules).Bash("deploy house-" + "481516 now").Logged.Call; got != "deploy [masked] now" {
		t.Errorf("the log has %q", got)
	}
}

func TestOtherHooksHideItToo(t *testing.T) {
	box := hooktest.New(t, Hook())
	rules := box.WriteFile("rules.toml", "[[rules]]\nid = 'house'\nregex = 'house-([0-9]{6})'\nkeywords = ['House-']\n")
	another := box.With()
	another.Hook = hook.Hook{Name: "another", Flags: func(*flag.FlagSet) hook.Build {
		return func() (hook.Policy, error) {
			return hook.Policy{Judge: func(context.Context, *hook.Event) (hook.Decision, error) { return hook.Decision{}, nil }}, nil
		}
	}}
	const command = "deploy house-" + "481516 now"
	box.With("-rules", rules).Event(hook.SessionStart, "")
	if got := another.Bash(command).Logged.Call; got != "deploy house-[masked] now" {
		t.Errorf("the log has %q", got)
	}
	box.Event(hook.SessionStart, "")
	if got := another.Bash(command).Logged.Call; got != command {
		t.Errorf("after the rule was dropped, the log has %q", got)
	}
}
