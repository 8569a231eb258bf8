package git

import (
	"context"
	"io"
	"os"

	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Pipe is [Query] for an input and an output of any size. It has no deadline of its own and no cache.
func Pipe(ctx context.Context, env utils.Env, dir string, stdin io.Reader, stdout io.Writer, args ...string) error {
	return run(ctx, child.Command{Argv: args, Dir: dir, Env: ownEnv(env), Stdin: stdin, Stdout: stdout})
}

// Write runs update-ref or update-index on a .git folder. It is for hookctl undo, which alone writes into a repository.
func Write(ctx context.Context, env utils.Env, gitDir string, stdin io.Reader, args ...string) error {
	return run(ctx, child.Command{Argv: args, Dir: gitDir, Env: append(ownEnv(env), "GIT_DIR="+gitDir), Stdin: stdin})
}

// InOwnRepository runs any git command in a throwaway repository that hookrail has made itself.
// Nobody's settings are read, so no filter, hook or template can be named.
func InOwnRepository(ctx context.Context, env utils.Env, dir string, args ...string) error {
	bare := utils.Env{"PATH=" + env.Get("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	message, err := start(ctx, child.Command{Argv: args, Dir: dir, Env: bare})
	return explain(err, message)
}
