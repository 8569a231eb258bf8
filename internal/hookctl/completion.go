package hookctl

import (
	"context"
	"flag"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The scripts ask hookctl for the candidates, so they never go stale. With none, they offer files.
const (
	bashCompletion = `_hookctl() {
	local IFS=$'\n'
	COMPREPLY=($(hookctl completion --words -- "${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _hookctl hookctl
`
	zshCompletion = `#compdef hookctl
_hookctl() {
	local -a found
	found=(${(f)"$(hookctl completion --words -- "${(@)words[2,CURRENT]}")"})
	if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _hookctl ]]; then _hookctl; else compdef _hookctl hookctl; fi
`
	fishCompletion = `function __hookctl
	set -l current (commandline -ct)
	hookctl completion --words -- (commandline -opc)[2..] "$current" | string match -e ''
	or __fish_complete_path "$current"
end
complete -c hookctl -f -a '(__hookctl)'
`
)

func (a *App) completionCommand() *ffcli.Command {
	flags := newFlags("completion")
	words := flags.Bool("words", false, "for the scripts: print what may complete the last operand")
	return &ffcli.Command{
		Name:       "completion",
		ShortUsage: "hookctl completion bash|zsh|fish",
		ShortHelp:  "Print a shell's completion script",
		LongHelp: `  eval "$(hookctl completion bash)"    in ~/.bashrc
  eval "$(hookctl completion zsh)"     in ~/.zshrc, after compinit
  hookctl completion fish | source     in ~/.config/fish/config.fish`,
		FlagSet: flags,
		Exec: func(_ context.Context, operands []string) error {
			if *words && len(operands) > 0 {
				last := len(operands) - 1
				for _, candidate := range a.candidates(operands[:last], operands[last]) {
					if strings.HasPrefix(candidate, operands[last]) {
						a.printf("%s\n", candidate)
					}
				}
				return nil
			}
			if err := wantOperands(operands, 1, 1); err != nil {
				return err
			}
			script, known := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[operands[0]]
			if !known {
				return usageErrorf("name one shell: bash, zsh or fish")
			}
			a.printf("%s", script)
			return nil
		},
	}
}

// candidates returns the words that may follow before.
func (a *App) candidates(before []string, current string) (words []string) {
	if len(before) == 0 || before[0] == "help" {
		for _, command := range a.commands() {
			words = append(words, command.Name)
		}
		if len(before) > 0 {
			words = append(words, catalog.Names()...)
		}
		return words
	}
	command, _, err := a.choose(before)
	if err != nil {
		return nil
	}
	takesHook := command.Name == "add" || command.Name == "remove"
	hookFlags := newFlags("")
	at := slices.IndexFunc(before, func(word string) bool { return slices.Contains(catalog.Names(), word) })
	if takesHook && at >= 0 {
		hookFlags, _ = a.flagsOf(before[at]) // the name is in the catalog
	}
	option, isOption := strings.CutPrefix(before[len(before)-1], "-")
	option = strings.TrimPrefix(option, "-")
	switch {
	case isOption && (utils.TakesValue(command.FlagSet.Lookup(option)) || utils.TakesValue(hookFlags.Lookup(option))):
		return optionValues(option)
	case strings.HasPrefix(current, "-"):
		command.FlagSet.VisitAll(func(f *flag.Flag) { words = append(words, spellOption(f.Name)) })
		hookFlags.VisitAll(func(f *flag.Flag) { words = append(words, "-"+f.Name) })
	case takesHook && at < 0:
		return catalog.Names()
	case command.Name == "completion":
		return []string{"bash", "fish", "zsh"}
	}
	return words
}

func optionValues(option string) []string {
	switch option {
	case "client":
		var names []string
		for _, name := range client.Names() {
			names = append(names, string(name))
		}
		return names
	case "scope":
		return []string{"user", "project", "local"}
	case "posture":
		return install.PostureNames()
	case "format":
		return []string{"text", "json"}
	case "default", "on-unknown", "verdict":
		return []string{"ask", "deny", "pass"}
	case "with", "hook":
		return catalog.Names()
	}
	return nil
}
