package client

import (
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// RunsZsh reports whether a client may run the agent's commands in zsh. Claude Code takes the shell from its own
// variable, or else from SHELL, if that names bash or zsh. For any other, such as fish, it looks for zsh first.
func RunsZsh(env utils.Env) bool {
	shell := env.Get("SHELL")
	return strings.Contains(env.Get("CLAUDE_CODE_SHELL"), "zsh") || shell != "" && !strings.Contains(shell, "bash")
}
