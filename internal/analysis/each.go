package analysis

import (
	"context"

	"github.com/hookrail/hookrail/internal/lang/shell"
)

// AnalyzeEach is [Analyze] for several commands, of which any may run, each in a shell of its own.
func AnalyzeEach(ctx context.Context, commands []string, env Env) *Facts {
	found := &Facts{}
	for _, command := range commands {
		a := &analysis{ctx: ctx, env: env, facts: found}
		a.shell = shell.New(ctx, a, env.Vars)
		a.shell.Run(command, env.Dir)
	}
	return found
}
