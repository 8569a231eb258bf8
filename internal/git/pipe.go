package git

import (
	"context"
	"io"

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
