package secretscan

import (
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
)

func TestLogHidesWhatOnlyTheUsersRulesFind(t *testing.T) {
	box := hooktest.New(t, Hook())
	rules := box.WriteFile("rules.toml", "[[rules]]\nid = 'house'\nregex = 'house-[0-9]{6}'\nkeywords = ['house-']\n")
	if got := box.With("-rules", rules).Bash("deploy house-" + "481516 now").Logged.Call; got != "deploy [masked] now" {
		t.Errorf("the log has %q", got)
	}
}
