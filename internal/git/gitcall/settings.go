package gitcall

import (
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
)

// Settings returns what the command sets for a call of git: with git config before it, and on the call itself.
func (c *Command) Settings(call *facts.Call) (settings []program.Setting) {
	for _, earlier := range c.Before(call) {
		if strings.HasPrefix(earlier.Sub(), "config") && len(earlier.Operands) == 2 {
			settings = append(settings, program.Setting{Key: strings.ToLower(earlier.Operands[0].Text), Value: earlier.Operands[1]})
		}
	}
	return append(settings, program.GitSettings(call.Invocation, call.World.Getenv)...)
}
