package install

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func handlerOf(t *testing.T, entry hook.JSON) settings.Handler {
	t.Helper()
	document := mustOf(settings.Parse(settings.File{}, `{"hooks":{"Stop":[{"hooks":[`+string(entry)+`]}]}}`))(t)
	return settings.Place{Env: utils.Env{"HOME=/h"}}.Handlers(document)[0]
}

func TestFlagsStayText(t *testing.T) {
	args := []string{"", "a b", "it's", `"\`, "$HOME", "${HOME}$", "$(echo x)", "`echo x`", "~", "*", "#", "a\nb", "é;&|<>", registration.ProjectDir + "/a b"}
	command := prepared{clientName: hook.Claude, launcher: `printf '%s\0'`, args: args}.command()
	if strings.Contains(command, "$HOME") || strings.Contains(command, "${HOME") {
		t.Errorf("Gemini would paste a variable into %s", command)
	}
	shell := exec.Command("/bin/sh", "-c", command)
	shell.Env = []string{"CLAUDE_PROJECT_DIR=/p q", "HOME=/h"}
	got := strings.Split(strings.TrimSuffix(string(mustOf(shell.Output())(t)), "\x00"), "\x00")
	if want := (settings.Place{Project: "/p q"}).Resolve(args); !slices.Equal(got, want) {
		t.Errorf("the shell got %q, want %q", got, want)
	}
	if read := handlerOf(t, `{"command":`+client.Readable(command)+`}`).Calls[0].Args()[1:]; !slices.Equal(read, args) {
		t.Errorf("hookctl read %q, want %q", read, args)
	}
}

func TestRewriteKeepsTheUsersSpelling(t *testing.T) {
	for entry, want := range map[hook.JSON]string{
		`{"command":"A=1 ~/bash-block  -config \"$HOME/f\" 2>/dev/null"}`: `A=1 ~/bash-block -config "$HOME/f" -cmd 'a b' 2>/dev/null`,
		`{"command":"/a b/bash-block","args":["-config","/h/f"]}`:         `'/a b/bash-block' -config /h/f -cmd 'a b'`,
	} {
		if got := rewrite(handlerOf(t, entry), hook.Claude, "", []string{"-config", "/h/f", "-cmd", "a b"}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
