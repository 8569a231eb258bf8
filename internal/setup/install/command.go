package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const missingNotice = "This project uses hookrail, which is not installed, so its guards are off. " +
	"Get it from https://github.com/hookrail/hookrail and run: "

// sharedLauncher starts a hook without naming anyone's folders. Where the hook is missing it lets
// the call go on. Only the entries with tell say so, or each tool call would print several notices.
func sharedLauncher(clientName hook.Client, name string, tell bool) string {
	layout, missing, start := &client.Of(clientName).Settings.Layout, "exit 0", "exec "
	if layout.ExitsTwo {
		start = "" // the shell has to stay, to look at the status
	}
	if layout.EmptyAnswer != "" {
		missing = "{ echo '" + layout.EmptyAnswer + "'; exit 0; }"
	}
	if tell {
		missing = `{ echo '{"systemMessage":"` + missingNotice + installCommand(clientName, settings.Project) + `"}'; exit 0; }`
	}
	return fmt.Sprintf("%scommand -v %s >/dev/null || %s; %s%[2]s", settings.SharedLookup, name, missing, start)
}

// installCommand returns the command that installs into a client's scope.
func installCommand(clientName hook.Client, scope settings.Scope) string {
	command := "hookctl install"
	if clientName != client.Default {
		command += " --client " + string(clientName)
	}
	if scope == settings.Project || scope == settings.Local {
		command += " --scope " + string(scope)
	}
	return command
}

// quote makes arg one shell word that stays text, but for [registration.ProjectDir].
func quote(arg string, clientName hook.Client) string {
	project := client.Of(clientName).Settings.Layout.ProjectWord
	if arg == "" {
		return "''"
	}
	pieces := strings.Split(arg, registration.ProjectDir)
	for i, piece := range pieces {
		if piece != "" {
			// Some clients paste variables into a command's text before the shell sees the quotes.
			pieces[i] = strings.ReplaceAll(utils.ShellQuote(piece), "$", "$''")
		}
	}
	return strings.Join(pieces, `"`+project+`"`)
}

// rewrite returns an entry's command with another program or other flags, and all else as the user
// wrote it. An empty program keeps the old one.
func rewrite(h settings.Handler, clientName hook.Client, program string, args []string) string {
	call, _ := h.Hook()
	command, end := h.JSON.Field("command").Text(), call[len(call)-1].End
	spell := func(value string) string {
		if at := slices.IndexFunc(call, func(w settings.Word) bool { return w.Value == value }); at >= 0 && end > 0 {
			return command[call[at].Start:call[at].End]
		}
		return quote(value, clientName)
	}
	words := []string{spell(cmp.Or(program, call[0].Value))}
	for _, arg := range args {
		words = append(words, spell(arg))
	}
	if end == 0 {
		return strings.Join(words, " ")
	}
	return command[:call[0].Start] + strings.Join(words, " ") + command[end:]
}
